"""Model-labelled anaphors of Italian, Polish and Tamil, put back on the texts that they are from.

labels/anaphors.tsv has the labels and the guideline. A mention here is only its head word, or a
whole name. Those that are scored have their type in `attributes["anaphor"]`.

Tamil's held-out text has too few anaphors, so labelled_ta_seen adds stories from the treebank's
train file. A model has learned their trees, mentions and zeros, though not their chains.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from antecede.document import Document, Entity
from corpora.common.files import label_rows
from corpora.common.retokenising import tokenise
from corpora.common.spacing import typed
from corpora.common.zeros import add_zeros


def _meantime(root: Path, passage: str) -> str:
    """An article, with its headline and its date on lines of their own."""
    sentences: dict[int, list[str]] = defaultdict(list)
    for line in (root / "it-meantime/meantime.conll").read_text("utf-8").splitlines():
        if line.startswith(f"corpus_{passage}\t"):
            _, sentence, _, form, *_ = line.split("\t")
            sentences[min(int(sentence), 2)].append(form)
    return "\n\n".join(typed(tokens)[0] for tokens in sentences.values())


def _talk(root: Path, passage: str) -> str:
    path = root / f"de-pl-ru-ted-mdb/Polish/raw/01/talk_{passage}.txt"
    return re.sub(r"talkid: \d+\s+(.*)", r"\1\n", path.read_text("utf-8-sig")).strip()


def _news(root: Path, passage: str) -> str:
    """A run of the treebank's sentences, such as test/10-18."""
    part, first, last = re.split("[/-]", passage)
    content = (root / f"ud-ta/Tamil-TTB/ta_ttb-ud-{part}.conllu").read_text("utf-8")
    return " ".join(re.findall(r"(?m)^# text = (.*)", content)[int(first) - 1 : int(last)])


TEXTS = {"it": _meantime, "pl": _talk, "ta": _news}


def _annotate(document: Document, rows: list[dict[str, str]]) -> None:
    visible = [index for index, letter in enumerate(document.text) if not letter.isspace()]
    spans = [(visible[int(row["start"])], visible[int(row["end"]) - 1] + 1) for row in rows]
    tokenise(document, [edge for span in spans for edge in span])
    entities: dict[str, Entity] = defaultdict(lambda: Entity([]))
    zeros, scored = [], set()
    for row, (start, end) in zip(rows, spans, strict=True):
        words = [i for i, w in enumerate(document.words) if w.start < end and start < w.end]
        entity, kind = entities[row["entity"]], row["type"]
        if kind.endswith("zero"):
            zeros.append(((words[0], "nsubj"), entity))
            scored |= {start} if kind == "zero" else set()
        else:
            attributes = {} if kind == "other" else {"anaphor": kind}
            form = "clitic" if kind == "clitic" else "nominal"
            entity.mentions.append(document.mention(words, form=form, attributes=attributes))
    document.annotate(entities.values())
    add_zeros(document, zeros)
    for mention in document.mentions:
        word = document.words[mention.head]
        if word.empty and document.words[word.head].start in scored:
            mention.attributes = {"anaphor": "zero"}


def labelled(language: str, root: Path, *, seen: bool = False) -> Iterator[Document]:
    columns, *lines = label_rows("anaphors")
    passages: dict[str, list[dict[str, str]]] = defaultdict(list)
    for row in (dict(zip(columns, line, strict=True)) for line in lines):
        if row["language"] == language and row["passage"].startswith("train/") == seen:
            passages[row["passage"]].append(row)
    for passage, rows in passages.items():
        document = Document(TEXTS[language](root, passage), passage.replace("/", "-"), language)
        _annotate(document, rows)
        yield document


READERS = {
    **{f"labelled_{language}": partial(labelled, language) for language in TEXTS},
    "labelled_ta_seen": partial(labelled, "ta", seen=True),
}
