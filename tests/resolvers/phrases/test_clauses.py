import pytest
from hypothesis import given
from hypothesis import strategies as st

from antecede.document import Word
from antecede.document.tree import Tree
from antecede.resolvers.phrases.clauses import arguments, clause

TAGS = {"punct": "PUNCT", "root": "VERB"}


def tree_of(*sentences):
    """Each word is form/head/label, with heads counted from 1 within its sentence."""
    words = []
    for sentence in sentences:
        start = len(words)
        for form, head, label in (word.split("/") for word in sentence.split()):
            parent = start + int(head) - 1 if int(head) else -1
            words.append(Word(form, 0, 0, form.lower(), TAGS.get(label), head=parent, deprel=label))
    return Tree(words)


def place(tree, form):
    return [word.form for word in tree.words].index(form)


def text(tree, indices):
    return " ".join(tree.words[index].form for index in indices)


@pytest.mark.parametrize(
    ("sentences", "heads", "expected"),
    [
        (
            ["If/3/mark it/3/nsubj rains/6/advcl ,/3/punct we/6/nsubj stay/0/root ./6/punct"],
            "If stay rains",
            ["we stay", "it rains"],
        ),
        (
            ["Ana/2/nsubj sang/0/root and/4/cc danced/2/conj but/6/cc left/2/conj"],
            "and sang danced",
            ["Ana sang", "danced"],
        ),
        (
            ["When/2/mark asked/4/advcl Ana/4/nsubj sang/0/root and/6/cc danced/4/conj"],
            "and sang danced",
            ["Ana sang", "danced"],
        ),
        (
            ["It/2/nsubj rained/0/root ./2/punct", "We/3/nsubj thus/3/advmod left/0/root"],
            "thus rained left",
            ["It rained", "We left"],
        ),
    ],
)
def test_arguments_leave_out_the_connective_and_each_other(sentences, heads, expected):
    tree = tree_of(*sentences)
    connective, first, second = (place(tree, form) for form in heads.split())
    assert [text(tree, words) for words in arguments(tree, [connective], first, second)] == expected


@pytest.mark.parametrize(
    ("sentences", "expected"),
    [
        (["But/3/cc Ana/3/nsubj left/0/root ./3/punct", "that/2/nsubj hurt/0/root"], "Ana left"),
        (["Ana/2/nsubj left/0/root and/5/cc that/5/nsubj hurt/2/conj"], "Ana left"),
        (["Ana/2/nsubj left/0/root early/2/advmod", "Do/0/root that/1/obj"], "left early"),
    ],
)
def test_a_clause_has_no_preamble_and_no_anaphor(sentences, expected):
    tree = tree_of(*sentences)
    assert text(tree, clause(tree, place(tree, "left"), place(tree, "that"))) == expected


INDICES = st.integers(0, 5)
WORDS = st.builds(
    Word,
    st.just("do"),
    st.just(0),
    st.just(0),
    lemma=st.sampled_from([None, "do", "to"]),
    upos=st.sampled_from([None, "PUNCT", "VERB"]),
    head=st.none() | st.integers(-1, 5),
    deprel=st.sampled_from([None, "advcl", "conj", "mark", "nsubj", "obj", "parataxis"]),
)


@given(st.lists(WORDS, min_size=6, max_size=6), INDICES, INDICES, INDICES)
def test_any_tree_gives_ordered_words_around_the_head(words, marker, first, second):
    tree = Tree(words)
    for head, found in zip((first, second), arguments(tree, [marker], first, second), strict=True):
        assert head in found
        assert list(found) == sorted(set(found))
    found = clause(tree, first, second)
    assert first in found
    assert list(found) == list(range(found[0], found[-1] + 1))
    assert second == first or second not in found
