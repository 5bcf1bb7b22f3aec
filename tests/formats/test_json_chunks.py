"""A large document's JSON is written in chunks, with the same bytes."""

import pytest
from support import CONLLU, ROOT

import antecede
from antecede import Document
from antecede.cli import main
from antecede.formats import json
from antecede.formats.json_values import encode_json


def use_small_chunks(monkeypatch):
    monkeypatch.setattr(json, "_MAX_UNCHUNKED_WORDS", -1)
    monkeypatch.setattr(json, "_ITEMS_PER_CHUNK", 2)


def test_chunks_concatenate_to_the_whole_record(tmp_path, monkeypatch):
    use_small_chunks(monkeypatch)
    (tmp_path / "a.conllu").write_text(CONLLU, "utf-8")
    for document in (*antecede.read(tmp_path / "a.conllu"), Document("Zoë 🙂"), Document("")):
        chunks = list(json.iter_json_chunks(document))
        assert len(chunks) > 1
        assert "".join(map(bytes.decode, chunks)) == encode_json(json.to_record(document)).decode()


def test_resolve_output_does_not_depend_on_chunking(tmp_path, monkeypatch):
    def run_resolve(name):
        with pytest.raises(SystemExit, match="0"):
            main(["resolve", str(ROOT / "examples" / "lighthouse.txt"), "-o", str(tmp_path / name)])
        return (tmp_path / name).read_bytes()

    expected = run_resolve("whole.jsonl")
    use_small_chunks(monkeypatch)
    assert run_resolve("chunked.jsonl") == expected
