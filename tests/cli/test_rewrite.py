import io
import json
import sys
from pathlib import Path

import pytest
from support import CONLLU

TEXT, DONE = "A dog ran in. It barked.", "A dog ran in. The dog barked."


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def test_text_keeps_its_other_bytes(run):
    Path("a.txt").write_bytes(f"\ufeff{TEXT}\r\n\r\n".encode())
    assert run("rewrite", "a.txt", "-o", "b.txt") == (0, "", "")
    assert Path("b.txt").read_bytes() == f"\ufeff{DONE}\r\n\r\n".encode()


def test_a_pipe(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    assert run("rewrite", "-") == (0, DONE, "")


def test_records_keep_their_order_and_fields(run):
    rows = [{"id": 4, "body": TEXT, "entities": ["a"]}, {"id": 5}, {"body": "", "id": 6}]
    Path("a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    code, out, err = run("rewrite", "a.jsonl", "--field", "body")
    assert (code, "a.jsonl:2: no field 'body'" in err) == (1, True)
    assert [list(record.items()) for record in records(out)] == [
        [("id", 4), ("body", DONE), ("entities", ["a"])],
        [("body", ""), ("id", 6)],
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"text":null,"id":1}\n{"text":"","id":2}\n{"text":"TEXT"}\n'),
        ("a.jsonl", '{"text":"Nice de\u0301cor"}\n'),
        ("a.csv", "id,text\n"),
        ("a.csv", '\ufeff;text;n;n\r\n0;TEXT;1,5;"a;\nb"\r\n'),
        ("a.tsv", "id\ttext\n1\tTEXT\na, b\t\n"),
    ],
)
def test_records_come_back_as_they_were_but_for_the_text(run, name, content):
    Path(name).write_bytes(content.replace("TEXT", TEXT).encode())
    assert run("rewrite", name, "-o", f"out-{name}") == (0, "", "")
    assert Path(f"out-{name}").read_bytes() == content.replace("TEXT", DONE).encode()


def test_an_outputs_suffix_can_name_another_delimiter(run):
    Path("a.tsv").write_text(f"id\ttext\n1\t{TEXT}\n")
    run("rewrite", "a.tsv", "-o", "b.csv")
    run("rewrite", "a.tsv", "-o", "out/")
    assert Path("b.csv").read_text() == f"id,text\n1,{DONE}\n"
    assert Path("out/a.tsv").read_text() == f"id\ttext\n1\t{DONE}\n"


def test_a_folder_keeps_names_and_formats(run):
    Path("in/deep").mkdir(parents=True)
    Path("in/a.md").write_text(TEXT)
    Path("in/a.csv").write_text(f"n,text\n1,{TEXT}\n")
    Path("in/deep/b.html").write_text(f'<!doctype html><p class="it">{TEXT}</p>')
    Path("in/bad.txt").write_bytes(b"\0")
    code, _, err = run("rewrite", "in", "-o", "out/")
    assert (code, len(err.splitlines())) == (1, 1)
    assert {path.as_posix(): path.read_text() for path in Path("out").rglob("*.*")} == {
        "out/a.md": DONE,
        "out/a.csv": f"n,text\n1,{DONE}\n",
        "out/deep/b.html": f'<!doctype html><p class="it">{DONE}</p>',
    }


def test_json_has_the_edits_and_the_map(run):
    Path("a.txt").write_text(TEXT)
    (record,) = records(run("rewrite", "a.txt", "--to", "json").out)
    assert (record["text"], record["original"]) == (DONE, TEXT)
    assert record["offset_map"] == [[0, 0, 14], [16, 21, 8]]
    assert 0.6 < record["edits"][0].pop("confidence") <= 1
    assert record["edits"] == [
        {
            "start": 14, "end": 16, "new_start": 14, "new_end": 21, "old": "It", "new": "The dog",
            "kind": "pronoun", "sources": [{"text": "A dog", "spans": [[0, 5]]}],
        }
    ]  # fmt: skip


def test_chunks_are_records(run):
    Path("a.txt").write_text(TEXT)
    first, second = records(run("rewrite", "a.txt", "--chunk-words", 5).out)
    assert first == {
        "id": "a", "text": "A dog ran in. ", "chunk": 0, "start": 0, "end": 14,
        "headings": [], "page": None, "entities": [],
    }  # fmt: skip
    assert (second["text"], second["start"], second["end"]) == ("The dog barked.", 14, 24)


def test_style_and_chunk_options_reach_the_rewriter(run):
    Path("a.md").write_text("# Staff\n\nHello. Ana Silva left. She sold her bike.\n")
    options = "--names", "short", "--repeat", "once", "--edit-kinds", "pronoun,split"
    chunking = "--chunk-words", 7, "--chunk-overlap", 3
    chunks = records(run("rewrite", "a.md", *options, *chunking).out)
    assert chunks[-1]["text"] == "Ana Silva left. Silva sold her bike.\n"
    assert (chunks[-1]["headings"], chunks[-1]["entities"]) == (["Staff"], ["Ana Silva"])


def test_an_annotated_input_needs_no_model(run):
    Path("a.conllu").write_text(CONLLU)
    assert "Ana and Omar's son fixed" in run("rewrite", "a.conllu", "--model", "none").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "a.txt"], "is an input too"),
        (["-o", "./"], "is an input too"),
        (["--to", "conllu"], "cannot write 'conllu'"),
        (["--edit-kinds", "pronouns"], "must be one of pronoun, split"),
        (["--chunk-tokens", "9"], "tokenizer must be given together"),
        (["--chunk-tokens", "9", "--tokenizer", "missing.json"], "cannot load the tokenizer"),
        (["--chunk-words", "5", "--chunk-overlap", "5"], "must be from 0 to 4"),
        (["--lang", "sv"], "cannot rewrite Swedish"),
        (["--max-characters", "5", "-o", "b.txt"], "raise --max-characters"),
    ],
)
def test_mistakes_get_a_message_and_lose_nothing(run, arguments, message):
    Path("a.txt").write_text(TEXT)
    code, out, err = run("rewrite", "a.txt", *arguments)
    assert (code, out, message in err) == (1, "", True)
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"a.txt": TEXT}
