"""Read an `.ann` file, with the `.txt` file beside it."""

import glob
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from antecede.document import Document, LinkKind, Mention, Span
from antecede.errors import AntecedeError, warn
from antecede.formats.chains import Edge, LinkBuilder
from antecede.formats.from_spans import split_words, words_in
from antecede.formats.markables import SIDE_EDGES, annotate_markables
from antecede.formats.source import Source

UNTYPED = "Markable"
LABELS = "relations: "  # starts the note that holds a link's labels
KINDS: dict[str, LinkKind] = {
    "Bridging": "bridging",
    "Split_antecedent": "split",
    "Near_identity": "near-identity",
    "Deixis": "deixis",
    "Sense": "sense",
    "Ellipsis": "ellipsis",
    "Connective": "connective",
}
_IDENTITY = re.compile(r"(?i)coref|ident|anaph|cataph|equiv")
_MARKABLE = re.compile(r"(T\S*)\s+(\S+) +(\d{1,9} +\d{1,9}(?:;\d{1,9} \d{1,9})*)(?:\s(.*))?")
_RELATION = re.compile(r"(R\S*)\s+(\S+)\s+\w+:(\S+)\s+\w+:(\S+)\s*")
_ATTRIBUTE = re.compile(r"[AM]\S*\s+(\S+)\s+(T\S+)(?:\s+(\S+))?\s*")
_NOTE = re.compile(rf"#\S*\tAnnotatorNotes (R\S+)\t{LABELS}(.*)")


class _Markable(NamedTuple):
    id: str
    type: str
    spans: list[Span]
    quoted: str


def read(source: Source) -> Iterator[Document]:
    lines = _joined(source.lines())
    markables = {
        number: _Markable(
            m[1], m[2], [(int(a), int(b)) for a, b in map(str.split, m[3].split(";"))], m[4] or ""
        )
        for number, line in lines
        if (m := _MARKABLE.fullmatch(line))
    }
    if lines and not markables:
        raise AntecedeError("this is not brat's format: it has no markable", source, lines[0][0])
    text = _text_file(source).text()
    source.check_length(len(text))
    # The offsets may have been counted before an editor changed the line ends or the mark.
    texts = [text, text.replace("\r\n", "\n"), "\ufeff" + text]
    text = max(texts, key=lambda t: sum(_agrees(t, markable) for markable in markables.values()))
    document = Document(text, source.id)
    split_words(document, (i for m in markables.values() for span in m.spans for i in span))
    if source.annotation:
        _Annotation(document, source).read(lines, markables)
    yield document


def _text_file(source: Source) -> Source:
    """The text lies beside the annotation or, in a folder that was given whole, anywhere in it."""
    beside = source.beside(source.path.with_suffix(".txt").name)
    if source.root and not beside.path.exists():
        found = list(source.root.rglob(glob.escape(beside.path.name)))
        if len(found) == 1:
            return source.beside(found[0].resolve())
    if not beside.path.exists():
        message = f"its text, {beside.path.name}, is not beside it; give a folder that holds both"
        raise AntecedeError(message, source)
    return beside


def _joined(lines: Iterable[tuple[int, str]]) -> list[tuple[int, str]]:
    """A markable's quoted text may go on over the next lines."""
    joined: list[tuple[int, str]] = []
    for number, line in lines:
        starts_record = re.match(r"(?:[TREAMN#]\d+\w*|\*)\s", line)
        if joined and not starts_record and joined[-1][1][0] == "T":
            joined[-1] = joined[-1][0], f"{joined[-1][1]} {line}"
        elif line.strip():
            joined.append((number, line))
    return joined


def _agrees(text: str, markable: _Markable) -> bool:
    found = " ".join(text[start:end] for start, end in markable.spans)
    return found.lower().split() == markable.quoted.lower().split()


class _Annotation:
    def __init__(self, document: Document, source: Source) -> None:
        self.document, self.source = document, source
        self.by_id: dict[str, Mention] = {}
        self.edges: list[Edge] = []
        self.sides: list[tuple[str, Edge]] = []
        self.links = LinkBuilder()
        self.identity: list[list[str]] = []  # id, type and ends of each identity record

    def read(self, lines: list[tuple[int, str]], markables: dict[int, _Markable]) -> None:
        mentions = [m for line, item in markables.items() if (m := self._mention(item, line))]
        mentions = self._fold_names(mentions)
        notes = filter(None, (_NOTE.fullmatch(line) for _, line in lines))
        labels = {note[1]: note[2].split("; ") for note in notes}
        foreign = [
            line
            for number, line in lines
            if number not in markables and not self._understand(line, number, labels)
        ]
        kept = {"identity": self.identity, "lines": foreign, "foreign": len(foreign)}
        self.document.extra["brat"] = kept | {"markables": list(self.by_id)}
        annotate_markables(self.document, mentions, self.edges, self.links.links, self.sides)

    def _mention(self, markable: _Markable, line: int) -> Mention | None:
        origin, text = self.source.at(line), self.document.text
        words = words_in(self.document, markable.spans)
        if not words or max(end for _, end in markable.spans) > len(text):
            warn(f"{markable.id} covers no words of the text; left out", *origin)
            return None
        mention = self.document.mention(words, origin=origin, extra={"brat": {"id": markable.id}})
        if markable.type != UNTYPED:
            mention.attributes["type"] = markable.type
        if markable.quoted and not _agrees(text, markable):
            warn(
                f"{markable.id} quotes {markable.quoted[:40]!r}, but covers {mention.text[:40]!r}",
                *origin,
            )
        if (first := self.by_id.setdefault(markable.id, mention)) is not mention:
            if first.words == mention.words and first.attributes == mention.attributes:
                return None
            warn(f"{markable.id} is defined twice; other records mean the first", *origin)
        return mention

    def _fold_names(self, mentions: list[Mention]) -> list[Mention]:
        """LitBank names a mention's entity by a second markable on its words, typed `Emma-1`."""
        names = {m for m in mentions if re.fullmatch(r".*-\d+", m.attributes.get("type", ""))}
        twins = {mention.words: mention for mention in mentions if mention not in names}
        latest: dict[str, Mention] = {}
        left = []
        for mention in sorted(mentions, key=lambda mention: mention.words):
            if mention not in names or (twin := twins.pop(mention.words, None)) is None:
                left.append(mention)
                continue
            id, name = mention.extra["brat"]["id"], mention.attributes["type"]
            twin.extra["brat"]["name"], self.by_id[id] = [id, name], twin
            if name in latest:
                self.edges.append((twin, latest[name]))
            latest[name] = twin
        return left

    def _ends(self, ids: list[str], line: int) -> list[Mention]:
        if missing := [id for id in ids if id not in self.by_id]:
            warn(f"there is no markable {missing[0]}; this record is left out", self.source, line)
            return []
        return [self.by_id[id] for id in ids]

    def _understand(self, line: str, number: int, labels: dict[str, list[str]]) -> bool:
        """Take a record into the model, or say that it is to travel along as it is."""
        origin, parts = self.source.at(number), line.split()
        if relation := _RELATION.fullmatch(line):
            parts = list(relation.groups())
        if relation and (kind := KINDS.get(parts[1].capitalize().replace("-", "_"))):
            if ends := self._ends(parts[2:], number):
                own = {"relations": labels.get(parts[0], []), "extra": {"brat": {}}}
                if link := self.links.add(kind, (ends[0], ends[1]), origin, **own):
                    link.extra["brat"][parts[3]] = parts[:2]
                else:
                    warn("this antecedent is repeated; read once", *origin)
        elif relation and parts[1].lower() in SIDE_EDGES:
            if ends := self._ends(parts[2:], number):
                self.sides.append((parts[1].lower(), (ends[0], ends[1])))
        elif (relation or parts[0] == "*") and len(parts) > 3 and _IDENTITY.match(parts[1]):
            if ends := self._ends(parts[2:], number):
                self.identity.append(parts)
                self.edges += pairwise(ends if relation else ends[::-1])
        elif (found := _ATTRIBUTE.fullmatch(line)) and found[2] in self.by_id:
            self.by_id[found[2]].attributes[found[1]] = found[3] or "yes"
        else:
            if not re.match(r"[TREAMN#*]\S*\s", line) or parts[0][0] == "T":
                warn("this is not a record of brat's; kept as it is", *origin)
            return bool(_NOTE.fullmatch(line))
        return True
