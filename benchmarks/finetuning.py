"""Measure `antecede finetune` on ten documents of one genre, and its cost on other genres."""

import argparse
import os
import tempfile
from fnmatch import fnmatchcase
from pathlib import Path
from time import process_time

import antecede
from antecede import Document
from antecede.resolvers.neural.model import Model
from antecede.training.scoring import score_model

TRAIN_DOCUMENT_COUNT = 10
CASES = {
    # name: default model, corpus, pattern of the genre's document ids, corpus of other genres
    "fiction": ("fast", "gum", "GUM_fiction_*", "gum"),
    "whow": ("fast", "gum", "GUM_whow_*", "gum"),
    "pear": ("fast", "arrau", "pear_*", "gum"),
    "ancor": ("multilingual", "ancor", "*", "democrat"),
}


def read_split(corpus: str, split: str) -> list[Document]:
    return antecede.read(Path(os.environ["ANTECEDE_WORK"], "data", f"{corpus}-{split}.jsonl"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=list(CASES))
    parser.add_argument("--model")
    parser.add_argument("--max-held-out", type=int, default=40, help="documents of the genre")
    arguments = parser.parse_args()
    default_model, corpus, pattern, other_corpus = CASES[arguments.case]
    model = arguments.model or default_model
    genre = [d for d in read_split(corpus, "train") if fnmatchcase(d.id, pattern)]
    if corpus == "ancor":  # its documents are short excerpts, so take the longest
        genre.sort(key=lambda document: -len(document.words))
    train, held_out = genre[:TRAIN_DOCUMENT_COUNT], genre[TRAIN_DOCUMENT_COUNT:]
    if corpus != "ancor":  # which has no dev split
        dev = [d for d in read_split(corpus, "dev") if fnmatchcase(d.id, pattern)]
        held_out = dev if corpus == "arrau" else dev + held_out  # models are trained on ARRAU
    held_out = held_out[: arguments.max_held_out]
    others = read_split(other_corpus, "dev")
    others = [d for d in others if other_corpus != corpus or not fnmatchcase(d.id, pattern)]
    for name, documents in ("train", train), ("held out", held_out), ("other genres", others):
        word_count = sum(len(document.words) for document in documents)
        print(f"{name}: {len(documents)} documents, {word_count:,} words", flush=True)
    with tempfile.TemporaryDirectory() as directory:
        start_time = process_time()
        result = antecede.finetune(train, directory, model=model, held_out=held_out, threads=1)
        print(f"fine-tuning: {process_time() - start_time:.0f} CPU seconds")
        print(f"held out, CoNLL F1: {result.score_before:.1f} -> {result.score_after:.1f}")
        before, after = (
            score_model(Model.load(m), others) for m in (model, result.model_directory)
        )
    for name in before:
        print(f"other genres, {name}: {before[name]:.1f} -> {after[name]:.1f}")


if __name__ == "__main__":
    main()
