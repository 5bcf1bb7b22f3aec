"""Records as users save them, through the commands."""

import csv
import io
import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

TEXT, REWRITTEN = "A dog ran in. It barked.", "A dog ran in. The dog barked."


def parse_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def read_rows(path, **dialect):
    with open(path, encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream, **dialect))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'sep=;\r\nTickets\r\n\r\nid;text;\r\n"1";TEXT;\r\n;;\r\n2\r\n3;"x";;;\n\r\n'),
        ("a.csv", "id,text\r1,TEXT"),
        ("a.csv", 'text\n""\nTEXT\n'),
        ("a.tsv", 'text\n"Great, Ana\nTEXT\n'),
        ("a.tsv", 'id\ttext\n1\t"Great bike\n2\tTEXT\n3\tsize 5"\n'),
        ("a.jsonl", '{"n":[1.10,1e5,-0,1e999],"s":"\\u00e9\\/","text":"TEXT"}\n'),
        ("a.json", '[\n{"text":"TEXT"},\n{"text":null}\n]\n'),
        ("a.json", '[{"role":"user","content":"TEXT","score":0.10}]\n'),
    ],
)
def test_rewrite_changes_only_the_text(run, name, content):
    Path(name).write_bytes(content.replace("TEXT", TEXT).encode())
    assert run("rewrite", name, "-o", f"out-{name}").code == 0
    assert Path(f"out-{name}").read_bytes() == content.replace("TEXT", REWRITTEN).encode()


def test_resolve_keeps_the_dialect_and_tsv_means_webanno_only_for_other_inputs(run):
    Path("a.csv").write_bytes(b"\xef\xbb\xbfid;text\n")
    Path("a.tsv").write_text("id\ttext\n1\t\n")
    Path("a.txt").write_text(TEXT)
    for name, output in ("a.csv", "b.csv"), ("a.tsv", "b.tsv"), ("a.txt", "c.tsv"):
        assert run("resolve", name, "-o", output).code == 0
    assert Path("b.csv").read_bytes() == b"\xef\xbb\xbfid;text;entities;links;entity_details\n"
    assert (
        Path("b.tsv").read_text() == "id\ttext\tentities\tlinks\tentity_details\n1\t\t[]\t[]\t[]\n"
    )
    assert Path("c.tsv").read_text().startswith("#FORMAT=WebAnno")


def test_precise_numbers_survive_in_metadata_and_parquet(run):
    Path("a.jsonl").write_text('{"text":"","n":123456789012345678.12}\n{"text":"","n":0.5}\n')
    assert '"n":123456789012345678.12}' in run("resolve", "a.jsonl").out
    assert '"n":123456789012345678.12}' in run("convert", "a.jsonl", "--to", "json").out
    run("convert", "a.jsonl", "-o", "a.parquet")
    values = pq.read_table("a.parquet")["n"].to_pylist()
    assert list(map(str, values)) == ["123456789012345678.12", "0.50"]


def test_conversion_to_csv_escapes_only_formulas_and_keeps_spans_and_late_fields(run):
    records = [{"text": "=Ana left.", "phone": "+44 (0)20"}, {"text": "@ana", "note": "@SUM(1)"}]
    Path("a.jsonl").write_text("\n".join(map(json.dumps, records)))
    assert "apostrophe" in run("resolve", "a.jsonl", "-o", "a.csv").err
    first, second = read_rows("a.csv")
    assert (first["text"], first["phone"], first["note"]) == ("'=Ana left.", "+44 (0)20", "")
    assert (second["text"], second["note"]) == ("@ana", "'@SUM(1)")
    mention = json.loads(first["entities"])[0][0]
    assert first["text"][slice(*mention["spans"][0])] == mention["text"]


def test_chunk_that_would_become_a_formula_is_escaped_and_empty_record_is_kept(run):
    Path("a.csv").write_text('id,text\n1,"@bob A dog ran in.\n\n=SUM(A1) is the total."\n2,\n')
    output = run("rewrite", "a.csv", "--chunk-words", 6).out
    rows = csv.DictReader(io.StringIO(output))
    assert [(row["id"], row["text"][:2]) for row in rows] == [("1", "@b"), ("1", "'="), ("2", "")]


def test_bad_rows_are_rejected_and_the_following_rows_are_read(run):
    Path("a.csv").write_bytes(b'id,text\n1,Hi\n2,caf\xe9\n3,"Great bike\n4,Hi\n5,a,b\n6,"Hi"\n')
    Path("out.csv").write_text("earlier")
    result = run("rewrite", "a.csv", "-o", "out.csv")
    assert result.code == 1
    assert "a.csv:3: this is not utf-8 text; name its encoding with --encoding" in result.err
    assert [row["id"] for row in read_rows("out.csv")] == ["1", "4", "6"]
    rejected = parse_lines(Path("out.csv.rejected.jsonl").read_text())
    assert [(entry["line"], entry["record"]) for entry in rejected] == [
        (3, "2,caf\udce9"),
        (4, '3,"Great bike'),
        (6, ["5", "a", "b"]),
    ]


def test_nested_field(run):
    record = {"doc": {"parts": [{"body": TEXT, "n": 1}], "n": 2}, "id": 1}
    lines = [record, {"doc": None}, {"doc": {"other": 1}}]
    Path("a.jsonl").write_text("\n".join(map(json.dumps, lines)))
    result = run("rewrite", "a.jsonl", "--field", "doc.parts.0.body")
    assert parse_lines(result.out) == json.loads(json.dumps(lines[:2]).replace(TEXT, REWRITTEN))
    assert "a.jsonl:3: no field 'doc.parts.0.body' among 'doc.other'" in result.err
    assert "--field doc.parts" in run("rewrite", "a.jsonl", "--field", "doc").err


def test_nested_parquet_field_keeps_the_types_of_its_siblings(run):
    def build_table(text):
        struct = pa.struct({"time": pa.timestamp("ns", "UTC"), "body": pa.string()})
        values = [{"time": 2**62 + 1, "body": text}, None]
        return pa.table({"doc": pa.array(values, struct), "blob": [b"a", b"b"]})

    pq.write_table(build_table(TEXT), "a.parquet")
    assert run("rewrite", "a.parquet", "--field", "doc.body", "-o", "b.parquet").code == 0
    assert pq.read_table("b.parquet") == build_table(REWRITTEN)
    assert "does not hold text, but binary" in run("rewrite", "a.parquet", "--field", "blob").err


def build_chat(last_text):
    return [
        {"role": "user", "content": "A dog ran in."},
        {"role": "assistant", "content": None},
        {"role": "tool", "content": "It barked."},
        {"role": "assistant", "content": last_text},
    ]


def test_chat_is_rewritten_in_place(run):
    Path("a.jsonl").write_text(json.dumps({"id": 1, "messages": build_chat("It barked.")}))
    expected = [{"id": 1, "messages": build_chat("The dog barked.")}]
    assert parse_lines(run("rewrite", "a.jsonl").out) == expected
    pq.write_table(pa.table({"id": [1], "messages": [build_chat("It barked.")]}), "a.parquet")
    run("rewrite", "a.parquet", "-o", "b.parquet")
    assert pq.read_table("b.parquet").to_pylist() == expected
    (chunk,) = parse_lines(run("rewrite", "a.jsonl", "--chunk-words", 50).out)
    assert (chunk["text"], "messages" in chunk) == ("A dog ran in.\n\nThe dog barked.", False)


def test_chat_roles_are_speakers_and_spans_refer_to_the_joined_text(run):
    parts = [{"type": "image"}, {"type": "text", "text": "You need a bike."}]
    messages = [{"role": "user", "name": "Ana", "content": "I am late."}]
    messages.append({"role": "assistant", "content": parts})
    Path("a.jsonl").write_text(json.dumps({"messages": messages}))
    (document,) = parse_lines(run("resolve", "a.jsonl").out)
    assert [sentence["speaker"] for sentence in document["sentences"]] == ["Ana", "assistant"]
    (record,) = parse_lines(run("resolve", "a.jsonl", "--to", "records").out)
    assert (record["messages"], record["text"]) == (messages, "I am late.\n\nYou need a bike.")


def test_mixed_directory_becomes_one_stream_of_chunks(run):
    Path("docs").mkdir()
    Path("docs/a.md").write_text(f"# Dogs\n\n{TEXT}\n")
    Path("docs/b.bin").write_bytes(b"\0\1")
    Path("docs/c.csv").write_text(f"id,text,team\n7,{TEXT},red\n")
    Path("docs/~$a.docx").write_bytes(b"\0")
    result = run("rewrite", "docs/", "--chunk-words", 200)
    assert (result.code, result.err.count("error"), "b.bin" in result.err) == (1, 1, True)
    chunks = parse_lines(result.out)
    assert [(c["id"], c.get("team"), REWRITTEN in c["text"]) for c in chunks] == [
        ("a", None, True),
        ("7", "red", True),
    ]
    assert [Path(chunk["source"]) for chunk in chunks] == [Path("docs/a.md"), Path("docs/c.csv")]
    run("rewrite", "docs/", "--chunk-words", 200, "-o", "chunks.csv")
    run("rewrite", "docs/", "--chunk-words", 200, "-o", "chunks.parquet")
    assert [row["team"] for row in read_rows("chunks.csv")] == ["", "red"]
    assert pq.read_table("chunks.parquet")["headings"].to_pylist() == [["Dogs"], []]


def test_short_record_takes_the_language_of_its_own_file(run):
    german_rows = "Das ist ein Satz und er ist nicht englisch.\n" * 3
    Path("de.csv").write_text(f"text\nHotel Adlon\n{german_rows}")
    Path("en.csv").write_text("text\nHotel Adlon\n")
    result = run("resolve", "de.csv", "en.csv", "--model", "fast")
    assert [document["id"] for document in parse_lines(result.out)] == ["en-1"]
    assert "de.csv:2: this looks like German" in result.err
