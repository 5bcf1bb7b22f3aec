"""Links whose ends share words and heads with other mentions, and the attributes of mentions."""

import pytest
from support import annotated

import antecede
from antecede import Link
from antecede.evaluation.comparison import Comparison
from antecede.evaluation.links import attribute_scores, non_referring
from antecede.evaluation.results import summarise
from antecede.evaluation.settings import Settings

ENTITIES = [[(1, 2), (9,)], [(5,), (8,)]]


def with_links(kind, *links):
    """A link is its anaphor, its antecedent and any host, each as (words, head), and a label."""
    document = annotated(ENTITIES, 12)
    made, others = [], []
    for *ends, label in links:
        own = [document.mention(words, head, form="segment") for words, head in ends]
        made.append(Link(kind, own[0], [own[1]], [label], host=own[2] if own[2:] else None))
        others += own
    document.annotate(document.entities, others, made)
    return document


def test_a_connective_needs_its_exact_words_and_its_arguments_only_their_heads():
    key = with_links(
        "connective",
        (([3], 3), ([0, 1, 2], 1), ([4, 5], 5), "Contingency/Cause/Reason"),
        (([6], 6), ([0, 1, 2], 1), ([7, 8], 8), "Comparison/Contrast"),
        (([9, 10], 10), ([7, 8], 8), ([11], 11), "Expansion/Conjunction"),
    )
    response = with_links(
        "connective",
        (([3], 3), ([1], 1), ([5], 5), "Contingency/Cause/Result"),
        (([6], 6), ([0, 1, 2], 1), ([7, 8], 7), "Comparison/Concession"),
        (([10], 10), ([7, 8], 8), ([11], 11), "Expansion/Conjunction"),
    )
    scores = antecede.score(key, response)
    names = "recognition", "resolution", "arguments", "sense"
    assert [round(scores[f"connective:{name}"].f1) for name in names] == [67, 67, 33, 50]


def test_ellipsis_by_head_and_by_boundaries():
    key = with_links("ellipsis", (([7], 7), ([1, 2, 3], 1), ""), (([11], 11), ([4, 5], 4), ""))
    response = with_links("ellipsis", (([7], 7), ([1, 2], 1), ""), (([11], 11), ([4, 5], 4), ""))
    scores = antecede.score(key, response)
    assert (scores["ellipsis:resolution"].f1, scores["ellipsis:exact"].f1) == (100, 50)


def test_a_segment_takes_no_noun_phrases_place():
    key = annotated(ENTITIES, 12)
    key.links = [Link("bridging", key.mentions[1], [key.mentions[0]])]
    head, key.mentions[0].head_stated = key.mentions[0].head, True
    response = annotated([[(head,), (9,)], ENTITIES[1]], 12)
    link = Link("bridging", response.mentions[1], [response.mentions[0]])
    segment = response.mention((1, 2), head, form="segment")
    response.annotate(response.entities, [segment], [link])
    scores = antecede.score(key, response)
    assert (scores.conll, scores["mentions"].f1, scores["bridging:resolution"].f1) == (100,) * 3


def test_use_counts_as_non_referring_only_on_request():
    key, response = annotated([[(0,)]], 3), annotated([[(0,)], [(2,)]], 3)
    key.annotate(key.entities, [key.mention([2], non_referring="predicate")])
    response.mentions[1].attributes["use"] = "predicate"
    comparison = Comparison(key, response, Settings())
    assert dict(non_referring(comparison))["non-referring:predicate"].f1 == 0
    assert dict(non_referring(comparison, use=True))["non-referring:predicate"].f1 == 100


def test_attributes_are_scored_where_the_key_has_them():
    def document(numbers, minimal):
        result = annotated(ENTITIES, 12)
        for mention, number in zip(result.mentions, numbers, strict=True):
            mention.attributes = {"number": number} if number else {}
        result.mentions[0].minimal = minimal
        return result

    key = document(["sing", "sing", "plur", None], (1, 2))
    response = document(["sing", "plur", "plur", "plur"], (1,))
    scores = summarise(dict(attribute_scores(Comparison(key, response, Settings()))))
    assert scores["attribute:number"].f1 == pytest.approx(200 / 3)
    assert scores["minimal:words"].f1 == pytest.approx(100 / 3)
    assert scores["minimal:exact"].f1 == 0
