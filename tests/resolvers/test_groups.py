"""The set decoder, with hand-set weights so that no test depends on a trained scorer."""

import pytest

import antecede
from antecede import Document, Entity
from antecede.languages import load_language
from antecede.resolvers.groups import DEFAULT_WEIGHTS_PATH, link_groups
from antecede.resolvers.refinement import find_group_weights
from antecede.resolvers.scorer import Scorer, ScorerFile


def build_linear_scorer(weights):
    return Scorer({name: [weight] for name, weight in weights.items()}, [20.0], [1.0])


WEIGHTS = ScorerFile(
    licence="",
    data="",
    scorers={
        "anaphor": build_linear_scorer({"null": -2}),
        "member": build_linear_scorer({"named": 5}),
        "set": build_linear_scorer({"mean_named": 4, "null": 2}),
    },
    calibration={"log_odds": 1},
)


def build_document(text, chains, confidence=None):
    document = Document.from_words([text.split()])
    for word in document.words:
        word.upos = "PROPN" if word.form.istitle() else "PRON" if word.form == "they" else "NOUN"
        word.feats = "Number=Plur" if word.form in ("they", "friends") else None
    entities = [Entity([document.mention([index]) for index in chain]) for chain in chains]
    for entity in entities:
        for previous, mention in zip(entity.mentions, entity.mentions[1:], strict=False):
            mention.antecedent, mention.confidence = previous, confidence
    document.annotate(entities)
    link_groups(document, load_language("en"), WEIGHTS)
    return document


def list_links(document):
    return [(link.anaphor.text, list(map(str, link.antecedents))) for link in document.links]


def test_a_group_may_precede_its_members():
    document = build_document("friends : Ana , Omar", [[0], [2], [4]])
    assert list_links(document) == [("friends", ["Ana", "Omar"])]
    assert document.links[0].confidence == pytest.approx(0.88, abs=0.01)


def test_two_mentions_of_one_entity_are_not_a_group():
    assert list_links(build_document("Ana , Ana : they", [[0, 2], [4]])) == []


@pytest.mark.parametrize(
    ("confidence", "sizes", "links"),
    [(0.4, [1, 1, 1, 2], [("they", ["Ana", "Omar"])]), (0.95, [3, 1, 1], [])],
)
def test_a_set_must_beat_the_existing_antecedent(confidence, sizes, links):
    document = build_document("crowd Ana Omar they they", [[0, 3, 4], [1], [2]], confidence)
    assert list_links(document) == links
    assert [len(entity.mentions) for entity in document.entities] == sizes


def test_a_users_model_keeps_its_own_links_unless_it_has_weights(tmp_path):
    assert find_group_weights("fast") == DEFAULT_WEIGHTS_PATH
    assert find_group_weights(tmp_path) is None
    (tmp_path / "groups.json").write_text("{}")
    assert find_group_weights(tmp_path) == tmp_path / "groups.json"


def test_the_shipped_weights_link_a_plain_case_by_default():
    document = antecede.resolve("Ana met Omar at the station. They had lunch.")
    assert ("They", ["Ana", "Omar"]) in list_links(document)
