"""Projection with synthetic vectors: words with the same gloss have the same vector."""

from zlib import crc32

import numpy as np
import pytest

import antecede
from antecede import AntecedeError, AntecedeWarning, Document, Entity, Link
from antecede.document import MultiwordToken, Reading
from antecede.languages import load_language
from antecede.projection.encoded_document import EncodedDocument
from antecede.projection.projector import pair_translations, project_annotation


def make_encoded(code, *sentences):
    """Each word is form/gloss/tag/head/relation, with heads counted from 1. `_` is a zero."""
    rows = [[word.split("/") for word in sentence.split()] for sentence in sentences]
    document = Document.from_words([[row[0] for row in sentence_rows] for sentence_rows in rows])
    vectors = np.zeros((len(document.words), 768), np.float16)
    for sentence, sentence_rows in zip(document.sentences, rows, strict=True):
        for index, (form, gloss, tag, head, relation) in enumerate(sentence_rows, sentence.start):
            word = document.words[index]
            word.upos, word.deprel, word.empty = tag, relation, form == "_"
            word.head = sentence.start + int(head) - 1 if int(head) else -1
            word.feats = "VerbForm=Fin" if tag == "VERB" else None
            if not word.empty:
                vectors[index] = np.random.default_rng(crc32(gloss.encode())).normal(size=768)
    return EncodedDocument(document, load_language(code), vectors)


def make_english():
    source = make_encoded(
        "en",
        "Ana/ana/PROPN/2/nsubj bought/buy/VERB/0/root a/a/DET/5/det racing/race/NOUN/5/compound "
        "bike/bike/NOUN/2/obj",
        "She/she/PRON/2/nsubj loves/love/VERB/0/root it/it/PRON/2/obj",
        "But/but/CCONJ/4/cc the/the/DET/3/det saddle/saddle/NOUN/4/nsubj "
        "squeaks/squeak/VERB/0/root",
    )
    document = source.document
    ana, bike, she, it, saddle = map(document.mention, [[0], [2, 3, 4], [5], [7], [9, 10]])
    but, first, second = (
        document.mention(w, form="segment") for w in ([8], [5, 6, 7], [9, 10, 11])
    )
    ana.attributes = {"type": "person", "gender": "fem"}
    she.antecedent, she.confidence = ana, 0.9
    it.alternative = Reading([saddle])
    saddle.origin = "en.conllu", 14
    links = [
        Link("bridging", saddle, [bike], ["entity-meronomy"], 0.7),
        Link("connective", but, [first], ["Comparison"], host=second),
    ]
    entities = [Entity([ana, she], "e7"), Entity([bike, it]), Entity([saddle])]
    document.annotate(entities, [but, first, second], links)
    return source


GERMAN = (
    "Ein/a/DET/2/det Rennrad/bike/NOUN/3/obj kaufte/buy/VERB/0/root Ana/ana/PROPN/3/nsubj",
    "Sie/she/PRON/2/nsubj liebt/love/VERB/0/root es/it/PRON/2/obj sehr/very/ADV/2/advmod",
    "Der/the/DET/3/det neue/new/ADJ/3/amod Sattel/saddle/NOUN/4/nsubj "
    "quietscht/squeak/VERB/0/root aber/but/ADV/4/advmod",
)


def project_and_validate(source, target):
    result = project_annotation(source.document, source, target)
    assert antecede.validate(result.document) == []
    return result


def get_chains(document):
    return [[mention.text for mention in entity.mentions] for entity in document.entities]


def test_all_annotation_is_projected_onto_target_spans():
    result = project_and_validate(make_english(), make_encoded("de", *GERMAN))
    document = result.document
    assert get_chains(document) == [["Ein Rennrad", "es"], ["Ana", "Sie"], ["Der neue Sattel"]]
    bridging, connective = document.links
    assert (bridging.anaphor.text, bridging.antecedents[0].text) == (
        "Der neue Sattel",
        "Ein Rennrad",
    )
    assert (bridging.relations, bridging.confidence) == (["entity-meronomy"], 0.7)
    assert [m.text for m in (connective.anaphor, *connective.antecedents, connective.host)] == [
        "aber", "Sie liebt es sehr", "Der neue Sattel quietscht",
    ]  # fmt: skip
    ana, she = document.entities[1].mentions
    assert (ana.attributes, she.antecedent, she.confidence) == ({"type": "person"}, ana, 0.9)
    assert document.entities[1].label == "e7"
    assert document.entities[0].mentions[1].alternative.antecedents == [bridging.anaphor]
    assert [(item.what, item.reason.split()[0]) for item in result.omissions] == [
        ("attribute", "gender")
    ]


def test_omissions_have_their_source_location():
    result = project_and_validate(make_english(), make_encoded("de", *GERMAN[:2]))
    assert get_chains(result.document) == [["Ein Rennrad", "es"], ["Ana", "Sie"]]
    assert (result.document.links, len(result.document.mentions)) == ([], 4)
    omissions = {(item.what, item.text): item for item in result.omissions}
    assert omissions.keys() == {
        ("attribute", "Ana"), ("second reading", "it"), ("mention", "She loves it"),
        ("mention", "But"), ("connective link", "But"), ("mention", "the saddle squeaks"),
        ("mention", "the saddle"), ("entity", "the saddle"), ("bridging link", "the saddle"),
    }  # fmt: skip
    saddle = omissions["mention", "the saddle"]
    assert (saddle.file, saddle.line) == ("en.conllu", 14)
    assert result.source.text[saddle.start : saddle.end] == "the saddle"
    assert omissions["bridging link", "the saddle"].reason == "its anaphor did not arrive"


def test_pronouns_become_zeros_and_clitics():
    target = make_encoded(
        "it",
        "Ana/ana/PROPN/2/nsubj comprò/buy/VERB/0/root una/a/DET/4/det bici/bike/NOUN/2/obj",
        "Ama/love/VERB/0/root la/it/PRON/1/obj",
    )
    target.document.multiword_tokens = [MultiwordToken(4, 6, "Amala")]
    document = project_and_validate(make_english(), target).document
    zero, clitic = (entity.mentions[1] for entity in document.entities)
    node = document.words[zero.head]
    assert (zero.form, node.empty, node.deprel) == ("zero", True, "nsubj")
    assert document.words[node.head].form == "Ama"
    assert (clitic.form, clitic.text, clitic.entity) == ("clitic", "la", 1)


def test_a_zero_becomes_a_pronoun():
    source = make_encoded(
        "it",
        "Ana/ana/PROPN/2/nsubj comprò/buy/VERB/0/root una/a/DET/4/det bici/bike/NOUN/2/obj",
        "_/_/PRON/3/nsubj la/it/PRON/3/obj ama/love/VERB/0/root",
    )
    source.document.annotate([Entity([source.document.mention([i]) for i in (0, 4)])])
    assert get_chains(project_and_validate(source, make_encoded("de", *GERMAN[:2])).document) == [
        ["Ana", "Sie"]
    ]


def test_a_coordination_and_its_first_conjunct_are_aligned_separately():
    words = "{}/dog/NOUN/4/nsubj {}/and/CCONJ/3/cc {}/cat/NOUN/1/conj {}/play/VERB/0/root"
    source = make_encoded("en", words.format("Dogs", "and", "cats", "play"))
    source.document.annotate(Entity([source.document.mention(w)]) for w in ([0], [0, 1, 2]))
    target = make_encoded("de", words.format("Hunde", "und", "Katzen", "spielen"))
    assert get_chains(project_and_validate(source, target).document) == [
        ["Hunde und Katzen"],
        ["Hunde"],
    ]


@pytest.mark.parametrize("complete", [False, True])
def test_target_only_pronoun_is_resolved_only_with_complete(complete):
    source = make_english()
    target = make_encoded(
        "de",
        "Ana/ana/PROPN/2/nsubj kaufte/buy/VERB/0/root ein/a/DET/4/det Rad/bike/NOUN/2/obj "
        "das/which/PRON/6/nsubj rast/race/VERB/4/acl",
    )
    bike, which = map(target.document.mention, [[2, 3], [4]])
    which.antecedent = bike
    target.document.annotate([Entity([bike, which])])
    result = project_annotation(source.document, source, target, complete=complete)
    assert [mention.text for mention in result.added] == ["das"] * complete
    assert get_chains(result.document) == [["Ana"], ["ein Rad", *["das"] * complete]]


def test_unrelated_target_gets_no_annotation():
    target = make_encoded("de", "Regen/rain/NOUN/2/nsubj fiel/fall/VERB/0/root es/it/PRON/2/expl")
    with pytest.warns(AntecedeWarning, match="no translation"):
        result = project_and_validate(make_english(), target)
    assert (result.related, result.document.mentions) == (False, [])
    assert sum(item.what == "mention" for item in result.omissions) == 8


def pair_ids(sources, targets):
    corpora = ([Document("", id) for id in ids] for ids in (sources, targets))
    return [source.id + target.id for source, target in pair_translations(*corpora)]


def test_documents_are_paired_by_id_or_else_in_order():
    assert pair_ids("ab", "ba") == ["bb", "aa"]
    assert pair_ids("ab", "xy") == ["ax", "by"]
    with pytest.warns(AntecedeWarning, match="no translation for 1 .* 'a'"):
        assert pair_ids("ab", "b") == ["bb"]


@pytest.mark.parametrize(("sources", "targets"), [("ab", "x"), ("abc", "bcd"), ("a", "")])
def test_documents_that_cannot_be_paired_are_rejected(sources, targets):
    with pytest.raises(AntecedeError, match="give each translation the id"):
        pair_ids(sources, targets)


def test_format_specific_fields_are_reported_as_omitted():
    source = make_english()
    source.document.mentions[0].extra["mmax2"] = {"comment": "unclear"}
    result = project_and_validate(source, make_encoded("de", *GERMAN))
    assert "extra.mmax2" in [item.reason.split()[0] for item in result.omissions]
