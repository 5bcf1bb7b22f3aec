import json
from datetime import date
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import antecede
from antecede import AntecedeError, Document
from antecede.formats import parquet

TEXT = "Ana bought a bike. She likes it."
TABLE = pa.table(
    {
        "id": pa.array([7, 8, 9], pa.int16()),
        "text": [TEXT, None, "😀 Omar left."],
        "at": pa.array([1_700_000_000_000_000_001, None, 0], pa.timestamp("ns", "UTC")),
        "day": [date(2020, 2, 29), None, None],
        "price": pa.array([Decimal("1.50"), None, None], pa.decimal128(7, 2)),
        "blob": [b"\xff\0", b"", None],
        "group": pa.array(["a", None, "b"]).dictionary_encode(),
        "tags": pa.array([[("k", 1)], [], None], pa.map_(pa.string(), pa.int8())),
        "nothing": pa.array([None] * 3, pa.float32()),
    }
)


@pytest.mark.parametrize("command", ["resolve", "rewrite", "convert"])
def test_other_columns_keep_their_types_and_values(run, command):
    pq.write_table(TABLE, "in.parquet")
    assert run(command, "in.parquet", "-o", "out.parquet").code == 0
    others = [name for name in TABLE.column_names if name != "text"]
    before, after = (pq.read_table(f"{name}.parquet").select(others) for name in ("in", "out"))
    assert after.schema == before.schema
    assert after.to_pylist() == before.to_pylist()


def test_results(run):
    pq.write_table(TABLE, "in.data")
    run("resolve", "in.data", "-o", "out.parquet")
    entities = pq.read_table("out.parquet")["entities"].to_pylist()
    assert entities[0][0] == [
        {"text": "Ana", "spans": [[0, 3]]},
        {"text": "She", "spans": [[19, 22]]},
    ]
    first, second, _ = map(json.loads, run("rewrite", "in.data").out.splitlines())
    assert "Ana likes" in first["text"]
    assert (first["price"], first["day"], second["text"]) == ("1.50", "2020-02-29", None)


def test_a_column_may_first_show_in_a_late_row_group(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "_GROUP_CHARACTERS", 1)
    rows = [{"text": "a", "n": None}, {"text": "b", "n": 1}, {"text": "c", "n": 0.5, "new": ["x"]}]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    antecede.write(antecede.read(tmp_path / "in.jsonl"), tmp_path / "out.parquet")
    back = [document.metadata for document in antecede.read(tmp_path / "out.parquet")]
    assert [(own["n"], own["new"]) for own in back] == [(None, None), (1, None), (0.5, ["x"])]


def test_faults(run, tmp_path):
    pq.write_table(TABLE, "in.parquet")
    assert (
        "no field 'body' among 'id', 'text'" in run("resolve", "in.parquet", "--field", "body").err
    )
    assert (
        "in.parquet:1: the field 'id' does not hold"
        in run("resolve", "in.parquet", "--field", "id").err
    )
    (tmp_path / "cut.parquet").write_bytes((tmp_path / "in.parquet").read_bytes()[:200])
    assert "cut.parquet: cannot read this as Parquet" in run("resolve", "cut.parquet").err
    mixed = [
        Document("a", metadata={"n": n}, extra={"records": {"field": "text"}}) for n in (1, "x")
    ]
    with pytest.raises(AntecedeError, match=r"the field 'n'.*one type"):
        antecede.write(mixed, "mixed.parquet")
    assert not (tmp_path / "mixed.parquet").exists()
