"""Score `--across-documents` against GUM's Wikipedia identities, beside exact name match.

    python benchmarks/entity_linking.py GUM_DIRECTORY [--split test] [--model fast] [--cache FILE]

All of GUM is linked as one corpus. Scored are the named entities with an identity in the
documents of `--split`, each against those of every other document. Without `--model`, the
entities are the gold ones; with it, a predicted entity takes the identity of the gold mention
that has the same head as its name.
"""

import argparse
import re
from collections import Counter, defaultdict
from pathlib import Path

import antecede
from antecede.document.names import find_name_words
from antecede.linking import assign_corpus_ids, build_profiles


def read_split_ids(directory, split_names):
    sections = re.split(r"(?m)^#+ *", (directory / "splits.md").read_text("utf-8"))
    selected = (text for text in sections if text.partition("\n")[0].strip() in split_names)
    return {name for text in selected for name in re.findall(r"GUM_\w+", text)}


def resolve_corpus(gold_documents, model, cache_path):
    if cache_path and cache_path.exists():
        return antecede.read(cache_path)
    inputs = (antecede.Document(document.text, document.id) for document in gold_documents)
    documents = list(antecede.load(model, lang="en", kinds="identity", threads=1).pipe(inputs))
    if cache_path:
        antecede.write(documents, cache_path)
    return documents


def list_identities(document, gold_document):
    """Return the Wikipedia identity of each entity of `document`, or None."""
    identities = {}
    for mention in sorted(gold_document.mentions, key=lambda mention: -len(mention.words)):
        identities[mention.head_span] = mention.attributes.get("identity")
    results = []
    for entity in document.entities:
        named = (mention for mention in entity.mentions if find_name_words(mention))
        votes = Counter(
            mention.attributes.get("identity")
            if document is gold_document
            else identities.get(mention.head_span)
            for mention in named
        )
        results.append(next((identity for identity, _ in votes.most_common() if identity), None))
    return results


def compute_scores(items, scored_ids):
    """Return pairwise and per-entity (B³) precision and recall over cross-document pairs."""
    by_identity, by_cluster = defaultdict(list), defaultdict(list)
    for document_id, identity, cluster in items:
        by_identity[identity].append(document_id)
        by_cluster[cluster].append((document_id, identity))
    counts = []
    for document_id, identity, cluster in items:
        if document_id in scored_ids:
            linked = [other for other_id, other in by_cluster[cluster] if other_id != document_id]
            expected = sum(other_id != document_id for other_id in by_identity[identity])
            counts.append((linked.count(identity), len(linked), expected))
    correct, predicted, expected = map(sum, zip(*counts, strict=True))
    return {
        "pairs": (correct / predicted, correct / expected),
        "B³": tuple(
            sum((row[0] + 1) / (row[i] + 1) for row in counts) / len(counts) for i in (1, 2)
        ),
    }, len(counts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--split", default="test", help="test, or train,dev")
    parser.add_argument("--model")
    parser.add_argument("--cache", type=Path, help="a .jsonl file for the model's output")
    arguments = parser.parse_args()
    gold_documents = antecede.read(arguments.directory / "dep")
    documents = gold_documents
    if arguments.model:
        documents = resolve_corpus(gold_documents, arguments.model, arguments.cache)
    entities = [(document.id, entity) for document in documents for entity in document.entities]
    pairs = zip(documents, gold_documents, strict=True)
    identities = [identity for pair in pairs for identity in list_identities(*pair)]
    profiles = [profile for document in documents for profile in build_profiles(document)]
    scored_ids = read_split_ids(arguments.directory, arguments.split.split(","))
    for method, clusters in {
        "exact name": [entity.name for _, entity in entities],
        "--across-documents": assign_corpus_ids(profiles),
    }.items():
        items = [
            (document_id, identity, cluster)
            for (document_id, _), identity, cluster in zip(
                entities, identities, clusters, strict=True
            )
            if identity
        ]
        scores, entity_count = compute_scores(items, scored_ids)
        cells = (
            f"{name} P {100 * p:.1f} R {100 * r:.1f} F1 {200 * p * r / (p + r):.1f}"
            for name, (p, r) in scores.items()
        )
        print(f"{method:20}", *cells, f"{entity_count} entities", sep="   ")


if __name__ == "__main__":
    main()
