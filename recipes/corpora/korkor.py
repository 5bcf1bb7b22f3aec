"""Read Hungarian KorKor."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path

from antecede.document import ROOT, Document, Entity, Link, Word
from antecede.document.tree import Tree
from corpora.common.links import groups
from corpora.common.retokenising import retokenised
from corpora.common.zeros import add_zeros

_ROLES = {"SUBJ": "nsubj", "OBJ": "obj", "POSS": "nmod:poss"}
_OUTSIDE = {"COORD", "CONJ", "APPEND", "SUBJ", "NEG"}  # KorKor's labels


class _KorKor:
    """A file's rows as a tree whose labels are KorKor's own, with its inserted words."""

    def __init__(self, path: Path) -> None:
        blocks = path.read_text("utf-8").partition("\n")[2].strip("\n").split("\n\n")
        self.sentences = [[line.split("\t") for line in b.splitlines() if line] for b in blocks]
        self.rows = [row for sentence in self.sentences for row in sentence]
        self.index = {f"{row[8]}:{row[0]}": number for number, row in enumerate(self.rows)}
        self.written = [number for number, row in enumerate(self.rows) if "." not in row[0]]
        heads = (self.index.get(f"{row[8]}:{row[7]}", ROOT) for row in self.rows)
        self.tree = Tree(
            [
                Word(row[1], 0, 0, row[2], row[4], None, row[5], head, row[6])
                for row, head in zip(self.rows, heads, strict=True)
            ]
        )

    def antecedent(self, index: int) -> int | None:
        """Some links are mistyped, and some lead from a zero to the verb of the zero meant."""
        row = self.rows[index]
        name = re.sub(r"^(\d+)[.:]0?", r"\1:", row[9])
        return self.index.get(f"{name}.SUBJ" if row[1] == "DROP" else name, self.index.get(name))

    def content(self, index: int) -> int | None:
        """The word itself or, for a copula, its predicate. An elided verb may have none."""
        inserted = "." in self.rows[index][0]
        own = [i for i in self.tree.children(index, "PRED") if "." not in self.rows[i][0]]
        if own and (inserted or self.tree.words[index].lemma == "van"):
            return own[0]
        return None if inserted else index

    def phrase(self, head: int, *, coordination: bool) -> list[int]:
        """The unbroken phrase, less conjuncts and asides. A verb stands for its clause."""
        tree = self.tree
        if tree.words[head].upos == "VERB":
            return [head]
        outside = _OUTSIDE - {"COORD", "CONJ"} if coordination else _OUTSIDE
        without = [i for i in tree.children(head) if tree.words[i].deprel in outside]
        inside = set(tree.subtree(head, without))
        first = last = at = bisect_left(self.written, head)
        while first and self.written[first - 1] in inside:
            first -= 1
        while last + 1 < len(self.written) and self.written[last + 1] in inside:
            last += 1
        words = tree.trimmed(self.written[first : last + 1])
        return list(words) if head in words else [self.written[at]]

    def means_coordination(self, anaphor: int, target: int) -> bool:
        """Whether a plural pronoun points to the singular first member of a coordination."""
        tree, word = self.tree, self.tree.words[anaphor]
        if word.form == "DROP":
            feature = {"SUBJ": "Number=Plur", "POSS": "Number[psor]=Plur"}.get(word.deprel or "")
            plural = bool(feature and tree.has(word.head, feature))
        else:
            plural = tree.has(anaphor, "Number=Plur")
        singular = tree.has(target, "Number=Sing") and tree.words[target].upos != "VERB"
        return plural and singular and bool(tree.children(target, "CONJ", "COORD"))


def _korkor(path: Path) -> Document:
    file = _KorKor(path)
    tokens = ([row[1] for row in rows if "." not in row[0]] for rows in file.sentences)
    document, found = retokenised(f"{path.parent.name}-{path.stem}", "hu", tokens)
    place = dict(zip(file.written, found, strict=True))
    drops = {i for i, row in enumerate(file.rows) if row[1] == "DROP"}

    def node(index: int, coordination: bool = False) -> tuple[int | None, bool]:
        return index if index in drops else file.content(index), coordination

    same, parts = [(node(i), node(i)) for i in sorted(drops)], []
    for index, row in enumerate(file.rows):
        if (target := file.antecedent(index)) is None or node(target)[0] is None:
            continue
        pair = node(index), node(target, file.means_coordination(index, target))
        if row[10] == "holo":
            parts.append(pair)
            same += [(end, end) for end in pair]
        else:
            same.append(pair)
    entities, zeros, spans = {}, [], set()
    for group in groups(same):
        entity = Entity([])
        for head, coordination in group:
            entities[head, coordination] = entity
            if head in drops:
                word = file.tree.words[head]
                if word.head != ROOT and (governor := file.content(word.head)) is not None:
                    zeros.append(((place[governor][0], _ROLES[word.deprel]), entity))
            elif head is not None:
                own = file.phrase(head, coordination=coordination)
                if (words := range(place[own[0]][0], place[own[-1]][-1] + 1)) not in spans:
                    spans.add(words)
                    entity.mentions.append(document.mention(words, place[head][0]))
    document.annotate(dict.fromkeys(entities.values()))
    add_zeros(document, zeros)
    for part, whole in parts:
        own = entities[part].mentions
        if before := [m for m in entities[whole].mentions if own and m.id < own[0].id]:
            document.links.append(Link("bridging", own[0], before[-1:], ["entity-meronomy"]))
    document.annotate(document.entities, (), document.links)
    return document


def korkor(root: Path) -> Iterator[Document]:
    """Head-to-head links, with spans from the corpus's trees, which are not UD and are not kept.

    Dropped subjects, objects and possessors are zeros; a copula's go to its predicate, and an
    elided verb's leave their chains. Part-whole links are bridging. Plural antecedents are not
    marked: a plural that points to a singular first conjunct is given the whole coordination.
    Links that name no row (about one in a hundred) are left out.
    """
    return map(_korkor, sorted((root / "hu-korkor/xtsv/coreference").glob("*/*.xtsv")))


READERS = {"korkor": korkor}
