import json

import pandas as pd
import pytest

TEXTS = {
    "a.md": "# Recent news\n\nMaria Okafor bought a bike. She works for Siemens.\n\n"
    "```\nEva = 1\n```\n",
    "b.txt": "Siemens AG promoted Okafor, who was pleased.",
}


@pytest.fixture(autouse=True)
def input_directory(tmp_path):
    (tmp_path / "docs").mkdir()
    for name, text in TEXTS.items():
        (tmp_path / "docs" / name).write_text(text)


def parse_rows(result):
    return [json.loads(line) for line in result.out.splitlines()]


def test_json_lines_and_a_damaged_file(run, tmp_path):
    (tmp_path / "docs" / "a.pdf").write_bytes(b"%PDF-1.4\0")
    result = run("entities", "docs")
    assert (result.code, "a.pdf: the PDF is damaged" in result.err) == (1, True)
    rows = {row["name"]: row for row in parse_rows(result)}
    assert {"a bike", "Siemens AG"} <= rows.keys()
    assert "Eva" not in rows
    row = rows["Maria Okafor"]
    assert (row["document_id"], row["type"], row["mention_count"]) == ("a", "person", 2)
    assert [TEXTS["a.md"][start:end] for start, end in row["spans"]] == ["Maria Okafor", "She"]


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_across_documents(suffix, run):
    arguments = "docs", "--named-only", "--across-documents", "-o", f"out.{suffix}"
    assert run("entities", *arguments).code == 0
    frame = getattr(pd, f"read_{suffix}")(f"out.{suffix}")
    assert frame[["document_id", "entity_id", "corpus_name"]].values.tolist() == [
        ["a", 0, "Maria Okafor"],
        ["a", 1, "Siemens AG"],
        ["b", 1, "Siemens AG"],
        ["b", 0, "Maria Okafor"],
    ]


def test_known_entities_apply_to_resolved_input(run, tmp_path):
    (tmp_path / "known.csv").write_text("name,aliases,type,id\nMaria Okafor,Okafor,staff,E7\n")
    run("resolve", "docs/b.txt", "-o", "b.json")
    row = parse_rows(run("entities", "b.json", "--known-entities", "known.csv"))[-1]
    assert (row["name"], row["type"], row["known_id"]) == ("Maria Okafor", "staff", "E7")


def test_text_table(run):
    lines = run("entities", "docs/a.md", "--to", "text", "--named-only").out.splitlines()
    assert lines[1].split() == ["id", "name", "type", "mentions", "aliases"]
    assert lines[2].split()[1:] == ["Maria", "Okafor", "person", "2"]


def test_records_gain_entity_details(run, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "Maria Okafor left. She ran."}\n')
    assert run("resolve", "a.jsonl", "-o", "a.parquet").code == 0
    (details,) = pd.read_parquet("a.parquet").entity_details[0]
    assert (details["name"], details["type"]) == ("Maria Okafor", "person")
    assert details["confidence"] == pytest.approx(details["mention_confidences"].mean(), abs=1e-3)


def test_across_documents_rejects_an_output_directory(run):
    assert "writes one file" in run("entities", "docs", "--across-documents", "-o", "out/").err
