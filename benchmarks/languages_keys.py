"""Load the key documents of a row of languages.py."""

import re
import sys
from itertools import batched
from pathlib import Path

from languages_rows import Run

import antecede
from antecede import Document

sys.path.append(str(Path(__file__).parents[1] / "recipes"))
from corpora.common.excerpts import excerpt

SENTENCES_PER_DOCUMENT = 15


def load_key(run: Run, part: str, data_directory: Path, corpora: Path | None) -> list[Document]:
    """Return no documents if the corpus lacks `part`; an upstream file counts as the test part."""
    if run.upstream_file is None:
        path = data_directory / f"{run.corpus}-{part}.jsonl"
        return antecede.read(path) if path.exists() else []
    if part != "test" or corpora is None or not (path := corpora / run.upstream_file).exists():
        return []
    if run.prepared_corpus is None:
        return read_treebank(path, run.language)
    ids = set(re.findall(r"(?m)^# newdoc id = (.*)", path.read_text("utf-8")))
    paths = sorted(data_directory.glob(f"{run.prepared_corpus}-*.jsonl"))
    return [document for path in paths for document in antecede.read(path) if document.id in ids]


def read_treebank(path: Path, language: str) -> list[Document]:
    batches = (
        (source, sentences)
        for source in antecede.read(path, annotation=False)
        for sentences in batched(source.sentences, SENTENCES_PER_DOCUMENT, strict=False)
    )
    return [
        excerpt(source, sentences, f"test-{index}", language)[0]
        for index, (source, sentences) in enumerate(batches, 1)
    ]
