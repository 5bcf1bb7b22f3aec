"""Score and time the rule engine's configurations.

python benchmarks/rules.py [--part dev] [--only NAME...] [--parser MODEL] [--rules]

It reads the prepared corpora in $ANTECEDE_WORK/data, and OntoGUM in $ANTECEDE_CORPORA.
"""

import argparse
import os
from collections import Counter
from pathlib import Path
from time import process_time

from conventions import ontogum

import antecede
from antecede import Document

CASES = {
    # name: corpus, configuration, match, singletons
    "gum": ("gum", "gum", "exact", True),
    "ontogum": ("gum", "ontonotes", "exact", False),
    "gum-ud": ("gum", "ud", "exact", True),
    "arrau": ("arrau", "arrau", "exact", True),
    "ancora": ("ancora", "ud", "head", False),
    "rucor": ("rucor", "russian", "head", False),
    "rucor-ud": ("rucor", "ud", "head", False),
    "pcc": ("pcc", "ud", "head", False),
}


def with_trees(key: list[Document], parser: str) -> list[Document]:
    if all(word.head is not None for d in key for word in d.words if not word.empty):
        return key
    return list(antecede.load(parser, parse_only=True, threads=1).pipe(key))


def precision_by_rule(key: list[Document], response: list[Document]) -> None:
    """A link is right if the key has mentions with its two heads in one entity."""
    made, right = Counter[str](), Counter[str]()
    for gold, own in zip(key, response, strict=True):
        longest_first = sorted(gold.mentions, key=lambda mention: -len(mention.words))
        by_head = {m.head: m.entity for m in longest_first if m.entity is not None}
        by_words = {m.words: m.entity for m in gold.mentions}
        for mention in (m for m in own.mentions if m.antecedent and "explanation" in m.extra):
            rule = mention.extra["explanation"].split()[1].rstrip(":;")
            ends = (mention, mention.antecedent)
            first, second = (by_words.get(m.words, by_head.get(m.head)) for m in ends)
            made[rule] += 1
            right[rule] += first is not None and first == second
    for rule, count in made.most_common():
        print(f"    {rule}: {count} links, {right[rule] / count:.0%} right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", default="dev", choices=["dev", "test"])
    parser.add_argument("--only", nargs="+", default=list(CASES), choices=list(CASES))
    parser.add_argument("--parser", default="auto", help="for corpora without trees")
    parser.add_argument("--rules", action="store_true", help="print each rule's precision")
    arguments = parser.parse_args()
    data = Path(os.environ["ANTECEDE_WORK"]) / "data"
    print("| key | configuration | match | singletons | trees | CoNLL F1 | words a CPU second |")
    for name in arguments.only:
        corpus, configuration, match, singletons = CASES[name]
        key = antecede.read(data / f"{corpus}-{arguments.part}.jsonl")
        inputs = with_trees(key, arguments.parser)
        trees = "given" if inputs is key else "ours"
        resolver = antecede.load(f"rules:{configuration}", explain=arguments.rules)
        start = process_time()
        response = list(resolver.pipe(inputs))
        speed = sum(len(document.words) for document in inputs) / (process_time() - start)
        conll = antecede.score(
            ontogum(key) if name == "ontogum" else key, response, match, singletons
        ).conll
        row = name, configuration, match, "yes" if singletons else "no", trees
        print(f"| {' | '.join(row)} | {conll:.1f} | {speed:,.0f} |")
        if arguments.rules:
            precision_by_rule(key, response)


if __name__ == "__main__":
    main()
