"""No input is skipped and no earlier output is lost, on any platform."""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from antecede import AntecedeError
from antecede.formats import atomic, text
from antecede.pipeline import batches, workers
from antecede.resolvers.neural.resolver import NeuralResolver
from antecede.resolvers.options import count_cores

needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs modes and symbolic links")


def read_files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize("inputs", [["missing.jsonl"], ["a.txt", "missing.jsonl"]])
def test_mistyped_input_touches_nothing(run, inputs):
    for name in "a.txt", "out.jsonl", "out.jsonl.rejected.jsonl":
        Path(name).write_text("earlier")
    before = read_files()
    result = run("rewrite", *inputs, "-o", "out.jsonl")
    assert (result.code, "missing.jsonl: No such file" in result.err) == (1, True)
    assert read_files() == before


def test_directory_output_is_written_for_an_empty_input_but_not_for_a_failed_one(run):
    for directory in "in", "out":
        Path(directory).mkdir()
    Path("in/bad.jsonl").write_text('{"text": 5}\n')
    Path("in/empty.csv").write_text("id;text\n")
    Path("out/bad.jsonl").write_text("earlier")
    assert run("rewrite", "in", "-o", "out").code == 1
    assert Path("out/bad.jsonl").read_text() == "earlier"
    assert Path("out/empty.csv").read_text() == "id;text\n"


def test_earlier_output_is_kept_when_an_input_is_read_only_in_part(run):
    Path("a.json").write_text('{\n"text": ""\n}\n{\n"text": "cut')
    Path("out.jsonl").write_text("earlier")
    assert "out.jsonl.previous" in run("rewrite", "a.json", "-o", "out.jsonl").err
    assert Path("out.jsonl.previous").read_text() == "earlier"
    assert Path("out.jsonl").read_text() == '{"text":""}\n'


@needs_posix
@pytest.mark.parametrize("private_name", ["a.jsonl", "out.jsonl"])
def test_reject_log_is_no_more_readable_than_the_input_and_the_output(run, private_name):
    Path("a.jsonl").write_text('{"text": ""}\n{"text": 5}\n')
    Path("out.jsonl").touch()
    Path("out.jsonl.rejected.jsonl").touch(0o644)
    Path(private_name).chmod(0o600)
    run("rewrite", "a.jsonl", "-o", "out.jsonl")
    assert Path("out.jsonl.rejected.jsonl").stat().st_mode & 0o777 == 0o600


@needs_posix
def test_linked_directories_are_read_once(run):
    for directory in "docs", "elsewhere":
        Path(directory).mkdir()
        Path(directory, "a.txt").touch()
    Path("docs/linked").symlink_to("../elsewhere")
    Path("docs/loop").symlink_to(".")
    result = run("convert", "docs", "--to", "json")
    assert [json.loads(line)["id"] for line in result.out.splitlines()] == ["a", "linked/a"]
    assert "docs/loop: not read again" in result.err


def test_repeated_field_option_is_an_error(run):
    result = run("rewrite", "a.jsonl", "--field", "a", "--field=b")
    assert (result.code, "--field is given 2 times" in result.err) == (1, True)


@pytest.mark.parametrize("output", ["out.jsonl", "out.conllu", "out.csv"])
def test_unexpected_exception_rejects_one_record_in_any_format(run, monkeypatch, output):
    resolve = NeuralResolver._resolve

    def resolve_or_crash(resolver, documents, progress):
        return resolve(resolver, (d if d.text != "Crash" else 1 / 0 for d in documents), progress)

    monkeypatch.setattr(NeuralResolver, "_resolve", resolve_or_crash)
    monkeypatch.setattr(batches, "BATCH_COST", 300)  # several batches, and so a journal
    Path("a.csv").write_text("text\nAna\nCrash\nOmar\n")
    assert "a.csv:3: internal error: ZeroDivisionError" in run("resolve", "a.csv", "-o", output).err
    assert all(name in Path(output).read_text() for name in ("Ana", "Omar"))
    assert read_files().keys() == {"a.csv", output, f"{output}.rejected.jsonl"}


def test_unexpected_exception_in_a_reader_rejects_one_file(run, monkeypatch):
    read = text.read
    monkeypatch.setattr(text, "read", lambda source: read(source) if source.id == "b" else 1 / 0)
    for name in "a.txt", "b.txt":
        Path(name).touch()
    result = run("convert", "a.txt", "b.txt", "--to", "json")
    assert (json.loads(result.out)["id"], "a.txt: internal error" in result.err) == ("b", True)


@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_names_that_differ_in_case_get_distinct_outputs(run, monkeypatch, platform):
    for name in "Note.txt", "note.text":
        Path(name).touch()
    monkeypatch.setattr(
        "antecede.pipeline.destination.sys", type("sys", (), {"platform": platform})
    )
    run("convert", "Note.txt", "note.text", "--to", "json", "-o", "out/")
    assert sorted(os.listdir("out")) == ["Note.txt.json", "note.text.json"]


def test_input_is_not_overwritten_under_another_name(run):
    Path("a.txt").write_text("Hi")
    Path("A_.txt").hardlink_to("a.txt")  # what A.TXT is on a case-insensitive file system
    assert "is an input too" in run("rewrite", "a.txt", "-o", "A_.txt").err


def test_windows_rename_is_retried_while_the_file_is_open(tmp_path, monkeypatch):
    failures, replace = [1, 1], os.replace

    def replace_unless_open(source, target):
        if failures and failures.pop():
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(os, "replace", replace_unless_open)
    monkeypatch.setattr(atomic, "_RENAME_RETRY_DELAYS", [0, 0, 0])
    path = tmp_path / ("語" * 80)
    atomic.write_bytes([b"first"], path)
    failures += [1, 1, 1]
    with pytest.raises(AntecedeError, match="open in another program"):
        atomic.write_bytes([b"second"], path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"first"]


def test_windows_pool_has_at_most_61_workers(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")  # ProcessPoolExecutor checks its limit by this
    with workers.start_pool(64) as pool:
        assert pool._max_workers == 61


def test_core_count_is_pythons(monkeypatch):
    monkeypatch.setattr(os, "process_cpu_count", lambda: 7)  # it honours PYTHON_CPU_COUNT
    assert count_cores() == 7


def test_standard_streams_are_utf8_under_a_legacy_code_page():
    command = [sys.executable, "-m", "antecede", "schemes", "arrau"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    output = subprocess.run(command, env=environment, capture_output=True, check=True).stdout
    assert not output.isascii()
    assert "\\u" not in output.decode("utf-8")
