"""Convert the corpora in $ANTECEDE_CORPORA, split by splits.toml, into $ANTECEDE_WORK/data.

Name corpora as arguments to convert only those; the rest are read back for the leak check.
A corpus with non-commercial texts also gets a training part without them, NAME-open.
"""

import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable
from fnmatch import translate
from importlib import import_module
from pathlib import Path

from corpora import full_treebanks
from corpora.common.english import get_parser_directory
from corpora.common.files import RECIPES, manifest
from corpora.novels import derive_novels
from synthetic import agreement, ellipsis, imperatives, sense
from unlabelled import write_unlabelled_text

import antecede
from antecede.document import Document

Splits = dict[str, list[Document]]

CORPORA = """gum ewt litbank gap tne arrau parcorfull noel fused_heads treebanks epec corefud korkor
pdt_umr rucoco rucor pcc corefpro gerdracor narc french openboek luna tedmdb labelled"""
MODULES = [*(import_module(f"corpora.{name}") for name in CORPORA.split()), imperatives, agreement]
READERS = {name: reader for module in MODULES for name, reader in module.READERS.items()}
DERIVED = ellipsis.DERIVED | sense.DERIVED  # from the open part of GUM's and EWT's train
UNSPLIT = {*DERIVED, *agreement.READERS}  # all for training
SPLIT_ALIASES = {  # corpora that follow another's table in splits.toml
    "gumbridge": "gum",
    "parcorfull_de": "parcorfull",
    "corefpro_de": "corefpro",
    "corefpro_ru": "corefpro",
}
PARSER_CORPORA = ("gum", "ewt")  # what parser.toml trains on
PARSED_CORPORA = {"gumbridge", "arrau", "noel", "parcorfull"}  # what that parser supplies trees for
NON_COMMERCIAL = re.compile(r"GUM_(essay|letter|podcast|fiction|whow)_")
KINDS = {"bridging", "split", "deixis", "sense", "ellipsis", "connective", "expletive"}
SPLIT_NAMES = ("train", "dev", "test")
SHINGLE_WORDS = 12
MAX_SHARED_SHINGLES = 8  # fewer are stock phrases


def get_split_table(name: str) -> dict[str, list[str]]:
    return {} if name in UNSPLIT else manifest()[SPLIT_ALIASES.get(name, name)]


def split_documents(documents: list[Document], table: dict[str, list[str]]) -> Splits:
    patterns = {split: re.compile("|".join(map(translate, ids))) for split, ids in table.items()}
    splits: Splits = {"train": [], "dev": [], "test": [], "excluded": []}
    for document in documents:
        matches = (split for split, pattern in patterns.items() if pattern.fullmatch(document.id))
        splits[next(matches, "train")].append(document)
    return splits


def select_open(documents: list[Document]) -> list[Document]:
    return [document for document in documents if not NON_COMMERCIAL.match(document.id)]


def hash_shingles(document: Document) -> set[int]:
    words = re.findall(r"[^\W\d_]+", document.text.lower())
    starts = range(len(words) - SHINGLE_WORDS + 1)
    return {hash(tuple(words[start : start + SHINGLE_WORDS])) for start in starts}


def find_leaks(corpora: dict[str, Splits]) -> list[str]:
    """Find training documents that share text with another corpus's dev or test part."""
    held_out = {
        shingle: (SPLIT_ALIASES.get(name, name), document.id)
        for name, splits in corpora.items()
        if name != "labelled_ta_seen"  # deliberately cut from a train file, and reported separately
        for document in splits["dev"] + splits["test"]
        for shingle in hash_shingles(document)
    }
    return [
        f"{name} {document.id} shares text with {other_name} {other_id}"
        for name, splits in corpora.items()
        for document in splits["train"]
        for (other_name, other_id), count in Counter(
            held_out[shingle] for shingle in hash_shingles(document) if shingle in held_out
        ).items()
        if other_name != SPLIT_ALIASES.get(name, name) and count > MAX_SHARED_SHINGLES
    ]


def mark_unjudged(documents: Iterable[Document]) -> list[Document]:
    """Mark each kind of anaphora that never occurs in `documents` as not annotated."""
    documents = list(documents)
    present = {link.kind for document in documents for link in document.links}
    present.update(mention.non_referring for document in documents for mention in document.mentions)
    for document in documents:
        for kind in sorted(KINDS - present):
            document.metadata.setdefault("judged", {}).setdefault(kind, [])
    return documents


def read_splits(name: str, directory: Path) -> Splits:
    paths = {split: directory / f"{name}-{split}.jsonl" for split in SPLIT_NAMES}
    return {split: antecede.read(path) if path.exists() else [] for split, path in paths.items()}


def write_splits(name: str, splits: Splits, directory: Path) -> None:
    for split in SPLIT_NAMES:
        if documents := splits.get(split):
            antecede.write(documents, directory / f"{name}-{split}.jsonl")
            word_count = sum(len(document.words) for document in documents)
            print(f"{name} {split}: {len(documents)} documents, {word_count} words", flush=True)
    if len(open_documents := select_open(splits["train"])) < len(splits["train"]):
        antecede.write(open_documents, directory / f"{name}-open.jsonl")


def train_parser() -> None:
    """Train parser.toml, unless its model exists or $ANTECEDE_PARSER names another."""
    if "ANTECEDE_PARSER" not in os.environ and not get_parser_directory().is_dir():
        arguments = "train", RECIPES / "parser.toml", "-o", get_parser_directory().parent
        subprocess.run([sys.executable, "-m", "antecede", *arguments], check=True)


def main(arguments: list[str]) -> None:
    root, directory = (
        Path(os.environ["ANTECEDE_CORPORA"]),
        Path(os.environ["ANTECEDE_WORK"], "data"),
    )
    names = list(dict.fromkeys([*PARSER_CORPORA, *READERS, *DERIVED]))
    choices = [*names, *full_treebanks.TRAIN_READERS, "novels", "unlabelled"]
    if not (selected := set(arguments or choices)) <= set(choices):
        sys.exit(f"The corpora are: {' '.join(choices)}")
    corpora: dict[str, Splits] = {}
    for name in names:
        if name not in selected:
            corpora[name] = read_splits(name, directory)
            continue
        if name in PARSED_CORPORA:
            train_parser()
        if name in READERS:
            documents = READERS[name](root)
        else:
            documents = DERIVED[name](
                select_open(corpora["gum"]["train"] + corpora["ewt"]["train"])
            )
        corpora[name] = split_documents(mark_unjudged(documents), get_split_table(name))
        if name in PARSER_CORPORA:
            write_splits(name, corpora[name], directory)
    if leaks := find_leaks(corpora):
        sys.exit("\n".join([*leaks, "Add these to `excluded` in splits.toml."]))
    for name in names:
        if name in selected and name not in PARSER_CORPORA:
            write_splits(name, corpora[name], directory)
    if remaining := sorted(selected & full_treebanks.TRAIN_READERS.keys()):
        held_out = (d for splits in corpora.values() for d in splits["dev"] + splits["test"])
        ngrams = full_treebanks.hash_held_out_ngrams(root, held_out)
        for name in remaining:
            splits = {"train": mark_unjudged(full_treebanks.TRAIN_READERS[name](root, ngrams))}
            if name == "ancora_ca":
                splits["dev"] = mark_unjudged(full_treebanks.read_catalan_dev(root))
            write_splits(name, splits, directory)
    if "novels" in selected:
        novels = list(derive_novels(corpora["litbank"]["train"]))
        write_splits("novels", {"train": novels}, directory)
    if "unlabelled" in selected:
        write_unlabelled_text(root, directory)


if __name__ == "__main__":
    main(sys.argv[1:])
