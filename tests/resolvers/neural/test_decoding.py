from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from antecede.resolvers.neural.decoding import antecedent_index
from antecede.resolvers.neural.decoding.lemmas import apply_lemma_rule, derive_lemma_rule
from antecede.resolvers.neural.decoding.mentions import _count_external_arcs
from antecede.resolvers.neural.decoding.tree import decode_trees
from antecede.resolvers.neural.inputs.features import MENTION_DTYPE
from antecede.resolvers.neural.inputs.spans import enumerate_spans
from antecede.resolvers.neural.parallel import ordered_map


def is_tree(heads):
    def reaches_root(word):
        for _ in heads:
            word = heads[word]
        return heads[word] == word

    words = range(len(heads))
    return sum(heads[word] == word for word in words) == 1 and all(map(reaches_root, words))


@given(st.integers(1, 5), st.integers(0, 10_000))
def test_the_tree_is_the_best_of_all_with_one_root(size, seed):
    scores = np.random.default_rng(seed).normal(size=(size, size))
    heads = decode_trees(scores[None], np.array([0, size]))
    trees = filter(is_tree, product(range(size), repeat=size))
    assert is_tree(heads)
    assert scores[range(size), heads].sum() == pytest.approx(
        max(scores[range(size), tree].sum() for tree in trees)
    )


@given(st.text("abAB'", min_size=1), st.text("abAB", min_size=1))
def test_a_lemma_rule_round_trips(form, lemma):
    assert apply_lemma_rule(form, derive_lemma_rule(form, lemma)) == lemma


@pytest.mark.parametrize("threads", [1, 3])
def test_results_before_an_error_are_yielded(threads):
    def iter_items():
        yield from range(50)
        raise KeyError

    results = []
    with pytest.raises(KeyError):
        results.extend(ordered_map(str, iter_items(), threads))
    assert results == [str(number) for number in range(50)]


@given(st.integers(1, 12), st.integers(1, 6), st.integers(0, 10_000))
def test_external_arc_counts_equal_a_direct_count(word_count, max_span, seed):
    heads = np.random.default_rng(seed).integers(0, word_count, word_count)
    counts = _count_external_arcs(heads, max_span)
    for first, last in zip(*enumerate_spans(np.array([0, word_count]), max_span), strict=True):
        span = range(first, last + 1)
        assert counts[first, last - first] == sum(
            heads[i] == i or heads[i] not in span for i in span
        )


def test_the_index_retrieves_old_mentions_and_evicts_the_least_recent_key(monkeypatch):
    monkeypatch.setattr(antecedent_index, "_MAX_KEYS", 2)
    index = antecedent_index.AntecedentIndex()
    for start in range(0, 1000, 250):
        vectors = np.arange(start, start + 250, dtype=np.float32)[:, None]
        index.add_mentions(np.zeros(250, MENTION_DTYPE), vectors)
        index.register_keys(start + 7, cluster_id=start, keys=[(start % 750,)])
    table, vectors = index.find_candidates(990, 1000, [(0,), (250,), (500,)])
    assert table["number"].tolist() == vectors[:, 0].tolist() == [507, *range(690, 1000)]
