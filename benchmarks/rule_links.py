"""Score the rule engine's links other than identity.

python benchmarks/rule_links.py precision|splits|tamil|genitive [--part dev]

It reads the prepared corpora in $ANTECEDE_WORK/data.
"""

import argparse
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from rules import with_trees

import antecede
from antecede import Document
from antecede.baselines.experiments.trainer import build_input
from antecede.evaluation import Settings
from antecede.evaluation.comparison import Comparison
from antecede.evaluation.counts import Counts
from antecede.evaluation.reliability import iter_outcomes
from antecede.languages import load_language
from antecede.resolvers.inputs import prepare
from antecede.resolvers.options import THRESHOLD, Options
from antecede.resolvers.rules.markables import Markable
from antecede.resolvers.rules.matching import Matcher
from antecede.resolvers.rules.reading import find_markables
from antecede.resolvers.rules.relations import Knowledge
from antecede.resolvers.rules.resolver import load_knowledge
from antecede.resolvers.rules.splits import find_split

Labels = dict[int, list[set[int]]]
"""For each anaphor's start offset, the offsets of the mentions of each antecedent."""

PRECISION_CASES = (
    ("gum", "split", "gum"),
    ("gum", "ellipsis", "gum"),
    ("nielsen", "ellipsis", "gum"),
    ("gum", "sense", "fused_heads"),
    ("gardiner", "sense", "fused_heads"),
    ("russian", "split", "rucoco"),
)
MAX_PARSED_DOCUMENTS = {"rucoco": 20}


def read_corpus(name: str) -> list[Document]:
    return antecede.read(Path(os.environ["ANTECEDE_WORK"]) / "data" / f"{name}.jsonl")


def read_labels(set_name: str) -> Iterator[tuple[Document, Labels]]:
    labels: dict[str, dict[str, Labels]] = defaultdict(lambda: defaultdict(dict))
    for line in Path(__file__).with_name("rule_links_labels.tsv").read_text("utf-8").splitlines():
        if line.startswith(f"{set_name}\t"):
            _, corpus, document_id, anaphor, antecedents = line.split("\t")
            links = labels[corpus][document_id]
            if anaphor != "-":
                links[int(anaphor)] = [{*map(int, a.split("|"))} for a in antecedents.split()]
    for corpus, by_id in labels.items():
        documents = [document for document in read_corpus(corpus) if document.id in by_id]
        yield from ((document, by_id[document.id]) for document in with_trees(documents, "auto"))


def read_tamil_passages() -> Iterator[tuple[Document, Labels]]:
    parser = antecede.load("multilingual", lang="ta", parse_only=True, threads=1)
    for line in Path(__file__).with_name("rule_links_tamil.txt").read_text("utf-8").splitlines():
        if line.startswith("#"):
            continue
        text, offsets = "", defaultdict(set)
        for label, piece in re.findall(r"(\[\d |\{|)([^][{}]+)", line):
            offsets[label].add(len(text))
            text += piece
        antecedents = [value for label, value in offsets.items() if label.startswith("[")]
        yield parser(text), {min(offsets["{"]): antecedents}


def find_given_splits(
    document: Document, known: Knowledge, anaphor_heads: set[int], gold_mentions: bool
) -> Iterator[tuple[Markable, list[Markable]]]:
    """Resolve the mentions with `anaphor_heads` as split anaphors, and the others by identity."""
    language = load_language(document.language or "en")
    prepared, options = prepare(document, None, language), Options(gold_mentions=gold_mentions)
    _, mentions, clauses = find_markables(prepared, language, known, options)
    matcher = Matcher(mentions, clauses, known, explain=False)
    identity_rules = {
        name: rule
        for name, rule in known.settings.rules.items()
        if rule.kind == "identity" and rule.confidence >= THRESHOLD
    }
    for index, mention in enumerate(mentions):
        if mention.head.index not in anaphor_heads:
            matcher.corefer(mention, identity_rules)
        elif match := find_split(mentions, index, known, matcher):
            yield mention, match.antecedents


def load_split_variants(configuration: str) -> dict[str, Knowledge]:
    """Return `configuration` with the split antecedent settings of `splits` and of `groups`."""
    known, variants = load_knowledge(configuration), {}
    for name in ("splits", "groups"):
        variant = load_knowledge(name).settings
        salience = known.settings.salience | variant.salience
        settings = replace(known.settings, split=variant.split, salience=salience)
        variants[name] = known._replace(settings=settings)
    return variants


def score_splits(part: str) -> None:
    documents = [d for d in read_corpus(f"gum-{part}") if any(k.kind == "split" for k in d.links)]
    for name, known in load_split_variants("gum").items():
        totals, correct = Counter[str](), Counter[str]()
        for key in documents:
            entities = {m.words: m.entity for m in key.mentions if m.entity is not None}
            links = [link for link in key.links if link.kind == "split"]
            heads = {link.anaphor.head for link in links}
            predicted = {
                anaphor.given.words: {entities[member.given.words] for member in group}
                for anaphor, group in find_given_splits(build_input(key, True), known, heads, True)
            }
            for link in links:
                expected = {mention.entity for mention in link.antecedents}
                is_pronoun = key.words[link.anaphor.head].upos == "PRON"
                for category in ("all", "pronouns" if is_pronoun else "others"):
                    totals[category] += 1
                    correct[category] += predicted.get(link.anaphor.words) == expected
        print(name, *(f"{c}: {correct[c]} of {totals[c]}" for c in sorted(totals)), sep="\t")


def score_tamil(_: str) -> None:
    passages = list(read_tamil_passages())
    sets = {
        "treebank": list(read_labels("tamil")),
        "dev passages": passages[:12],
        "test passages": passages[12:],
    }
    for name, known in (load_split_variants("tamil") | {"tamil": load_knowledge("tamil")}).items():
        for set_name, cases in sets.items():
            correct_count = 0
            for document, labels in cases:
                starts = [word.start for word in document.words]
                heads = {index for index, start in enumerate(starts) if start in labels}
                for anaphor, group in find_given_splits(document, known, heads, False):
                    expected = labels[starts[anaphor.head.index]]
                    offsets = {starts[member.head.index] for member in group}
                    is_covered = all(mentions & offsets for mentions in expected)
                    correct_count += is_covered and len(group) == len(expected)
            print(f"{name}\t{set_name}: {correct_count} of {len(cases)}")


def score_genitive(part: str) -> None:
    resolver = antecede.load("rules:genitive", link_threshold=0)
    key_count = response_count = recognized_count = resolved_count = 0
    for document, labels in read_labels(f"genitive-{part}"):
        key_count += len(labels)
        for link in (link for link in resolver(document).links if link.kind == "bridging"):
            anaphor, anchor = (
                document.words[m.head].start for m in (link.anaphor, *link.antecedents)
            )
            response_count += 1
            recognized_count += anaphor in labels
            resolved_count += anaphor in labels and anchor in labels[anaphor][0]
    print(f"{key_count} labelled links, {response_count} predicted")
    for name, count in ("recognition", recognized_count), ("resolution", resolved_count):
        counts = Counts.of(count, key_count, response_count)
        print(f"{name}: P {counts.precision:.1f}, R {counts.recall:.1f}, F1 {counts.f1:.1f}")


def score_precision(part: str) -> None:
    corpora = {}
    for configuration, kind, corpus in PRECISION_CASES:
        if corpus not in corpora:
            keys = read_corpus(f"{corpus}-{part}")[: MAX_PARSED_DOCUMENTS.get(corpus)]
            corpora[corpus] = keys, with_trees(keys, "auto")
        keys, inputs = corpora[corpus]
        resolver = antecede.load(f"rules:{configuration}", link_threshold=0)
        results = [
            outcome.is_correct
            for key, response in zip(keys, resolver.pipe(inputs), strict=True)
            for outcome in iter_outcomes(Comparison(key, response, Settings()))
            if outcome.kind == kind
        ]
        print(f"{configuration}\t{kind}\t{corpus}: {sum(results)} of {len(results)}", flush=True)


def main() -> None:
    commands = {
        "precision": score_precision,
        "splits": score_splits,
        "tamil": score_tamil,
        "genitive": score_genitive,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=list(commands))
    parser.add_argument("--part", default="dev", choices=["train", "dev", "test"])
    arguments = parser.parse_args()
    commands[arguments.command](arguments.part)


if __name__ == "__main__":
    main()
