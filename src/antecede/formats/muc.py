"""MUC's SGML: `COREF` tags in the text, with `MIN` and `STATUS`. Other tags travel along."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from html import escape, unescape

from antecede.document import Document, Mention
from antecede.errors import AntecedeError, warn
from antecede.formats.chains import annotate_from_edges, missing_edges, stable_ids, still_joined
from antecede.formats.from_spans import split_words, words_in
from antecede.formats.source import Source

HOLDS = {"minimal spans", "mention attributes"}

_TAG = re.compile(r'<(/?)([A-Za-z!?][^\s<>]*+)((?:"[^"<]*+"|[^<>"])*+)>')
_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""")
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|#\d{1,6});", re.IGNORECASE)


@dataclass
class _Draft:
    pieces: list[str] = field(default_factory=list)
    length: int = 0
    has_text: bool = False
    tags: list[tuple[int, str]] = field(default_factory=list)
    opened: list[tuple[int, dict[str, str], int]] = field(default_factory=list)
    markables: list[tuple[int, int, dict[str, str], int]] = field(default_factory=list)

    def add(self, text: str) -> None:
        self.pieces.append(text := _plain(text))
        self.length += len(text)
        self.has_text = self.has_text or bool(text.strip())

    def is_blank(self) -> bool:
        return not (self.has_text or self.opened or self.markables)


def _plain(text: str) -> str:
    return _ENTITY.sub(lambda match: unescape(match[0].lower()), text)


def read(source: Source) -> Iterator[Document]:
    text, draft = source.text(), _Draft()
    offset, line = 0, 1
    for tag in _TAG.finditer(text):
        is_closing, name = tag[1], tag[2].upper()
        draft.add(between := text[offset : tag.start()])
        line += between.count("\n")
        if name == "DOC" and not is_closing and draft.is_blank():
            draft = _Draft()  # a declaration or wrapper element is part of no document
        if name != "COREF":
            draft.tags.append((draft.length, tag[0]))
        elif not is_closing:
            if len(draft.opened) >= source.max_depth:
                problem = f"<COREF> is nested deeper than {source.max_depth} levels"
                raise AntecedeError(f"{problem}; raise --max-depth", source, line)
            pairs = {k.upper(): _plain("".join(v)) for k, *v in _ATTRIBUTE.findall(tag[3])}
            draft.opened.append((draft.length, pairs, line))
        elif draft.opened:
            start, attributes, start_line = draft.opened.pop()
            draft.markables.append((start, draft.length, attributes, start_line))
        else:
            raise AntecedeError("</COREF> closes nothing", source, line)
        offset, line = tag.end(), line + tag[0].count("\n")
        if is_closing and name == "DOC":
            yield _document(draft, source)
            draft = _Draft()
    draft.add(text[offset:])
    if not draft.is_blank():
        yield _document(draft, source)


def _document(draft: _Draft, source: Source) -> Document:
    if draft.opened:
        raise AntecedeError("this <COREF> is never closed", source, draft.opened[0][2])
    text = "".join(draft.pieces)
    source.check_length(len(text))
    places = {tag.upper(): at for at, tag in reversed(draft.tags)}
    name = next(
        (
            text[places[f"<{n}>"] : places.get(f"</{n}>")]
            for n in ("DOCNO", "DOCID")
            if f"<{n}>" in places
        ),
        "",
    )
    own = next((m[1] for _, tag in draft.tags if (m := re.match('<DOC ID="(.*)">', tag))), "")
    document = Document(text, name.strip() or _plain(own) or source.id)
    split_words(
        document, [*(i for m in draft.markables for i in m[:2]), *(at for at, _ in draft.tags)]
    )
    document.extra["muc"] = {"tags": draft.tags, "foreign": max(len(draft.tags) - 2, 0)}
    mentions = []
    by_id: dict[str | None, Mention] = {}
    for start, end, attributes, line in draft.markables:
        if not (words := words_in(document, [(start, end)])):
            warn("this markable has no words; left out", source, line)
            continue
        kept = {name.lower(): attributes.pop(name, None) for name in ("ID", "REF", "TYPE", "MIN")}
        mention = document.mention(
            words,
            minimal=_minimal(document, start, end, kept["min"]),
            attributes={name.lower(): value for name, value in attributes.items()},
            extra={"muc": kept},
            origin=source.at(line),
        )
        mentions.append(mention)
        if by_id.setdefault(kept["id"], mention) is not mention and kept["id"]:
            warn(f"the ID {kept['id']} is used twice; a REF means the first", source, line)
    edges = []
    for mention in mentions:
        for ref in (mention.extra["muc"]["ref"] or "").split():
            if ref in by_id:
                edges.append((mention, by_id[ref]))
            else:
                warn(f"REF={ref} names no markable; left out", *mention.origin or ())
    annotate_from_edges(document, mentions, edges)
    return document


def _minimal(document: Document, start: int, end: int, value: str | None) -> tuple[int, ...] | None:
    """MIN quotes the words, and may give alternatives with `|`; the first that is found counts."""
    for option in filter(str.strip, (value or "").split("|")):
        pattern = r"\s+".join(map(re.escape, option.split()))
        for bounded in (rf"(?<!\w){pattern}(?!\w)", pattern):
            if found := re.search(bounded, document.text[start:end]):
                return tuple(words_in(document, [(start + found.start(), start + found.end())]))
    return None


def write(documents: Iterable[Document]) -> Iterator[str]:
    for document in documents:
        mentions = _nestable(document)
        ids = stable_ids(document, "muc", "{}")
        by_id = {id: mention for mention, id in ids.items()}
        read_refs = ((m, (m.extra.get("muc", {}).get("ref") or "").split()) for m in mentions)
        edges = [
            (m, by_id[r]) for m, own in read_refs for r in own if still_joined((m, by_id.get(r)))
        ]
        refs = defaultdict(list)
        for anaphor, antecedent in [*edges, *missing_edges(document, edges, set(mentions))]:
            refs[anaphor].append(ids[antecedent])
        frame = [(0, f'<DOC ID="{escape(document.id)}">'), (len(document.text), "</DOC>")]
        tags = document.extra.get("muc", {}).get("tags", frame)
        marks = [(at, 1, number, tag) for number, (at, tag) in enumerate(tags)]
        for number, (mention, (start, end)) in enumerate(mentions.items()):
            marks.append((start, 2, number, _opening(mention, ids[mention], refs[mention])))
            marks.append((end, 0, number, "</COREF>"))
        pieces, done = [], 0
        for at, _, _, tag in sorted(marks):
            pieces += [escape(document.text[done:at], quote=False), tag]
            done = at
        yield "".join(pieces) + (escape(document.text[done:], quote=False) or "\n")


def _nestable(document: Document) -> dict[Mention, tuple[int, int]]:
    """Return the extents that tags can enclose: no zeros, and none that crosses another."""
    written = [
        (mention.spans[0][0], -mention.spans[-1][1], mention.id)
        for mention in document.mentions
        if mention.entity is not None and not all(document.words[i].empty for i in mention.words)
    ]
    extents, ends = {}, [len(document.text) + 1]
    for start, negative_end, id in sorted(written):
        while ends[-1] <= start:
            ends.pop()
        if -negative_end <= ends[-1]:
            ends.append(-negative_end)
            extents[document.mentions[id]] = start, -negative_end
    if crossing := len(written) - len(extents):
        warn(f"muc cannot hold, and leaves out: {crossing} mentions that cross others", document.id)
    return extents


def _opening(mention: Mention, id: str, refs: list[str]) -> str:
    kept, words = mention.extra.get("muc", {}), mention.document.words
    attributes = {"ID": id}
    if refs:
        attributes |= {"TYPE": kept.get("type") or "IDENT", "REF": " ".join(refs)}
    if kept.get("min") or mention.minimal:
        first, *_, last = 2 * (mention.minimal or mention.words)
        attributes["MIN"] = (
            kept.get("min") or mention.document.text[words[first].start : words[last].end]
        )
    for name, value in mention.attributes.items():
        if (name := re.sub(r"\W", "_", name).upper()) not in ("ID", "REF", "TYPE", "MIN"):
            attributes[name] = value
    pairs = (
        f'{k}="{escape(v, quote=False).replace(chr(34), "&quot;")}"' for k, v in attributes.items()
    )
    return f"<COREF {' '.join(pairs)}>"
