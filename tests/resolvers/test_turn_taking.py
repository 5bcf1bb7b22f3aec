from itertools import product

import numpy as np
import pytest

from antecede.resolvers.dialogue.turn_taking import TRANSITIONS, TurnScores, compute_marginals


def list_transitions(previous, current):
    """Return, for each of TRANSITIONS, whether it leads from `previous` to `current`."""
    speaker, addressee = current
    return np.array(
        [True, current == previous[::-1], current == previous]
        + [new == old for new in (speaker, addressee) for old in previous]
    )


@pytest.mark.parametrize("seed", range(5))
def test_marginals_equal_those_from_enumerating_every_sequence(seed):
    rng = np.random.default_rng(seed)
    candidates = [[*rng.permutation(4)[: rng.integers(1, 4)].tolist(), None] for _ in range(3)]
    logits = [
        TurnScores(*rng.normal(size=(2, len(keys))), rng.normal(size=len(TRANSITIONS)))
        for keys in candidates
    ]
    expected = [TurnScores(*map(np.zeros_like, scores)) for scores in logits]
    states = [
        [(s, a) for s, a in product(keys, keys) if s != a or s is None] for keys in candidates
    ]
    total = 0
    for sequence in product(*states):
        weight, indices, shares = 1, [], []
        for index, (keys, scores) in enumerate(zip(candidates, logits, strict=True)):
            previous = sequence[index - 1] if index else ("nobody", "nobody")
            terms = np.exp(scores.transitions) * list_transitions(previous, sequence[index])
            indices.append([keys.index(key) for key in sequence[index]])
            shares.append(terms / terms.sum())
            speaker, addressee = indices[-1]
            weight *= terms.sum() * np.exp(scores.speakers[speaker] + scores.addressees[addressee])
        total += weight
        for sums, (speaker, addressee), share in zip(expected, indices, shares, strict=True):
            sums.speakers[speaker] += weight
            sums.addressees[addressee] += weight
            sums.transitions[:] += weight * share
    for actual, sums in zip(compute_marginals(candidates, logits), expected, strict=True):
        assert np.concatenate(actual) == pytest.approx(np.concatenate(sums) / total)


def test_no_turns_have_no_marginals():
    assert compute_marginals([], []) == []
