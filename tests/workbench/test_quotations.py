import pytest

import antecede
from antecede import AntecedeError, Document, Entity, Quotation
from antecede.formats import render
from antecede.workbench.project import suggestions
from antecede.workbench.storage import load_document


def create_dialogue(confidence=None):
    sentences = ["Ana met Omar .", '" Hello , " she said .', '" Welcome " .']
    document = Document.from_words(map(str.split, sentences))
    ana, omar, she = (document.mention([index], confidence=confidence) for index in (0, 2, 8))
    for text, speaker, addressee in ("Hello ,", she, omar), ("Welcome", omar, None):
        start = document.text.index(text)
        document.quotations.append(
            Quotation(document, start, start + len(text), speaker, addressee, 0.75)
        )
    document.annotate([Entity([ana, she]), Entity([omar])])
    return document


def list_speakers(document):
    return [(item.text, item.speaker and item.speaker.name) for item in document.quotations]


def test_quotations_survive_a_round_trip(create_project, tmp_path):
    create_project(create_dialogue(), "antecede")
    assert [*render(antecede.read(tmp_path), "json")] == [*render([create_dialogue()], "json")]


def test_suggested_quotation_is_exported_once_confirmed(create_project):
    ana, *_ = create_project(create_dialogue(0.9), "antecede")
    ana.apply_edit("confirm_many", keys=[key for key in ana.layer.rows if key[0] == "q"][:1])
    suggestions.refresh_document(ana.store, 1, lambda _: create_dialogue(0.8), 1, False)
    assert list_speakers(ana.document) == [("Hello ,", "she")]
    whole = load_document(ana.store, 1, "ana", suggestions=True)
    assert list_speakers(whole) == [("Hello ,", "Ana"), ("Welcome", "Omar")]


def test_speaker_follows_edits_of_its_entity(create_project):
    ana, *_ = create_project(create_dialogue(), "antecede")
    ana.apply_edit("remove_annotation", target=ana.find_key("she"))
    ana.apply_edit("set_non_referring", mention=ana.find_key("Omar"), value="idiom")
    assert list_speakers(ana.document) == [("Hello ,", "Ana"), ("Welcome", None)]
    ana.apply_edit("set_non_referring", mention=ana.find_key("Omar"))
    assert list_speakers(ana.document) == [("Hello ,", "Ana"), ("Welcome", "Omar")]
    with pytest.raises(AntecedeError, match="exists already"):
        ana.apply_edit("create_quotation", at=ana.find_intervals('" Welcome "'))


def test_quotations_are_adjudicated(create_project):
    ana, omar, gold = create_project(create_dialogue(), "antecede")
    first, second = (key for key in ana.layer.rows if key[0] == "q")
    ana.apply_edit("set_finished", finished=True)
    omar.apply_edit("set_speaker", target=second, mention=omar.find_key("Ana"))
    gold.apply_edit("accept_agreed")
    assert list_speakers(gold.document) == [("Hello ,", "Ana")]
    (disagreement,) = gold.list_disagreements()
    assert {answer["text"] for answer in disagreement["answers"]} == {"“Ana”", "“Omar”"}
    gold.apply_edit("resolve_disagreement", key=disagreement["key"], annotator="ana")
    gold.apply_edit("remove_annotation", target=first)
    gold.apply_edit("accept_agreed")
    assert (list_speakers(gold.document), gold.list_disagreements()) == ([("Welcome", "Omar")], [])
