"""Read Universal Anaphora's exploded CoNLL."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator

from antecede.document import Document, Entity, Link, Mention, Sentence, Word
from antecede.errors import AntecedeError, warn
from antecede.formats.chains import LinkBuilder
from antecede.formats.conllu.extension import read_extension
from antecede.formats.conllu.reader import Row, blocks
from antecede.formats.conllu.syntax import LINK, SPAN, comment_item
from antecede.formats.source import Source
from antecede.formats.ua.markables import COLUMNS, LAYERS, PSEUDO, Markable, parse

_STRUCTURE = "EntityID", "MarkableID", "Min", "SemType", "ElementOf"
_MIN = re.compile(r"(\d{1,9})(?:,(\d{1,9}))?(?:,.*)?")
_WORD_COLUMNS = "LEMMA", "UPOS", "XPOS", "FEATS"


def read(source: Source) -> Iterator[Document]:
    columns = COLUMNS.split()
    sentences: list[tuple[list[str], list[Row]]] = []
    for comments, rows in blocks(source, lambda line, _: line.split()):
        items = dict(map(comment_item, comments))
        if sentences and "newdoc id" in items:
            yield _document(sentences, columns, source)
            sentences = []
        columns = items.get("global.columns", "").split() or columns
        sentences.append(([c for c in comments if comment_item(c)[0] != "global.columns"], rows))
    if sentences:
        yield _document(sentences, columns, source)


def _document(
    sentences: list[tuple[list[str], list[Row]]], names: list[str], source: Source
) -> Document:
    id = dict(map(comment_item, sentences[0][0])).get("newdoc id")
    document = Document("", id or source.id)
    rows: list[tuple[int, dict[str, str]]] = []
    offset = 0
    for comments, own in sentences:
        items, start = dict(map(comment_item, comments)), len(rows)
        for line, cells in own:
            row = dict(zip(names, cells, strict=False))
            if not {"ID", "FORM", "IDENTITY"} <= row.keys() or len(cells) > len(names):
                raise AntecedeError(
                    f"{len(cells)} columns, where {len(names)} are named", source, line
                )
            rows.append((line, row))
            form, empty = row["FORM"], "." in row["ID"]
            lemma, upos, xpos, feats = (row.get(n, "_").strip("_") or None for n in _WORD_COLUMNS)
            span = (max(offset - 1, 0),) * 2 if empty else (offset, offset + len(form))
            document.words.append(
                Word(form, span[0], span[1], lemma, upos, xpos, feats, empty=empty)
            )
            offset += 0 if empty else len(form) + 1
        document.sentences.append(
            Sentence(start, len(rows), items.get("sent_id"), items.get("speaker"))
        )
    document.text = " ".join(word.form for word in document.words if not word.empty)
    source.check_length(len(document.text))
    others = [name for name in names if name not in LAYERS]
    miscs = [row.get("MISC") for _, row in rows]
    for (_, row), misc in zip(rows, miscs, strict=True):
        if misc and "Antecede" in misc:
            row["MISC"] = (
                "|".join(x for x in misc.split("|") if not x.startswith((LINK, SPAN))) or "_"
            )
    document.extra["ua"] = {
        "columns": names,
        "comments": [comments for comments, _ in sentences],
        "rows": [" ".join(row.get(name, "_") for name in others) for _, row in rows],
        "foreign": sum(row.get(name, "_") != "_" for _, row in rows for name in others[6:]),
    }
    if source.annotation:
        layers = (parse(((n, row.get(name, "_")) for n, row in rows), source) for name in LAYERS)
        _Annotation(document, source).read(*layers)
        read_extension(document, miscs, source, [line for line, _ in rows])
    return document


class _Annotation:
    def __init__(self, document: Document, source: Source) -> None:
        self.document, self.source = document, source
        self.written = [index for index, word in enumerate(document.words) if not word.empty]
        self.links = LinkBuilder()
        self.others: list[Mention] = []
        self.sentence_starts = [sentence.start for sentence in document.sentences]
        self.is_min_relative = False

    def read(
        self, identity: list[Markable], bridging: list[Markable], deixis: list[Markable]
    ) -> None:
        self._choose_min_numbering(identity)
        by_id = {item.values["MarkableID"]: self._mention(item) for item in identity}
        entities: dict[str, Entity] = {}
        for item, mention in zip(identity, by_id.values(), strict=False):
            label = item.values.get("EntityID", PSEUDO)
            if label.endswith(PSEUDO):
                mention.non_referring = item.values.get("SemType") or "unknown"
                self.others.append(mention)
            else:
                entities.setdefault(label, Entity([], label)).mentions.append(mention)
        for item, mention in zip(identity, by_id.values(), strict=False):
            for label in filter(None, item.values.get("ElementOf", "").split(",")):
                origin = self.source.at(item.line)
                if label not in entities:
                    warn(f"ElementOf names no entity {label}; left out", *origin)
                elif not self.links.add("split", (entities[label].mentions[0], mention), origin):
                    warn("this split antecedent is repeated; read once", *origin)
        for item in bridging:
            self._bridge(item, by_id)
        self._read_deixis(deixis, by_id)
        self.document.annotate(entities.values(), self.others, self.links.links)

    def _choose_min_numbering(self, items: list[Markable]) -> None:
        """The scorer counts `Min` from the start of the document; some corpora, of the sentence."""
        items = [item for item in items if "Min" in item.values]
        absolute, relative = (
            [item for item in items if not self._get_minimal_span(item, is_relative)]
            for is_relative in (False, True)
        )
        self.is_min_relative = len(relative) < len(absolute)
        if misplaced := relative if self.is_min_relative else absolute:
            problem = f"Min lies outside {len(misplaced)} markables, such as this one; ignored"
            warn(problem, self.source, misplaced[0].line)

    def _get_minimal_span(self, item: Markable, is_relative: bool) -> tuple[int, ...]:
        if not (match := _MIN.fullmatch(item.values.get("Min", ""))):
            return ()
        offset = 0
        if is_relative:
            start = self.sentence_starts[bisect_right(self.sentence_starts, item.words[0]) - 1]
            offset = bisect_left(self.written, start)
        first, last = offset + int(match[1]) - 1, offset + int(match[2] or match[1]) - 1
        return tuple(
            index
            for index in sorted(set(item.words))
            if not self.document.words[index].empty
            and first <= bisect_left(self.written, index) <= last
        )

    def _mention(self, item: Markable) -> Mention:
        values, words = item.values, self.document.words
        # A zero between the brackets of a longer markable is not one of its words.
        own = [index for index in item.words if not words[index].empty] or item.words
        return self.document.mention(
            own,
            minimal=self._get_minimal_span(item, self.is_min_relative) or None,
            attributes={
                k.replace("Entity_Type", "type"): v
                for k, v in values.items()
                if k not in _STRUCTURE
            },
            extra={"ua": {"id": values["MarkableID"], "SemType": values.get("SemType")}},
            origin=self.source.at(item.line),
        )

    def _bridge(self, item: Markable, by_id: dict[str, Mention]) -> None:
        values, origin = dict(item.values), self.source.at(item.line)
        ids = values.pop("MarkableID"), values.pop("MentionAnchor", "")
        if missing := [id for id in ids if id not in by_id]:
            warn(f"this bridge names no markable {missing[0]!r}; left out", *origin)
            return
        relations = list(filter(None, values.pop("Rel", "").split(",")))
        values.pop("EntityAnchor", None)
        edge = by_id[ids[0]], by_id[ids[1]]
        self.links.add(
            "bridging", edge, origin, relations=relations, extra={"ua": values} if values else {}
        )

    def _read_deixis(self, items: list[Markable], by_id: dict[str, Mention]) -> None:
        """An entity here is a segment, or the elements of one, and then its anaphors."""
        segments: dict[str, list[Mention]] = defaultdict(list)
        anaphors = []
        known = {mention.words: mention for mention in by_id.values()}
        groups = {label for item in items for label in item.values.get("ElementOf", "").split(",")}
        groups.discard("")
        for item in items:
            mention = self._mention(item)
            mention.extra.clear()
            label, role = item.values.get("EntityID", ""), item.values.get("SemType")
            # An anaphor that starts an identity chain keeps that chain's SemType, `dn`.
            may_be_anaphor = role != "dn" or item.values["MarkableID"] in by_id
            is_anaphor = role == "do" or label in groups or (may_be_anaphor and label in segments)
            if mention.words not in known:
                mention.form = "nominal" if is_anaphor else "segment"
                self.others.append(mention)
            mention = known.setdefault(mention.words, mention)
            if is_anaphor:
                anaphors.append((label, mention))
            else:
                for whole in (label, *filter(None, item.values.get("ElementOf", "").split(","))):
                    segments[whole].append(mention)
        for label, anaphor in anaphors:
            self.links.links.append(
                Link("deixis", anaphor, [*segments[label]], origin=anaphor.origin)
            )
