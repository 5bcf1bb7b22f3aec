"""Quotation detection and attribution. The resolver cases rest on unambiguous reporting clauses."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import antecede
from antecede.languages import load_language
from antecede.resolvers.dialogue.lexicon import load_lexicon
from antecede.resolvers.dialogue.segmentation import find_quoted_spans, split_paragraphs


def find_spans(text, code="en"):
    lexicon = load_lexicon(load_language(code))
    return find_quoted_spans(text, split_paragraphs(text), lexicon, code == "fr")


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("en", '"Go," she said, "now."', ["Go,", "now."]),
        ("en", "“He said ‘stop it’ twice.”", ["He said ‘stop it’ twice.", "stop it"]),
        ("en", "'It's the boys' room,' she said.", ["It's the boys' room,"]),
        ("en", "Give 'em the boys' 5\" nails.", []),
        ("en", '"One.\n\n"Two."\n\n"Three."', ['One.\n\n"Two.', "Three."]),
        ("en", '"Unclosed.\n\nShe left.\n\n"Yes."', ["Unclosed.", "Yes."]),
        ("en", "—Come up, he said.\n—Why?", ["Come up,", "Why?"]),
        ("en", "Steps:\n- Open the file.\n- Is it empty?", []),
        (
            "de",
            "„Eins.\n\nZwei“, sagte er. »Drei ›vier‹!«",
            ["Eins.\n\nZwei", "Drei ›vier‹!", "vier"],
        ),
        ("fr", "« Oui, dit-il, je pars. »", ["Oui,", "je pars."]),
        ("fr", "« Tu viens ?\n— Non, répondit Marie.\n— Bien. »", ["Tu viens ?", "Non,", "Bien."]),
        ("es", "—Hola —dijo Ana—. ¿Qué tal?\n—Bien.", ["Hola", "¿Qué tal?", "Bien."]),
        ("es", "«Uno.\n\n»Dos.»", ["Uno.\n\n»Dos."]),
        ("ru", "— Да, — сказал он. — Москва — город.", ["Да,", "Москва — город."]),
        ("ru", "«Иди, — сказала она, — скорее».", ["Иди,", "скорее"]),
        ("pl", "– Cześć – powiedziała Anna.", ["Cześć"]),
        ("hu", "„Megyek” – mondta.", ["Megyek"]),
    ],
)
def test_quoting_styles(code, text, expected):
    assert [text[span.start : span.end] for span in find_spans(text, code)] == expected


@given(st.lists(st.sampled_from([*"\"'“”«»„—-,.? \n", "\n\n", "Aa", "dit", "said"]), max_size=30))
def test_spans_are_nonempty_and_properly_nested(tokens):
    text = "".join(tokens)
    for code in ("en", "fr"):
        spans = find_spans(text, code)
        for index, span in enumerate(spans):
            assert 0 <= span.start < span.end <= len(text)
            assert all(s.end <= span.start or span.end <= s.end for s in spans[:index])


def list_speakers(document):
    return [quotation.speaker and quotation.speaker.name for quotation in document.quotations]


def list_referents(document, text):
    return [m.entity_object.name for m in document.mentions if m.text == text]


DIALOGUE = (
    '"I found the key," said Helen.\n\n"Did you try it?" asked Peter.\n\n'
    '"I did."\n\n"Then I will open the door."'
)


@pytest.mark.parametrize("newline", ["\n\n", "\n", "\r\n\r\n"])
def test_speakers_take_turns_and_pronouns_follow_them(resolver, newline):
    document = resolver(DIALOGUE.replace("\n\n", newline))
    assert list_speakers(document) == ["Helen", "Peter", "Helen", "Peter"]
    assert list_referents(document, "I") == ["Helen", "Helen", "Peter"]
    assert list_referents(document, "you") == ["Helen"]


def test_a_late_form_of_address_settles_a_long_untagged_exchange(resolver):
    turns = ["Is it far?", "Not very.", "Can we walk?", "We can.", "Now?", "Yes, Helen."]
    document = resolver("Helen and Peter stopped.\n\n" + "\n\n".join(f'"{t}"' for t in turns))
    assert list_speakers(document) == ["Helen", "Peter"] * 3


def test_news_attribution_has_no_addressee(resolver):
    document = resolver(
        'The so-called "green book" appeared on Monday.\n\n'
        '"I will not resign," said the minister.\n\n"The plan is dead," Maria Okafor said.'
    )
    assert [str(q.speaker_mention) for q in document.quotations] == ["the minister", "Maria Okafor"]
    assert [quotation.addressee for quotation in document.quotations] == [None, None]
    assert "I" in map(str, document.quotations[0].speaker.mentions)


def test_a_nested_quotation_has_its_own_speaker(resolver):
    document = resolver("\"Peter said, 'I am tired,' and I agreed,\" Helen said.")
    assert list_speakers(document) == ["Helen", "Peter"]
    assert list_referents(document, "I") == ["Peter", "Helen"]


def test_without_singletons_a_speaker_mentioned_once_is_null():
    text = '"It is late," said Helen.\n\n"I know," said Peter.'
    document = antecede.resolve(text, singletons=False)
    assert list_speakers(document) == [None, "Peter"]
    assert all(entity.mentions[1:] for entity in document.entities)


def test_the_rule_resolver_attributes_quotations():
    assert list_speakers(antecede.resolve('"It is late," said Helen.', "rules")) == ["Helen"]


def test_text_without_speech_has_an_empty_list_in_json(resolver):
    assert resolver("Ana bought a bike.").to_dict()["quotations"] == []
