"""Score a model's output with and without a scheme, against corpora that follow that scheme.

python benchmarks/conventions.py [--part dev] [--model PATH]

It reads the prepared corpora in $ANTECEDE_WORK/data, and OntoGUM in $ANTECEDE_CORPORA.
"""

import argparse
import os
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path

from inputs import words_only

import antecede
from antecede import Document
from antecede.document import Scheme
from antecede.schemes.conventions import apply_scheme

Case = tuple[str, str, list[Document], list[Document]]
"""A name, a scheme, the key and the input."""


def ontogum(gum: list[Document]) -> list[Document]:
    folder = Path(os.environ["ANTECEDE_CORPORA"]) / "gum/coref/ontogum/conll"
    key = [antecede.read(folder / f"{document.id}.conll")[0] for document in gum]
    for own, document in zip(key, gum, strict=True):
        own.id = document.id
    return key


def cases(data: Path, part: str) -> Iterator[Case]:
    gum = antecede.read(data / f"gum-{part}.jsonl")
    key = ontogum(gum)
    yield "OntoGUM, gold words and sentences", "ontonotes", key, list(map(words_only, gum))
    yield "OntoGUM, raw text", "ontonotes", key, [Document(d.text, d.id) for d in gum]
    for name in "LitBank", "ARRAU":
        # LitBank's test documents may be withheld.
        if (path := data / f"{name.lower()}-{part}.jsonl").exists() and path.stat().st_size:
            key = antecede.read(path)
            yield f"{name}, gold words and sentences", name.lower(), key, list(map(words_only, key))


def report(name: str, scheme: Scheme, key: list[Document], *responses: list[Document]) -> None:
    scores = (antecede.score(key, own, "exact", scheme.singletons) for own in responses)
    figures = " | ".join(f"{score.conll:.1f}" for score in scores)
    faults = antecede.validate(responses[-1], scheme)
    print(f"| {name} | {scheme.name} | {figures} | {len(faults)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", default="dev", choices=["train", "dev", "test"])
    parser.add_argument("--model", default="fast")
    arguments = parser.parse_args()
    data = Path(os.environ["ANTECEDE_WORK"]) / "data"
    resolver = antecede.load(arguments.model, lang="en")
    print("| key and input | scheme | CoNLL F1, default | with the scheme | faults |")
    gum = antecede.read(data / f"gum-{arguments.part}.jsonl")
    ontonotes, changed = antecede.load_scheme("ontonotes"), deepcopy(gum)
    for document in changed:
        apply_scheme(document, ontonotes)
    report("OntoGUM, from GUM's gold annotation", ontonotes, ontogum(gum), gum, changed)
    for name, scheme, key, inputs in cases(data, arguments.part):
        shaping = antecede.load(arguments.model, lang="en", scheme=scheme)
        responses = (list(own.pipe(inputs)) for own in (resolver, shaping))
        report(name, antecede.load_scheme(scheme), key, *responses)


if __name__ == "__main__":
    main()
