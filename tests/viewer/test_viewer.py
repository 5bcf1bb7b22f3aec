import json
import os
import re
import shutil
import subprocess
import threading
from pathlib import Path
from urllib.parse import unquote

import pytest
from support import CONLLU, every_kind

import antecede
from antecede import Document, Link

XSS_PAYLOAD = '</script><img src=x onerror="alert(1)">'


def test_user_text_is_escaped(resolver):
    document = resolver(Document(f"Ana wrote {XSS_PAYLOAD} and she left.", XSS_PAYLOAD))
    document.mentions[0].attributes["type"] = XSS_PAYLOAD
    assert "<img" not in antecede.to_html(document)
    assert document._repr_html_().count("<") == 2  # the iframe's start and end tags


def test_view_keeps_existing_annotation_and_resolves_plain_text(run):
    Path("gold.conllu").write_text(CONLLU)
    Path("raw.txt").write_text("Eva left. She ran.")
    assert run("view", "gold.conllu", "raw.txt", "-o", "page.html").code == 0
    page = Path("page.html").read_text("utf-8")
    assert re.findall(r"(\d+) mentions, (\d+) entities", page) == [("6", "5"), ("2", "1")]
    assert not re.search(r"src=|href=|url\(", page)


def parse_page_data(page):
    return json.loads(re.search(r'application/json">(.*?)</script>', page)[1])


def test_link_labels_are_escaped():
    document = every_kind()
    document.links[0].relations = [XSS_PAYLOAD]
    page = antecede.to_html(document)
    assert "<img" not in page
    assert parse_page_data(page)["links"][0]["labels"] == [XSS_PAYLOAD]


def test_kinds_filters_existing_annotation(run):
    antecede.write(every_kind(), "a.json")
    page = run("view", "a.json", "--kinds", "ellipsis,split").out
    assert [link["kind"] for link in parse_page_data(page)["links"]] == [
        "split",
        "ellipsis",
        "ellipsis",
    ]
    assert "7 mentions, 0 entities, 3 links" in page
    page = run("view", "a.json", "--kinds", "identity,non-referring").out
    assert "25 mentions, 11 entities, 0 links" in page
    assert "there is no kind 'rhyme'" in run("view", "a.json", "--kinds", "rhyme").err


_TEST_HARNESS = """<script>
const findAll = (selector) => [...document.querySelectorAll(selector)];
const getTexts = (selector) => findAll(selector).map((element) => element.textContent);
const dispatch = (element, type) => element.dispatchEvent(new Event(type, { bubbles: true }));
const hover = (text) =>
  dispatch(findAll(".text .m").find((m) => m.textContent === text), "mouseover");
const waitForLayout = async () => {
  for (let n = 0; n < 6; n++) await new Promise(requestAnimationFrame);
};
addEventListener("error", (event) => console.log("RESULT", JSON.stringify(event.message)));
waitForLayout().then(async () => { SCRIPT }).catch(String)
  .then((result) => console.log("RESULT", encodeURIComponent(JSON.stringify(result))));
</script>"""


@pytest.fixture
def run_in_browser(tmp_path):
    """Open the page in Chromium, run `script` as an async function body, and return its result."""
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium")

    def run_in_browser(documents, script):
        page = tmp_path / "page.html"
        page.write_text(
            antecede.to_html(documents) + _TEST_HARNESS.replace("SCRIPT", script), "utf-8"
        )
        flags = "headless disable-gpu no-first-run disable-background-networking disable-quic"
        flags += " disable-component-update disable-sync enable-logging=stderr window-size=1280,900"
        flags += " no-sandbox" if hasattr(os, "geteuid") and os.geteuid() == 0 else ""
        command = ["chromium", *(f"--{flag}" for flag in flags.split())]
        command += [f"--user-data-dir={tmp_path / 'profile'}", page.as_uri()]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as browser:
            timeout = threading.Timer(120, browser.terminate)
            timeout.start()
            try:
                line = next(line for line in browser.stderr if '"RESULT ' in line)
            finally:
                timeout.cancel()
                browser.terminate()
        return json.loads(unquote(re.search(r'"RESULT (.*)", source', line)[1]))

    return run_in_browser


def test_hover_highlights_the_chain(resolver, run_in_browser):
    script = 'hover("Ana"); return getTexts(".text .lit");'
    assert run_in_browser(resolver("Ana bought a bike. She likes it."), script) == ["Ana", "She"]


def test_arrows_filter_details_and_keys(run_in_browser):
    observed = run_in_browser(
        [every_kind(), every_kind()],
        """
        const getTips = (kind) =>
          findAll(`article:first-of-type .arrows [data-kind=${kind}] .tip`);
        const kinds = ["bridging", "split", "deixis", "sense", "ellipsis", "connective"];
        const countTips = () => kinds.map((kind) => getTips(kind).length);
        const pointsAtAna = () => {
          const [tip, ana] =
            [getTips("split")[0], findAll(".m")[0]].map((e) => e.getBoundingClientRect());
          return ana.left < tip.left && tip.right < ana.right && Math.abs(tip.top - ana.top) < 30;
        };
        const observed = { start: countTips(), wide: pointsAtAna() };
        observed.text = getTexts(".text")[0];
        hover("because");
        observed.because =
          [getTips("connective").length, findAll(".shades .active .host").length > 0];
        hover("he");
        observed.he = getTexts(".details")[0];
        dispatch(findAll("header")[0], "mouseover");
        findAll("input[value=bridging]")[0].click();
        observed.filtered =
          [countTips(), findAll("button[data-kind=bridging]:not([hidden])").length];
        findAll(".text")[0].dispatchEvent(
          new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
        observed.key = getTexts(".details h2");
        findAll(".text")[0].style.paddingLeft = "400px";
        await waitForLayout();
        return { ...observed, narrow: pointsAtAna() };
        """,
    )
    assert observed["text"] == every_kind().text
    assert observed["start"] == [3, 2, 1, 1, 2, 1]
    assert (observed["wide"], observed["narrow"]) == (True, True)
    assert observed["because"] == [2, True]
    for fact in "he → Omar", "he → The owner", "second reading · 0.40", "person":
        assert fact in observed["he"]
    assert observed["filtered"] == [[0, 2, 1, 1, 2, 1], 3]  # the other document keeps its own
    assert observed["key"] == ["Ana"]


def test_long_text_draws_only_links_near_the_viewport(run_in_browser):
    document = Document.from_words([["😀", "house", "and", "roof", ".\r\n"]] * 2000)
    pairs = [(document.mention([i + 3]), document.mention([i + 1])) for i in range(0, 10_000, 5)]
    links = [Link("bridging", roof, [house]) for roof, house in pairs]
    document.annotate([], [mention for pair in pairs for mention in pair], links)
    first, last = run_in_browser(
        document,
        """
        const getDrawnLinks = () => findAll(".arrows g").map((group) => +group.dataset.link);
        const first = getDrawnLinks();
        findAll("button.link").at(-1).click();
        for (let n = 0; n < 10 && getDrawnLinks().length < 5; n++) await waitForLayout();
        await waitForLayout();
        return [first, getDrawnLinks()];
        """,
    )
    assert first == list(range(len(first)))
    assert 5 < len(first) < 100
    assert (5 < len(last) < 100, max(last)) == (True, 1999)


def test_cast_pairs_and_quotation_details(run_in_browser):
    words = ["Ana", XSS_PAYLOAD, '"', "Hello", '"', "Ana", '"', "Bye", '"']
    document = Document.from_words([words])
    ana, omar, again = (document.mention([index]) for index in (0, 1, 5))
    document.annotate([antecede.Entity([ana, again]), antecede.Entity([omar])])
    spans = [(document.words[index].start, document.words[index].end) for index in (3, 7)]
    document.quotations = [
        antecede.Quotation(document, *spans[0], ana, omar, 0.9),
        antecede.Quotation(document, *spans[1], omar, ana),
    ]
    assert "<img" not in antecede.to_html(document)
    observed = run_in_browser(
        document,
        """
        findAll("[data-pair]")[0].click();
        const highlighted = [...CSS.highlights.get("quotation")].map(String);
        return [getTexts(".cast b"), getTexts(".pairs span"), getTexts(".details h2"),
                highlighted, getTexts(".text .lit"), getTexts(".text")];
        """,
    )
    heading = f"Ana → {XSS_PAYLOAD}"
    expected = [["Ana", XSS_PAYLOAD], ["2"], [heading], ["Hello"], ["Ana", "Ana"], [document.text]]
    assert observed == expected
