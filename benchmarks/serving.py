"""Time the server and a corpus job against the library, on the same texts, in one run.

python benchmarks/serving.py $ANTECEDE_WORK/data/gap-test.jsonl [--seconds 600]

The clients share the machine with the server, and each sends its next text on its last response.
"""

import argparse
import json
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path

from processes import ANTECEDE, megabytes

import antecede
from antecede.formats import render

CLIENTS = 64


def count_words(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)


def measure_library(texts: list[str]) -> float:
    resolver = antecede.load()
    resolver(texts[0])
    start = time.perf_counter()
    for _ in render(resolver.pipe(texts), "json"):
        pass
    return count_words(texts) / (time.perf_counter() - start)


def measure_job(texts: list[str]) -> float:
    with tempfile.TemporaryDirectory() as directory:
        records = Path(directory, "in.jsonl")
        records.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        start = time.perf_counter()
        subprocess.run([*ANTECEDE, "resolve", records, "-o", f"{directory}/out.jsonl"], check=True)
        return count_words(texts) / (time.perf_counter() - start)


def measure_server(texts: list[str], seconds: float) -> tuple[float, list[int]]:
    """Words a second, and the memory of all its processes at each fifth of the time."""
    with subprocess.Popen([*ANTECEDE, "serve", "--port", "0"], stdout=subprocess.PIPE) as process:
        port, queue = int(process.stdout.readline().rpartition(b":")[2]), cycle(texts)
        start = time.perf_counter()

        def run_client() -> int:
            connection, sent = HTTPConnection("127.0.0.1", port), []
            while time.perf_counter() < start + seconds:
                sent.append(next(queue))
                connection.request("POST", "/resolve", json.dumps({"text": sent[-1]}))
                response = connection.getresponse()
                assert response.read()
                assert response.status == 200
            return count_words(sent)

        try:
            with ThreadPoolExecutor(CLIENTS) as pool:
                clients = [pool.submit(run_client) for _ in range(CLIENTS)]
                memory = [time.sleep(seconds / 5) or megabytes(process.pid) for _ in range(5)]
                words = sum(future.result() for future in clients)
            return words / (time.perf_counter() - start), memory
        finally:
            process.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", help="a corpus in any format")
    parser.add_argument("--seconds", type=float, default=30, help="how long the clients go on")
    arguments = parser.parse_args()
    texts = [document.text for document in antecede.read(arguments.texts)]
    baseline = measure_library(texts)
    word_count = count_words(texts)
    print(f"{len(texts)} texts, {word_count} words; the library: {baseline:.0f} words a second")
    job_ratio = measure_job(texts * 3) / baseline
    print(f"a corpus job, three times as long, with its start: {job_ratio:.2f} times that")
    speed, memory = measure_server(texts, arguments.seconds)
    print(f"the server, with {CLIENTS} clients: {speed / baseline:.2f} times; MB: {memory}")


if __name__ == "__main__":
    main()
