"""Turn a document into the markables of each level."""

from collections import defaultdict
from typing import Any

from antecede.document import Document, Link, Mention
from antecede.document.words import runs_of
from antecede.errors import warn
from antecede.formats.chains import fresh_ids, missing_edges
from antecede.formats.mmax2 import vocabulary as names
from antecede.formats.written import WrittenWords

Markable = dict[str, str]


class Markables:
    def __init__(self, document: Document) -> None:
        self.document, self.written = document, WrittenWords(document)
        kept: dict[str, Any] = document.extra.get("mmax2", {})
        self.kept = kept if len(kept.get("words", ())) == len(self.written.words) else {}
        numbered = ({"id": f"word_{n}"} for n in range(1, len(self.written.words) + 1))
        self.words: list[Markable] = self.kept.get("words") or list(numbered)
        self.own: list[str] = self.kept.get("own") or ["coref"]
        self.levels: dict[str, list[Markable]] = {name: [] for name in self.own}
        self.levels |= {name: [*items] for name, items in self.kept.get("levels", {}).items()}
        if not self.kept:
            self.levels[names.SENTENCES] = self._sentences()
        self._assign_locations()
        own = {m: self._markable(m) for m in document.mentions if self.locations[m][0] in self.own}
        self._add_identity(own)
        self._add_links(own)
        for mention, markable in own.items():
            self.levels[self.locations[mention][0]].append(markable)

    def _span(self, positions: list[int]) -> str:
        ids = ((self.words[a]["id"], self.words[b]["id"]) for a, b in runs_of(positions))
        return ",".join(first if first == last else f"{first}..{last}" for first, last in ids)

    def _sentences(self) -> list[Markable]:
        pairs = zip(self.document.sentences, self.written.sentences(), strict=True)
        return [
            {"id": f"markable_{n}", "span": self._span(list(own)), "orderid": str(n)}
            | ({"speaker": sentence.speaker} if sentence.speaker else {})
            for n, (sentence, own) in enumerate(pairs)
            if own
        ]

    def _assign_locations(self) -> None:
        """Give each mention a level and an id: the ones that it came with, where they are free."""
        kept: dict[Mention, dict[str, str]] = {
            m: m.extra.get("mmax2", {}) if self.kept else {} for m in self.document.mentions
        }
        owners = {(own.get("level"), own.get("id")): m for m, own in reversed(kept.items())}
        fresh = fresh_ids("markable_{}", (id or "" for _, id in owners))
        self.locations = {
            m: (own["level"], own["id"])
            if own and owners[own["level"], own["id"]] is m
            else (own.get("level", self.own[0]), next(fresh))
            for m, own in kept.items()
        }

    def _pointer(self, source: Mention, targets: list[Mention]) -> str:
        here = self.locations[source][0]
        locations = (self.locations[target] for target in targets)
        return (
            ";".join(id if level == here else f"{level}:{id}" for level, id in locations) or "empty"
        )

    def _markable(self, mention: Mention) -> Markable:
        kept, (_, id) = mention.extra.get("mmax2", {}), self.locations[mention]
        markable = {"id": id, "span": self._span(self.written.anchored(mention))}
        markable |= {names.their_name(name): value for name, value in mention.attributes.items()}
        markable |= kept.get("rest", {})
        if minimal := self.written.positions(mention.minimal or ()):
            markable["min_ids"] = self._span(minimal)
        head = self.written.positions((mention.head,))
        if mention.head_stated and mention.words[1:] and head and head != minimal[-1:]:
            markable["head_id"] = self._span(head)
        if mention.form not in ("nominal", kept.get("implied")):
            markable["markable_type"] = mention.form
        if mention.non_referring and mention.non_referring != kept.get("implied"):
            markable |= {"reference": "non_referring", "non_ref_type": mention.non_referring}
        elif mention.entity is None and not mention.non_referring:
            markable["reference"] = "none"
        if mention.confidence is not None:
            markable["confidence"] = f"{mention.confidence:.3f}"
        if other := mention.alternative:
            second = {names.their_name(name): value for name, value in other.attributes.items()}
            if other.antecedents:
                usual = (
                    "multiple_phrase_antecedents"
                    if other.antecedents[1:]
                    else names.IDENTITY_POINTERS[0]
                )
                second[kept.get("second", usual)] = self._pointer(mention, other.antecedents)
            if other.non_referring:
                second["non_ref_type"] = other.non_referring
            if other.confidence is not None:
                second["confidence"] = f"{other.confidence:.3f}"
            markable |= {k + names.SECOND: v for k, v in (second or {"ref_type": "new"}).items()}
        return markable

    def _add_identity(self, own: dict[Mention, Markable]) -> None:
        """Entities are sets, unless the project that this came from had pointers alone."""
        pointer = self.kept.get("pointer", names.IDENTITY_POINTERS[0])
        by_pointers = "pointer" in self.kept and not self.kept.get("set")
        edges = [(m, m.antecedent) for m in own if m.antecedent]
        if by_pointers:
            edges = [
                (a, b) for a, b in edges if a.entity == b.entity or None in (a.entity, b.entity)
            ]
            pointing = {anaphor for anaphor, _ in edges}
            missing = list(missing_edges(self.document, edges))
            edges += [(a, b) for a, b in missing if a in own and a not in pointing]
            by_pointers = all(a in own and a not in pointing for a, _ in missing)
        for anaphor, antecedent in edges:
            own[anaphor][pointer] = self._pointer(anaphor, [antecedent])
        if by_pointers:
            return
        name, entities = self.kept.get("set") or "coref_set", self.document.entities
        taken = [e.label or "" for e in entities] + [m.get(name, "") for m in own.values()]
        fresh = fresh_ids("set_{}", taken)
        for entity in entities:
            label = entity.label if self.kept and entity.label else None
            if label or entity.mentions[1:]:
                label = label or next(fresh)
                for mention in filter(own.__contains__, entity.mentions):
                    own[mention][name] = label

    def _add_links(self, own: dict[Mention, Markable]) -> None:
        groups: dict[tuple[Mention, str], list[Link]] = defaultdict(list)
        for link in self.document.links:
            usual = next(name for name, kind in names.LINK_POINTERS.items() if kind == link.kind)
            groups[link.anaphor, link.extra.get("mmax2", {}).get("attribute", usual)].append(link)
        for (anaphor, name), links in groups.items():
            if anaphor not in own:
                warn("a link from a markable of another level is left out", self.document.id)
                continue
            markable, link = own[anaphor], links[0]
            targets = dict.fromkeys(target for link in links for target in link.antecedents)
            markable[name] = self._pointer(anaphor, list(targets))
            if not targets:
                markable[names.unanchored_attribute(link.kind)] = "yes"
            if link.host:
                markable[names.host_attribute(link.kind)] = self._pointer(anaphor, [link.host])
            if link.confidence is not None:
                markable[names.confidence_attribute(link.kind)] = f"{link.confidence:.3f}"
            labels = ";".join(dict.fromkeys(label for link in links for label in link.relations))
            path = link.extra.get("mmax2", {}).get("labels", {})
            if labels == names.join_labels(path):
                markable |= path
            elif labels:
                markable[names.label_attributes(link.kind)[0]] = labels
