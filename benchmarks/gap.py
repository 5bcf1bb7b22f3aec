"""Score a model on GAP from raw text, by the gender of the pronoun.

python benchmarks/gap.py $ANTECEDE_CORPORA/gap/gap-validation.tsv [--model PATH] [--first N]

A pronoun is taken to refer to a name if its entity has a mention whose head is in that name.
"""

import argparse
from collections import Counter

import antecede
from antecede import Document
from antecede.evaluation.counts import Counts


def decisions(key: Document, response: Document) -> tuple[str, list[tuple[bool, bool]]]:
    """The pronoun's gender and, for each name, the key's answer and the response's."""
    roles = {mention.attributes["gap"]: mention for mention in key.mentions}

    def entities(role: str) -> set[int]:
        ((start, end),) = roles[role].spans
        return {m.entity for m in response.mentions if start <= m.head_span[0] < end} - {None}

    pronoun = roles["Pronoun"]
    gender = "masculine" if pronoun.text.lower() in ("he", "him", "his") else "feminine"
    return gender, [
        (roles[name].entity == pronoun.entity, bool(entities(name) & entities("Pronoun")))
        for name in "AB"
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("key")
    parser.add_argument("--model", default="fast")
    parser.add_argument("--first", type=int)
    arguments = parser.parse_args()
    key = antecede.read(arguments.key)[: arguments.first]
    resolver = antecede.load(arguments.model, lang="en", kinds="identity")
    tallies: dict[str, Counter[str]] = {n: Counter() for n in ("all", "masculine", "feminine")}
    for pair in zip(key, resolver.pipe(document.text for document in key), strict=True):
        gender, answers = decisions(*pair)
        for gold, ours in answers:
            for name in "all", gender:
                tallies[name].update(right=int(gold and ours), gold=int(gold), ours=int(ours))
    for name, tally in tallies.items():
        print(f"{name}: F1 {Counts.of(tally['right'], tally['gold'], tally['ours']).f1:.1f}")


if __name__ == "__main__":
    main()
