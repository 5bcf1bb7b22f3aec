"""Measure the viewer on a book: a resolved PDNC excerpt, repeated to the given length.

python benchmarks/viewer.py OUTPUT_DIRECTORY [--novel NAME] [--copies 8]

It writes the page and screenshots, and prints the CPU time of Chromium's main thread.
"""

import argparse
import shutil
import sys
import time
from dataclasses import replace
from pathlib import Path

from msgspec.structs import replace as replace_struct
from playwright.sync_api import sync_playwright

sys.path.append(str(Path(__file__).parents[1] / "recipes"))

from scorers import pdnc

import antecede
from antecede import Document, Entity, Link, Quotation
from antecede.document.editing import remove_unlikely_links
from antecede.languages import load_language
from antecede.resolvers.dialogue import resolve_dialogue
from antecede.resolvers.options import LINK_THRESHOLD, THRESHOLD

_NEXT_FRAME = "new Promise((r) => requestAnimationFrame(() => requestAnimationFrame(r)))"


def repeat_document(source: Document, copy_count: int) -> Document:
    """Named entities span all the copies, and the others are distinct in each."""
    book = Document(source.text * copy_count, source.id, source.language)
    entities, links = {}, []
    for copy_index in range(copy_count):
        offset, shift = copy_index * len(source.text), copy_index * len(source.words)
        for word in source.words:
            head = word.head if word.head in (None, -1) else word.head + shift
            start, end = word.start + offset, word.end + offset
            book.words.append(replace_struct(word, start=start, end=end, head=head))
        book.sentences += [
            replace_struct(s, start=s.start + shift, end=s.end + shift) for s in source.sentences
        ]
        copies = {None: None}
        for m in source.mentions:
            words = tuple(index + shift for index in m.words)
            fields = {"minimal": None, "alternative": None, "antecedent": copies.get(m.antecedent)}
            copies[m] = replace(m, document=book, words=words, head=m.head + shift, **fields)
        for entity in source.entities:
            key = entity.id, 0 if entity.is_named else copy_index
            entities.setdefault(key, Entity([])).mentions += map(copies.get, entity.mentions)
        for link in source.links:
            antecedents = [copies[end] for end in link.antecedents]
            anaphor, host = copies[link.anaphor], copies[link.host]
            links.append(
                Link(link.kind, anaphor, antecedents, link.relations, link.confidence, host)
            )
        for q in source.quotations:
            participants = copies[q.speaker_mention], copies[q.addressee_mention]
            span = q.start + offset, q.end + offset
            book.quotations.append(Quotation(book, *span, *participants, q.confidence))
        book.mentions += (m for m in copies.values() if m and m.entity is None)
    book.annotate(entities.values(), book.mentions, links)
    return book


def measure_page(path: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 860})
        page.set_default_timeout(300_000)
        page.on("pageerror", lambda error: print("script error:", error))
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def get_task_seconds() -> float:
            metrics = session.send("Performance.getMetrics")["metrics"]
            return next(item["value"] for item in metrics if item["name"] == "TaskDuration")

        def click_element(selector: str) -> None:
            box = page.evaluate(f"document.querySelector('{selector}').getBoundingClientRect()")
            page.mouse.click(box["x"] + box["width"] * 0.6, box["y"] + box["height"] / 2)

        actions = {
            "load": lambda: page.goto(path.as_uri()),
            "select a quotation": lambda: click_element(".speaker"),
            "jump along the main character's timeline": lambda: click_element(".timeline"),
            "go to an exchange": lambda: click_element("[data-pair]"),
            "scroll one screen": lambda: page.evaluate("scrollBy(0, 800)"),
            "toggle a checkbox": lambda: click_element("input[value=identity]"),
        }
        for index, (name, action) in enumerate(actions.items()):
            start = get_task_seconds() if index else 0
            action()
            page.evaluate(_NEXT_FRAME)
            print(f"| {name} | {1000 * (get_task_seconds() - start):.0f} ms |", flush=True)
            if index in (0, 3):
                page.screenshot(path=path.with_name(f"screenshot-{index}.png"))
        browser.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output_directory", type=Path)
    parser.add_argument("--novel", default="NightAndDay")
    parser.add_argument("--copies", type=int, default=8)
    arguments = parser.parse_args()
    document = pdnc.resolve_novel(pdnc.read_novel(arguments.novel), "fast")
    resolve_dialogue(document, load_language("en"), THRESHOLD)
    remove_unlikely_links(document, LINK_THRESHOLD)
    book = repeat_document(document, arguments.copies)
    path = arguments.output_directory.absolute() / "book.html"
    start = time.process_time()
    path.write_text(antecede.to_html(book), "utf-8")
    print(f"{len(book.text.split())} words, {book}, {path.stat().st_size / 1e6:.0f} MB")
    print(f"| render | {time.process_time() - start:.1f} CPU seconds |", flush=True)
    measure_page(path)


if __name__ == "__main__":
    main()
