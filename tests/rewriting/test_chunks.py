"""Chunks follow the structure, keep to their budget and lead back to the source."""

import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers, processors

import antecede
from antecede import Document, rewriting
from antecede.document import Block, Sentence, Word

CODE = "```python\nx = f(1, 2)\n\n    y = x + 1\n```"
TABLE = "| a | b |\n| - | - |\n| one two | three |\n| four | five six |"
GUIDE = f"# Guide\n\n## Setup\n\nRun this now. Wait for a bit.\n\n{CODE}\n\n## Data\n\n{TABLE}\n"


def split(text, blocks=(), **options):
    """Chunk a text with no model: a sentence ends at a full stop."""
    document = Document(text, language="en", blocks=list(blocks))
    document.words = [Word(m[0], *m.span(), upos="X") for m in re.finditer(r"\S+", text)]
    ends = [i + 1 for i, word in enumerate(document.words[:-1]) if word.form.endswith(".")]
    document.sentences = [Sentence(*pair) for pair in pairwise([0, *ends, len(document.words)])]
    return rewriting.rewrite(document, rewriting.RewriteConfig(**options)).chunks


def test_a_section_starts_a_chunk_and_gives_its_heading_path():
    chunks = split(GUIDE, chunk_words=200)
    assert [(chunk.text[:7], chunk.headings) for chunk in chunks] == [
        ("# Guide", ("Guide", "Setup")),
        ("## Data", ("Guide", "Data")),
    ]


def test_a_code_block_that_fits_is_not_split():
    texts = [chunk.text for chunk in split(f"Run this.\n\n{CODE}\n", chunk_words=12)]
    assert texts == ["Run this.\n\n", f"{CODE}\n"]


def test_a_heading_stays_with_the_start_of_a_long_sentence():
    chunks = split("Hello.\n\n# Title\n\none two three four five six.", chunk_words=6)
    assert chunks[1].text == "# Title\n\none two three four "


def test_an_overlap_repeats_whole_sentences_or_else_words():
    text = "A b c. D e. F g h. I j k l. M n.\n\n# Next\n\nO p."
    assert [chunk.text.strip() for chunk in split(text, chunk_words=6, chunk_overlap=2)] == [
        "A b c. D e.", "D e. F g h.", "g h. I j k l.", "k l. M n.", "# Next\n\nO p.",
    ]  # fmt: skip


def test_an_overlapping_chunk_spells_out_its_own_first_mention(marked):
    document = marked("[Jane Smith]s came. [Smith]s sang. [Smith]s left. Rain fell.")
    result = antecede.rewrite(document, chunk_words=5, chunk_overlap=3)
    assert result.chunks[1].text == "Jane Smith sang. Smith left. "
    assert result.chunks[1].entities == ("Jane Smith",)
    assert result.text == document.text


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("[Acme Corp]a grew fast. [Acme]a hired Ana.", "Acme Corp hired Ana."),
        (
            "[The Federal Trade Commission]a met. [FTC]a ruled.",
            "The Federal Trade Commission ruled.",
        ),
        ("[Jumonville Glen]a is near. [Jumonville]a died there.", "Jumonville died there."),
        ("We saw [the City]a today. [The city]a is big.", "The city is big."),
    ],
)
def test_a_name_is_expanded_only_to_its_own_full_form(marked, markup, expected):
    assert antecede.rewrite(marked(markup), chunk_words=6).chunks[-1].text == expected


def test_entities_are_names_but_not_addresses(marked):
    document = marked("[Ana Silva]a runs [https://example.org/Blog]u with [a friend]f.")
    document.words[document.mentions[1].head].upos = "PROPN"
    assert antecede.rewrite(document, chunk_words=50).chunks[0].entities == ("Ana Silva",)


def test_a_chunk_has_the_page_on_which_it_starts():
    blocks = [
        Block("paragraph", 0, 14, page=3, page_breaks=(7,)),
        Block("paragraph", 16, 20, page=5),
    ]
    chunks = split("A b. C d. E f.\n\nG h.", blocks, chunk_words=2)
    assert [chunk.page for chunk in chunks] == [3, 3, 4, 5]


def test_a_token_budget_counts_special_tokens_and_ignores_truncation(tmp_path):
    tokenizer = Tokenizer(models.WordLevel({"?": 0, "[CLS]": 1}, unk_token="?"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.TemplateProcessing("[CLS] $A", None, [("[CLS]", 1)])
    tokenizer.enable_truncation(4)
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    for budget, count in (8, 2), (9, 1):
        assert len(split("A, b. C, d.", chunk_tokens=budget, tokenizer=str(tmp_path))) == count


PARTS = [
    CODE,
    TABLE,
    "# Title",
    "## Sub title",
    "One two three. Four five.",
    "- an item",
    "word " * 9,
]


@given(
    st.lists(st.sampled_from(PARTS), min_size=1, max_size=8),
    st.sampled_from(["\n", "\r\n"]),
    st.integers(1, 30),
    st.integers(0, 10),
)
def test_chunks_cover_the_text_within_budget_in_whole_lines(parts, newline, budget, overlap):
    text, overlap = "\n\n".join(parts).replace("\n", newline), min(overlap, budget - 1)
    chunks = split(text, chunk_words=budget, chunk_overlap=overlap)
    assert (chunks[0].start, chunks[-1].end) == (0, len(text))
    for previous, chunk in pairwise(chunks):
        assert previous.start < chunk.start <= previous.end < chunk.end
        assert len(text[chunk.start : previous.end].split()) <= overlap
    for chunk in chunks:
        assert chunk.text == text[chunk.start : chunk.end]
        lines = [line for line in chunk.text.splitlines() if line.strip()]
        assert all(line in text.splitlines() for line in lines if re.search("[|=#]", line))
        # The table's header and its delimiter row are the longest unbreakable unit.
        assert len(chunk.text.split()) <= budget or budget < 10
        if budget >= 15 and lines[-1].startswith("#"):
            assert all(line.startswith("#") for line in lines)


@pytest.mark.parametrize("text", ["", " \n"])
def test_a_blank_text_has_no_chunks(text):
    assert antecede.rewrite(text, chunk_words=5).chunks == []
