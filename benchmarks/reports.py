"""Time `antecede stats` and `antecede errors` on a corpus, on twice it, and on it as one text.

antecede resolve $ANTECEDE_CORPORA/gum/dep -o response.jsonl
python benchmarks/reports.py $ANTECEDE_CORPORA/gum/dep response.jsonl
"""

import argparse
import os
import subprocess
import sys
import tempfile
from copy import copy
from pathlib import Path

import antecede
from antecede import Document, Entity, Sentence


def joined(documents: list[Document]) -> Document:
    """One document, with the words, sentences and entities of all."""
    whole, entities = Document("", "whole", metadata={"genre": "all"}), []
    for document in documents:
        before, shift = len(whole.words), len(whole.text)
        whole.text += document.text + "\n"
        for word in map(copy, document.words):
            word.start, word.end = word.start + shift, word.end + shift
            word.head = word.head if word.head in (None, -1) else word.head + before
            whole.words.append(word)
        whole.sentences += [Sentence(s.start + before, s.end + before) for s in document.sentences]
        entities += [
            Entity(
                [whole.mention((i + before for i in m.words), m.head + before) for m in e.mentions]
            )
            for e in document.entities
        ]
    whole.annotate(entities)
    return whole


def timed(page: Path, *arguments: object) -> str:
    command = [sys.executable, "-m", "antecede", *map(str, arguments), "-o", str(page)]
    before = os.times()
    subprocess.run(command, check=True, capture_output=True)
    seconds = sum(os.times()[2:4]) - sum(before[2:4])
    return f"{seconds:.1f} s, {page.stat().st_size / 1e6:.1f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("key", type=Path)
    parser.add_argument("response", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, paths = Path(name), [arguments.key, arguments.response]
        inputs: dict[str, list[Path]] = {"the corpus": paths, "twice": [], "as one document": []}
        for number, documents in enumerate(map(antecede.read, paths)):
            for label, own in ("twice", documents * 2), ("as one document", [joined(documents)]):
                inputs[label].append(folder / f"{label}{number}.jsonl")
                antecede.write(own, inputs[label][-1])
        print("| input | stats: CPU, page | errors: CPU, page |")
        for label, (key, response) in inputs.items():
            stats = timed(folder / "page.html", "stats", key, "--by", "genre")
            print(f"| {label} | {stats} | {timed(folder / 'page.html', 'errors', key, response)} |")


if __name__ == "__main__":
    main()
