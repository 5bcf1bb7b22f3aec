import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import annotated

import antecede
from antecede import AntecedeError, Document, Entity
from antecede.reports.diagnosis.entity_errors import ERROR_KINDS, iter_entity_errors
from antecede.reports.entry_points import error_analysis

KEY = [[(0, 1), (3,), (5,), (7,)], [(9,), (11,)], [(13,), (15,)]]
A, B, C = KEY
PARTITIONS = st.dictionaries(st.integers(0, 11), st.integers(0, 3))


@pytest.mark.parametrize(
    ("kind", "response"),
    [
        ("span", [[(0, 1, 2), *A[1:]], B, C]),
        ("missing mention", [A[:3], B, C]),
        ("missing entity", [A, B]),
        ("extra mention", [A, B, [*C, (17,)]]),
        ("extra entity", [A, B, C, [(17,), (18,)]]),
        ("split entity", [A[:2], A[2:], B, C]),
        ("merged entities", [A, B + C]),
    ],
)
def test_correcting_the_only_error_recovers_the_whole_loss(kind, response):
    key, response = annotated(KEY, 20), annotated(response, 20)
    frame = error_analysis(key, response, match="exact").tables["entity-errors"].frame()
    assert frame["errors"].to_dict() == {name: name == kind for name in ERROR_KINDS}
    loss = 100 - antecede.score(key, response, "exact").conll
    assert frame["F1 gain"].tolist() == pytest.approx(
        [loss * (name == kind) for name in ERROR_KINDS]
    )


@given(PARTITIONS, PARTITIONS)
def test_correcting_every_kind_reproduces_the_key(key, response):
    for kind in "merged entities", *ERROR_KINDS:
        for error in list(iter_entity_errors(key, response)):
            response = response | error.correction if error.kind == kind else response
        response = {mention: id for mention, id in response.items() if id is not None}
    assert response.keys() == key.keys()
    assert len({(key[m], response[m]) for m in key}) == len({*key.values()})
    assert len({*response.values()}) == len({*key.values()})


@given(PARTITIONS, PARTITIONS, st.booleans())
def test_score_equals_the_scorer_result(key, response, singletons):
    key, response = (
        annotated([[(i,) for i in partition if partition[i] == n] for n in range(4)], 13)
        for partition in (key | {12: 0}, response)
    )
    with warnings.catch_warnings(action="ignore"):
        report = error_analysis(key, response, singletons=singletons, lang="en")
        expected = antecede.score(key, response, singletons=singletons).conll
    assert report.tables["scores"].rows[0][-1] == pytest.approx(expected)


STORY = """\
Ana PROPN 2 nsubj Number=Sing|met VERB 0 root|the DET 4 det|son NOUN 2 obj Number=Sing|\
of ADP 6 case|Omar PROPN 4 nmod Number=Sing
He PRON 2 nsubj|thanked VERB 0 root|her PRON 2 obj
It PRON 2 expl|rained VERB 0 root
Dogs NOUN 2 nsubj Number=Plur|barked VERB 0 root
Ana PROPN 2 nsubj Number=Sing|hid VERB 0 root|herself PRON 2 obj Reflex=Yes"""
WORD_INDICES = {"Ana": [0], "son": [2, 3, 4, 5], "Omar": [5], "He": [6], "her": [8], "It": [9]}
WORD_INDICES |= {"Dogs": [11], "Ana2": [13], "herself": [15]}


def make_story(*entities):
    rows = [[word.split() for word in line.split("|")] for line in STORY.splitlines()]
    document = Document.from_words([[word[0] for word in row] for row in rows])
    for sentence, row in zip(document.sentences, rows, strict=True):
        for word, (_, tag, head, relation, *feats) in zip(
            document.words[sentence.start :], row, strict=False
        ):
            word.upos, word.deprel, word.feats = tag, relation, "".join(feats)
            word.head = sentence.start + int(head) - 1 if int(head) else -1
    document.annotate(
        Entity([document.mention(WORD_INDICES[m]) for m in e.split()]) for e in entities
    )
    return document


GOLD = "Ana her Ana2 herself", "son He", "Omar", "Dogs"


@pytest.mark.parametrize(
    ("cause", "anaphor", "response"),
    [
        ("embedded noun phrase", "He", ["Omar He", GOLD[0]]),
        ("binding", "her", ["son He her", "Ana2 herself"]),
        ("agreement", "herself", ["Dogs herself"]),
        ("distant antecedent", "Ana", ["Ana her", "Ana2 herself", "son He"]),
        ("non-referring", "It", ["son He It", GOLD[0]]),
    ],
)
def test_causes(cause, anaphor, response):
    table = error_analysis(make_story(*GOLD), {"it": make_story(*response)}, lang="en").tables[
        "causes"
    ]
    assert [f"[{anaphor}]" in str(example) for example in table.examples(cause, "it")] == [True]


def test_classes_and_rates_of_two_systems():
    systems = {"good": make_story(*GOLD), "bad": make_story("Omar He", "Ana her", "Ana2 herself")}
    tables = error_analysis(make_story(*GOLD), systems, lang="en").tables
    pronouns = tables["pronouns"].frame().loc[["subject", "direct object", "reflexive"]]
    assert pronouns["good: rate %"].tolist() == [0, 0, 0]
    assert pronouns["bad: rate %"].tolist() == [100, 0, 0]
    assert pronouns["bad: normalised"].tolist() == pytest.approx([3, 0, 0])
    heads = tables["head-match"].frame()
    assert (heads["anaphors"].tolist(), heads["bad: errors"].tolist()) == ([1, 0, 3], [1, 0, 1])
    assert tables["distance"].frame()["anaphors"].tolist() == [1, 2, 0, 1, 0, 0]
    assert tables["outcomes"].frame()["bad"].tolist() == [2, 1, 1, 0, 0]


def test_text_mismatch_error_names_the_response():
    with pytest.raises(AntecedeError, match=r"other: .*different texts"):
        error_analysis(make_story(*GOLD), {"other": annotated(KEY)})
