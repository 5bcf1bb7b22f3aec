"""Inputs that break other tools, with the shipped model."""

import textwrap
import tracemalloc
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import STORY, chains

import antecede
from antecede import LanguageError
from antecede.document import ROOT
from antecede.formats import render

QUOTED = STORY + "\n\"I didn't think of my safety,\" Grace told the Queen's envoy. He believed her."


def render_json(document):
    return "".join(render([document], "json"))


def assert_valid(document, text):
    assert document.text == text
    edges = [0, *(i for s in document.sentences for i in (s.start, s.end)), len(document.words)]
    assert edges[::2] == edges[1::2]
    for sentence in document.sentences:
        heads = [word.head for word in document.words[sentence.start : sentence.end]]
        assert heads.count(ROOT) == 1
        assert all(head == ROOT or sentence.start <= head < sentence.end for head in heads)
    for mention in document.mentions:
        assert mention.head in mention.words
        assert 0 <= mention.confidence <= 1
    assert not antecede.validate(document, "antecede")
    referring = [mention for mention in document.mentions if mention.entity is not None]
    for mention in referring:
        ((start, end),) = mention.spans
        assert text[start:end] == mention.text == mention.text.strip() != ""
    for a, b in combinations(referring[:300], 2):
        assert not a.words[0] < b.words[0] <= a.words[-1] < b.words[-1]


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n\t\r\n",
        "Hello",
        "😀",
        "***",
        "She took vitamin C. He met John F.",
        STORY[:333],
        "and the dog saw it " * 1000,
        "The " + "x" * 10_000 + " fell and it broke.",
        "the " + "a." * 5000 + "-" * 5000 + "](" * 5000,
        "[SEP] the <s> \x00 \ud800 it",
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_odd_texts_give_valid_results(resolver, text):
    assert_valid(resolver(text), text)


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from(["Ana", "her", ":", " ", "\n", "\n\n", "*", "'s", '"', ".", "I", "#"]))
)
def test_random_token_sequences_give_valid_results(tokens):
    text = "".join(tokens)
    assert_valid(antecede.resolve(text, lang="en"), text)


@pytest.mark.parametrize(
    "transform",
    [
        lambda text: text.replace(" ", "  "),
        lambda text: text.replace(". ", ".\n\n\n"),
        lambda text: "\n\n".join(textwrap.fill(part, 37) for part in text.split("\n\n")),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace('"I', "“I").replace(',"', ",”").replace("'", "’"),
    ],
    ids=["spaces", "blank lines", "wrapped", "crlf", "bom", "curly"],
)
def test_spacing_and_quotes_change_nothing(resolver, transform):
    def entities(document):
        return [[mention.words for mention in entity.mentions] for entity in document.entities]

    document = resolver(transform(QUOTED))
    assert_valid(document, transform(QUOTED))
    assert entities(document) == entities(resolver(QUOTED))


@pytest.mark.parametrize("transform", [str.upper, str.lower])
def test_case_changes_little(resolver, transform):
    clean, document = resolver(STORY), resolver(transform(STORY))
    document.text, document.words = clean.text, clean.words
    assert antecede.score(clean, document).conll > 80


def test_markdown_changes_nothing(resolver):
    text = "> " + STORY.replace("Grace Darling", "**Grace Darling**").replace("lamp", "`lamp`")
    text = text.replace("Queen Victoria", "[Queen Victoria](https://example.org/q)")
    assert chains(resolver(text)) == chains(resolver(STORY))


def test_offsets_count_code_points(resolver):
    text = "👩‍🚀 At the cafe\u0301, Ana said that she was late."
    document = resolver(text)
    assert chains(document) == [["Ana", "she"]]
    assert [(text.index("Ana"), text.index("Ana") + 3)] in [m.spans for m in document.mentions]


def test_a_plural_is_never_the_first_name_alone(resolver):
    assert chains(resolver("Ana and Omar left. They were tired.")) == [["Ana and Omar", "They"]]
    for chain in chains(resolver("Ana met Omar. They talked for hours.")):
        assert not ("They" in chain and {"Ana", "Omar"} & set(chain))


def test_the_result_is_the_same_alone_in_a_batch_and_on_any_threads(resolver):
    texts = ["Printer is broken", STORY * 6, "", "Ana left. She ran.", STORY * 6]
    alone = [render_json(antecede.resolve(text, threads=1)) for text in texts]
    assert [render_json(document) for document in resolver.pipe(texts)] == alone


def test_a_huge_document_among_short_ones_needs_bounded_memory(resolver):
    texts = ["Ana left.", STORY * 400, "Server reboot pending"]
    assert len(texts[1].split()) >= 50_000
    tracemalloc.start()
    results = [(document.text, document.language) for document in resolver.pipe(texts)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert results == [(text, "en") for text in texts]
    assert peak < 200e6


def test_the_english_model_refuses_german_by_name_with_the_option_to_pass():
    text = "Anna kaufte ein Fahrrad. Sie mag es sehr."
    with pytest.raises(LanguageError, match=r"German.*--lang en"):
        antecede.resolve(text, "fast")
    with pytest.raises(LanguageError, match="only English, not German"):
        antecede.resolve(text, "fast", lang="de")
    assert antecede.resolve(text, lang="en").words
