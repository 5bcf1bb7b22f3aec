"""Read the Universal Dependencies treebanks."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

import antecede
from antecede.document import Document, Sentence
from corpora.common.excerpts import excerpt
from corpora.common.overlap import runs_in, word_runs
from corpora.layers.from_trees import derive_mentions

_TREEBANKS = (
    "cs_fictree", "cs_pud", "de_gsd", "de_pud", "eu_bdt", "it_isdt", "it_markit", "it_partut",
    "pl_pdb", "ru_gsd", "ru_taiga", "ta_ttb", "ta_mwtt",
)  # fmt: skip
_SPACED = {"it_markit"}  # written with a space around every token
_LENGTH = 300


def batch_sentences(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    batch, size = [], 0
    for sentence in sentences:
        batch.append(sentence)
        if (size := size + sentence.end - sentence.start) >= _LENGTH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def get_sentence_text(document: Document, sentence: Sentence) -> str:
    return document.text[
        document.words[sentence.start].start : document.words[sentence.end - 1].end
    ]


def treebank(name: str, root: Path) -> Iterator[Document]:
    """Documents of about 300 words, named after our part, less empty nodes and XPOS.

    Without a train file, nine in ten documents of the dev file are for training. Training leaves
    out sentences that share eight running words with the language's test files or with EPEC's
    held-out pairs. Only its documents get derived mentions and zeros, and lose minor features.
    """
    language = name[:2]
    files = {p.stem.rpartition("-")[2]: p for p in root.glob(f"ud-*/*/{name}-ud-*.conllu")}
    held_out = [f"ud-{language}/*/*-test.conllu"]
    held_out += ["eu-epec-korref-bin/val.jsonl", "eu-epec-korref-bin/test.jsonl"] * (
        language == "eu"
    )
    for upstream, path in sorted(files.items()):
        numbers = count(1)
        for source in antecede.read(path):
            for batch in batch_sentences(source.sentences):
                number, part = next(numbers), upstream
                if part == "dev" and "train" not in files and number % 10:
                    part = "train"
                if part == "train":
                    shared = runs_in(root, *held_out)
                    batch[:] = [
                        s
                        for s in batch
                        if shared.isdisjoint(word_runs(get_sentence_text(source, s)))
                    ]
                if batch:
                    id = f"{part}-{number}"
                    document, _ = excerpt(source, batch, id, language, retype=name in _SPACED)
                    if part == "train":
                        derive_mentions(document)
                    yield document


READERS = {f"ud_{name}": partial(treebank, name) for name in _TREEBANKS}
