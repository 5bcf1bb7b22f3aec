"""Time every command, the Python API and the servers, on 1, 5 and 50 documents of a corpus.

python benchmarks/commands.py $ANTECEDE_WORK/data/gum-train.jsonl [--only NAME...]
"""

import argparse
import json
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from urllib.request import HTTPCookieProcessor, build_opener, urlopen

from processes import ANTECEDE, measure, megabytes

import antecede
from antecede import Document

SIZES = 1, 5, 50
COMMANDS = {
    "resolve": "resolve texts -o resolved.jsonl",
    "resolve, as one text": "resolve whole.txt -o whole.json",
    "resolve, a job of paragraphs": "resolve records.jsonl --lang en -o job.jsonl",
    "resolve --model tiny": "resolve texts --model tiny -o tiny.jsonl",
    "resolve --model accurate": "resolve texts --model accurate -o accurate.jsonl",
    "resolve --model rules": "resolve texts --model rules -o rules.jsonl",
    "rewrite": "rewrite texts -o rewritten/",
    "entities": "entities texts -o entities.csv",
    "view": "view key.conllu -o page.html",
    "project": "project key.conllu texts -o projected.jsonl",
    "convert": "convert key.conllu -o key.jsonl",
    "convert, to a table": "convert resolved.jsonl -o mentions.csv",
    "validate": "validate resolved.jsonl",
    "score": "score key.conllu resolved.jsonl",
    "agree": "agree key.conllu resolved.jsonl",
    "stats": "stats key.conllu -o stats.html",
    "errors": "errors key.conllu resolved.jsonl -o errors.html",
    "harvest": "harvest key.conllu -o tables",
    "experiment": "experiment experiment.toml",
    "train, one pass": "train recipe.toml",
    "schemes": "schemes",
    "models list": "models list",
}
PYTHON = """
import antecede, pathlib
for _ in antecede.load().pipe(p.read_text("utf-8") for p in pathlib.Path("texts").iterdir()): pass
"""
RECIPE = 'name = "r"\n[[corpus]]\npath = "key.conllu"\n'
EXPERIMENT = """
task = "identity"
learner = "logistic"
features = ["sentence_distance", "string_match", "head_match", "gender", "number", "kinds"]
corpus = [{ name = "own", train = "key.conllu", test = "test.conllu" }]
system = [{ name = "own" }]
"""


def write_inputs(documents: list[Document]) -> None:
    antecede.write(documents, "key.conllu")
    antecede.write(documents[0], "test.conllu")
    Path("texts").mkdir()
    for document in documents:
        Path("texts", f"{document.id}.txt").write_text(document.text, "utf-8")
    whole = "\n\n".join(document.text for document in documents)
    records = "".join(json.dumps({"text": part}) + "\n" for part in whole.split("\n\n"))
    files = {"whole.txt": whole, "records.jsonl": records}
    for name, text in (files | {"recipe.toml": RECIPE, "experiment.toml": EXPERIMENT}).items():
        Path(name).write_text(text, "utf-8")


def measure_server(arguments: str, send_requests: Callable[[str], object]) -> tuple[float, float]:
    """Return the seconds from start to the last response, and the final MB of all its processes."""
    start, command = time.perf_counter(), [*ANTECEDE, *arguments.split(), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            send_requests(
                next(found[0] for line in process.stdout if (found := re.search(r"http\S+", line)))
            )
            return time.perf_counter() - start, megabytes(process.pid)
        finally:
            process.terminate()


def post_texts(url: str) -> None:
    def post(path: Path) -> bytes:
        body = json.dumps({"text": path.read_text("utf-8")}).encode()
        return urlopen(f"{url.rstrip('/')}/resolve", body).read()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(post, Path("texts").iterdir()))


def main() -> None:
    cases = {
        **{name: partial(measure, *ANTECEDE, *shlex.split(c)) for name, c in COMMANDS.items()},
        "Python: pipe": partial(measure, sys.executable, "-c", PYTHON),
        "serve: /resolve, 4 clients": partial(measure_server, "serve", post_texts),
        "annotate, to its first page": partial(
            measure_server,
            "annotate texts",
            lambda url: build_opener(HTTPCookieProcessor).open(url).read(),
        ),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--only", nargs="+", choices=cases, default=cases, metavar="NAME")
    arguments = parser.parse_args()
    documents = antecede.read(arguments.corpus)
    random.Random(0).shuffle(documents)
    with tempfile.TemporaryDirectory() as temporary_directory:
        for size in SIZES:
            os.mkdir(directory := f"{temporary_directory}/{size}")
            os.chdir(directory)
            write_inputs(documents[:size])
        words = (sum(len(d.text.split()) for d in documents[:size]) for size in SIZES)
        print("| seconds, and peak MB |", " | ".join(f"{n:,} words" for n in words), "|")
        for name in arguments.only:
            cells = [os.chdir(f"{temporary_directory}/{size}") or cases[name]() for size in SIZES]
            print(
                f"| {name} |", " | ".join(f"{s:.1f}, {mb:.0f}" for s, mb in cells), "|", flush=True
            )


if __name__ == "__main__":
    main()
