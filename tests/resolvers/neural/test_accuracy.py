"""An accuracy floor for each shipped English model, on three documents of GUM's dev set."""

import pytest

import antecede

DOCUMENT_IDS = "GUM_bio_byron", "GUM_news_iodine", "GUM_conversation_grounded"


@pytest.mark.parametrize(
    ("model", "minimum_f1"), [("tiny", 65), ("fast", 69.5), ("accurate", 69.5)]
)
def test_conll_f1_is_above_the_floor(model, minimum_f1, corpora, request):
    if model == "accurate":
        request.getfixturevalue(model)
    key = [antecede.read(corpora / f"gum/dep/{name}.conllu")[0] for name in DOCUMENT_IDS]
    texts = (antecede.Document(document.text, document.id) for document in key)
    response = list(antecede.load(model).pipe(texts))
    assert antecede.score(key, response).conll >= minimum_f1


@pytest.mark.parametrize("model", ["tiny", "fast", "accurate"])
def test_older_fiction_gets_mentions_of_every_type(model, corpora, request):
    """LitBank's convention, which omits objects and abstractions, must not apply by default."""
    if model == "accurate":
        request.getfixturevalue(model)
    (key,) = antecede.read(corpora / "gum/dep/GUM_fiction_lunre.conllu")
    response = antecede.load(model)(key.text)
    assert len(response.mentions) >= 0.85 * len(key.mentions)


@pytest.mark.parametrize("model", ["tiny", "fast"])
def test_a_name_in_a_short_text_is_not_always_a_person(model):
    document = antecede.resolve("Volta Systems hired Priya. It pays her well.", model)
    entities = {e.name: (e.type, len(e.mentions)) for e in document.entities}
    assert entities == {"Volta Systems": ("organization", 2), "Priya": ("person", 2)}
