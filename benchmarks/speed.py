"""Time each model against fastcoref in one run, then start-up, and memory by text length.

python benchmarks/speed.py $ANTECEDE_WORK/data PEER_ENV/bin/python
"""

import argparse
import json
import os
import platform
import random
import re
import subprocess
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from processes import ANTECEDE, measure

import antecede

HERE = Path(__file__).parent
CONFIGURATIONS = "tiny", "tiny:identity", "fast", "fast:identity", "accurate"
SECONDS_PER_CASE = 4  # a case is repeated until it has taken this long, up to MAX_ROUNDS times
MAX_ROUNDS = 3


def count_words(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)


def sample_texts(texts: list[str], word_count: int) -> list[str]:
    """Return a fixed random sample of `texts` with at least `word_count` words, or all of them."""
    sample, total = [], 0
    for text in random.Random(0).sample(texts, len(texts)):
        if total < word_count:
            sample.append(text)
            total += len(text.split())
    return sample


def read_texts(data_directory: Path, name: str) -> list[str]:
    return [document.text for document in antecede.read(data_directory / f"{name}.jsonl")]


def read_sentences(data_directory: Path, name: str) -> list[str]:
    return [
        document.text[document.words[s.start].start : document.words[s.end - 1].end]
        for document in antecede.read(data_directory / f"{name}.jsonl")
        for s in document.sentences
    ]


def describe_processor() -> str:
    path = Path("/proc/cpuinfo")
    info = path.read_text() if path.exists() else ""
    if not (name := re.search(r"model name\s*: (.+)", info)):
        return platform.processor()
    return f"{name[1]}, {'with' if 'vnni' in info else 'without'} VNNI"


def measure_peer(python: str, threads: int, inputs: dict[str, list[str]]) -> dict[str, float]:
    """Return fastcoref's words per second on each input, after a call that warms it up."""
    batches = [["The first call warms it up."], *inputs.values()]
    process = subprocess.run(
        [python, HERE / "fastcoref_peer.py", str(threads)],
        input="".join(json.dumps(texts) + "\n" for texts in batches),
        capture_output=True,
        text=True,
        env=os.environ | {"HF_DATASETS_DISABLE_PROGRESS_BARS": "1"},
    )
    if process.returncode:
        raise SystemExit(process.stderr)
    weights, _, *seconds = process.stdout.split()
    print(f"{describe_processor()}; {threads} threads; fastcoref has {weights} weights\n")
    return {
        name: count_words(texts) / float(duration)
        for (name, texts), duration in zip(inputs.items(), seconds, strict=True)
    }


def measure_speed(resolver, texts: list[str]) -> float:
    """Return the median words per second, after a call that warms the resolver up."""
    resolver(texts[0][:200])
    durations: list[float] = []
    while len(durations) < MAX_ROUNDS and sum(durations) < SECONDS_PER_CASE:
        start = time.perf_counter()
        for _ in resolver.pipe(texts):
            pass
        durations.append(time.perf_counter() - start)
    return count_words(texts) / median(durations)


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_speed_table(arguments: argparse.Namespace) -> None:
    inputs = {
        "GUM": read_texts(arguments.data, "gum-test"),
        "GAP passages": read_texts(arguments.data, "gap-test"),
        "one-sentence records": read_sentences(arguments.data, "gum-test"),
    }
    inputs = {name: sample_texts(texts, arguments.words) for name, texts in inputs.items()}
    peer_speeds = measure_peer(arguments.peer, arguments.threads, inputs)
    shares = [f"{name}, share of GUM's speed" for name in list(inputs)[1:]]
    print_row("words a second (ratio to fastcoref)", *inputs, *shares)
    print_row(*["---"] * (1 + len(inputs) + len(shares)))
    sizes = (f"{len(texts):,} texts, {count_words(texts):,} words" for texts in inputs.values())
    print_row("input", *sizes, *[""] * len(shares))
    print_row("fastcoref", *(f"{x:,.0f}" for x in peer_speeds.values()), *[""] * len(shares))
    for configuration in arguments.models:
        model, _, kinds = configuration.partition(":")
        label = f"`{model} --kinds {kinds}`" if kinds else f"`{model}`"
        try:
            resolver = antecede.load(model, kinds=kinds or None, threads=arguments.threads)
        except antecede.AntecedeError as error:
            print_row(label, f"not measured: {error}")
            continue
        speeds = {name: measure_speed(resolver, texts) for name, texts in inputs.items()}
        cells = (f"{x:,.0f} ({x / peer_speeds[name]:.1f})" for name, x in speeds.items())
        print_row(label, *cells, *(f"{x / speeds['GUM']:.0%}" for x in list(speeds.values())[1:]))


def print_multilingual_table(arguments: argparse.Namespace) -> None:
    print("\n| `multilingual` | words a second |\n| --- | --- |")
    resolver = antecede.load("multilingual", threads=arguments.threads)
    for label, name in ("German, PCC", "pcc-test"), ("Russian, RuCoCo", "rucoco-test"):
        texts = sample_texts(read_texts(arguments.data, name), arguments.words // 2)
        print_row(label, f"{measure_speed(resolver, texts):,.0f}")


def print_process_table(arguments: argparse.Namespace) -> None:
    def measure_command(path: Path) -> tuple[float, float]:
        return measure(*ANTECEDE, "resolve", path, "--threads", arguments.threads)

    print("\n| one text to JSON, whole process | seconds | peak MB |\n| --- | --- | --- |")
    runs = [measure_command(HERE.parent / "examples" / "lighthouse.txt") for _ in range(7)]
    print_row("`examples/lighthouse.txt`", f"{median(s for s, _ in runs):.2f}", f"{runs[0][1]:.0f}")
    words = " ".join(read_texts(arguments.data, "litbank-train")).split()
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "book.txt"
        for word_count in arguments.lengths:
            path.write_text(" ".join(islice(cycle(words), word_count)), "utf-8")
            seconds, megabytes = measure_command(path)
            print_row(f"{word_count:,} words", f"{seconds:.1f}", f"{megabytes:.0f}")


def main() -> None:
    tables = {
        "speed": print_speed_table,
        "multilingual": print_multilingual_table,
        "process": print_process_table,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the directory that recipes/prepare.py wrote")
    parser.add_argument("peer", help="a Python interpreter that has fastcoref")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--words", type=int, default=6000, help="the size of each input")
    parser.add_argument("--models", nargs="+", default=CONFIGURATIONS, metavar="MODEL[:KINDS]")
    parser.add_argument("--lengths", nargs="*", type=int, default=[100_000], metavar="WORDS")
    parser.add_argument("--tables", nargs="+", choices=tables, default=list(tables))
    arguments = parser.parse_args()
    for name in arguments.tables:
        tables[name](arguments)


if __name__ == "__main__":
    main()
