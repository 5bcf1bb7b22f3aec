"""The values of the field's reference scorers, on their own test cases and on full-size data."""

import json

import pytest

import antecede

pytestmark = pytest.mark.filterwarnings("ignore::antecede.AntecedeWarning")

NAMES = {"b_cubed": "bcub", "mention_overlap": "mor"}
# Upstream skips these three, in both of its formats: they expect one key mention to match several
# response mentions. Here they have their one-to-one values, worked out from their descriptions.
ONE_TO_ONE = {
    "OLMC5": {"muc": [1, 2 / 3, 4 / 5], "b_cubed": [1, 17 / 30, 34 / 47]},
    "OLMC6": {"b_cubed": [1, 17 / 30, 34 / 47]},
    "OLMC7": {"muc": [1, 1 / 2, 2 / 3], "b_cubed": [1, 11 / 30, 22 / 41]},
}
# The listing of the Perl scorer's cases has 100% for these, though the response is not the key.
PLACEHOLDERS = {
    "B1": ["muc", "bcub"],
    "C1": ["muc", "bcub"],
    "D1": ["ceafm", "ceafe", "blanc"],
    "E1": ["ceafm", "ceafe", "blanc"],
}


def settings(suite, options):
    partial = "min" if suite == "ua" else "partial"
    matches = {"partial-corefud": partial, "partial-craft": "craft"}
    match = options.get("matching", "exact")
    return {
        "match": matches.get(match, match),
        "singletons": True,
        "blanc": "conll" if suite == "perl" else "corefud",
        "zeros": options.get("zero_match_method", "linear")
        if options.get("keep_zeros")
        else "none",
        "split": options.get("keep_split_antecedents", False),
    }


@pytest.mark.parametrize(
    ("suite", "listing", "folder", "size"),
    [
        ("perl", "conll-reference/expected.json", "conll-reference/test", 36),
        ("conll", "corefud-ua/expected-conll.json", "corefud-ua", 34),
        ("corefud", "corefud-ua/expected-corefud.json", "corefud-ua", 111),
        ("ua", "corefud-ua/expected-ua.json", "corefud-ua", 111),
    ],
)
def test_the_scorers_own_cases(corpora, suite, listing, folder, size):
    root = corpora / "scorer-tests"
    cases = json.loads((root / listing).read_text())
    wrong = []
    for case in cases:
        paths = (root / folder / case[side] for side in ("key", "response"))
        try:
            scores = antecede.score(*paths, **settings(suite, case.get("options", {})))
        except antecede.AntecedeError as error:
            wrong.append((case["id"], str(error)))
            continue
        values = case["expected_recall_precision_f1"] | ONE_TO_ONE.get(case["id"], {})
        for name in PLACEHOLDERS.get(case["id"], []) if suite == "perl" else []:
            assert values.pop(name) == [1, 1, 1]
            assert scores[name].f1 < 90
        for name, expected in values.items():
            found = [value / 100 for value in scores[NAMES.get(name, name)][:3]]
            if found != pytest.approx(expected, abs=1e-4):
                wrong.append((case["id"], name, found, expected))
    assert (len(cases), wrong) == (size, [])


def test_full_size_pairs_to_the_printed_digit(corpora):
    folder = corpora / "scorer-real"
    cases = json.loads((folder / "expected.json").read_text())
    read = {
        name: antecede.read(folder / name)
        for name in {c[s] for c in cases for s in ("key", "response")}
    }
    wrong = []
    for case in cases:
        scores = antecede.score(
            read[case["key"]], read[case["response"]], case["match"], case["singletons"]
        )
        found = {name: [round(v, 2) for v in own[:3]] for name, own in scores.metrics.items()}
        found = {"zero": [0, 0, 0], "conll": round(scores.conll, 2)} | found
        for name, expected in (case["recall_precision_f1"] | {"conll": case["conll"]}).items():
            if found[name] != expected:
                wrong.append(
                    (
                        case["response"],
                        case["match"],
                        case["singletons"],
                        name,
                        found[name],
                        expected,
                    )
                )
    assert wrong == []


def test_other_formats_give_the_same_values(corpora):
    folder = corpora / "scorer-real"
    exact = antecede.score(
        folder / "gum-test.key.conll", folder / "gum-test.xrenner.conll", "exact", True
    )
    assert round(exact.conll, 2) == 66.56
    mixed = antecede.score(folder / "gum-test.key.conllu", folder / "gum-test.xrenner.conll")
    same = antecede.score(folder / "gum-test.key.conllu", folder / "gum-test.xrenner.conllu")
    assert mixed.conll == pytest.approx(same.conll, abs=0.1)
