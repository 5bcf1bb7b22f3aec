"""Read the complete training files of AnCora, PDT-C and eleven other UD treebanks.

They overlap other corpora's dev and test parts, so each reader takes the hashed n-grams of those.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import antecede
from antecede.document import Document
from corpora.common.excerpts import excerpt
from corpora.common.overlap import runs_in, word_runs
from corpora.corefud import mark_judged_zeros, normalize_document
from corpora.layers.from_trees import derive_mentions
from corpora.treebanks import batch_sentences, get_sentence_text

_TREEBANKS = (
    "cs_fictree", "de_gsd", "eu_bdt", "fr_gsd", "hu_szeged", "it_isdt", "nl_alpino", "no_bokmaal",
    "pl_pdb", "pt_bosque", "ru_gsd",
)  # fmt: skip
_MAX_TREEBANK_WORDS = 120_000
_MAX_SHARED_NGRAMS = 8  # in one document; fewer are stock phrases


def hash_held_out_ngrams(root: Path, held_out: Iterable[Document]) -> set[int]:
    """Hash the n-grams of the `held_out` documents and of these treebanks' test files."""
    hashes = {hash(ngram) for document in held_out for ngram in word_runs(document.text)}
    return hashes | set(map(hash, runs_in(root, "full-treebanks/*/*-ud-test.conllu")))


def _count_shared_ngrams(text: str, held_out: set[int]) -> int:
    return sum(hash(ngram) in held_out for ngram in word_runs(text))


def _read_files(root: Path, pattern: str) -> Iterator[Document]:
    if not (paths := sorted(root.glob(f"full-treebanks/*/{pattern}.conllu"))):
        raise FileNotFoundError(root / "full-treebanks" / "*" / f"{pattern}.conllu")
    for path in paths:
        yield from antecede.read(path)


def read_corefud(pattern: str, root: Path, held_out: set[int]) -> Iterator[Document]:
    """Yield the documents that have coreference, which AnCora's 3LB part does not."""
    language = pattern[:2]
    for source in _read_files(root, pattern):
        if _count_shared_ngrams(source.text, held_out) > _MAX_SHARED_NGRAMS:
            continue
        document = normalize_document(source, source.sentences, source.id, language)
        if any(len(entity.mentions) > 1 for entity in document.entities):
            if language == "cs":
                mark_judged_zeros(document)
            yield document


def read_catalan_dev(root: Path) -> Iterator[Document]:
    return read_corefud("ca_ancora-ud-dev", root, set())


def read_treebank(name: str, root: Path, held_out: set[int]) -> Iterator[Document]:
    """Yield documents of about 300 words, with mentions and zeros derived from their trees."""
    sources, word_count = _read_files(root, f"{name}-ud-train"), 0
    batches = ((d, batch) for d in sources for batch in batch_sentences(d.sentences))
    for index, (source, batch) in enumerate(batches):
        kept = [
            s for s in batch if not _count_shared_ngrams(get_sentence_text(source, s), held_out)
        ]
        if kept:
            document, _ = excerpt(source, kept, f"train-{index}", name[:2], retype=False)
            derive_mentions(document)
            yield document
            if (word_count := word_count + len(document.words)) >= _MAX_TREEBANK_WORDS:
                return


TRAIN_READERS = {
    "ancora_es": partial(read_corefud, "es_ancora-ud-train"),
    "ancora_ca": partial(read_corefud, "ca_ancora-ud-train"),
    "pdt": partial(read_corefud, "cs_pdtc-ud-train-[cm]t"),
    **{f"ud_{name}_full": partial(read_treebank, name) for name in _TREEBANKS},
}
