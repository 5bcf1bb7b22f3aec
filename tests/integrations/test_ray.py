"""On a real cluster of one node, which these tests start."""

import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import pyarrow as pa
import pytest
import ray
from support import count_journal_entries, make_corpus_lines, wait_until

from antecede import AntecedeError
from antecede.integrations.ray import Resolve, Rewrite


@pytest.fixture(scope="module")
def address():
    with tempfile.TemporaryDirectory() as directory:
        options = {"include_dashboard": False, "object_store_memory": 200_000_000}
        context = ray.init("local", num_cpus=2, _temp_dir=directory, **options)
        yield context.address_info["gcs_address"]
        ray.shutdown()


def find_busy_worker():
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if process.cmdline()[:1] and process.cmdline()[0].startswith("ray::MapBatches"):
                return process
    return None


def test_job_survives_a_killed_worker_and_matches_one_process(address, run, tmp_path):
    Path("in.jsonl").write_text("".join(make_corpus_lines(300)) + '{"text": 5}\n')
    arguments = "resolve", "in.jsonl", "--to", "records"
    command = [sys.executable, "-m", "antecede", *arguments, "-o", "out.jsonl", "--ray", address]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as job:
        wait_until(lambda: job.poll() is not None or count_journal_entries(tmp_path))
        assert job.poll() is None, job.stderr.read()
        wait_until(find_busy_worker).kill()
        assert count_journal_entries(tmp_path) < 300
        assert "in.jsonl:301: the field 'text' does not hold text" in job.communicate()[1]
    assert Path("out.jsonl").read_text() == run(*arguments, "--threads", "1").out


def test_map_batches_callables(address):
    texts = ["A dog ran in. It barked.", "Das ist ein Satz, und er ist nicht englisch."]
    dataset = ray.data.from_items([{"body": text} for text in texts], override_num_blocks=1)
    dataset = dataset.map_batches(Rewrite("body", "fast")).map_batches(Resolve("body", "fast"))
    english, german = dataset.take_all()
    assert (english["rewritten"], english["error"]) == ("A dog ran in. The dog barked.", None)
    assert [mention["text"] for mention in english["entities"][0]] == ["A dog", "It"]
    assert german["entities"] is None
    assert "looks like German" in german["antecede_error"]


def test_arrow_batches_keep_their_types(address):
    tensors = pa.FixedShapeTensorArray.from_numpy_ndarray(np.ones((2, 2, 2), np.float32))
    table = pa.table(
        {
            "body": ["A dog ran in. It barked.", None],
            "count": [2**53 + 1, None],
            "time": pa.array([0, None], pa.timestamp("us", "Asia/Tokyo")),
            "tags": pa.array([[("a", 1)], None], pa.map_(pa.string(), pa.int8())),
            "tensor": tensors,
        }
    )
    dataset = ray.data.from_arrow(table).map_batches(Rewrite("body"), batch_format="pyarrow")
    result = pa.concat_tables(ray.get(dataset.to_arrow_refs()))
    assert result.select(table.column_names) == table
    assert result["rewritten"].to_pylist() == ["A dog ran in. The dog barked.", None]


@pytest.mark.parametrize(
    "column", [np.array([np.nan]), np.array([0], "datetime64[s]"), np.ones((1, 2)), np.array([{}])]
)
def test_numpy_batch_that_may_have_lost_data_is_an_error(column):
    with pytest.raises(AntecedeError, match=r"'other'.*batch_format=.pyarrow"):
        Resolve()({"text": np.array([""]), "other": column})


def test_rewrite_takes_chats_and_chunk_options():
    def build_chat(text):
        return [{"role": "user", "content": "A dog ran in."}, {"role": "bot", "content": text}]

    table = pa.table({"doc": [{"turns": build_chat("It barked.")}, None]})
    chat, null = Rewrite("doc.turns", chunk_words=4, names="full")(table).to_pylist()
    assert (chat["rewritten"], null["rewritten"]) == (build_chat("The dog barked."), None)
    assert [chunk["text"].strip() for chunk in chat["chunks"]] == [
        "A dog ran in.",
        "The dog barked.",
    ]
