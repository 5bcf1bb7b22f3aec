import pytest
import udapi
from hypothesis import given
from support import CONLLU, STORY, documents, extents

import antecede
from antecede import AntecedeError, AntecedeWarning, Document, Link
from antecede.formats import render


def read(folder, text):
    (folder / "in.conllu").write_bytes(text.encode())
    return antecede.read(folder / "in.conllu")


def written(documents):
    return "".join(render(documents, "conllu"))


def test_mentions_links_and_text(tmp_path):
    (document,) = read(tmp_path, CONLLU)
    assert document.text == "Ana met Omar's son. They fixed the roof yesterday of slate and left"
    assert [(m.text, m.form) for m in document.mentions[3:]] == [
        ("They", "nominal"),
        ("the roof … of slate", "nominal"),
        ("left", "zero"),
    ]
    son = document.mentions[1]
    assert (son.head_span, son.attributes) == ((15, 18), {"type": "person", "mood": "calm"})
    assert [
        (link.kind, link.anaphor.id, [m.text for m in link.antecedents], link.relations)
        for link in document.links
    ] == [("split", 3, ["Ana", "Omar's son"], []), ("bridging", 4, ["Omar's"], ["part"])]
    assert [sentence.speaker for sentence in document.sentences] == ["Eva", None]


def test_it_comes_back_byte_for_byte_also_by_way_of_json(tmp_path):
    antecede.write(read(tmp_path, CONLLU), tmp_path / "a.json")
    assert written(antecede.read(tmp_path / "a.json")) == CONLLU


@pytest.mark.parametrize(
    "text", ["\ufeff" + CONLLU, CONLLU.replace("\n", "\r\n"), CONLLU.rstrip(), "\n" + CONLLU + "\n"]
)
def test_files_as_editors_save_them(tmp_path, text):
    assert written(read(tmp_path, text)) == CONLLU


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2\tmet\t", "2 met ", r"in.conllu:7: .*10 columns"),
        ("2\tmet", "7\tmet", r":7: expected word 2"),
        ("\t0\troot", "\t99\troot", r":7: the head '99'"),
        ("Entity=e3)", "_", r":9: a mention of e3 is never closed"),
        ("Entity=e3)", "Entity=e9)", r":10: e9 closes but is not open"),
        ("3-4", "3-9", r":12: the sentence ends too early"),
    ],
)
def test_faults_are_located(tmp_path, old, new, message):
    with pytest.raises(AntecedeError, match=message):
        read(tmp_path, CONLLU.replace(old, new, 1))


def test_a_bad_link_is_reported_and_the_rest_is_read(tmp_path):
    with pytest.warns(AntecedeWarning, match=r":16: .* e1<e4 is repeated"):
        (document,) = read(tmp_path, CONLLU.replace("e1<e4", "e1<e4,e1<e4"))
    assert len(document.links[0].antecedents) == 2
    with pytest.warns(AntecedeWarning, match=r":18: .* no mention"):
        (document,) = read(tmp_path, CONLLU.replace("e3<e5", "e77<e5"))
    assert len(document.links) == 1


def test_other_kinds_of_link_get_attributes_of_our_own(tmp_path):
    (document,) = read(tmp_path, CONLLU)
    verb = document.mention([1], form="verbal")
    link = Link("ellipsis", document.mentions[0], [verb], confidence=0.5)
    document.annotate(document.entities, [verb], [*document.links, link])
    ours = "AntecedeLink=ellipsis:m1:m2::0.5:|AntecedeSpan=(m1--1-same:e1)|"
    assert written([document]) == CONLLU.replace("Entity=(e1-", ours + "Entity=(e1-").replace(
        "root\t_\t_", "root\t_\tAntecedeSpan=(m2--1-form:verbal)", 1
    )


@given(documents())
def test_any_annotation_survives(tmp_path_factory, document):
    (back,) = read(tmp_path_factory.getbasetemp(), written([document]))
    assert (back.text, extents(back)) == (document.text, extents(document))
    assert {(m.words, m.head) for m in back.mentions} == {
        (m.words, m.head) for m in document.mentions
    }


def test_resolved_text_keeps_its_spacing_and_udapi_agrees(tmp_path, resolver):
    texts = ["  " + STORY.replace("\n", "\r\n"), "**Ana**\tcan't | go. She's\u00a0ill 😀"]
    ours = [resolver(Document(text, f"d{number}")) for number, text in enumerate(texts)]
    assert [back.text for back in read(tmp_path, written(ours))] == texts
    theirs = udapi.Document(str(tmp_path / "in.conllu"))
    assert len(theirs.coref_entities) == sum(len(document.entities) for document in ours)
    assert sorted((m.head.form, len(m.words)) for m in theirs.coref_mentions) == sorted(
        (d.words[m.head].form, len(m.words)) for d in ours for e in d.entities for m in e.mentions
    )


def test_gum_has_its_published_counts(corpora):
    key = antecede.read(corpora / "scorer-real" / "gum-test.key.conllu")
    assert (len(key), sum(len(d.mentions) for d in key)) == (30, 7927)
    assert sum(len(d.entities) for d in key) == 4319


def test_fields_that_no_longer_hold_the_attributes_are_replaced(tmp_path):
    text = "# global.Entity = GRP-etype\n1\tAna" + "\t_" * 7 + "\tEntity=(1-person)\n\n"
    (document,) = read(tmp_path, text)
    assert written([document]) == text
    document.mentions[0].attributes["gender"] = "fem"
    assert "Entity=(e1-person-1-gender:fem)" in written([document])
