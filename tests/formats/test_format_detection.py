import json

import pytest

import antecede
from antecede import AntecedeError
from antecede.formats import Source, registry

SENTENCES = [["Ana", "left", "."]]
COREF = '<COREF ID="1">Ana</COREF> left.'


def detect_format(tmp_path, name, content, **options):
    (tmp_path / name).write_text(content, "utf-8")
    return registry.detect(Source(tmp_path / name, **options))


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ({"id": 1, "user": "u1", "text": "Ana left.", "sentences": SENTENCES}, "records"),
        ({"sentences": SENTENCES * 5000, "Text": "Ana left."}, "records"),
        ({"entities": [], "id": 7, "text": "Ana left."}, "records"),
        ({"entities": [[0, 3, "PER"]], "text": "Ana left."}, "records"),
        ({"text": "Ana left.", "includes": [[1]], "id": 7}, "records"),
        ({"text": "Ana left.", "previous": {"format": "antecede/1"}}, "records"),
        ({"text": COREF}, "records"),
        ({"doc_key": "a", "sentences": SENTENCES}, "clusters"),
        ({"text": "Ana left.", "sentences": SENTENCES, "clusters": []}, "records"),
        ({"doc_key": "a", "text": "", "sentences": SENTENCES, "clusters": []}, "clusters"),
        ({"entities": [[[0, 3]]] * 9000, "includes": [[]], "text": "Ana left."}, "rucoco"),
        ({"entities": [], "format": "antecede/1", "id": "a", "text": ""}, "json"),
    ],
)
def test_json_is_detected_by_its_top_level_fields(tmp_path, record, expected):
    assert detect_format(tmp_path, "a.jsonl", json.dumps(record)) == expected
    assert detect_format(tmp_path, "a", json.dumps([record], indent=1)) == expected


def test_a_later_record_does_not_change_the_format(tmp_path):
    lines = [{"text": "Hi."}, {"text": "Hi.", "sentences": SENTENCES, "format": "antecede/1"}]
    assert detect_format(tmp_path, "a", "\n".join(map(json.dumps, lines))) == "records"


def test_markup_in_a_cell_leaves_a_table_a_table(tmp_path):
    assert detect_format(tmp_path, "a.tsv", f"id\ttext\n1\t{COREF}\n") == "csv"
    assert detect_format(tmp_path, "a", f"id\tbody\n1\t{COREF}\n", field="body") == "csv"
    assert detect_format(tmp_path, "a", "document,row,spans,body\n", field="body") == "csv"


@pytest.mark.parametrize(("content", "expected"), [("Hi.", "text"), ('{"text": ""}', "records")])
def test_leading_whitespace_of_any_length_is_skipped(tmp_path, content, expected):
    assert detect_format(tmp_path, "a", "\n" * 200_000 + content) == expected


def test_nested_coref_tags_are_limited_by_max_depth(tmp_path):
    path = tmp_path / "a.sgml"
    path.write_text("".join(f'<COREF ID="{i}">a ' for i in range(201)) + "</COREF>" * 201)
    with pytest.raises(AntecedeError, match=r"a.sgml:1: .*--max-depth"):
        antecede.read(path)
    assert len(antecede.read(path, max_depth=201)[0].mentions) == 201


@pytest.mark.parametrize("wrapper", ["<DOCS>{}</DOCS>\n", '<?xml version="1.0"?>\n<a>\n{}\n</a>\n'])
def test_a_wrapper_around_muc_documents_is_no_document(tmp_path, wrapper):
    content = wrapper.format("\n".join(f"<DOC><DOCID> {i} </DOCID>{COREF}</DOC>" for i in "ab"))
    (tmp_path / "a.xml").write_text(content)
    documents = antecede.read(tmp_path / "a.xml")
    assert [document.id for document in documents] == ["a", "b"]
    antecede.write(documents, tmp_path / "b.sgml")
    assert [d.text for d in antecede.read(tmp_path / "b.sgml")] == [d.text for d in documents]
