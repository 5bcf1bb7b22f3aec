import json
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import annotated

import antecede
from antecede import Link
from antecede.evaluation.coefficients import SIMILARITIES, chain_alpha, cohen_kappa, fleiss_kappa


def test_cohens_kappa_on_the_textbook_table():
    items = [("y", "y")] * 20 + [("y", "n")] * 5 + [("n", "y")] * 10 + [("n", "n")] * 15
    assert cohen_kappa(items) == pytest.approx(0.4)
    assert cohen_kappa([("y", "y")]) is None


def test_fleisss_kappa_on_the_textbook_table():
    table = [
        [0, 0, 0, 0, 14], [0, 2, 6, 4, 2], [0, 0, 3, 5, 6], [0, 3, 9, 2, 0], [2, 2, 8, 1, 1],
        [7, 7, 0, 0, 0], [3, 2, 6, 3, 0], [2, 5, 3, 2, 2], [6, 5, 2, 1, 0], [0, 2, 2, 3, 7],
    ]  # fmt: skip
    items = [[label for label, count in enumerate(row) for _ in range(count)] for row in table]
    assert fleiss_kappa(items) == pytest.approx(0.210, abs=5e-4)


def alpha_by_definition(units, distance):
    values = [value for unit in units for value in unit]
    observed = sum(
        distance(*pair) / (len(unit) - 1) for unit in units for pair in permutations(unit, 2)
    )
    expected = sum(distance(*pair) for pair in permutations(values, 2)) / (len(values) - 1)
    return 1 - observed / expected if expected > 1e-9 else None


def test_the_definition_gives_krippendorffs_own_example():
    units = ["111", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", "555", "11"]
    assert alpha_by_definition(units, lambda a, b: a != b) == pytest.approx(0.743, abs=5e-4)


@pytest.mark.parametrize("name", SIMILARITIES)
@given(
    st.integers(2, 3).flatmap(
        lambda n: st.lists(st.tuples(*[st.integers(0, 3)] * n), min_size=1, max_size=8)
    )
)
def test_alpha_on_chains_is_the_definitions(name, items):
    def distance(a, b):
        return 1 - SIMILARITIES[name](len(a), len(b), len(a & b)) if a & b else a != b

    units = [
        [
            {j for j, other in enumerate(items) if j != i and other[n] == chain}
            for n, chain in enumerate(item)
        ]
        for i, item in enumerate(items)
    ]
    expected = alpha_by_definition(units, distance)
    assert (
        chain_alpha(items, SIMILARITIES[name]) == (expected and pytest.approx(expected, abs=1e-9))
        or expected == 0
    )


def test_agree_reports_each_layer_and_lists_the_disagreements(run):
    one = annotated([[(0,), (1,), (2,)], [(3,)], [(4,)]], 5)
    two = annotated([[(0,), (1,)], [(2,)], [(3,)]], 5)
    for name, document, types, label in ("a", one, "ppoo", "part"), ("b", two, "pooo", "set"):
        for mention, kind in zip(document.mentions, types, strict=False):
            mention.attributes["type"] = kind
        document.links = [Link("bridging", document.mentions[3], [document.mentions[0]], [label])]
        antecede.write(document, f"{name}.json")
    report = json.loads(run("agree", "a.json", "b.json", "--json", "--disagreements", "d.csv").out)
    assert report["mention_f1"] == pytest.approx(800 / 9)
    assert report["attributes"]["type"]["cohen"] == 0.5
    assert report["attributes"]["type"]["confusion"] == {"o": {"o": 2}, "p": {"o": 1, "p": 1}}
    assert report["antecedents"]["observed"] == 0.75
    assert report["links"]["bridging"]["antecedent_f1"] == 100
    assert [(d["about"], d["text"]) for d in report["disagreements"]] == [
        ("mention", "w4"), ("type", "w1"), ("antecedent", "w2"), ("bridging label", "w3"),
    ]  # fmt: skip
    assert len(Path("d.csv").read_text().splitlines()) == 5
    assert "alpha on chains" in run("agree", "a.json", "b.json", "a.json").out
