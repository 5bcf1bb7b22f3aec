"""Edits, the offset map and chunks."""

from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

import antecede
from antecede import Entity, Link

PIECES = [
    "Ana", "Omar Khan", "the old dog", "a bike", "she", "Her", "it's", "They", "their", "one",
    "did", "didn't", "sold", "and", "of", "so", "are", ".", ",", "?", "`it`", "😀", "\r\n", "\n\n",
    '"', "**", "<b>", "'s", "IT",
]  # fmt: skip
texts = st.lists(st.sampled_from(PIECES), max_size=30).map(" ".join)


def annotate_at_random(document, random):
    """Nested mentions of one chain, and links between any of them."""
    entities = [[], [], []]
    for start in range(len(document.words)):
        for end in {start + 1, min(start + random.randint(1, 5), len(document.words))}:
            random.choice(entities).append(document.mention(range(start, end)))
    mentions = [mention for own in entities for mention in own]
    links = [
        Link(kind, random.choice(mentions), random.choices(mentions, k=1 + (kind == "split")))
        for kind in ["split", "sense", "ellipsis"] * (len(mentions) // 4)
    ]
    document.annotate(map(Entity, entities), links=links)


@given(texts, st.randoms(), st.none() | st.integers(1, 12), st.booleans())
def test_edits_never_overlap_and_lead_back(resolver, text, random, size, speakers):
    document = antecede.resolve(text, lang="en")
    annotate_at_random(document, random)
    result = antecede.rewrite(document, chunk_words=size, speakers=speakers, lang="en")
    assert all(one.end <= other.start for one, other in pairwise(result.edits))
    restored = result.text
    for edit in reversed(result.edits):
        assert text[edit.start : edit.end] == edit.old != edit.new
        assert result.text[edit.new_start : edit.new_end] == edit.new
        assert result.original_span(edit.new_start, edit.new_start + 1) == (edit.start, edit.end)
        assert result.rewritten_span(edit.start, edit.end) == (edit.new_start, edit.new_end)
        restored = restored[: edit.new_start] + edit.old + restored[edit.new_end :]
    assert restored == text
    for old, new, length in result.offset_map:
        assert text[old : old + length] == result.text[new : new + length]
        for step in range(length + 1):
            assert result.to_original(new + step) == old + step
            assert result.to_rewritten(old + step) == new + step
    if size and text.strip():
        assert "".join(chunk.text for chunk in result.chunks) == result.text
        assert "".join(text[chunk.start : chunk.end] for chunk in result.chunks) == text


def test_each_chunk_spells_out_its_first_mentions(marked):
    document = marked(
        "[Jane Smith]s founded [Acme Corp]c last year. [Smith]s loves [the company]c. "
        "[She]s leads [it]c. [Her]s staff like [the company]c. [Smith]s knows. [Smith]s sings."
    )
    assert [c.text for c in antecede.rewrite(document, chunk_words=10).chunks] == [
        "Jane Smith founded Acme Corp last year. ",
        "Jane Smith loves Acme Corp. Smith leads Acme Corp. ",
        "Jane Smith's staff like Acme Corp. Smith knows. Smith sings.",
    ]


def test_a_name_that_the_sentence_gives_is_not_doubled(marked):
    document = marked("[Jane Smith]s came here today. [The mayor]s is [Smith]s.")
    assert antecede.rewrite(document, chunk_words=5).edits == []


def test_a_long_sentence_is_cut_between_words():
    chunks = antecede.rewrite("Go. " + "very " * 24 + "far.", chunk_words=10).chunks
    assert max(len(chunk.text.split()) for chunk in chunks) == 10
    assert sum(len(chunk.text.split()) for chunk in chunks) == 26


def test_annotation_without_trees_is_kept():
    document = antecede.Document.from_words([["Ana", "met", "Eva", "."], ["She", "smiled", "."]])
    document.annotate([Entity([document.mention([2]), document.mention([4])])])
    assert antecede.rewrite(document).text == "Ana met Eva . Eva smiled ."
    assert document.words[0].upos is None
