"""Our two MISC attributes, for what CorefUD and Universal Anaphora have no notation for.

`AntecedeSpan` has brackets as `Entity` has, with an id for each mention. `AntecedeLink` has
`kind:anaphor:antecedents:host:confidence:labels`, with `+` between the items of a list.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import cast, get_args
from urllib.parse import quote, unquote

from antecede.document import Document, Link, LinkKind, Mention, MentionForm, Reading
from antecede.errors import warn
from antecede.formats.chains import link_ends
from antecede.formats.conllu.entity_reader import read_brackets
from antecede.formats.conllu.entity_writer import write_brackets
from antecede.formats.conllu.syntax import DEFAULT_FIELDS, LINK, SPAN, misc_items
from antecede.formats.source import Source

_SECOND = "alternative"
_LINK = re.compile(r"([\w-]+):(\w+):([\w+]*):(\w*):([01](?:\.\d+)?)?:([^:]*)")


def _pairs(link: Link) -> set[tuple[object, ...]]:
    """What the formats' own notations keep of a link."""
    if link.kind == "deixis":
        return {(link.kind, link.anaphor.words[0])}
    return {(link.kind, link.anaphor.entity, target.entity) for target in link.antecedents}


def _has_details(link: Link) -> bool:
    labelled = link.relations and link.kind != "bridging"
    return bool(labelled or link.host) or link.confidence is not None


def extension_by_word(
    document: Document, listed: Mapping[Mention, str], whole: Callable[[Link], bool]
) -> dict[int, dict[str, str]]:
    """`listed` has the mentions that the format lists itself, and its labels for their entities.

    A link that the format does not hold `whole`, or that has more to say, is written here.
    """
    links = [x for x in document.links if _has_details(x) or not whole(x)]
    ours, pairs = set(map(id, links)), {pair for link in links for pair in _pairs(link)}
    links = [x for x in document.links if id(x) in ours or not pairs.isdisjoint(_pairs(x))]
    named = link_ends(links)
    for mention in document.mentions:
        if mention.alternative:
            named.update([mention, *mention.alternative.antecedents])
    held = link_ends(document.links) | listed.keys()
    spans = [
        m
        for m in document.mentions
        if m in named or m not in held or (m in listed and m.form not in ("nominal", "zero"))
    ]
    spans.sort(key=lambda m: m.words)  # the document's order leaves some with gaps tied
    ids = {mention: f"m{number}" for number, mention in enumerate(spans, 1)}
    values: dict[int, dict[str, str]] = defaultdict(dict)
    brackets = write_brackets(((_span(m, listed.get(m)), ids[m]) for m in spans), None)
    for index, text in brackets.items():
        values[index][SPAN] = text
    for index, text in _items(links, ids):
        values[index][LINK] = ",".join(filter(None, [values[index].get(LINK), text]))
    return values


def _span(mention: Mention, label: str | None) -> Mention:
    values = {"same": label} if label else dict(mention.attributes)
    if mention.form not in ("nominal", "zero"):
        values["form"] = mention.form
    if mention.non_referring and not label:
        values["non_referring"] = mention.non_referring
    span = replace(mention, attributes={quote(k): quote(v) for k, v in values.items()})
    if label:
        span.confidence = span.minimal = None
    return span


def _items(links: list[Link], ids: dict[Mention, str]) -> Iterator[tuple[int, str]]:
    def item(kind: str, anaphor: Mention, to: Link | Reading, labels: Iterable[str]) -> str:
        host = ids[to.host] if isinstance(to, Link) and to.host else ""
        confidence = "" if to.confidence is None else str(round(float(to.confidence), 3))
        targets = "+".join(ids[target] for target in to.antecedents)
        return ":".join([kind, ids[anaphor], targets, host, confidence, "+".join(labels)])

    for link in links:
        yield link.anaphor.words[0], item(link.kind, link.anaphor, link, map(quote, link.relations))
    for mention in ids:
        if other := mention.alternative:
            values = other.attributes | {"non_referring": other.non_referring or ""}
            labels = (f"{quote(k)}={quote(v)}" for k, v in values.items() if v)
            yield mention.words[0], item(_SECOND, mention, other, labels)


def read_extension(
    document: Document, miscs: Iterable[str | None], source: Source, lines: list[int]
) -> None:
    """Add to an annotated document. A link here replaces its copy in the format's own notation."""
    items = {i: misc_items(misc) for i, misc in enumerate(miscs) if misc and "Antecede" in misc}
    if not items:
        return
    by_id, new = _read_spans(document, items, source, lines)
    links = [
        link
        for index, item in items.items()
        for text in filter(None, item.get(LINK, "").split(","))
        if (link := _read_link(text, by_id, source, lines[index]))
    ]
    pairs = {pair for link in links for pair in _pairs(link)}
    links += [link for link in document.links if not _pairs(link) <= pairs]
    ends = link_ends(links)
    others = [m for m in document.mentions if m.entity is None and (m.non_referring or m in ends)]
    document.annotate(document.entities, others + new, links)


def _read_spans(
    document: Document, items: dict[int, dict[str, str]], source: Source, lines: list[int]
) -> tuple[dict[str, Mention], list[Mention]]:
    def place(mention: Mention) -> tuple[int, ...]:
        return tuple(i for i in mention.words if not document.words[i].empty) or mention.words

    def label(mention: Mention) -> str | None:
        return None if mention.entity is None else document.entities[mention.entity].label

    listed = defaultdict(list)
    for mention in document.mentions:
        if mention.entity is not None or mention.non_referring:
            listed[place(mention)].append(mention)
    by_id, new = {}, []
    for name, span in read_brackets(document, items, SPAN, DEFAULT_FIELDS, source, lines):
        values = span.attributes = {unquote(k): unquote(v) for k, v in span.attributes.items()}
        if values.get("form") in get_args(MentionForm):
            span.form = cast(MentionForm, values.pop("form"))
        span.non_referring, same = values.pop("non_referring", None), values.pop("same", None)
        if same and (twins := listed[place(span)]):
            # By words first, since another tool may have renamed the entities.
            twin = min(twins, key=lambda m: (label(m) != same, m.entity is not None))
            twin.form = span.form
            if span.head_stated and span.head in twin.words:
                twin.head, twin.head_stated = span.head, True
            by_id[name] = twin
        else:
            new.append(span)
            by_id[name] = span
    return by_id, new


def _read_link(text: str, by_id: dict[str, Mention], source: Source, line: int) -> Link | None:
    """Return the link; a second reading goes to its mention."""
    found = _LINK.fullmatch(text)
    if not found or found[1] not in (_SECOND, *get_args(LinkKind)):
        warn(f"cannot read {LINK}={text}; left out", source, line)
        return None
    kind, anaphor, antecedents, host, number, labels = found.groups("")
    if missing := set(re.findall(r"\w+", f"{anaphor} {antecedents} {host}")) - by_id.keys():
        warn(f"the link {text} names no span {min(missing)}; left out", source, line)
        return None
    targets = [by_id[name] for name in antecedents.split("+") if name]
    confidence, parts = float(number) if number else None, list(filter(None, labels.split("+")))
    if kind == _SECOND:
        values = {unquote(k): unquote(v) for k, _, v in (part.partition("=") for part in parts)}
        reason = values.pop("non_referring", None)
        by_id[anaphor].alternative = Reading(targets, reason, values, confidence)
        return None
    link = Link(cast(LinkKind, kind), by_id[anaphor], targets, list(map(unquote, parts)))
    link.confidence, link.host, link.origin = confidence, by_id.get(host), source.at(line)
    return link
