"""Read NoEl: film dialogue that marks missing nouns."""

import random
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from antecede.document import Document, Span
from antecede.document.tree import Tree
from antecede.document.words import tree_head
from antecede.formats.from_spans import words_in
from corpora.common.dialogue import dialogue, line_starts
from corpora.common.english import add_trees
from corpora.common.senses import add_senses, is_candidate

BEFORE = 2  # utterances kept before a licensor
FARTHEST = 12  # utterances between a licensor and its antecedent; more is a slip of the offsets
PLAIN = 2  # stretches without a licensor, from each film
_UTTERANCE = re.compile(r"^L(\d+)(?: \+{3}\$\+{3} ([^\n]*?)){3} \+{3}\$\+{3} ([^\r\n]+)", re.M)
_MARK = re.compile(r"(T\d+)\s+(Licensor|Antecedent)\s+(\d+)\s+(\d+)\s+(.+)")


class Utterance(NamedTuple):
    number: int
    speaker: str
    start: int
    text: str


@dataclass
class Licensor:
    span: Span
    endophoric: bool = False
    antecedent: Span | None = None


def _licensors(annotation: str, text: str) -> list[Licensor]:
    """The ids are unreliable, so an antecedent belongs to the licensor written above it."""
    found: list[Licensor] = []
    antecedents: dict[str, Span] = {}
    last = Licensor((0, 0))
    for line in annotation.splitlines():
        if mark := _MARK.match(line):
            span = int(mark[3]), int(mark[4])
            shown, quoted = ("".join(s.lower().split()) for s in (text[slice(*span)], mark[5]))
            if mark[2] == "Licensor":
                last = Licensor(span)
                found += [last] if shown == quoted else []
            else:
                last.endophoric = True
                if shown == quoted:
                    last.antecedent = antecedents[mark[1]] = span
        elif "endophoric" in line.lower():
            last.endophoric = True
        elif (edge := re.search(r"Arg2:(T\d+)", line)) and not last.antecedent:
            last.antecedent = antecedents.get(edge[1])
    return found


def _stretches(stem: str, lines: list[Utterance], licensors: list[Licensor]) -> list[list[int]]:
    """Choose runs of utterances. Those of one conversation have consecutive numbers."""
    places = sorted((line.start, n) for n, line in enumerate(lines))

    def place(span: Span) -> int:
        return places[bisect_right(places, (span[0], len(lines))) - 1][1]

    ends = [(place(own.span), place(own.antecedent or own.span)) for own in licensors]
    ends += [(n, n) for n in random.Random(stem).sample(range(len(lines)), min(PLAIN, len(lines)))]
    kept: set[int] = set()
    for own, other in ends:
        before = range(max(0, own - BEFORE), own + 1)
        kept.update(n for n in before if lines[own].number - lines[n].number == own - n)
        if abs(own - other) <= FARTHEST:
            kept.update(range(min(own, other), max(own, other) + 1))
    runs = groupby(enumerate(sorted(kept)), key=lambda pair: pair[1] - pair[0])
    return [[n for _, n in run] for _, run in runs]


def _stretch(id: str, lines: list[Utterance], licensors: list[Licensor]) -> Document:
    starts = line_starts(line.text for line in lines)

    def moved(span: Span | None) -> Span | None:
        for line, start in zip(lines, starts, strict=False):
            if span and line.start <= span[0] < span[1] <= line.start + len(line.text):
                return start + span[0] - line.start, start + span[1] - line.start
        return None

    own = [(span, moved(x.antecedent), x.endophoric) for x in licensors if (span := moved(x.span))]
    document = dialogue(id, [(line.speaker, line.text) for line in lines], [])
    add_trees(document)
    words, tree = document.words, Tree(document.words)
    # NoEl leaves most "one"s and many other headless phrases unmarked.
    unjudged = {
        index
        for index, word in enumerate(words)
        if is_candidate(tree, index) or word.form.lower() in ("one", "ones")
    }
    nouns = {}
    for span, antecedent, endophoric in own:
        inside = words_in(document, [span])
        named = [i for i in inside if not re.fullmatch(r"(?i)\W*s?|else", words[i].form)]
        head = (named or inside)[-1]
        unjudged.update(inside)
        if antecedent and (noun := tree_head(words, words_in(document, [antecedent]))) != head:
            nouns[head] = noun
        elif not endophoric:
            unjudged.difference_update(inside)
    add_senses(document, nouns, unjudged)
    return document


def noel(root: Path) -> Iterator[Document]:
    """The stretches of each film around its licensors, in speaking order, and a few others."""
    for path in sorted((root / "noel/Movie-Dialogue-Text").glob("*.txt")):
        text = path.read_bytes().decode("latin-1")
        annotation = (root / "noel/Dataset" / f"{path.stem}.ann").read_text("utf-8", "replace")
        if not (licensors := _licensors(annotation, text)):
            continue  # the film may not have been annotated
        lines = sorted(
            Utterance(int(m[1]), m[2].title(), m.start(3), m[3].rstrip())
            for m in _UTTERANCE.finditer(text)
            if m[3].strip()
        )
        for number, run in enumerate(_stretches(path.stem, lines, licensors)):
            yield _stretch(f"{path.stem}-{number}", [lines[n] for n in run], licensors)


READERS = {"noel": noel}
