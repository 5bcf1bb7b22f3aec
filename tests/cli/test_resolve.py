import io
import json
import sys
from pathlib import Path

import pytest
from support import CONLLU

TEXT = "Ana bought a bike. She likes it."


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def test_json_follows_the_contract_and_keeps_line_ends(run):
    Path("note.txt").write_bytes(b"\xef\xbb\xbfAna bought a bike.\r\nShe likes it.")
    code, out, err = run("resolve", "note.txt")
    (record,) = records(out)
    assert (code, err) == (0, "")
    assert [record[key] for key in ("format", "id", "language", "text", "links")] == [
        "antecede/1", "note", "en", "Ana bought a bike.\r\nShe likes it.", [],
    ]  # fmt: skip
    assert [(m["spans"], m["head"], m["form"], m["entity"]) for m in record["mentions"]] == [
        ([[0, 3]], [0, 3], "nominal", 0),
        ([[11, 17]], [13, 17], "nominal", 1),
        ([[20, 23]], [20, 23], "nominal", 0),
        ([[30, 32]], [30, 32], "nominal", 1),
    ]


def test_a_terminal_gets_colour_but_none_of_the_texts_own_escapes(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode() + b"\x1b[2J")))
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.delenv("NO_COLOR", raising=False)
    out = run("resolve", "-").out
    assert "Ana | She" in out
    assert "\x1b[38;5;" in out
    assert "\x1b[2J" not in out


def test_a_bad_file_is_reported_and_the_rest_are_written(run):
    Path("in/deep").mkdir(parents=True)
    Path("in/a.txt").write_bytes("Zoë left.".encode("cp1252"))
    Path("in/b.txt").write_text("Anna kaufte ein Fahrrad. Sie mag es sehr.")
    Path("in/deep/c.txt").write_text(TEXT)
    Path("in/.hidden").write_bytes(b"\0")
    code, _, err = run("resolve", "in", "gone.txt", "-o", "out/", "--model", "fast")
    assert code == 1
    missing, undecodable, german = sorted(err.splitlines())
    assert "in/a.txt" in undecodable
    assert "--encoding" in undecodable
    assert "in/b.txt: this looks like German" in german
    assert "gone.txt: No such file" in missing
    assert [str(path) for path in Path("out").rglob("*.*")] == ["out/deep/c.json"]
    assert records(run("resolve", "in/a.txt", "--encoding", "cp1252").out)[0]["text"] == "Zoë left."


def test_files_that_share_a_stem_keep_their_suffixes(run):
    for name in "a.txt", "a.md":
        Path(name).write_text(TEXT)
    assert run("resolve", "a.txt", "a.md", "-o", "out/").code == 0
    assert sorted(path.name for path in Path("out").iterdir()) == ["a.md.json", "a.txt.json"]


def test_records_keep_their_order_and_other_fields(run):
    rows = [{"id": 4, "body": TEXT, "tags": ["a"]}, {"id": 5}, {"id": 6, "body": None}]
    Path("a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    code, out, err = run("resolve", "a.jsonl", "--field", "body")
    assert (code, "a.jsonl:2: no field 'body'" in err) == (1, True)
    assert [(r["id"], r["metadata"]) for r in records(out)] == [
        ("4", {"id": 4, "tags": ["a"]}),
        ("6", {"id": 6}),
    ]
    first = records(run("resolve", "a.jsonl", "--field", "body", "--to", "records").out)[0]
    assert list(first) == ["id", "body", "tags", "entities", "links", "entity_details"]
    assert [mention["text"] for mention in first["entities"][0]] == ["Ana", "She"]


def test_broken_annotation_does_not_stop_resolving(run):
    Path("a.conllu").write_text(CONLLU.replace("Entity=e3)", "_"))
    assert run("resolve", "a.conllu", "-o", "b.conllu").code == 0
    scores = json.loads(run("score", "b.conllu", "b.conllu", "--singletons", "--json").out)
    assert scores["bcub"] == {"recall": 100, "precision": 100, "f1": 100}
    assert "never closed" in run("resolve", "a.conllu", "--gold-mentions").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "a.txt"], "is an input too"),
        (["a.txt", "-o", "out/"], "would both be written"),
        (["--to", "jpeg"], "no format 'jpeg'"),
        (["--to", "pdf"], "cannot write it"),
        (["--encoding", "klingon"], "unknown --encoding"),
        (["--lang", "de", "--model", "fast"], "not German"),
        (["--kinds", "bridgeing"], "there is no kind 'bridgeing'"),
        (["--scheme", "ontonote"], "ontonotes"),
        (["--max-characters", "5"], "raise --max-characters"),
        (["-o", "a.md/b.json"], "cannot write"),
    ],
)
def test_mistakes_get_a_message_and_lose_nothing(run, arguments, message):
    for name in "a.txt", "a.md":
        Path(name).write_text(TEXT)
    code, out, err = run("resolve", "a.txt", *arguments)
    assert (code, out) == (1, "")
    assert message in err
    assert {p.name: p.read_text() for p in Path().iterdir()} == {"a.txt": TEXT, "a.md": TEXT}
