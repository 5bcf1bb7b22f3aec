import pytest
from support import CONLLU, STORY, chains, extents

import antecede
from antecede import AntecedeError, Document
from antecede.formats import render


def test_one_pass_gives_every_layer(resolver):
    document = resolver("Ana bought two bikes. Her brother liked them.")
    assert chains(document) == [["Ana", "Her"], ["two bikes", "them"]]
    assert [(s.start, s.end) for s in document.sentences] == [(0, 5), (5, 10)]
    bikes = document.words[3]
    assert (bikes.lemma, bikes.upos, bikes.feats) == ("bike", "NOUN", "Number=Plur")
    assert (bikes.head, bikes.deprel) == (1, "obj")
    brother = next(m for m in document.mentions if m.text == "Her brother")
    assert (brother.head, brother.attributes["type"]) == (6, "person")
    assert document.mentions[-1].antecedent.text == "two bikes"


def test_the_threshold_trades_recall_for_precision():
    def links(threshold):
        mentions = antecede.resolve(STORY, threshold=threshold).mentions
        return [mention.confidence for mention in mentions if mention.antecedent]

    assert len(links(0.05)) > len(links(0.9)) > 0
    assert min(links(0.9)) >= 0.9
    assert not links(0.999)


def test_singletons_can_be_left_out(resolver):
    document = antecede.resolve(STORY, singletons=False)
    assert len(document.entities) == len(chains(document)) < len(resolver(STORY).entities)


@pytest.mark.parametrize(
    "names", [("Ana", "Omar"), ("Will", "Hope"), ("SPEAKER 1", "SPEAKER 2"), ("xq7", "Zoë O'Neil")]
)
def test_i_and_you_follow_the_turns(resolver, names):
    a, b = names
    document = resolver(f"{a}: I like your hat.\n{b}: I made it.\n{a}: You have my respect.")
    assert [a, "I", a, "my"] in chains(document)
    assert ["your", b, "I", "You"] in chains(document)
    assert [sentence.speaker for sentence in document.sentences] == [a, a, b, b, a, a]


def test_speakers_from_the_api(resolver):
    turns = [("Ana", "I like your hat."), ("Omar", "I made it.")]
    words = [["I", "like", "your", "hat", "."], ["I", "made", "it", "."]]
    for given in turns, Document.from_words(words, speakers=["Ana", "Omar"]):
        assert chains(resolver(given)) == [["your hat", "it"], ["your", "I"]]


def test_the_fields_of_a_ticket_are_not_speakers(resolver):
    document = resolver(
        "Subject: I cannot log in.\nError: my password fails.\nNote: I tried twice."
    )
    assert {sentence.speaker for sentence in document.sentences} == {None}
    assert ["I", "my", "I"] in chains(document)


def test_given_words_and_sentences_are_kept(resolver):
    sentences = [["New York", "grew", ".", "It", "isn't"], ["small"]]
    document = resolver(sentences)
    assert [
        [w.form for w in document.words[s.start : s.end]] for s in document.sentences
    ] == sentences
    long = resolver([["the", "dog", "ran", "and"] * 300])
    assert (len(long.sentences), [word.deprel for word in long.words].count("root")) == (1, 1)


def test_given_trees_are_kept_and_given_annotation_is_not_seen(tmp_path):
    resolver = antecede.load(kinds="identity")
    (tmp_path / "a.conllu").write_text(CONLLU)
    (gold,) = antecede.read(tmp_path / "a.conllu")
    (bare,) = antecede.read(tmp_path / "a.conllu", annotation=False)
    output = "".join(render([resolver(gold)], "conllu"))
    assert output == "".join(render([resolver(bare)], "conllu"))
    assert "".join(render([gold], "conllu")) == CONLLU
    assert "Colour=red" in output
    assert not any(word in output for word in ("Bridge", "SplitAnte", "calm"))
    columns = [[line.split("\t")[:9] for line in text.splitlines()] for text in (output, CONLLU)]
    assert columns[0] == columns[1]

    linked = antecede.resolve(gold, gold_mentions=True)
    assert [(m.words, m.head) for m in linked.mentions] == [
        (m.words, m.head) for m in gold.mentions
    ]
    gold.annotate([antecede.Entity(gold.mentions)])
    assert extents(antecede.resolve(gold, gold_mentions=True)) == extents(linked)


def test_an_entity_is_found_again_after_fifty_pages(resolver):
    opening = "Marisol Okonkwo founded the Tidewater Institute in 1990. She ran it alone.\n\n"
    ending = "\n\nYears later, Okonkwo sold the Tidewater Institute, and she retired."
    found = chains(resolver(opening + STORY * 150 + ending))
    assert ["Marisol Okonkwo", "She", "Okonkwo", "she"] in found
    assert ["the Tidewater Institute", "it", "the Tidewater Institute"] in found


def test_misuse_is_explained(resolver):
    with pytest.raises(TypeError, match="pipe"):
        resolver(["Ana left.", "Omar came."])
    with pytest.raises(AntecedeError, match="there is no model 'slow'; name accurate, fast"):
        antecede.load("slow")
    with pytest.raises(AntecedeError, match="--max-characters"):
        antecede.resolve(STORY, max_characters=100)
    with pytest.raises(AntecedeError, match="holds mentions"):
        antecede.resolve(STORY, gold_mentions=True)


@pytest.mark.usefixtures("accurate")
def test_the_accurate_model_has_every_layer():
    document = antecede.resolve("Ana bought a house, and she loves it. The roof leaks.", "accurate")
    assert chains(document) == [["Ana", "she"], ["a house", "it"]]
    assert ("bridging", "The roof") in [(link.kind, link.anaphor.text) for link in document.links]
    assert [word.deprel for word in document.words[:2]] == ["nsubj", "root"]


@pytest.mark.parametrize("threads", [1, 2])
def test_packed_documents_before_an_invalid_one_are_yielded(threads):
    texts = [f"Ana left at {hour}." for hour in range(23)]
    resolver = antecede.load(lang="en", threads=threads, max_characters=50)
    results = []
    with pytest.raises(AntecedeError, match="--max-characters"):
        results.extend(resolver.pipe([*texts, STORY]))
    assert [document.text for document in results] == texts


def test_a_long_document_gets_the_same_result_by_windows_and_in_a_pack():
    text = "Ana bought a bike in Porto, and she rode it to her office. " * 30
    results = antecede.load("tiny", lang="en", threads=2).pipe([text] * 4)
    first, *_, last = ([(m.words, m.entity, m.confidence) for m in d.mentions] for d in results)
    assert first
    assert last == first


def test_a_name_with_a_legal_suffix_is_an_organization(resolver):
    types = {e.name: e.type for e in resolver("We sued Nestlé S.A. today.").entities}
    assert types["Nestlé S.A."] == "organization"
