import pytest
from hypothesis import given
from hypothesis import strategies as st

from antecede.document import Word
from antecede.document.tree import Tree
from antecede.resolvers.phrases.verbs import verb_phrase

# Each word is form/tag/head/relation, with heads counted from 1. * is the head and ! the anaphor.
CASES = {
    "sell the boat": "Ana/PROPN/4/nsubj did/AUX/4/aux not/PART/4/advmod *sell/VERB/0/root "
    "the/DET/6/det boat/NOUN/4/obj but/CCONJ/9/cc Omar/PROPN/9/nsubj !did/AUX/4/conj",
    "in good shape": "It/PRON/5/nsubj is/AUX/5/cop in/ADP/5/case good/ADJ/5/amod "
    "*shape/NOUN/0/root ,/PUNCT/7/punct !is/AUX/5/parataxis it/PRON/7/nsubj",
    "cold and wet": "It/PRON/3/nsubj was/AUX/3/cop *cold/ADJ/0/root and/CCONJ/5/cc "
    "wet/ADJ/3/conj ./PUNCT/3/punct It/PRON/8/nsubj !was/AUX/0/root",
    "Take": "*Take/VERB/0/root all/DET/1/obj you/PRON/4/nsubj !can/AUX/2/acl:relcl",
    "Try to swim": "*Try/VERB/0/root to/PART/3/mark swim/VERB/1/xcomp if/SCONJ/6/mark "
    "you/PRON/6/nsubj !can/AUX/3/advcl",
    "call me": "If/SCONJ/3/mark you/PRON/3/nsubj !can/AUX/4/advcl *call/VERB/0/root "
    "me/PRON/4/obj too/ADV/4/advmod",
}
RELATIONS = ["obj", "conj", "cop", "aux", "det", "punct", "advmod", "xcomp", "nsubj", None]


@pytest.mark.parametrize("expected", CASES)
def test_the_phrase_leaves_out_subject_auxiliaries_and_the_elliptical_clause(expected):
    rows = [word.split("/") for word in CASES[expected].split()]
    words = [
        Word(form.lstrip("*!"), 0, 0, upos=tag, head=int(head) - 1, deprel=relation)
        for form, tag, head, relation in rows
    ]
    marks = [row[0][0] for row in rows]
    phrase = verb_phrase(Tree(words), marks.index("*"), marks.index("!"))
    assert " ".join(words[i].form for i in phrase) == expected


@given(st.data(), st.integers(2, 8))
def test_any_tree_gives_unbroken_words_with_the_head_and_without_the_anaphor(data, size):
    word = st.builds(
        Word,
        st.sampled_from(["a", ",", "not"]),
        st.just(0),
        st.just(0),
        upos=st.sampled_from(["VERB", "NOUN", "PUNCT", None]),
        head=st.none() | st.integers(-1, size - 1),
        deprel=st.sampled_from(RELATIONS),
        empty=st.booleans(),
    )
    words = data.draw(st.lists(word, min_size=size, max_size=size))
    head, anaphor, *_ = data.draw(st.permutations(range(size)))
    phrase = list(verb_phrase(Tree(words), head, anaphor))
    assert head in phrase
    assert anaphor not in phrase
    assert phrase == list(range(size))[phrase[0] : phrase[-1] + 1]
