"""The measures that no reference scorer covers, on cases worked out by hand."""

import json
from pathlib import Path

import pytest
from support import annotated

import antecede
from antecede import AntecedeWarning, Document, Entity, Link
from antecede.evaluation.significance import intervals, paired_test


def linked(kind, *links):
    """Words 0 and 1 corefer. A link is an anaphor, its antecedents, and any labels."""
    document = annotated([[(0,), (1,)], *([(i,)] for i in range(2, 8))])
    m = document.mentions
    document.links = [
        Link(kind, m[a], [m[t] for t in targets], list(labels)) for a, targets, *labels in links
    ]
    return document


def percent(score):
    return round(score.recall), round(score.precision)


def test_bridging():
    key = linked("bridging", (3, [0], "part"), (4, [2], "set"), (5, [2], "set"), (6, [2], "set"))
    response = linked("bridging", (3, [1], "part"), (4, [3], "part"), (7, [2], "set"))
    scores = antecede.score(key, response)
    assert percent(scores["bridging:recognition"]) == (50, 67)
    assert percent(scores["bridging:resolution"]) == (25, 33)
    assert scores["bridging:label"].f1 == pytest.approx((200 / 3 + 0) / 2)


def test_split_antecedents():
    key = linked("split", (5, [0, 2]), (6, [2, 3, 4]))
    scores = antecede.score(key, linked("split", (5, [1, 2]), (6, [2, 0])))
    assert (percent(scores["split:strict"]), percent(scores["split:lenient"])) == (
        (50, 50),
        (60, 75),
    )


def test_ellipsis_by_tokens_and_non_referring_by_type():
    def document(antecedent, kind):
        result = annotated([], 9)
        target, segment = result.mention([7]), result.mention(antecedent, antecedent[0])
        idle = result.mention([8], non_referring=kind)
        result.annotate([], [target, segment, idle], [Link("ellipsis", target, [segment])])
        return result

    scores = antecede.score(document([1, 2, 3, 4], "expletive"), document([1, 2], "idiom"))
    assert percent(scores["ellipsis:tokens"]) == (50, 100)
    assert (scores["non-referring"].f1, scores["non-referring:expletive"].f1) == (100, 0)


def test_links_to_the_previous_mention_are_strict_and_ru_eval_is_lenient():
    def document(*entities):
        result = Document.from_words([["Ana", "the", "cook", "she", "Ana", "her"]])
        result.annotate(Entity([result.mention([i]) for i in own]) for own in entities)
        return result

    scores = antecede.score(document([0, 2, 3, 4, 5]), document([0, 3], [4, 5]))
    assert [percent(scores[f"link:{kind}"]) for kind in ("pronouns", "nominals", "names")] == [
        (50, 50),
        (0, 0),
        (0, 0),
    ]
    assert percent(scores["rueval"]) == (100, 100)


def test_a_mention_in_two_entities_is_named_and_counts_in_the_first():
    key = annotated([[(0,), (2,)], [(1,), (3,)]])
    with pytest.warns(
        AntecedeWarning, match="'w2' is a mention twice, and counts in the entity that starts first"
    ):
        assert antecede.score(key, annotated([[(0,), (2,)], [(1,), (2,), (3,)]])).conll == 100


def test_a_key_of_singletons_flags_muc(run):
    antecede.write(annotated([[(0,)], [(1,)]]), "a.json")
    report = json.loads(run("score", "a.json", "a.json", "--singletons", "--json").out)
    assert (report["muc"], round(report["conll"], 2)) == (
        {"recall": 0, "precision": 0, "f1": 0, "undefined": True},
        66.67,
    )
    assert "undefined" in run("score", "a.json", "a.json", "--singletons").out


def test_intervals_and_the_paired_test():
    right, wrong = annotated([[(0,), (1,)]], 3), annotated([[(0,), (2,)]], 3)
    key = [right] * 20
    half, other_half, perfect = (
        antecede.score(key, own) for own in ([right, wrong] * 10, [wrong, right] * 10, key)
    )
    low, high = intervals(half)["muc"]
    assert (low, high) == pytest.approx((28, 72), abs=4)  # the binomial's, for 10 of 20
    assert paired_test(half, other_half)["muc"] == (0, 1)
    difference, p = paired_test(half, perfect)["muc"]
    assert (difference, p) == pytest.approx((50, 2 / 2**10), abs=0.004)


def test_the_command_averages_data_sets(run):
    antecede.write(annotated([[(0,), (1,)]], 3), "a.json")
    antecede.write(annotated([[(0,), (2,)]], 3), "b.json")
    report = json.loads(
        run("score", "a.json", "a.json", "a.json", "b.json", "--per-document", "--json").out
    )
    assert (report["muc"]["f1"], report["datasets"][0]["documents"][0]["conll"]) == (50, 100)
    out = run(
        "score", "a.json", "b.json", "--bootstrap", "--compare", "a.json", "--samples", "20"
    ).out
    assert "+100.00" in out
    assert "match:head|singletons:no" in out
    Path("c.txt").write_text("Another text altogether")
    assert "different texts" in run("score", "a.json", "c.txt").err
