"""Calibration, and the name prior for long texts."""

from copy import deepcopy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, STORY, annotated, chains, every_kind

import antecede
from antecede.evaluation import Settings
from antecede.evaluation.comparison import Comparison
from antecede.evaluation.reliability import (
    Outcome,
    compute_calibration_error,
    compute_reliability_curve,
    iter_outcomes,
)
from antecede.resolvers.neural.decoding.calibration import calibrate_document, invert_calibration
from antecede.training.calibration import fit_curve


def test_fit_curve_recovers_the_generating_curve():
    rng = np.random.default_rng(0)
    odds = rng.normal(1, 2.5, 20_000)
    right = rng.random(len(odds)) < 1 / (1 + np.exp(0.4 - 0.5 * odds))
    results = [
        Outcome("identity", 1 / (1 + np.exp(-x)), y) for x, y in zip(odds, right, strict=True)
    ]
    assert fit_curve(results) == pytest.approx((0.5, -0.4), abs=0.04)


@given(st.floats(0.2, 0.8), st.floats(0.4, 2), st.floats(-1, 1))
def test_invert_calibration_round_trips(threshold, slope, intercept):
    document = every_kind()
    (link,) = (link for link in document.links if link.kind == "deixis")
    link.confidence = invert_calibration(threshold, (slope, intercept))
    calibrate_document(document, {"deixis": (slope, intercept)})
    assert link.confidence == pytest.approx(threshold, abs=0.001)
    assert [link.confidence for link in document.links if link.kind == "split"] == [0.91]


def test_a_link_is_right_if_the_key_has_both_ends_in_one_entity():
    key = annotated([[(0,), (1,)], [(2,), (3,)]], 5)
    response = annotated([[(0,), (1,), (2,), (4,)], [(3,)]])
    for mention in response.mentions:
        mention.confidence = 0.8
    for mention in response.entities[0].mentions[1:]:
        mention.antecedent = response.mentions[0]
    results = list(iter_outcomes(Comparison(key, response, Settings())))
    assert [(o.kind, o.is_correct) for o in results] == [
        ("new", True),
        ("identity", True),
        ("identity", False),
        ("new", False),
        ("identity", False),
    ]
    assert compute_calibration_error(compute_reliability_curve(results)) == pytest.approx(0.4)


def test_other_links_need_their_antecedent():
    key, response = every_kind(), deepcopy(every_kind())
    (deixis,) = (link for link in response.links if link.kind == "deixis")
    deixis.antecedents = [response.mentions[0]]
    results = iter_outcomes(Comparison(key, response, Settings()))
    assert {o.kind for o in results if not o.is_correct} == {"deixis"}


def test_only_the_anaphors_that_the_key_judges_have_outcomes():
    key, response = every_kind(), every_kind()
    (sense,) = (link for link in key.links if link.kind == "sense")
    key.metadata["judged"] = {"sense": [sense.anaphor.head], "deixis": []}
    kinds = {outcome.kind for outcome in iter_outcomes(Comparison(key, response, Settings()))}
    assert "sense" in kinds
    assert "deixis" not in kinds


def test_link_threshold_removes_links_and_their_endpoints_but_keeps_entities():
    text = (ROOT / "examples/kinds.txt").read_text("utf-8") + STORY
    unfiltered, default, strict = (
        antecede.resolve(text, **options)
        for options in ({"link_threshold": 0}, {}, {"link_threshold": 1})
    )
    likely = [(x.kind, x.anaphor.words) for x in unfiltered.links if x.confidence >= 0.5]
    assert 0 < len(likely) < len(unfiltered.links)
    assert [(link.kind, link.anaphor.words) for link in default.links] == likely
    assert not strict.links
    assert all(m.entity is not None or m.non_referring for m in strict.mentions)
    assert chains(strict) == chains(default) == chains(unfiltered)
    assert not antecede.validate([default, strict])


def test_no_link_has_confidence_below_the_threshold():
    document = antecede.resolve(STORY, threshold=0.7)
    assert min(m.confidence for m in document.mentions if m.antecedent) >= 0.7


def test_a_repeated_name_stays_in_one_entity(resolver):
    people = "Elinor Dashwood", "Willoughby", "Mrs. Jennings"
    predicates = "came in, and they all rose", "said nothing", "looked at it", "left before he did"
    text = " ".join(f"{people[n % 3]} {predicates[n % 4]}." for n in range(600))
    document = resolver(f"{text} Then poor Elinor wept.")
    entities = [{m.entity for m in document.mentions if m.text == name} for name in people]
    assert [len(entity_ids) for entity_ids in entities] == [1, 1, 1]
    assert len(set().union(*entities)) == 3
    assert {document.mentions[-1].entity} == entities[0]
