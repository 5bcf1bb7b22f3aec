import csv
import json
from pathlib import Path

import pytest

import antecede
from antecede import Document, Entity

SOURCE = "Ana bought a bike . | She likes it . | =SUM(A1) sank near Peru ."
PARAPHRASE = "Ana purchased a new bicycle. She really likes it."
UNRELATED = "Interest rates rose sharply in March. Economists expect the currency to weaken."


def annotated(id="en"):
    document = Document.from_words([part.split() for part in SOURCE.split("|")], id=id)
    chains = [[0], [5]], [[2, 3], [7]], [[9]]
    document.annotate(Entity([document.mention(words) for words in own]) for own in chains)
    return document


def chains(document):
    return [[mention.text for mention in entity.mentions] for entity in document.entities]


@pytest.fixture
def files(run):
    antecede.write(annotated(), "en.json")
    Path("other.txt").write_text(PARAPHRASE)


@pytest.mark.usefixtures("files")
def test_a_paraphrase_is_annotated_and_the_rest_reported(run):
    code, _, err = run("project", "en.json", "other.txt", "-o", "out.conllu", "--report", "r.csv")
    assert code == 0
    assert "carried 4 of 5 mentions, 2 of 3 entities" in err
    assert chains(*antecede.read("out.conllu")) == [["Ana", "She"], ["a new bicycle", "it"]]
    with open("r.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["what"], row["text"], row["file"], row["line"]) for row in rows] == [
        (what, "'=SUM(A1)", "en.json", "1") for what in ("entity", "mention")
    ]


def test_the_function_keeps_given_words_and_leaves_its_inputs_alone():
    source = annotated()
    target = Document.from_words([["Ana", "got", "a", "bike"], ["She", "likes", "it"]])
    (result,) = antecede.project(source, target, "fast", threads=2)
    assert chains(result.document) == [["Ana", "She"], ["a bike", "it"]]
    assert result.mentions[source.mentions[1]].words == (2, 3)
    assert (target.mentions, target.words[0].head, len(source.mentions)) == ([], None, 5)


def test_in_a_folder_an_unrelated_text_fails_alone(run):
    antecede.write([annotated(id) for id in "abc"], "en.jsonl")
    Path("new").mkdir()
    for name, text in {"a": UNRELATED, "b": PARAPHRASE, "c": ""}.items():
        Path(f"new/{name}.txt").write_text(text)
    code, out, err = run("project", "en.jsonl", "new", "--lang", "en")
    assert code == 1
    assert [len(json.loads(line)["mentions"]) for line in out.splitlines()] == [0, 4, 0]
    assert "a: this is no translation of 'a'" in err


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("other.txt en.json", "the source has no mentions"),
        ("en.json gone.txt", "gone.txt"),
        ("en.json other.txt -o en.json", "overwrite the source"),
        ("en.json other.txt --report other.txt", "this is an input too"),
        ("en.json other.txt --report x.csv -o x.csv", "a file each"),
        ("en.json other.txt --model fast --lang de", "knows only English"),
        ("- -", "stdin"),
    ],
)
def test_a_mistake_is_explained(run, arguments, message):
    before = Path("en.json").read_bytes()
    code, out, err = run("project", *arguments.split())
    assert (code, out) == (1, "")
    assert message in err
    assert (Path("en.json").read_bytes(), Path("other.txt").read_text()) == (before, PARAPHRASE)
