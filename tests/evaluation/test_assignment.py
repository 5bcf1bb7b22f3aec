import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from antecede.evaluation.assignment import best_matching

pairs = st.tuples(st.integers(0, 6), st.integers(0, 6))


@settings(max_examples=300)
@given(st.dictionaries(pairs, st.sampled_from([0.1, 1 / 3, 0.5, 2 / 3, 1, 2, 7]), max_size=30))
def test_it_is_as_heavy_as_scipys(weights):
    dense = np.zeros((7, 7))
    for pair, weight in weights.items():
        dense[pair] = weight
    matching = best_matching(weights)
    assert len(set(matching.values())) == len(matching)
    best = dense[linear_sum_assignment(dense, maximize=True)].sum()
    assert sum(weights[pair] for pair in matching.items()) == pytest.approx(best)
