"""The passages on which edits are labelled, and a disk cache of resolved documents."""

import hashlib
import json
import os
from collections.abc import Iterable
from pathlib import Path

import antecede
from antecede import Document, rewriting

DOMAINS = {
    "news": ["news_wikinews"] * 4,
    "technical": ["docs_peps", "docs_rust", "qa_stackexchange", "science_plos"],
    "legal": ["legal_contracts", "legal_opinions", "legal_contracts", "legal_policies"],
    "dialogue": ["dialogue_support", "dialogue_ami", "dialogue_committees", "dialogue_assistant"],
}
SPLITS = "tuning", "held-out", "fresh"
PASSAGES_PER_FILE = 6


def hash_string(value: str) -> int:
    return int.from_bytes(hashlib.sha256(value.encode()).digest()[:8])


def select_passages(split: str, domain: str) -> list[Document]:
    """Return a deterministic sample. All passages of one source document share a split."""
    directory = Path(os.environ["ANTECEDE_CORPORA"], "unlabelled-english")
    passages = []
    for name in dict.fromkeys(DOMAINS[domain]):
        lines = (directory / f"{name}.jsonl").read_text("utf-8").splitlines()
        records = sorted(map(json.loads, lines), key=lambda record: hash_string(record["id"]))
        passages += [
            Document(record["text"], record["id"], "en")
            for record in records
            if SPLITS[hash_string(record["id"].partition("#")[0]) % len(SPLITS)] == split
        ][: PASSAGES_PER_FILE * DOMAINS[domain].count(name)]
    return passages


def resolve_cached(documents: Iterable[Document], model: str, cache: Path | None) -> list[Document]:
    """Resolve `documents` as `rewrite` does, or read the result from the file `cache`."""
    if cache and cache.exists():
        return antecede.read(cache)
    resolver = antecede.load(model, threads=1, lang="en", **rewriting.RESOLVER_OPTIONS)
    resolved = list(rewriting.ensure_annotated(documents, resolver.pipe))
    if cache:
        cache.parent.mkdir(parents=True, exist_ok=True)
        antecede.write(resolved, cache)
    return resolved
