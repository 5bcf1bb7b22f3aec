"""Read the discourse relations of LUNA's Italian dialogues."""

import json
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any

from antecede.document import Document
from corpora.common.links import connectives, keep
from corpora.common.retokenising import retyped

PLACEHOLDERS = {
    "PER": "Rossi Bianchi Ferrari Conti Marco Giulia Paola Gallo",
    "LOC": "Torino Novara Cuneo Asti",
    "ORG": "Regione Provincia Telecom",
    "BRAND": "Epson Olivetti Canon",
    "SW": "Outlook Excel Word Windows",
    "NUM": "dodici venti trentasei quaranta cento",
    "DIGIT": "zero due tre quattro cinque sette otto nove",
    "ORD": "primo terzo quarto",
    "CHAR": "B C D F",
    "CHARS": "AB CSI",
    "LOC.SPELL": "Ancona Como Empoli",
    "PUNC": "punto trattino",
    "MM": "marzo giugno ottobre",
    "WD": "lunedì martedì giovedì",
    "WORD": "prova",
    "MISC": "Alfa",
}
SENSES = {
    "Contingency.Goal": "Contingency.Purpose",
    "Temporal.Synchrony": "Temporal.Synchronous",
    "Expansion.Alternative": "Expansion.Disjunction",
    "Expansion.Instantiation": "Expansion.Instantiation.Arg2-as-instance",
    "Expansion.Restatement.Equivalence": "Expansion.Equivalence",
    "Expansion.Restatement.Specification": "Expansion.Level-of-detail.Arg2-as-detail",
    "Expansion.Restatement": "",
}
PARTS = {"01": "dev", "02": "train", "03": "test"}


def _typed_turns(record: dict[str, Any]) -> tuple[Document, list[int]]:
    """Write each stretch of speech as a sentence, and return where each token went."""
    random, tokens = Random(record["doc_id"]), record["tokens"]
    forms = [random.choice(PLACEHOLDERS[t[1:-1]].split()) if t[0] == "<" else t for t in tokens]
    edges = sorted({0, *(start for start, _ in record["groups"]), len(forms)})
    turns = [
        [forms[a][0].upper() + forms[a][1:], *forms[a + 1 : b], "."] for a, b in pairwise(edges)
    ]
    place = [i + number for number, turn in enumerate(pairwise(edges)) for i in range(*turn)]
    return Document.from_words(turns), place


def luna(root: Path) -> Iterator[Document]:
    """Explicit connectives, in turns with a capital, a full stop and words for the placeholders.

    LUNA orders arguments by meaning; the second is here the one that the connective stands in or
    before. Most senses have two levels, since it gives no direction.
    """
    for path in sorted((root / "it-luna-discourse/data").glob("*/*.json")):
        record = json.loads(path.read_text("utf-8"))
        source, place = _typed_turns(record)
        relations = []
        for relation in record["relations"]:
            marker, first, second = (
                [place[i] for span in relation[key] for i in range(*span)]
                for key in ("conn", "arg1", "arg2")
            )
            if relation["label"] == "Explicit" and marker:
                following = min((i for i in first + second if i > min(marker)), default=None)
                if following in first and following not in second:
                    first, second = second, first
                sense = SENSES.get(relation["sense"], relation["sense"] or "")
                relations.append((marker, first, second, [sense] if "." in sense else []))
        keep(source, [], connectives(source, relations))
        yield retyped(source, f"{PARTS[path.parent.name]}-{path.stem}", "it")


READERS = {"luna": luna}
