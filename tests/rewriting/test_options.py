"""The choice of edit kinds, name style and repetition."""

import pytest

import antecede

STORY = (
    "[Chief Executive Maria Okafor]m said Weiss would report to [her]m. "
    "[She]m sold [her]m shares. [Okafor]m left. [She]m retired."
)


def list_replacements(document, **options):
    return [edit.new for edit in antecede.rewrite(document, **options).edits]


@pytest.fixture
def person_document(marked):
    def annotate(markup):
        document = marked(markup)
        for mention in document.mentions:
            mention.attributes["type"] = "person"
        return document

    return annotate


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["Okafor", "Maria Okafor", "Okafor's", "Okafor"]),
        ({"names": "short"}, ["Okafor", "Okafor", "Okafor's", "Okafor"]),
        ({"names": "full"}, ["Maria Okafor", "Maria Okafor", "Maria Okafor's", "Maria Okafor"]),
        ({"repeat": "once"}, ["Maria Okafor", "Okafor"]),
    ],
)
def test_name_style_and_repetition(person_document, options, expected):
    assert list_replacements(person_document(STORY), **options) == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("[Gloria La Riva]a came. [She]a sang.", "La Riva"),
        ("[Mrs. Ana Silva]a came. [She]a sang.", "Mrs. Ana Silva"),
        ("[Henry VIII]a came. [He]a sang.", "Henry VIII"),
        ("[Ana Silva]a met [Omar Silva]b. [She]a sang.", "Ana Silva"),
        ("[Xi Jinping]a came. [He]a sang. [Xi]a left.", "Xi"),
    ],
)
def test_a_short_name_stays_unambiguous(person_document, markup, expected):
    assert list_replacements(person_document(markup), names="short") == [expected]


@pytest.mark.parametrize(
    ("edit_kinds", "expected"),
    [
        (["pronoun"], ["Kim", "is"]),
        ("sense", ["laptop"]),
        ("sense, ellipsis", ["laptop", "bought a new laptop"]),
        ([], []),
    ],
)
def test_edit_kinds(marked, edit_kinds, expected):
    document = marked(
        "[Kim]k called. [They]k are late. [My laptop]N broke, so I [bought [a new one]X]V. "
        "Omar [did]E too.",
        "sense X N",
        "ellipsis E V",
    )
    assert list_replacements(document, edit_kinds=edit_kinds) == expected


@pytest.mark.parametrize(
    "options",
    [
        {"threshold": 2},
        {"chunk_words": 0},
        {"names": "long"},
        {"repeat": True},
        {"edit_kinds": ["verbs"]},
        {"chunk_overlap": 3},
        {"chunk_words": 5, "chunk_overlap": 5},
        {"tokenizer": "tokenizer.json"},
        {"chunk_words": 5, "chunk_tokens": 5, "tokenizer": "tokenizer.json"},
    ],
)
def test_invalid_options(options):
    with pytest.raises(antecede.AntecedeError, match="must"):
        antecede.rewrite("Ana left.", **options)
