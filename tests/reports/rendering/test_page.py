import csv
import io
import shutil
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect, sync_playwright

from antecede import Document, Entity
from antecede.reports.entry_points import error_analysis, stats

XSS_PAYLOAD = "</script><img/src=x>"
GROUPS = "=1+1", f"{XSS_PAYLOAD} $a^$ \x07"


def make_unsafe_document(group="", linked=True):
    document = Document.from_words(
        [["😀", XSS_PAYLOAD, "fell"], ["It", "broke"]], id=XSS_PAYLOAD + group
    )
    document.metadata["genre"], document.language = group, "en"
    first, second = (document.mention([i], i, attributes={"type": "@x"}) for i in (1, 3))
    document.annotate([Entity([first, second])] if linked else [Entity([first]), Entity([second])])
    return document


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def open_report(browser, tmp_path):
    """Open a report, and assert on teardown that it made no requests and raised no errors."""
    page, events = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: events.append(error))
    page.on("request", lambda request: events.append(request.url))

    def open_report(report):
        report.save(tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    assert events == [(tmp_path / "report.html").as_uri()]
    assert page.locator("img, image").count() == 0


def test_counts_open_examples_and_user_text_is_escaped(open_report):
    page = open_report(stats(map(make_unsafe_document, GROUPS), "genre", wordnet="none"))
    page.locator("#relations td button").first.click()
    expect(page.locator("dialog li .focus")).to_have_text(["It", "It"])
    expect(page.locator("dialog li .related")).to_have_text([XSS_PAYLOAD, XSS_PAYLOAD])
    page.keyboard.press("Escape")

    def read_download(selector):
        with page.expect_download() as download:
            page.locator(selector).first.click()
        return download.value.path().read_text("utf-8")

    header, row = csv.reader(io.StringIO(read_download("#semantic-types [data-file]")))
    assert "'=1+1" in header
    assert row == ["'@x", "4", "2", "2"]
    assert "=1+1" in ElementTree.fromstring(read_download(".plot [data-file]")).itertext()


def test_key_beside_response(open_report):
    page = open_report(
        error_analysis(
            make_unsafe_document(),
            {XSS_PAYLOAD: make_unsafe_document(linked=False), "same": make_unsafe_document()},
        )
    )
    expect(page.locator("#parallel th")).to_have_text(["key", XSS_PAYLOAD, "same"])
    bracketed = f"😀 [{XSS_PAYLOAD}]1 fell"
    rows = [
        bracketed,
        f"😀 {XSS_PAYLOAD} fell",
        bracketed,
        "[It]1 broke",
        "It broke",
        "[It]1 broke",
    ]
    expect(page.locator("#parallel td")).to_have_text(rows)
    expect(page.locator("#parallel td .fault").first).to_have_attribute("title", "missing entity")
