import pytest

from antecede import Document, Entity
from antecede.document import KnownEntity


def build_entity(semantic_type, *phrases):
    """Each word is `form/UPOS/head/deprel`, with heads counted from 1 inside its phrase."""
    rows = [[item.split("/") for item in f"See/VERB/0/root {text}".split()] for text in phrases]
    document = Document.from_words([[row[0] for row in sentence] for sentence in rows])
    mentions = []
    for sentence, columns in zip(document.sentences, rows, strict=True):
        for word, (_, upos, head, deprel) in zip(document.words[sentence.start :], columns):  # noqa: B905
            word.upos, word.head, word.deprel = upos, sentence.start + int(head), deprel
        document.words[sentence.start].head = -1
        indices = range(sentence.start + 1, sentence.end)
        mentions.append(document.mention(indices, attributes={"type": semantic_type}))
    document.annotate([Entity(mentions)])
    return document.entities[0]


@pytest.mark.parametrize(
    ("semantic_type", "phrase", "expected"),
    [
        (
            "organization",
            "Siemens/PROPN/0/obj ,/PUNCT/5/punct where/ADV/5/advmod he/PRON/5/nsubj "
            "worked/VERB/1/acl",
            "Siemens",
        ),
        (
            "organization",
            "the/DET/2/det Bank/PROPN/0/obj of/ADP/4/case England/PROPN/2/nmod",
            "Bank of England",
        ),
        (
            "person",
            "Chief/ADJ/2/amod Executive/NOUN/0/obj Maria/PROPN/2/flat Okafor/PROPN/2/flat",
            "Maria Okafor",
        ),
        (
            "person",
            "Ana/PROPN/0/obj Silva/PROPN/1/flat of/ADP/4/case Acme/PROPN/1/nmod",
            "Ana Silva",
        ),
        ("person", "Mrs./PROPN/2/nmod:desc Bennet/PROPN/0/obj", "Mrs. Bennet"),
        ("object", "Apollo/PROPN/0/obj 11/NUM/1/dep", "Apollo 11"),
        ("person", "Ana/PROPN/0/obj and/CCONJ/3/cc Omar/PROPN/1/conj", None),
        ("person", "President/PROPN/0/obj of/ADP/3/case Peru/PROPN/1/nmod", None),
        ("abstract", "usr/PROPN/0/obj", None),
        ("time", "Monday/PROPN/0/obl", None),
        ("object", "a/DET/2/det bike/NOUN/0/obj", None),
    ],
)
def test_proper_name(semantic_type, phrase, expected):
    entity = build_entity(semantic_type, phrase)
    assert (entity.proper_name, entity.is_named) == (expected, expected is not None)
    assert entity.name == (expected or entity.mentions[0].text)


def test_the_name_is_the_fullest_one_that_most_mentions_agree_with():
    entity = build_entity(
        "person",
        "Silva/PROPN/0/obj",
        "Jan/PROPN/0/obj van/PROPN/1/flat Berg/PROPN/1/flat",
        "Ana/PROPN/0/obj Silva/PROPN/1/flat",
        "SILVA/PROPN/0/obj",
    )
    entity.mentions[1].confidence = 0.4
    assert (entity.name, entity.aliases) == ("Ana Silva", ["Silva"])
    entity.known = KnownEntity("Ana M. Silva", type="employee")
    assert (entity.name, entity.type) == ("Ana M. Silva", "employee")
    assert entity.aliases == ["Ana Silva", "Silva"]
