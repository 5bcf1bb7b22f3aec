"""Write Universal Anaphora's exploded CoNLL."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from antecede.document import Document, Link, Mention
from antecede.document.words import runs_of
from antecede.formats.chains import fresh_ids, joins_entities, link_ends, stable_ids
from antecede.formats.conllu.extension import extension_by_word
from antecede.formats.from_spans import with_sentences
from antecede.formats.ua.markables import COLUMNS, LAYERS, PSEUDO, cells_of
from antecede.formats.written import WrittenWords

_Part = tuple[int, int, dict[str, str]]


def write(documents: Iterable[Document]) -> Iterator[str]:
    declared = None
    for document in map(with_sentences, documents):
        kept = document.extra.get("ua", {})
        layers = _Layers(document)
        ours = extension_by_word(document, layers.labels, layers.holds_whole)
        no_room = ours and "MISC" not in kept.get("columns", ())
        if no_room or len(kept.get("rows", ())) != len(document.words):
            kept = {}
        names = kept.get("columns", COLUMNS.split())
        lines = [] if names == declared else [f"# global.columns = {' '.join(names)}"]
        declared = names
        others = [name for name in names if name not in LAYERS]
        rows = kept.get("rows") or list(_rows(document))
        cells = dict(zip(LAYERS, map(cells_of, layers.parts()), strict=True))
        for sentence, comments in zip(
            document.sentences, kept.get("comments") or _comments(document), strict=False
        ):
            lines += comments
            for index in range(sentence.start, sentence.end):
                row = dict(zip(others, rows[index].split(), strict=False))
                row |= {name: own[index] for name, own in cells.items() if index in own}
                if index in ours:
                    items = [f"{key}={value}" for key, value in sorted(ours[index].items())]
                    row["MISC"] = "|".join([*items, row.get("MISC", "_")]).removesuffix("|_")
                lines.append("\t".join(row.get(name, "_") for name in names))
            lines.append("")
        yield "".join(f"{line}\n" for line in lines)


def _comments(document: Document) -> Iterator[list[str]]:
    for number, sentence in enumerate(document.sentences, 1):
        words = document.words[sentence.start : sentence.end]
        items = {
            "newdoc id": document.id if number == 1 else None,
            "sent_id": sentence.id or f"{document.id}-{number}",
            "speaker": sentence.speaker,
            "text": " ".join(word.form for word in words if not word.empty),
        }
        yield [f"# {key} = {' '.join(value.split())}" for key, value in items.items() if value]


def _rows(document: Document) -> Iterator[str]:
    written = empty = 0
    for word in document.words:
        written, empty = (written, empty + 1) if word.empty else (written + 1, 0)
        id = f"{written}.{empty}" if empty else str(written)
        columns = id, word.form, word.lemma, word.upos, word.xpos, word.feats
        yield " ".join("_".join((column or "").split()) or "_" for column in columns)


class _Layers:
    def __init__(self, document: Document) -> None:
        self.document, self.written = document, WrittenWords(document)
        self.ids = stable_ids(document, "ua", "markable_{}")
        own = "ua" in document.extra
        self.fresh = fresh_ids("{}", (e.label or "" for e in document.entities if own))
        labels = [(own and entity.label) or next(self.fresh) for entity in document.entities]
        self.labels = {
            m: next(self.fresh) + PSEUDO if m.entity is None else labels[m.entity]
            for m in document.mentions
            if m.entity is not None or m.non_referring  # any other would pass for a singleton
        }
        self.listed = {mention.words for mention in self.labels}
        self.shared = link_ends(link for link in document.links if link.kind != "deixis")

    def holds_whole(self, link: Link) -> bool:
        """Of a mention outside IDENTITY, the column for deixis keeps only the words."""

        def plain(end: Mention) -> bool:
            usual = end.form == ("nominal" if end is link.anaphor else "segment")
            more = end.attributes or end.minimal or end.head_stated or end.alternative
            return usual and not more and end not in self.shared and end.words not in self.listed

        if any("," in label for label in link.relations):  # `Rel` has commas between its labels
            return False
        return self.holds(link) and all(m in self.labels or plain(m) for m in link_ends([link]))

    def holds(self, link: Link) -> bool:
        """Whether one of the three columns takes the link."""
        if link.kind == "bridging" and link.antecedents:
            return all(end in self.labels for end in (link.anaphor, *link.antecedents))
        return link.kind == "deixis" or joins_entities(link)

    def _parts(self, mention: Mention, values: dict[str, str]) -> list[_Part]:
        """The brackets of a longer markable never stand on a zero."""
        positions = self.written.positions(mention.words)
        if not positions:
            return [(mention.head, mention.head, values)]
        indices = self.written.indices
        return [(indices[first], indices[last], values) for first, last in runs_of(positions)]

    def parts(self) -> tuple[list[_Part], list[_Part], list[_Part]]:
        ids, labels = self.ids, self.labels
        identity: list[_Part] = []
        bridging: list[_Part] = []
        deixis: list[Link] = []
        wholes = defaultdict(list)
        for link in filter(self.holds, self.document.links):
            if link.kind == "deixis":
                deixis.append(link)
                continue
            for target in link.antecedents:
                if link.kind == "split":
                    wholes[target].append(labels[link.anaphor])
                else:
                    values = {"MarkableID": ids[link.anaphor], "Rel": ",".join(link.relations)}
                    values |= {"MentionAnchor": ids[target], "EntityAnchor": labels[target]}
                    values = {key: value for key, value in values.items() if value}
                    bridging += self._parts(link.anaphor, values | link.extra.get("ua", {}))
        for mention in labels:
            identity += self._parts(mention, self._values(mention, wholes[mention]))
        return identity, bridging, self._get_deixis_parts(deixis)

    def _values(self, mention: Mention, wholes: list[str]) -> dict[str, str]:
        values = {"EntityID": self.labels[mention], "MarkableID": self.ids[mention]}
        if minimal := self.written.positions(mention.minimal or ()):
            values["Min"] = ",".join(str(at + 1) for at in sorted({minimal[0], minimal[-1]}))
        entities = self.document.entities
        old = mention.entity is not None and entities[mention.entity].mentions[0] is not mention
        status = mention.extra.get("ua", {}).get("SemType", "do" if old else "dn")
        values["SemType"] = mention.non_referring or status
        values["ElementOf"] = ",".join(dict.fromkeys(wholes))
        for name, value in mention.attributes.items():
            values.setdefault("Entity_Type" if name == "type" else name, value)
        return {key: value for key, value in values.items() if value}

    def _get_deixis_parts(self, links: list[Link]) -> list[_Part]:
        """Each segment is written once, and the anaphors of the same segments are one entity."""
        labels: dict[frozenset[Mention], str] = defaultdict(lambda: f"{next(self.fresh)}-DD")
        groups: dict[Mention, dict[str, None]] = {}
        markables: list[tuple[Mention, dict[str, str]]] = []
        for link in links:
            label = labels[frozenset(link.antecedents or [link.anaphor])]
            markables.append((link.anaphor, {"EntityID": label, "SemType": "do"}))
            for segment in link.antecedents:
                groups.setdefault(segment, {}).update({label: None} if link.antecedents[1:] else {})
        for segment, group_labels in groups.items():
            values = {"EntityID": labels[frozenset([segment])], "SemType": "dn"}
            values |= {"ElementOf": ",".join(group_labels)} if group_labels else {}
            markables.append((segment, values))
        parts = []
        for index, (mention, values) in enumerate(markables, 1):
            ids = {"EntityID": values["EntityID"], "MarkableID": f"dd_markable_{index}"}
            parts += self._parts(mention, ids | values)
        return parts
