"""Carry annotation from one scheme to another, by way of the vocabulary that they share."""

from collections import Counter
from functools import cache

from antecede.document import Attribute, Document, Mention, Scheme
from antecede.document.editing import remove_mentions
from antecede.schemes import ancestors, default_scheme, label_paths, shipped_names, shipped_scheme


@cache
def _shipped() -> list[Scheme]:
    # Ours shares labels with the corpora's own schemes, and so comes last, to lose a tie.
    return sorted(map(shipped_scheme, shipped_names()), key=lambda s: s == default_scheme())


def guess_scheme(document: Document, preferred: Scheme) -> Scheme:
    """Take attributes and relations each from the scheme that has the most of the document's."""
    values = Counter(pair for mention in document.mentions for pair in mention.attributes.items())
    labels = Counter((link.kind, label) for link in document.links for label in link.relations)

    def value_fit(scheme: Scheme) -> int:
        return sum(values[name, v] for name, own in scheme.attributes.items() for v in own.values)

    def label_fit(scheme: Scheme) -> int:
        return sum(labels[k, x] for k, own in scheme.relations.items() for x in label_paths(own))

    schemes = [preferred, *_shipped()]  # the first wins a tie
    attributes, relations = max(schemes, key=value_fit), max(schemes, key=label_fit)
    return Scheme("guess", attributes=attributes.attributes, relations=relations.relations)


def collapse(document: Document, depth: int) -> None:
    """Cut each link's labels to this many levels of their hierarchy."""
    for link in document.links:
        cut = ("/".join(label.split("/")[:depth]) for label in link.relations)
        link.relations = list(dict.fromkeys(cut))


def _value_paths(attribute: Attribute) -> dict[str, str]:
    return {value: attribute.means.get(value, value) for value in attribute.values}


def _translate(label: str, source: dict[str, str], target: dict[str, str]) -> str | None:
    """Take the label that means the same, or else the nearest broader one; never a narrower."""
    if label in target and target[label] == source.get(label, target[label]):
        return label
    for path in ancestors(source.get(label, label)):
        if same := [name for name, meaning in target.items() if meaning == path]:
            return min(same, key=lambda name: name.count("/"))
    return None


def translate_value(name: str, value: str, source: Scheme, target: Scheme) -> str | None:
    """The target's value for one of the source's attributes, if it has one."""
    return next(iter(_Mapping(source, target).attributes({name: value}).values()), None)


def map_labels(document: Document, target: Scheme, source: Scheme | None = None) -> Counter[str]:
    """Change the document to the target scheme, and count what that has no place for."""
    mapping = _Mapping(source or guess_scheme(document, target), target)
    mapping.apply(document)
    return +mapping.lost


class _Mapping:
    def __init__(self, source: Scheme, target: Scheme) -> None:
        self.source, self.target = source, target
        self.lost: Counter[str] = Counter()
        self._names = {own.shared_name or name: name for name, own in target.attributes.items()}

    def apply(self, document: Document) -> None:
        target, lost = self.target, self.lost
        for mention in document.mentions:
            mention.attributes = self.attributes(mention.attributes)
            if mention.alternative and not target.second_readings:
                mention.alternative = None
                lost["second readings"] += 1
            elif mention.alternative:
                mention.alternative.attributes = self.attributes(mention.alternative.attributes)
        lost.update(
            f"{link.kind} links" for link in document.links if link.kind not in target.relations
        )
        document.links = [link for link in document.links if link.kind in target.relations]
        for link in document.links:
            paths = [label_paths(s.relations.get(link.kind, {})) for s in (self.source, target)]
            free = link.kind in target.other_labels
            found = {x: _translate(x, *paths) or (x if free else None) for x in link.relations}
            lost.update(f"{link.kind} labels {label!r}" for label, new in found.items() if not new)
            labels = list(dict.fromkeys(filter(None, found.values())))
            link.relations = labels if target.several_labels else labels[:1]
            lost["second labels"] += len(labels) - len(link.relations)
        links = len(document.links)
        self._remove(document, {m: why for m in document.mentions if (why := self._objection(m))})
        lost["links of removed mentions"] += links - len(document.links)
        if not target.singletons:
            linked = {m for link in document.links for m in (link.anaphor, *link.antecedents)}
            alone = (e.mentions[0] for e in document.entities if len(e.mentions) == 1)
            self._remove(
                document, {mention: "singletons" for mention in alone if mention not in linked}
            )

    def _remove(self, document: Document, reasons: dict[Mention, str]) -> None:
        self.lost.update(reasons.values())
        remove_mentions(document, reasons)

    def _objection(self, mention: Mention) -> str | None:
        if mention.non_referring and mention.non_referring not in self.target.non_referring:
            return f"non-referring mentions ({mention.non_referring})"
        if mention.form not in self.target.forms:
            return f"{mention.form} mentions"
        if not self.target.discontinuous and len(mention.spans) > 1:
            mention.words = tuple(range(mention.words[0], mention.words[-1] + 1))
            self.lost["gaps in mentions"] += 1
        return None

    def attributes(self, values: dict[str, str]) -> dict[str, str]:
        result = {}
        for name, value in values.items():
            own = self.source.attributes.get(name, Attribute())
            if (new_name := self._names.get(own.shared_name or name)) is None:
                if self.target.other_attributes:
                    result[name] = value
                else:
                    self.lost[f"values of {name}"] += 1
                continue
            theirs = _value_paths(self.target.attributes[new_name])
            if new := _translate(value, _value_paths(own), theirs) if theirs else value:
                result[new_name] = new
            else:
                self.lost[f"values of {name} {value!r}"] += 1
        return result
