"""The labelled texts that detection.py classifies."""

import tomllib
from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import Path
from random import Random

SENTENCES_PER_LANGUAGE = 400
TICKET_COUNT = 2000
# Each language's dev and test file, as glob patterns below the corpora directory.
TREEBANKS = {
    code: (f"ud-{code}/*/{name}-ud-dev.conllu", f"ud-{code}/*/{name}-ud-test.conllu")
    for name in ("cs_fictree", "de_gsd", "eu_bdt", "it_isdt", "pl_pdb", "ru_gsd", "ta_ttb")
    for code in [name[:2]]
} | {
    code: (f"full-treebanks/*/{code}_*-train.conllu", f"full-treebanks/*/{code}_*-test.conllu")
    for code in ("fr", "hu", "nl", "no", "pt")
}
TREEBANKS["ca"] = "full-treebanks/*/ca_*-train.conllu", "full-treebanks/*/ca_*-dev.conllu"
TREEBANKS["es"] = "full-treebanks/*/es_*-train.conllu", "es-ancora-corefud-dev/*.conllu"
MAX_LINES = 80_000


def read_lines(paths: list[Path]) -> Iterator[str]:
    for path in paths:
        with path.open(encoding="utf-8") as stream:
            yield from islice(stream, MAX_LINES)


def get_sentences(lines: list[str]) -> list[str]:
    return [line[9:].strip() for line in lines if line.startswith("# text = ")]


def get_names(lines: list[str]) -> list[str]:
    """Return the runs of two or three capitalised proper nouns."""
    rows = (line.split("\t") for line in lines)
    groups = groupby(rows, key=lambda row: row[3:4] == ["PROPN"] and row[1].istitle())
    runs = ([row[1] for row in group] for is_name, group in groups if is_name)
    return [" ".join(run) for run in runs if 2 <= len(run) <= 3]


def load_texts(corpora: Path, split: str) -> dict[str, list[str]]:
    """Return sentences by language code, and English tickets with foreign names as `tickets`."""
    rng, split_index = Random(1), ("dev", "test").index(split)
    texts, treebank_names = {}, []
    for code, patterns in TREEBANKS.items():
        lines = list(read_lines(sorted(corpora.glob(patterns[split_index]))))
        sentences = get_sentences(lines)
        texts[code] = rng.sample(sentences, min(len(sentences), SENTENCES_PER_LANGUAGE))
        treebank_names += get_names(lines)[:100]
    ewt = corpora / "ud-english-ewt" / "not-to-release"
    files = (ewt / "file-lists" / f"files.{split}").read_text("utf-8").split()
    texts["en"] = get_sentences(list(read_lines([ewt / "sources" / name for name in files])))
    source = tomllib.loads(Path(__file__).with_name("detection_tickets.toml").read_text("utf-8"))
    templates, listed_names = source["templates"][split_index::2], source["names"][split_index::2]
    texts["tickets"] = [
        rng.choice(templates).format(*rng.sample(rng.choice([listed_names, treebank_names]), 2))
        for _ in range(TICKET_COUNT)
    ]
    return texts
