"""One rule for records, in every format and through the command, the server and Ray.

What we were not asked to change comes back unchanged, every record ends in the output or in the
rejects, and spans slice the text that is written beside them.
"""

import asyncio
import csv
import io
import json
from decimal import Decimal
from functools import partial
from pathlib import Path

import httpx
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import antecede
from antecede.integrations.ray import Resolve, Rewrite
from antecede.pipeline.batches import run_batch
from antecede.resolvers.neural.resolver import NeuralResolver
from antecede.resolvers.options import Options
from antecede.server.app import create_app
from antecede.server.hosts import AllowedHosts
from antecede.server.requests import ServerDefaults

MAX_CHARACTERS = 300
REJECTED_TEXT = "a" * (MAX_CHARACTERS + 1)
TEXTS = [
    "@support A dog ran in. It barked.",
    '"Great bike," Ana said.\r\nShe; \t| left 😀',
    "=Omar left, and he ran.",
    "",
    REJECTED_TEXT,
]
CELLS = st.sampled_from(["+44 20 7946 0958", "'=1", "-", "007", " ", '"', "1e5"]) | st.text(
    "a=+@'\",;\t\r\né \\😀", max_size=5
)
INTEGERS = st.sampled_from([None, 2**53 + 1, -(2**63), 0])
DECIMALS = st.sampled_from([None, Decimal("123456789012345678.12"), Decimal("1.10")])
ROWS = st.lists(st.tuples(CELLS, st.sampled_from(TEXTS), INTEGERS, DECIMALS), max_size=5)
NAMES = "id", "note", "text", "count", "price"
load_json = partial(json.loads, parse_float=Decimal)
resolved_texts = {}


@pytest.fixture(autouse=True)
def resolve_each_text_once(monkeypatch):
    resolve = NeuralResolver._resolve

    def resolve_cached(resolver, documents, progress):
        for document in documents:
            key = document.text, resolver.options.kinds
            if key not in resolved_texts:
                resolved_texts[key] = next(resolve(resolver, [document], progress))
            yield resolved_texts[key]

    monkeypatch.setattr(NeuralResolver, "_resolve", resolve_cached)


def encode_json_record(record):
    members = (
        f'"{name}": {value if isinstance(value, Decimal) else json.dumps(value)}'
        for name, value in record.items()
    )
    return "{" + ", ".join(members) + "}"


def build_table(records):
    types = pa.int16(), pa.string(), pa.large_string(), pa.int64(), pa.decimal128(20, 2)
    table = pa.Table.from_pylist(records, pa.schema(zip(NAMES, types, strict=True), {"a": "b"}))
    times = [record["count"] for record in records]
    return table.append_column("time", pa.array(times, pa.timestamp("ns", "Asia/Tokyo")))


def check_table(table, input_table):
    """Check the types and the `time` column, and return the other columns as records."""
    assert table.select(input_table.column_names).schema.equals(input_table.schema)
    assert table.schema.metadata == input_table.schema.metadata
    assert table["time"].cast(pa.int64()) == table["count"]
    return table.drop_columns("time").to_pylist()


def get_record_id(record):
    """The reject log has a line of JSON, a list of cells or a dictionary of columns."""
    if isinstance(record, str):
        record = json.loads(record)
    return int(record[0] if isinstance(record, list) else record["id"])


def run_on_file(run, command, suffix):
    """Return the path of the output, if there is one, and the ids of the rejected records."""
    output, rejects = Path(f"out{suffix}"), Path(f"out{suffix}.rejected.jsonl")
    output.unlink(missing_ok=True)
    to_records = ["--to", "records"] if suffix == ".jsonl" else []
    result = run(
        command, f"in{suffix}", "-o", output, "--max-characters", MAX_CHARACTERS, *to_records
    )
    entries = rejects.read_text("utf-8").split("\n")[:-1] if rejects.exists() else []
    assert result.code == bool(entries), result.err
    return output.exists() and output, [get_record_id(json.loads(e)["record"]) for e in entries]


def process_table(run, command, records, suffix, has_bom=False, **dialect):
    def encode(rows):
        buffer = io.StringIO("\ufeff" * has_bom)
        buffer.seek(0, io.SEEK_END)
        csv.writer(buffer, **dialect).writerows([NAMES, *(row.values() for row in rows)])
        return buffer.getvalue().encode()

    Path(f"in{suffix}").write_bytes(encode(records))
    output, rejected_ids = run_on_file(run, command, suffix)
    if not output:
        return [], rejected_ids
    text = output.read_bytes().decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text, newline=""), **dialect))
    if command == "rewrite":  # only the text may differ, to the byte
        expected = [records[int(row["id"])] | {"text": row["text"]} for row in rows]
        assert output.read_bytes() == encode(expected)
    for row in rows:
        row["id"], row["count"] = int(row["id"]), int(row["count"]) if row["count"] else None
        row["price"] = Decimal(row["price"]) if row["price"] else None
        row.update({name: json.loads(row[name]) for name in row.keys() & {"entities", "links"}})
    return rows, rejected_ids


def process_json_lines(run, command, records):
    Path("in.jsonl").write_text("".join(encode_json_record(r) + "\n" for r in records), "utf-8")
    output, rejected_ids = run_on_file(run, command, ".jsonl")
    return list(map(load_json, output.read_bytes().splitlines() if output else [])), rejected_ids


def process_parquet(run, command, records):
    pq.write_table(table := build_table(records), "in.parquet")
    output, rejected_ids = run_on_file(run, command, ".parquet")
    return check_table(pq.read_table(output), table) if output else [], rejected_ids


class InlineQueue:
    async def submit(self, task, document, is_disconnected):
        return run_batch(task, [document]).results[0]


def process_request(run, command, records):
    async def post():
        app = create_app(
            ServerDefaults("fast", Options(max_characters=MAX_CHARACTERS)),
            InlineQueue(),
            AllowedHosts(),
            1,
        )
        body = '{"records": [' + ", ".join(map(encode_json_record, records)) + "]}"
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as client:
            return await client.post(f"http://localhost/{command}/batch", content=body)

    response = load_json(asyncio.run(post()).text)
    assert all(item["record"] == records[item["index"]] for item in response["rejected"])
    return list(filter(None, response["results"])), [item["index"] for item in response["rejected"]]


def process_ray_batch(run, command, records):
    mapper = {"resolve": Resolve, "rewrite": Rewrite}[command](max_characters=MAX_CHARACTERS)
    rows = check_table(mapper(table := build_table(records)), table)
    assert [row["text"] for row in rows] == [record["text"] for record in records]
    results = [
        row | {"text": row.get("rewritten", row["text"])} for row in rows if not row["error"]
    ]
    return results, [row["id"] for row in rows if row["error"]]


PROCESSORS = {
    "csv": partial(process_table, suffix=".csv"),
    "excel": partial(process_table, suffix=".csv", has_bom=True, delimiter=";"),
    "quote_all": partial(process_table, suffix=".csv", quoting=csv.QUOTE_ALL, lineterminator="\n"),
    "tsv": partial(process_table, suffix=".tsv", delimiter="\t"),
    "json_lines": process_json_lines,
    "parquet": process_parquet,
    "server": process_request,
    "ray": process_ray_batch,
}


@pytest.mark.parametrize("command", ["resolve", "rewrite"])
@pytest.mark.parametrize("name", PROCESSORS)
@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(rows=ROWS)
def test_records_pass_through_unchanged(run, name, command, rows):
    records = [dict(zip(NAMES, (index, *row), strict=True)) for index, row in enumerate(rows)]
    results, rejected_ids = PROCESSORS[name](run, command, records)

    assert rejected_ids == [r["id"] for r in records if r["text"] == REJECTED_TEXT]
    expected = [record for record in records if record["id"] not in rejected_ids]
    if command == "rewrite":
        expected = [r | {"text": antecede.rewrite(r["text"], "fast").text} for r in expected]
    assert repr([{name: result[name] for name in NAMES} for result in results]) == repr(expected)
    for result in results if command == "resolve" else []:
        assert bool(result["entities"]) == bool(result["text"])
        for mention in (mention for entity in result["entities"] for mention in entity):
            slices = [result["text"][start:end] for start, end in mention["spans"]]
            assert " … ".join(slices) == mention["text"]
