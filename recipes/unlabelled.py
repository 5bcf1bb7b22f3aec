"""Sample the raw English text that the teacher labels. unlabelled.md lists its sources."""

import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

from antecede.formats.atomic import write_bytes

_CORPORA_AS_TEXT = "tne", "ewt", "gap"
_EXCLUDED = {"science_craft"}  # its articles' licences have not been checked individually
_MAX_WORDS = 1100


def sample_passages(text: str, source: str, rng: random.Random) -> Iterator[tuple[str, str]]:
    """Yield (convention, passage): the text or its paragraphs, and sometimes a short excerpt.

    The mix of lengths keeps a student accurate on single sentences and on whole documents.
    """
    convention = "litbank" if source.startswith("fiction") and rng.random() < 0.3 else "gum"
    paragraphs = [paragraph for paragraph in text.split("\n\n") if len(paragraph.split()) > 8]
    for passage in paragraphs if len(paragraphs) > 1 and rng.random() < 0.13 else [text]:
        yield convention, passage
    if paragraphs and not source.startswith("dialogue") and rng.random() < 0.6:
        sentences = re.split(r"(?<=[a-z][.!?]) (?=[A-Z])", rng.choice(paragraphs))
        yield "gum", " ".join(sentences[: rng.choice([1, 2, 2, 3])])


def write_unlabelled_text(root: Path, data_directory: Path) -> None:
    """Write unlabelled-CONVENTION.jsonl for each convention in which the teacher labels."""
    paths = sorted((root / "unlabelled-english").glob("*.jsonl"))
    if not paths:
        raise SystemExit(f"{root / 'unlabelled-english'} has no text; see recipes/unlabelled.md")
    paths += [data_directory / f"{name}-train.jsonl" for name in _CORPORA_AS_TEXT]
    rng, samples = random.Random(0), []
    for path in paths:
        for line in () if path.stem in _EXCLUDED else path.read_bytes().splitlines():
            if len((text := json.loads(line)["text"]).split()) <= _MAX_WORDS:
                samples += sample_passages(text, path.stem, rng)
    rng.shuffle(samples)
    for convention in "gum", "litbank":
        texts = [text for name, text in samples if name == convention]
        lines = (f"{json.dumps({'text': text})}\n".encode() for text in texts)
        write_bytes(lines, data_directory / f"unlabelled-{convention}.jsonl")
        print(f"unlabelled {convention}: {len(texts)} passages")
