"""Resolve each text once, without refinement, and keep the result on disk."""

import os
from bisect import bisect_left
from collections.abc import Callable
from pathlib import Path

import antecede
from antecede import Document
from antecede.document import MultiwordToken, Sentence, Word

WORK_DIRECTORY = Path(os.environ["ANTECEDE_WORK"])


def load_unrefined(
    name: str, model: str, language: str, read_inputs: Callable[[], list[Document]]
) -> list[Document]:
    """Return `model`'s output. Delete the model's cache directory after retraining it."""
    path = WORK_DIRECTORY / "unrefined" / Path(model).name / f"{name}.jsonl"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        resolver = antecede.load(model, lang=language, link_threshold=0, refine=False, threads=1)
        antecede.write(list(resolver.pipe(read_inputs())), path)
    return antecede.read(path)


def strip_annotation(key: Document) -> Document:
    """Return the text, written words, sentences and speakers of `key`, and nothing else."""
    written = [index for index, word in enumerate(key.words) if not word.empty]

    def renumber_range(group: Sentence | MultiwordToken) -> tuple[int, int]:
        return bisect_left(written, group.start), bisect_left(written, group.end)

    return Document(
        key.text,
        key.id,
        words=[Word(word.form, word.start, word.end) for word in key.words if not word.empty],
        multiword_tokens=[MultiwordToken(*renumber_range(t), t.form) for t in key.multiword_tokens],
        sentences=[Sentence(*renumber_range(s), speaker=s.speaker) for s in key.sentences],
    )
