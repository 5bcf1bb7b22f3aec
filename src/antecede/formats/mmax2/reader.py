"""Read an MMAX2 project. Levels and attributes that mean nothing to us travel along."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any, cast, get_args

from antecede.document import (
    Document,
    Entity,
    Link,
    Mention,
    MentionForm,
    Origin,
    Reading,
    Sentence,
)
from antecede.errors import AntecedeError, warn
from antecede.formats import xml
from antecede.formats.chains import Edge, annotate_from_edges
from antecede.formats.mmax2 import vocabulary as names
from antecede.formats.mmax2.project import Level, Project, read_project
from antecede.formats.source import Source

_IMPLIED_FORMS: dict[str, MentionForm] = {"clause": "segment", "vp": "verbal"}  # ParCorFull's


def read(source: Source) -> Iterator[Document]:
    yield _Reader(read_project(source), source).document


def _has_anaphora(level: Level) -> bool:
    return any(
        names.SET.fullmatch(value)
        or key in ("reference", "referentiality")
        or (names.ANAPHORIC_ATTRIBUTE.search(key) and names.POINTER.fullmatch(value))
        for markable in level.markables
        for key, value in markable.attributes.items()
    )


class _Reader:
    def __init__(self, project: Project, source: Source) -> None:
        self.levels = project.levels
        document = self.document = Document.from_words(
            [[w.text for w in project.words]], id=source.id
        )
        source.check_length(len(document.text))
        self.positions = {word.get("id"): number for number, word in enumerate(project.words)}
        if len(self.positions) < len(project.words):
            raise AntecedeError("two words have the same id", project.words_source)
        self._read_sentences()
        self.own = self._mention_levels()
        self.mentions: dict[tuple[str, str], Mention] = {}
        self.targets: list[Mention] = []  # markables of other levels that pointers lead to
        self.index = {
            (name, item.get("id")): item
            for name, level in self.levels.items()
            for item in level.markables
        }
        self.edges: list[Edge] = []
        self.links: list[Link] = []
        self.kept: dict[str, Any] = {
            "words": [word.attributes for word in project.words],
            "own": self.own,
            "attributes": sorted({key for item in self.index.values() for key in item.attributes}),
            "settings": {name: level.settings for name, level in self.levels.items()},
            "levels": {
                name: [
                    item.attributes | {"mmax_level": names.level_name(name)}
                    for item in level.markables
                ]
                for name, level in self.levels.items()
                if name not in self.own
            },
        }
        self.kept["foreign"] = sum(
            len(items)
            for name, items in self.kept["levels"].items()
            if name not in names.SENTENCE_LEVELS
        )
        document.extra["mmax2"] = self.kept
        if source.annotation:
            self._read_mentions()

    def _span(self, value: str, origin: Origin) -> list[int]:
        words: list[int] = []
        for piece in value.replace(" ", "").split(","):
            first, _, last = piece.partition("..")
            if first not in self.positions or (last or first) not in self.positions:
                warn(f"the span {piece!r} names no word; left out", *origin)
                return []
            start, end = sorted([self.positions[first], self.positions[last or first]])
            words += range(start, end + 1)
        return words

    def _read_sentences(self) -> None:
        level = next(filter(None, map(self.levels.get, names.SENTENCE_LEVELS)), None)
        size = len(self.document.words)
        speakers: dict[int, str | None] = {}
        for item in level.markables if level else []:
            if level and (words := self._span(item.get("span"), level.source.at(item.line))):
                speakers[min(words)] = item.get("speaker") or None
        edges = sorted({0, *speakers, size}) if speakers else []
        self.document.sentences = [
            Sentence(a, b, speaker=speakers.get(a)) for a, b in pairwise(edges)
        ]

    def _mention_levels(self) -> list[str]:
        """Return the levels that hold coreference; a level of chunks or tags holds none."""
        linked = [name for name, level in self.levels.items() if _has_anaphora(level)]
        candidates = linked + [
            name
            for name, level in self.levels.items()
            if level.markables and names.MENTION_LEVEL_NAME.search(name)
        ]
        for group in names.MENTION_LEVELS:
            if group[0] in candidates:
                return [name for name in group if name in self.levels]
        return candidates[:1]

    def _read_mentions(self) -> None:
        found = [
            (name, mention, dict(item.attributes))
            for name in self.own
            for item in self.levels[name].markables
            if (mention := self._mention(name, item))
        ]
        sets = (k for _, _, values in found for k, v in values.items() if names.SET.fullmatch(v))
        set_name = self.kept["set"] = next(sets, None)
        entities: dict[object, Entity] = {}
        for level, mention, values in found:
            self._interpret(level, mention, values)
            label = values.get(set_name or "", "")
            if not mention.non_referring and mention.extra["mmax2"].get("alone") is None:
                in_set = names.SET.fullmatch(label) and values.pop(set_name or "")
                entity = entities.setdefault(in_set or mention, Entity([], in_set or None))
                entity.mentions.append(mention)
            for name, value in values.items():
                if name == set_name or value == "empty" or names.POINTER.fullmatch(value):
                    mention.extra["mmax2"].setdefault("rest", {})[name] = value
                else:
                    mention.attributes[names.our_name(name)] = value
        mentions = [mention for _, mention, _ in found]
        grouped = {mention for entity in entities.values() for mention in entity.mentions}
        if set_name:
            others = [m for m in mentions + self.targets if m not in grouped]
            self.document.annotate(entities.values(), others, self.links)
            return
        grouped.update(target for _, target in self.edges if not target.non_referring)
        members, others = (
            [m for m in mentions + self.targets if (m in grouped) == side] for side in (True, False)
        )
        stated = (m for m in mentions if "implied" not in m.extra["mmax2"])
        annotate_from_edges(self.document, members, self.edges, self.links, others, stated)

    def _mention(self, level: str, item: xml.Element) -> Mention | None:
        origin, id = self.levels[level].source.at(item.line), item.get("id")
        if not (words := self._span(item.get("span"), origin)):
            return None
        mention = self.document.mention(
            words, origin=origin, extra={"mmax2": {"id": id, "level": level}}
        )
        if self.mentions.setdefault((level, id), mention) is not mention:
            warn(f"the id {id} is used twice; a pointer means the first", *origin)
        return mention

    def _follow(self, level: str, value: str, origin: Origin) -> list[Mention]:
        targets = []
        for pointer in filter(None, value.split(";")):
            place, _, id = pointer.rpartition(":")
            key = place or level, id
            if key[0] == "phrase" and "phrase" not in self.own:  # ARRAU's twin level
                key = level, id
            unseen = key not in self.mentions and key in self.index and key[0] not in self.own
            if unseen and (target := self._mention(key[0], self.index[key])):
                target.form = "nominal" if key[0] == "groups" else "segment"
                self.targets.append(target)
            if key not in self.mentions:
                warn(f"there is no markable {pointer}; this pointer is left out", *origin)
            elif self.mentions[key] in targets:
                warn(f"the pointer to {pointer} is repeated; read once", *origin)
            else:
                targets.append(self.mentions[key])
        return targets

    def _interpret(self, level: str, mention: Mention, values: dict[str, str]) -> None:
        """Move what the model has a place for out of `values`."""
        kept, origin = mention.extra["mmax2"], cast(Origin, mention.origin)
        for name in "id", "span", "mmax_level":
            values.pop(name, None)
        self._read_shape(mention, values)
        if values.get("reference") == "non_referring":
            mention.non_referring = values.pop("non_ref_type", "unknown")
        elif values.get("type") == "pleonastic":
            mention.non_referring = kept["implied"] = "expletive"
        if values.get("reference") == "none":
            kept["alone"] = values.pop("reference")
        second = {
            k.removesuffix(names.SECOND): values.pop(k)
            for k in list(values)
            if k.endswith(names.SECOND)
        }
        if second:
            mention.alternative = self._reading(level, second, kept, origin)
        for name in [*names.LINK_POINTERS, *names.IDENTITY_POINTERS]:
            if name not in values:
                continue
            pointer, kind = names.POINTER.fullmatch(values[name]), names.LINK_POINTERS.get(name)
            flag = names.unanchored_attribute(kind) if kind else ""
            if kind and (pointer or (values[name] == "empty" and values.get(flag) == "yes")):
                value = values.pop(name)
                targets = self._follow(level, value, origin) if pointer else []
            elif pointer and name in names.IDENTITY_POINTERS:
                targets = self._follow(level, values.pop(name), origin)
                self.kept.setdefault("pointer", name)
                kind = "split" if targets[1:] else None
            else:
                continue
            if kind and (targets or not pointer):
                self.links.append(link := Link(kind, mention, targets, origin=origin))
                self._describe(link, level, name, values)
            elif targets:
                mention.antecedent = targets[0]
                self.edges.append((mention, targets[0]))

    def _describe(self, link: Link, level: str, pointer: str, values: dict[str, str]) -> None:
        path = {k: values.pop(k) for k in names.label_attributes(link.kind) if k in values}
        labels = names.join_labels(path)
        link.relations = list(filter(None, labels.split(";")))
        link.extra["mmax2"] = {"attribute": pointer, "labels": path}
        if names.POINTER.fullmatch(values.get(name := names.host_attribute(link.kind), "")):
            hosts = self._follow(level, values.pop(name), cast(Origin, link.origin))
            link.host = hosts[0] if hosts else None
        if names.CONFIDENCE.fullmatch(
            values.get(name := names.confidence_attribute(link.kind), "")
        ):
            link.confidence = float(values.pop(name))

    def _read_shape(self, mention: Mention, values: dict[str, str]) -> None:
        spans = {
            name: self._span(values[name], cast(Origin, mention.origin))
            for name in ("min_ids", "head_id")
            if re.match(r"word_", values.get(name, ""))
        }
        for name, words in spans.items():
            if words and set(words) <= set(mention.words):
                del values[name]
                mention.head, mention.head_stated = words[-1], True
                mention.minimal = tuple(words) if name == "min_ids" else mention.minimal
        if values.get("markable_type") in get_args(MentionForm):
            mention.form = cast(MentionForm, values.pop("markable_type"))
        elif values.get("mention") in _IMPLIED_FORMS:
            mention.form = mention.extra["mmax2"]["implied"] = _IMPLIED_FORMS[values["mention"]]
        if names.CONFIDENCE.fullmatch(values.get("confidence", "")):
            mention.confidence = float(values.pop("confidence"))

    def _reading(
        self, level: str, values: dict[str, str], kept: dict[str, Any], origin: Origin
    ) -> Reading:
        reading = Reading(non_referring=values.pop("non_ref_type", None))
        for name in (*names.IDENTITY_POINTERS, "multiple_phrase_antecedents", "segment_antecedent"):
            if not reading.antecedents and names.POINTER.fullmatch(values.get(name, "")):
                reading.antecedents = self._follow(level, values.pop(name), origin)
                kept["second"] = name
        with suppress(KeyError, ValueError):
            reading.confidence = float(values["confidence"])
            del values["confidence"]
        reading.attributes = {names.our_name(name): value for name, value in values.items()}
        return reading
