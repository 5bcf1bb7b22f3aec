"""Time the workbench in Chromium: its first page, and edits of 10,000 words with 3,000 mentions.

python benchmarks/workbench.py [--first-page]

An edit's time runs from the key to the frame that shows it. The nine others are scripts, each of
which edits its own layer of the same document once a second. On Linux it also gives the CPU time
that the server and the page take, which a busy machine does not inflate.
"""

import random
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median, quantiles

import httpx
import psutil
from playwright.sync_api import Browser, Page, Playwright, sync_playwright

import antecede
from antecede import Document, Entity, Link

NAMES = [f"a{number}" for number in range(10)]
SENTENCE = (
    "The old keeper caught that his sister had seen a boat near the rocks when she came to it ."
)
PHRASES = [(0, 3), (5, 7), (5, 6), (9, 11), (12, 14), (15, 16)]
KEYS = ["r", "e", "Enter", "a Enter", "x", "Control+z", "Delete", "Control+z"]
# The message runs after the frame has been laid out and painted.
WAIT_FOR_FRAME = """(selector, start) => new Promise((resolve) => {
  const check = () => {
    if (!document.querySelector(selector)) return requestAnimationFrame(check);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(performance.now() - start);
    port2.postMessage(0);
  };
  requestAnimationFrame(check);
})"""
TIMING_SCRIPT = f"""const waitForFrame = {WAIT_FOR_FRAME};
if (location.hash === "#/1") window.timing = waitForFrame(".text .m", 0);
addEventListener("keydown", ({{ timeStamp }}) => {{
  window.timing = waitForFrame(".editor[aria-busy=false]", timeStamp);
}});"""


def create_long_document() -> Document:
    document, rng = Document.from_words([SENTENCE.split()] * 500), random.Random(0)
    entities = [Entity([]) for _ in range(800)]
    values = {"type": "person", "number": "sing", "gender": "fem", "person": "per3"}
    links = []
    for sentence in document.sentences:
        spans = [range(sentence.start + a, sentence.start + b) for a, b in PHRASES]
        mentions = [document.mention(words, attributes=values, confidence=0.9) for words in spans]
        for mention in mentions:  # a few long chains, and many short ones
            entities[int(len(entities) * rng.random() ** 3)].mentions.append(mention)
        if rng.random() < 0.3:
            links.append(Link("bridging", mentions[4], [mentions[3]], ["other"], 0.5))
    document.annotate(entities, [], links)
    return document


def simulate_annotator(
    link: str, ready: threading.Barrier, stop: threading.Event, times: list
) -> None:
    base_url, token = link.split("#")
    headers, rng = {"Authorization": f"Bearer {token}"}, random.Random(token)
    with httpx.Client(base_url=base_url, headers=headers, trust_env=False, timeout=60) as client:
        state = client.get("/api/documents/1").json()
        keys = [key for key, row in state["rows"].items() if row["is"] == "mention"]
        ready.wait()
        while not stop.wait(rng.uniform(0.5, 1.5)):
            mention, target = rng.sample(keys, 2)
            edit = {"request_id": mention, "revision": state["revision"], "text_revision": 0}
            edit["operation"] = {"type": "set_antecedent", "mention": mention, "target": target}
            start = time.perf_counter()
            state = client.post("/api/documents/1", json=edit).raise_for_status().json()
            times.append(1000 * (time.perf_counter() - start))


def print_timings(label: str, times: list[float]) -> None:
    percentile_95 = quantiles(times, n=20, method="inclusive")[-1]
    summary = f"median {median(times):4.0f} ms, 95th percentile {percentile_95:4.0f} ms"
    print(f"{label:34} {summary}, n={len(times)}")


def measure_page(page: Page, server_pid: int, title: str) -> None:
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def get_cpu_times() -> tuple[float, float]:
        metrics = session.send("Performance.getMetrics")["metrics"]
        threads = Path(f"/proc/{server_pid}/task").glob("*/schedstat")
        server_time = sum(int(path.read_text().split()[0]) for path in threads) / 1e6
        return server_time, 1000 * next(m["value"] for m in metrics if m["name"] == "ThreadTime")

    def time_action(action: Callable[[], object]) -> tuple[float, ...]:
        before = (
            get_cpu_times()[0],
            0 if action == page.reload else get_cpu_times()[1],
        )  # a new page counts from 0
        action()
        return page.evaluate("timing"), *(
            b - a for a, b in zip(before, get_cpu_times(), strict=True)
        )

    open_timings, edits = [time_action(page.reload) for _ in range(3)], []
    for _ in range(5):
        for key in "ArrowDown", "ArrowDown", "j":
            page.keyboard.press(key)
        for *first, last in map(str.split, KEYS):
            for key in first:
                page.keyboard.press(key)
            time.sleep(0.4)
            edits.append(time_action(partial(page.keyboard.press, last)))
    for label, rows in ("opening", open_timings), ("an edit", edits):
        clocks = ["", ", server CPU", ", page CPU"] if title == "alone" else [""]
        for clock, times in zip(clocks, zip(*rows, strict=True), strict=False):
            print_timings(f"{title}: {label}{clock}", list(times))


def launch_browser(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(
        executable_path=shutil.which("chromium"), args=["--disable-gpu"]
    )


def measure_first_page(file_count: int) -> None:
    """Time a new project from the command's start to the overview, in an open browser."""
    with tempfile.TemporaryDirectory() as directory, sync_playwright() as playwright:
        for index in range(file_count):
            Path(directory, f"{index}.txt").write_text(f"{index}. " + f"{SENTENCE}\n" * 50)
        page = launch_browser(playwright).new_page()
        command = [sys.executable, "-m", "antecede", "annotate", directory, "--port", "0"]
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                page.goto(next(line for line in server.stdout if "adjudicator" in line).split()[-1])
                page.wait_for_selector(".overview")
                seconds, cpu_times = (
                    time.perf_counter() - start,
                    psutil.Process(server.pid).cpu_times(),
                )
            finally:
                server.terminate()
    cpu_seconds = cpu_times.user + cpu_times.system
    print(f"first page, {file_count} files: {seconds:.2f} s, server CPU {cpu_seconds:.2f} s")


def measure_editing() -> None:
    with tempfile.TemporaryDirectory() as directory, sync_playwright() as playwright:
        antecede.write(create_long_document(), Path(directory, "long.json"))
        command = [sys.executable, "-m", "antecede", "annotate", directory, "--port", "0"]
        command += [f"--annotator={name}" for name in NAMES]
        stop, times = threading.Event(), []
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                matches = (re.search(r"http://\S+", line) for line in server.stdout)
                links = [link[0] for _, link in zip(NAMES, filter(None, matches), strict=False)]
                browser = launch_browser(playwright)
                page = browser.new_page(viewport={"width": 1280, "height": 800})
                page.add_init_script(TIMING_SCRIPT)
                page.goto(links[0])
                page.click("a[href='#/1']")
                measure_page(page, server.pid, "alone")
                ready = threading.Barrier(len(NAMES))
                team = [
                    threading.Thread(
                        target=simulate_annotator, args=(link, ready, stop, times), daemon=True
                    )
                    for link in links[1:]
                ]
                for thread in team:
                    thread.start()
                ready.wait()
                measure_page(page, server.pid, "among ten")
                stop.set()
                for thread in team:
                    thread.join()
                print_timings("the nine others: an edit's answer", times)
            finally:
                server.terminate()


if __name__ == "__main__":
    for count in 1, 100, 10_000:
        measure_first_page(count)
    if "--first-page" not in sys.argv:
        measure_editing()
