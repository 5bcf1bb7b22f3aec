import json

import pytest
from support import annotated

import antecede
from antecede import AntecedeError, AntecedeWarning, Quotation
from antecede.document.editing import merge_entities, remove_mentions


@pytest.fixture
def document():
    document = annotated([[(0,)], [(1,), (6,)], [(2,)]])
    _, speaker, addressee, _ = document.mentions
    document.quotations = [Quotation(document, 9, 17, speaker, addressee, 0.9)]
    return document


def read_record(tmp_path, record):
    path = tmp_path / "document.jsonl"
    path.write_text(json.dumps(record))
    return next(iter(antecede.read(path)))


def test_json_round_trip_keeps_quotations(document, tmp_path):
    record = document.to_dict()
    (quotation,) = record["quotations"]
    assert (quotation["span"], quotation["speaker"], quotation["addressee"]) == ([9, 17], 1, 2)
    assert read_record(tmp_path, record).to_dict() == record


def test_the_entity_id_overrides_the_mention_id(document, tmp_path):
    record = document.to_dict()
    record["quotations"][0]["speaker"] = 0
    assert read_record(tmp_path, record).quotations[0].speaker.name == "w0"


@pytest.mark.parametrize(
    ("fields", "message"), [({"speaker": 7}, "entity 7"), ({"span": [9, 99]}, "outside the text")]
)
def test_an_invalid_quotation_is_rejected(document, tmp_path, fields, message):
    record = document.to_dict()
    record["quotations"][0] |= fields
    with pytest.raises(AntecedeError, match=message):
        read_record(tmp_path, record)


def test_participants_follow_renumbering_removal_and_merging(document):
    first, speaker, addressee, last = document.mentions
    remove_mentions(document, [first, speaker])
    assert document.quotations[0].speaker_mention is last
    assert document.to_dict()["quotations"][0]["speaker"] == 1
    merged = merge_entities(document, document.entities)
    assert document.quotations[0].speaker is merged
    remove_mentions(document, [addressee, last])
    (quotation,) = document.quotations
    assert (quotation.speaker, quotation.addressee, quotation.confidence) == (None, None, None)


def test_a_format_without_quotations_warns(document, tmp_path):
    with pytest.warns(AntecedeWarning, match="1 quotations"):
        antecede.write([document], tmp_path / "document.conllu")


def test_the_quotation_table_names_the_participants(document):
    (row,) = document.to_dataframe("quotations").to_dict("records")
    assert (row["text"], row["speaker"], row["addressee"]) == ("w3 w4 w5", "w1", "w2")
