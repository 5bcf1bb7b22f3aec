import json

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, annotated, documents, extents

import antecede
from antecede import AntecedeError, Link
from antecede.document import Reading
from antecede.formats import render
from antecede.formats.json import schema
from antecede.formats.json_values import list_depths

MINIMAL = {
    "format": "antecede/1",
    "id": "note",
    "language": "en",
    "text": "Ana bought a bike. The saddle hurt her.",
    "mentions": [
        {"id": 0, "spans": [[0, 3]], "head": [0, 3], "form": "nominal", "entity": 0},
        {"id": 1, "spans": [[11, 17]], "head": [13, 17], "form": "nominal", "entity": 1},
        {"id": 2, "spans": [[19, 29]], "head": [23, 29], "form": "nominal", "entity": 2},
        {"id": 3, "spans": [[35, 38]], "head": [35, 38], "form": "nominal", "entity": 0},
    ],
    "links": [{"kind": "bridging", "relations": ["part-whole"], "anaphor": 2, "antecedents": [1]}],
}


def read(folder, text):
    (folder / "in.json").write_text(text, "utf-8")
    return antecede.read(folder / "in.json")


def written(documents):
    return "".join(render(documents, "json"))


@pytest.mark.parametrize(
    "text", [json.dumps(MINIMAL), json.dumps(MINIMAL, indent=2), json.dumps([MINIMAL], indent=1)]
)
def test_the_least_that_a_file_needs(tmp_path, text):
    (document,) = read(tmp_path, text)
    assert [m.text for m in document.entities[0].mentions] == ["Ana", "her"]
    assert document.links[0].antecedents[0].head_span == (13, 17)


@given(documents())
def test_round_trip(tmp_path_factory, document):
    (back,) = read(tmp_path_factory.getbasetemp(), written([document]))
    assert (extents(back), written([back])) == (extents(document), written([document]))


def test_every_part_of_the_model_is_stored_and_fits_the_published_schema(tmp_path):
    document = annotated([[(0, 1), (3,)], [(4,)]], 6)
    a, b, c = document.mentions
    b.antecedent, b.confidence, b.alternative = a, 0.5, Reading([c], None, {"x": "y"}, 0.4)
    a.minimal, a.extra = (1,), {"mmax2": {"comment": "hm"}}
    idle = document.mention([5], non_referring="expletive")
    document.annotate(document.entities, [idle], [Link("connective", c, [a], ["cause"], 0.9, b)])
    text = written([document])
    (back,) = read(tmp_path, text)
    assert written([back]) == text
    assert back.links[0].host is back.mentions[1]
    assert back.mentions[1].alternative.antecedents == [back.mentions[2]]
    published = json.loads((ROOT / "docs" / "antecede-1.schema.json").read_text("utf-8"))
    assert published == json.loads(json.dumps(schema()))
    jsonschema.validate(json.loads(text), published)
    jsonschema.validate(MINIMAL, published)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[[35, 38]]", "[[35, 380]]", "mention 3 lies outside"),
        ('"anaphor": 2', '"anaphor": 9', "no mention 9"),
        ('"id": 1', '"id": 0', "same id"),
        ("antecede/1", "antecede/2", "antecede/2"),
        ('"note"', "[" * 300 + "]" * 300, "--max-depth"),
        ("}]}", "}]", "truncated"),
    ],
)
def test_faults_are_located(tmp_path, old, new, message):
    good = json.dumps(MINIMAL)
    with pytest.raises(AntecedeError, match=f"in.json:2: .*{message}"):
        read(tmp_path, f"{good}\n{good.replace(old, new)}\n")


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def failing():
        yield annotated([])
        raise AntecedeError("stop")

    (tmp_path / "out.json").write_text("old")
    with pytest.raises(AntecedeError):
        antecede.write(failing(), tmp_path / "out.json")
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("out.json", "old")]


def test_a_file_that_was_stored_as_antecede_1_opens_whole():
    path = ROOT / "tests" / "formats" / "antecede-1.jsonl"
    expected = json.loads(path.read_text("utf-8"))
    expected["entities"][2]["name"] = "Omar"  # derived from the mention "Omar's"
    assert json.loads(written(antecede.read(path))) == expected


JSON_STRINGS = st.text('[]{}"\\é', max_size=5)
JSON_VALUES = st.recursive(
    JSON_STRINGS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(JSON_STRINGS, inner)
)


def compute_depth(value):
    if isinstance(value, str):
        return 0
    children = value.values() if isinstance(value, dict) else value
    return 1 + max(map(compute_depth, children), default=0)


@given(JSON_VALUES, st.booleans())
def test_nesting_depth_ignores_brackets_and_escapes_in_strings(value, ensure_ascii):
    depths = list_depths(json.dumps(value, ensure_ascii=ensure_ascii))
    assert (max(depths), depths[-1]) == (compute_depth(value), 0)
