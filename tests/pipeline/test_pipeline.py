import io
import json
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from support import count_journal_entries, every_kind, make_corpus_lines, wait_until

from antecede import AntecedeError, Document
from antecede.formats import render, source
from antecede.pipeline import executor, workers
from antecede.pipeline.batches import run_batch
from antecede.pipeline.journal import open_journal
from antecede.pipeline.tasks import ResolveTask
from antecede.resolvers.options import Options

TASK = ResolveTask("fast", Options(), "json")


def has_exited(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_killed_job_resumes_with_identical_output(run, tmp_path, monkeypatch):
    lines = make_corpus_lines(250)
    lines[3] = '{"id": 3, "text": "Das ist ein Satz, und er ist nicht englisch."}\n'
    Path("in.jsonl").write_text("".join(lines))
    arguments = "resolve", "in.jsonl", "--model", "fast", "--threads", "2", "-o", "out.jsonl"
    with subprocess.Popen([sys.executable, "-m", "antecede", *arguments]) as killed:
        wait_until(lambda: count_journal_entries(tmp_path) > 10)
        children = psutil.Process(killed.pid).children()
        killed.kill()
    assert len(children) >= 2
    wait_until(lambda: all(map(has_exited, children)))
    assert not Path("out.jsonl").exists()

    journaled_count, submitted = count_journal_entries(tmp_path), []
    run_in_pool = workers.run_in_pool
    monkeypatch.setattr(executor, "_MIN_POOL_COST", 0)
    monkeypatch.setattr(
        workers,
        "run_in_pool",
        lambda task, batches, count: run_in_pool(
            task, (submitted.extend(batch) or batch for batch in batches), count
        ),
    )
    assert "in.jsonl:4: this looks like German" in run(*arguments).err
    assert len(submitted) == 250 - journaled_count
    assert {p.name for p in tmp_path.iterdir()} == {
        "in.jsonl",
        "out.jsonl",
        "out.jsonl.rejected.jsonl",
    }
    assert Path("out.jsonl").read_text() == run(*arguments[:4], "--threads", "1").out


@pytest.mark.parametrize("command", ["resolve", "rewrite"])
def test_bad_records_are_logged_with_their_reasons(run, command):
    good = b'{"text": "Ana left."}'
    bad = b'{"text": "cut', b'{"text": "caf\xe9"}', b'{"text": 5}', b"[" * 300, b"[1"
    Path("in.jsonl").write_bytes(b"\n".join([*bad, good, b'{"text": "%b"}' % (b"a" * 99), good]))
    result = run(
        command, "in.jsonl", "-o", "out.csv", "--max-characters", "50", "--from", "records"
    )
    assert result.code == 1
    assert Path("out.csv").read_text().count("Ana left.") == 2
    rejected = [
        json.loads(line) for line in Path("out.csv.rejected.jsonl").read_text().splitlines()
    ]
    assert [entry["line"] for entry in rejected] == [1, 2, 3, 4, 5, 7]
    assert "not utf-8" in rejected[1]["reason"]
    assert tuple(entry["record"].encode(errors="surrogateescape") for entry in rejected[:5]) == bad

    Path("in.jsonl").write_bytes(good)
    assert run(command, "in.jsonl", "-o", "out.csv").code == 0
    assert not Path("out.csv.rejected.jsonl").exists()


def test_long_standard_input_is_spooled_to_disk(run, monkeypatch):
    monkeypatch.setattr(source, "_PIPE_IN_MEMORY", 10)
    rows = "".join(f"{n};A dog ran in.{' ' * 5000}\n" for n in range(5))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(f"n;text\n{rows}".encode())))
    assert run("rewrite", "-", "--field", "text").out == f"n;text\n{rows}"


def run_interrupted_job(output, texts, task=TASK, failing=""):
    """Run a job that is interrupted at its end, and return the texts that it processed."""
    processed = []

    def execute(batches):
        for batch in batches:
            processed.extend(document.text for document in batch)
            yield [AntecedeError("") if d.text in failing else {"text": d.text} for d in batch]

    with pytest.raises(InterruptedError), open_journal(output, task) as journal:  # noqa: PT012
        results = journal.resume_results(execute, ([Document(text)] for text in texts))
        values = [result for (result,) in results if isinstance(result, dict)]
        assert values == [{"text": text} for text in texts if text not in failing]
        raise InterruptedError
    return "".join(processed)


def test_journal_entries_must_be_complete_and_match_the_task(tmp_path):
    output, path = tmp_path / "out", tmp_path / ".out.journal"
    assert run_interrupted_job(output, "abc") == "abc"
    assert run_interrupted_job(output, "abcd") == "d"
    content = path.read_bytes()
    for length in range(len(content)):
        path.write_bytes(content[:length])
        assert run_interrupted_job(output, "abcd") == "abcd"[content[:length].count(b"\n") :]
    assert run_interrupted_job(output, "abXd") == "X"
    assert run_interrupted_job(output, "ab", replace(TASK, options=Options(threads=3))) == ""
    assert run_interrupted_job(output, "ab", replace(TASK, options=Options(threshold=0.9))) == "ab"


def test_failed_documents_are_retried_on_resume(tmp_path):
    assert run_interrupted_job(tmp_path / "out", "abcd", failing="b") == "abcd"
    assert run_interrupted_job(tmp_path / "out", "abcd") == "b"


def test_two_jobs_cannot_share_an_output(tmp_path):
    with open_journal(tmp_path / "out", TASK), pytest.raises(AntecedeError, match="another job"):
        open_journal(tmp_path / "out", TASK).__enter__()


def test_lock_is_released_before_it_is_deleted(tmp_path, monkeypatch):
    """Windows cannot delete an open file."""
    unlink = Path.unlink

    def unlink_unless_open(path, missing_ok=False):
        if str(path) in (file.path for file in psutil.Process().open_files()):
            raise PermissionError(path)
        unlink(path, missing_ok)

    monkeypatch.setattr(Path, "unlink", unlink_unless_open)
    with open_journal(tmp_path / "out", TASK):
        pass
    assert not list(tmp_path.iterdir())


def test_documents_are_replayed_from_the_journal(tmp_path):
    def resume(execute):
        with suppress(InterruptedError), open_journal(tmp_path / "out", TASK) as journal:
            ((result,),) = journal.resume_results(execute, iter([[Document("a")]]))
            raise InterruptedError
        return "".join(render([result], "json"))

    assert resume(lambda batches: ([every_kind()] for _ in batches)) == resume(None)


def test_exception_in_one_document_is_isolated():
    broken = Document("Ana left.", "odd", metadata={"value": object()})
    before, error, after = run_batch(TASK, [Document("Eva ran."), broken, Document("Ana left.")])[0]
    assert str(error).startswith("odd: internal error")
    assert [json.loads(line)["entities"][0]["name"] for line in (before, after)] == ["Eva", "Ana"]
