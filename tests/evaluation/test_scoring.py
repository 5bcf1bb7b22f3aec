import pytest
from hypothesis import given
from support import annotated, documents

import antecede
from antecede import AntecedeError, AntecedeWarning, Document, Entity


def test_the_worked_example_of_pradhan_et_al_2014():
    a, b, c, d, e, f, g, h, i = [(n,) for n in range(9)]
    key, response = (
        annotated([[a, b, c], [d, e, f, g]], 9),
        annotated([[a, b], [c, d], [f, g, h, i]]),
    )
    scores = antecede.score(key, response, "exact")
    found = [(scores[name].recall, scores[name].precision) for name in ("muc", "bcub", "ceafe")]
    assert [round(value, 1) for pair in found for value in pair] == [40, 40, 41.7, 50, 65, 43.3]


def test_head_match_forgives_other_edges():
    key, response = annotated([[(0, 1), (3,)]]), annotated([[(0,), (3,)]])
    with pytest.warns(AntecedeWarning, match="the key has no heads"):
        assert "match:exact" in antecede.score(key, response).signature
    key.mentions[0].head_stated = True
    assert antecede.score(key, response, "head").conll == 100
    assert antecede.score(key, response, "exact")["muc"].f1 == 0


@pytest.mark.filterwarnings("ignore:the .* has no mentions")
@given(documents(), documents())
def test_swapping_key_and_response_swaps_recall_and_precision(one, other):
    one, other = (
        annotated([[m.words for m in e.mentions] for e in d.entities], 21) for d in (one, other)
    )
    forward, back = (antecede.score(*pair, "exact", True) for pair in [(one, other), (other, one)])
    for name in ("muc", "bcub", "ceafe"):
        assert 0 <= forward[name].recall == pytest.approx(back[name].precision)
        assert forward[name].recall <= 100.000001


def test_other_tokens_are_aligned_and_other_texts_are_refused():
    def document(words, *mentions):
        result = Document.from_words([words.split()])
        result.annotate([Entity([result.mention(m, m[-1]) for m in mentions])])
        return result

    key = document("New - York saw it", [0, 1, 2], [4])
    assert antecede.score(key, document("New-York saw it", [0], [2]), "exact").conll == 100
    with pytest.raises(AntecedeError, match=r"different texts.*'sawit'.*'hasmetit'"):
        antecede.score(key, document("New - York has met it", [0], [4]))
    with pytest.raises(AntecedeError, match="the key has 2 documents and the response 1"):
        antecede.score([key, key], [key])
