"""Measure `rewrite` from raw text: how many pronouns it replaces, and how many of those correctly.

python benchmarks/rewriting.py $ANTECEDE_WORK/data/gum-dev.jsonl [--model PATH] [--errors]

A replacement is correct when the inserted mention is in the pronoun's gold entity or, for "Ana and
Omar", when the inserted mentions are the gold antecedents of that entity. Mentions match by head.
Coverage counts the third-person pronouns, not reflexive, whose gold entity has an earlier noun.
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path

from rewriting_samples import resolve_cached

import antecede
from antecede import Document, Edit, Mention, rewriting
from antecede.document import Span
from antecede.document.tree import Tree
from antecede.languages import load_language
from antecede.rewriting.context import RewriteContext

PRONOUNS = load_language("en").wording.third_person
THRESHOLDS = {0.0, 0.3, 0.5, 0.7, 0.8, rewriting.THRESHOLD}


def is_coordination(tree: Tree, mention: Mention) -> bool:
    return any(index in mention.words for index in tree.children(mention.head, "conj"))


class Key:
    def __init__(self, document: Document) -> None:
        tree = Tree(document.words)
        self.entities: dict[tuple[Span, bool], set[int]] = defaultdict(set)
        self.targets: set[Span] = set()
        for entity in document.entities:
            has_noun = False
            for mention in entity.mentions:
                self.entities[mention.head_span, is_coordination(tree, mention)].add(entity.id)
                if has_noun and mention.text.lower() in PRONOUNS:
                    self.targets.add(mention.head_span)
                has_noun |= document.words[mention.head].upos in ("NOUN", "PROPN")
        self.members = {
            link.anaphor.entity: {member.entity for member in link.antecedents}
            for link in document.links
            if link.kind == "split"
        }

    def is_correct(self, edit: Edit, tree: Tree) -> bool:
        expected = self.entities[edit.anaphor.head_span, False]
        found = [self.entities[m.head_span, is_coordination(tree, m)] for m in edit.sources]
        if len(found) == 1:
            return bool(expected & found[0])
        return all(found) and any(self.members.get(e) == set().union(*found) for e in expected)


def count_edits(key: Key, document: Document, threshold: float) -> tuple[list[Edit], int, int]:
    """Return the wrong replacements, the number of all, and the number of targets replaced."""
    edits = antecede.rewrite(document, threshold=threshold).edits
    edits = [edit for edit in edits if edit.kind in ("pronoun", "split")]
    tree = Tree(document.words)
    wrong = [edit for edit in edits if not key.is_correct(edit, tree)]
    return wrong, len(edits), sum(edit.anaphor.head_span in key.targets for edit in edits)


def format_percentage(pairs: list[tuple[int, int]]) -> str:
    """Format a ratio of sums, with a 95% interval from resampling the documents."""

    def compute_percentage(sample: list[tuple[int, int]]) -> float:
        return 100 * sum(part for part, _ in sample) / max(sum(whole for _, whole in sample), 1)

    rng = random.Random(0)
    samples = sorted(compute_percentage(rng.choices(pairs, k=len(pairs))) for _ in range(1000))
    return f"{compute_percentage(pairs):.1f} ({samples[25]:.1f}–{samples[974]:.1f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("key", type=Path)
    parser.add_argument("--model", default="fast")
    parser.add_argument("--cache", type=Path, help="a directory for the resolved documents")
    parser.add_argument("--errors", action="store_true", help="list the errors at the default")
    arguments = parser.parse_args()
    gold = antecede.read(arguments.key)
    cache_path = arguments.cache and arguments.cache / f"{arguments.key.stem}.jsonl"
    resolved = resolve_cached((Document(d.text, d.id) for d in gold), arguments.model, cache_path)
    pairs = list(zip(map(Key, gold), resolved, strict=True))
    targets = [len(key.targets) for key, _ in pairs]
    contexts = map(RewriteContext, resolved)
    quoted_count = sum(
        context.find_quotation(*span) is not None
        for (key, _), context in zip(pairs, contexts, strict=True)
        for span in key.targets
    )
    print(
        f"{len(gold)} documents; {sum(targets)} pronouns have a nominal antecedent, "
        f"{quoted_count} of them inside quotations\n"
    )
    print("| threshold | replaced | correct, % | coverage, % |\n| --- | --- | --- | --- |")
    for threshold in sorted(THRESHOLDS):
        counts = [count_edits(key, document, threshold) for key, document in pairs]
        correct = format_percentage([(total - len(wrong), total) for wrong, total, _ in counts])
        covered = [(row[2], size) for row, size in zip(counts, targets, strict=True)]
        label = f"{threshold} (default)" if threshold == rewriting.THRESHOLD else threshold
        replaced_count = sum(row[1] for row in counts)
        print(f"| {label} | {replaced_count} | {correct} | {format_percentage(covered)} |")
    for key, document in pairs if arguments.errors else []:
        for edit in count_edits(key, document, rewriting.THRESHOLD)[0]:
            before = " ".join(document.text[max(edit.start - 100, 0) : edit.start].split())
            after = " ".join(document.text[edit.end : edit.end + 30].split())
            print(f"{document.id} {edit.confidence}: {before} [{edit.old} > {edit.new}] {after}")


if __name__ == "__main__":
    main()
