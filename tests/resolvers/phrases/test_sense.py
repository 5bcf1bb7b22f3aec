import pytest

from antecede.document import Word
from antecede.document.tree import Tree
from antecede.document.words import ROOT
from antecede.resolvers.phrases.sense import sense_class


def class_of(phrase):
    """The phrase is `form/UPOS/relation/features` for each word. Its head is the `root`."""
    rows = [[*word.split("/"), None][:4] for word in phrase.split()]
    head = [row[2] for row in rows].index("root")
    words = [
        Word(form, 0, 0, form.lower(), upos, None, feats, ROOT if n == head else head, relation)
        for n, (form, upos, relation, feats) in enumerate(rows)
    ]
    return sense_class(Tree(words), head)


@pytest.mark.parametrize(
    ("phrase", "label"),
    [
        ("new/ADJ/amod ones/NOUN/root", "one"),
        ("One/NUM/root", "one"),
        ("twenty/NUM/compound one/NUM/root", "numeral"),
        ("two/NUM/root", "numeral"),
        ("the/DET/det second/ADJ/root/NumType=Ord", "numeral"),
        ("another/DET/root", "other"),
        ("those/PRON/root", "demonstrative"),
        ("mine/PRON/root/Poss=Yes", "possessive"),
        ("Ana/PROPN/root 's/PART/case", "possessive"),
        ("many/ADJ/root", "indefinite"),
        ("which/PRON/root", "indefinite"),
        ("a/DET/det couple/NOUN/root", "measure"),
        ("of/ADP/case the/DET/det best/ADJ/root/Degree=Sup", "adjective"),
    ],
)
def test_class(phrase, label):
    assert class_of(phrase) == label


def test_a_word_without_tags_has_a_class():
    tree = Tree([Word("Others", 0, 6), Word("12", 7, 9), Word("red", 10, 13)])
    assert [sense_class(tree, i) for i in range(3)] == ["other", "numeral", "adjective"]
