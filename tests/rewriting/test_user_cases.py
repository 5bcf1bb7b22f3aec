"""From raw text, with the default model and threshold."""

import re

import pytest
from support import ROOT

import antecede
from antecede.formats.prose.markdown import parse_blocks
from antecede.rewriting.protected import ProtectedSpans


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ana sold her bike. Omar thanked her.", "Ana sold Ana's bike. Omar thanked Ana."),
        ("Omar's team won. His coach cried.", "Omar's team won. Omar's coach cried."),
        ("The sisters waved. Their bus left.", "The sisters waved. The sisters' bus left."),
        ("A dog ran in. It barked.", "A dog ran in. The dog barked."),
        (
            "\ufeffA dog  ran in.\r\nIt barked. 😀\r\n",
            "\ufeffA dog  ran in.\r\nThe dog barked. 😀\r\n",
        ),
    ],
)
def test_rewritten(text, expected):
    assert antecede.rewrite(text).text == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \r\n",
        "It",
        "Ana hurt herself. It rained.",
        "She left. He saw her, and they talked.",
        "Acme sold the unit. The sale pleased investors.",
        'Ana said, "I like you." We know that you and I agree.',
    ],
)
def test_unchanged(text):
    result = antecede.rewrite(text, threshold=0)
    assert (result.text, result.edits) == (text, [])


NOT_PROSE = [
    "`it`", "``a ` it``", "https://example.org/it/this?it=1", "it@example.org", "/usr/it/bin",
    r"C:\it\this", "it.next()", "it_count", '<a title="it is this">', "<code>it</code>",
    "<!-- it -->", "{{ it }}", "<script>\nlet it = this;\n\n    it\n</script>",
    "<pre>it\n\nit</pre>",
    "\n\n```js\nit = this\n\nit\n```\n\n", "\n\n~~~\nit\n~~~\n\n", "\n\n    print it\n\n",
    "\n\n\tprint it\r\n\r\n", "\n>>> it\n",
]  # fmt: skip


@pytest.mark.parametrize("code", NOT_PROSE)
def test_code_stays_even_where_it_is_linked(resolver, code):
    text = f"A dog ran in. It barked. See {code} now."
    document = resolver(text)
    its = [[i] for i, word in enumerate(document.words) if word.form.lower() == "it"]
    document.annotate([antecede.Entity([document.mention(words) for words in [[0, 1], *its]])])
    assert antecede.rewrite(document).text == text.replace("It", "The dog")


def test_front_matter_and_code_neither_change_nor_mislead():
    front, code = "---\ntitle: Eva and her bike\n---\n", "\n\n```\nher = it\n"
    result = antecede.rewrite(f"{front}Ana sold her bike.{code}")
    assert result.text == f"{front}Ana sold Ana's bike.{code}"
    assert result.document.text == f"{front}Ana sold her bike.{code}"


@pytest.mark.parametrize(
    "text",
    [
        "    Ana sold her bike.\n    Omar left.\n",
        "Hello.\n\n    Ana sold her bike\nand left.\n",
        "- Hello.\n\n    Ana sold her bike.\n",
        "---\nAna sold her bike.\n---\n",
        "If a < b, Ana sold her bike > 3 times.",
    ],
)
def test_prose_that_only_looks_like_code(text):
    start = text.index("her")
    assert ProtectedSpans(text, parse_blocks(text)).find_overlap(start, start + 3) is None


@pytest.mark.parametrize(
    "piece", ["`", "` ", "<a ", '<a "', "a.", "a", "a/", "f(", "](", "$$", "- ", " "]
)
def test_finding_code_survives_long_runs(piece):
    text = "See " + piece * 50_000 + "\n\nAna sold her bike."
    assert (
        ProtectedSpans(text, parse_blocks(text)).find_overlap(len(text) - 9, len(text) - 6) is None
    )


def test_another_language_is_refused_by_the_english_model():
    with pytest.raises(antecede.LanguageError, match="German"):
        antecede.rewrite("Anna kaufte ein Fahrrad. Sie mag es sehr.", "fast")


def test_the_example_in_the_docs(capsys):
    page = (ROOT / "docs" / "rewriting.md").read_text("utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    exec(example, {})
    assert capsys.readouterr().out.splitlines()[:3] == re.findall(r"print.*# (.*)", example)
