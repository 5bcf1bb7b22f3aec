import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import antecede
from antecede.document import Block, Document
from antecede.document.blocks import get_page, list_heading_paths
from antecede.formats.prose.markdown import get_blocks, parse_blocks

GUIDE = """---
title: Guide
---
# The *pump* #

It hums.

Parts
-----

- A seal
  - A ring

| part | price |
| --- | --- |
| seal | 4 |

```sh
pump --it

pump --off
```

> It leaks.

# Index
"""


def list_blocks(text):
    return [(block.kind, text[block.start : block.end]) for block in parse_blocks(text)]


@pytest.mark.parametrize(("prefix", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_markdown_blocks(prefix, line_end):
    blocks = list_blocks(prefix + GUIDE.replace("\n", line_end))
    assert [(kind, text.replace(line_end, "\n")) for kind, text in blocks] == [
        ("metadata", "---\ntitle: Guide\n---"),
        ("heading", "# The *pump* #"),
        ("paragraph", "It hums."),
        ("heading", "Parts\n-----"),
        ("list_item", "- A seal"),
        ("list_item", "  - A ring"),
        ("table_header", "| part | price |\n| --- | --- |"),
        ("table_row", "| seal | 4 |"),
        ("code", "```sh\npump --it\n\npump --off\n```"),
        ("quote", "> It leaks."),
        ("heading", "# Index"),
    ]


def test_heading_paths():
    paths = list_heading_paths(GUIDE, parse_blocks(GUIDE))
    assert list(dict.fromkeys(paths)) == [(), ("The pump",), ("The pump", "Parts"), ("Index",)]


@pytest.mark.parametrize(
    "text",
    [
        "\tAna sold her bike.\n\n\tIt cost $50, she said.",
        "Hello.\n\n    Ana sold her bike\nand left.\n",
        "Night fell.\n\n~~~\n\nAna sold her bike.\n\n~~~\n\nShe left.",
        "Night fell.\n~~~\nAna sold her bike.\n~~~\nShe left.",
        "~~~ * ~~~\nChapter two\n",
        "Ana removed the\n<script> tag. She left.\n\nIt ends with </script>.",
        "<script>\n\nAna sold her bike.",
        "---\nAna sold her bike.\n---\n",
        ">>> Ana sold her bike.",
    ],
)
def test_prose_formatted_like_code(text):
    assert {kind for kind, _ in list_blocks(text)} <= {"paragraph", "separator", "quote"}


@pytest.mark.parametrize(
    "code",
    [
        "\tit = next(items)\n\n\treturn it",
        "    pip install it",
        "~~~\nher = it\n~~~",
        "~~~text\nIt is prose.\n~~~",
        "<script>\nlet it;\n\n</script>",
        ">>> it = 1\n>>> it\n1",
        "$ make it",
    ],
)
def test_code(code):
    assert list_blocks(f"Run this:\n\n{code}\n\nIt works.")[1] == ("code", code)


def test_indented_code_directly_after_a_colon():
    assert list_blocks("Run:\n    f(it)")[1] == ("code", "    f(it)")


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            [
                *("\n", "\n", "\r", "\r\n", "\t", "  ", "\f", "\0", "> ", "- ", "# ", "|", "---"),
                *("~~~", "```", "<pre>", "</pre>", "$ a", "It ran.", ":", "a|b\n-|-\n", "\u2028"),
            ]
        )
    ).map("".join)
)
def test_blocks_cover_the_text_once(text):
    covered = "".join(block_text for _, block_text in list_blocks(text))
    assert "".join(covered.split()) == "".join(text.split())


def test_text_past_the_nesting_limit_is_kept():
    assert list_blocks("- " * 500 + "a\n\nIt ran.")[-1] == ("paragraph", "It ran.")


def test_blocks_survive_resolving_and_json(tmp_path):
    blocks = [Block("paragraph", 0, 18, page=3, page_breaks=(10,))]
    document = antecede.resolve(Document("Ana left. She ran.", blocks=blocks))
    antecede.write([document, Document("Hi.")], tmp_path / "a.jsonl")
    stored, plain = antecede.read(tmp_path / "a.jsonl")
    assert get_blocks(stored) == blocks
    assert [get_page(stored.blocks, offset) for offset in (9, 10)] == [3, 4]
    assert get_blocks(plain) == [Block("paragraph", 0, 3)]
    assert "blocks" not in json.loads((tmp_path / "a.jsonl").read_text().splitlines()[1])


def test_a_stored_block_outside_the_text_is_rejected(tmp_path):
    antecede.write(Document("Hi.", blocks=[Block("code", 0, 9)]), tmp_path / "a.jsonl")
    with pytest.raises(antecede.AntecedeError, match="block 0"):
        antecede.read(tmp_path / "a.jsonl")
