import pytest
from hypothesis import given
from hypothesis import strategies as st

from antecede.document import Word
from antecede.document.tree import Tree
from antecede.resolvers.phrases.nouns import minimal_span, noun_phrase

# Each word is form/tag/head/relation, with heads counted from 1. * is the head.
PHRASES = {
    "a friend of mine": "She/PRON/5/nsubj is/AUX/5/cop still/ADV/5/advmod a/DET/5/det "
    "*friend/NOUN/0/root of/ADP/7/case mine/PRON/5/nmod now/ADV/5/advmod ./PUNCT/5/punct",
    "the meantime": "in/ADP/3/case the/DET/3/det *meantime/NOUN/0/root ,/PUNCT/3/punct",
    "only apples": "only/ADV/2/advmod *apples/NOUN/0/root and/CCONJ/4/cc pears/NOUN/2/conj",
    "Ana 's": "*Ana/PROPN/3/nmod:poss 's/PART/1/case boat/NOUN/0/root",
    "any pill ( blue )": "any/DET/2/det *pill/NOUN/0/root (/PUNCT/4/punct blue/ADJ/2/amod "
    ")/PUNCT/4/punct ./PUNCT/2/punct",
}
MINIMAL = {
    "roof": "the/DET/3/det Oslo/PROPN/3/compound *roof/NOUN/0/root",
    "Ana Silva": "poor/ADJ/2/amod *Ana/PROPN/0/root Silva/PROPN/2/flat in/ADP/5/case "
    "Oslo/PROPN/2/nmod",
    "Royal Bank of Norway": "the/DET/3/det Royal/ADJ/3/amod *Bank/PROPN/0/root of/ADP/5/case "
    "Norway/PROPN/3/nmod",
}
RELATIONS = ["flat", "conj", "cop", "case", "det", "punct", "advmod", "nmod", "compound", None]


def parsed(text):
    rows = [word.split("/") for word in text.split()]
    words = [
        Word(form.lstrip("*"), 0, 0, upos=tag, head=int(head) - 1, deprel=relation)
        for form, tag, head, relation in rows
    ]
    return Tree(words), next(n for n, row in enumerate(rows) if row[0].startswith("*"))


@pytest.mark.parametrize("expected", PHRASES)
def test_the_phrase_leaves_out_what_belongs_to_the_clause(expected):
    tree, head = parsed(PHRASES[expected])
    assert " ".join(tree.words[i].form for i in noun_phrase(tree, head)) == expected


@pytest.mark.parametrize("expected", MINIMAL)
def test_the_minimal_span_is_the_head_or_the_whole_name(expected):
    tree, head = parsed(MINIMAL[expected])
    span = minimal_span(tree, range(len(tree.words)), head)
    assert " ".join(tree.words[i].form for i in span) == expected


def test_the_minimal_span_stays_inside_the_mention():
    tree, head = parsed(MINIMAL["Royal Bank of Norway"])
    assert minimal_span(tree, (0, 1, 2), head) == (1, 2)


@given(st.data(), st.integers(1, 8))
def test_any_tree_gives_words_that_hold_the_head(data, size):
    word = st.builds(
        Word,
        st.sampled_from(["A", "of", ")", "("]),
        st.just(0),
        st.just(0),
        upos=st.sampled_from(["PROPN", "PUNCT", None]),
        head=st.none() | st.integers(-1, size - 1),
        deprel=st.sampled_from(RELATIONS),
    )
    tree = Tree(data.draw(st.lists(word, min_size=size, max_size=size)))
    head = data.draw(st.integers(0, size - 1))
    phrase = noun_phrase(tree, head)
    assert head in phrase
    assert list(phrase) == list(range(phrase[0], phrase[-1] + 1))
    assert head in minimal_span(tree, phrase, head)
    assert {*minimal_span(tree, phrase, head)} <= {*phrase}
