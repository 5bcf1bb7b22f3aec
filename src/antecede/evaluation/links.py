"""Scores of non-referring expressions, mention attributes, and links other than identity."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial

from antecede.document import Link, Mention
from antecede.evaluation.anaphors import Results
from antecede.evaluation.comparison import Comparison, Side
from antecede.evaluation.counts import Counts
from antecede.evaluation.matching import match_mentions

Pair = tuple[list[Link], list[Link]]
"""The links of a key anaphor, and those of the response anaphor that stands for it."""

_TO_CLAUSES = "deixis", "ellipsis", "connective"
_ATTRIBUTES = "gender", "number", "person", "function", "type", "status", "generic"


def _match(
    comparison: Comparison, key: Iterable[Mention], response: Iterable[Mention], exact: bool = False
) -> dict[Mention, Mention]:
    settings = replace(comparison.settings, match="exact") if exact else comparison.settings
    ours = [comparison.key.placed[m] for m in key]
    theirs = [comparison.response.placed[m] for m in response]
    pairs = match_mentions(ours, theirs, settings).items()
    return {ours[row].mention: theirs[column].mention for row, column in pairs}


def matched_mentions(comparison: Comparison) -> dict[Mention, Mention]:
    """Match all mentions. Those that only end a link come last, as they share others' heads."""
    sides = comparison.key.placed, comparison.response.placed
    proper = ([m for m in own if m.entity is not None or m.non_referring] for own in sides)
    matched = _match(comparison, next(proper), next(proper))
    taken = {*matched.values()}
    left = [m for m in sides[0] if m not in matched], [m for m in sides[1] if m not in taken]
    return matched | _match(comparison, *left)


def _by_label(name: str, labels: Sequence[tuple[Collection[str], Collection[str]]]) -> Results:
    """The parts of a macro-average, from each item's labels in the key and in the response."""
    for label in sorted({label for pair in labels for own in pair for label in own}):
        has = [(label in ours, label in theirs) for ours, theirs in labels]
        sizes = sum(a for a, _ in has), sum(b for _, b in has)
        yield f"{name}/{label}", Counts.of(has.count((True, True)), *sizes)


def non_referring(comparison: Comparison, use: bool = False) -> Results:
    """With `use`, a mention that keeps its entity counts as the type in its attribute `use`."""
    gold, found = (
        {
            m: kind
            for m in side.document.mentions
            if (kind := m.non_referring or (m.attributes.get("use") if use else None))
        }
        for side in (comparison.key, comparison.response)
    )
    if not gold and not found:
        return
    matched = matched_mentions(comparison)
    pairs = [(kind, found.get(matched[m])) for m, kind in gold.items() if m in matched]
    yield "non-referring", Counts.of(sum(b is not None for _, b in pairs), len(gold), len(found))
    for kind in sorted({*gold.values(), *found.values()}):
        sizes = ([*own.values()].count(kind) for own in (gold, found))
        yield f"non-referring:{kind}", Counts.of(pairs.count((kind, kind)), *sizes)


def attribute_scores(comparison: Comparison) -> Results:
    """Of matched mentions that have the attribute in the key, if the response gives it at all."""
    key, response = comparison.key, comparison.response
    ours, theirs = ({n for m in side.placed for n in m.attributes} for side in (key, response))
    names = [name for name in _ATTRIBUTES if name in ours & theirs]
    minimal = all(any(m.minimal for m in side.placed) for side in (key, response))
    matched = matched_mentions(comparison) if names or minimal else {}
    pairs = [(a, b) for a, b in matched.items() if b.entity is not None or b.non_referring]
    for name in names:
        values = [[[m.attributes[name]] if name in m.attributes else [] for m in p] for p in pairs]
        yield from _by_label(f"attribute:{name}", [(a, b) for a, b in values if a])
    if minimal:
        spans = [(key.placed[a], response.placed[b]) for a, b in pairs if a.minimal]
        words = [
            [["in" if u in m.minimal else "out"] for m in p] for p in spans for u in p[0].units
        ]
        yield from _by_label("minimal:words", [(a, b) for a, b in words])
        right = sum({*a.minimal} == {*b.minimal} for a, b in spans)
        yield "minimal:exact", Counts.of(right, len(spans), len(spans))


def by_anaphor(side: Side, kind: str) -> dict[Mention, list[Link]]:
    links = defaultdict(list)
    for link in side.document.links:
        if link.kind == kind:
            links[link.anaphor].append(link)
    return dict(links)


def paired(comparison: Comparison, kind: str) -> list[Pair]:
    """The anaphors that both sides have. A connective must have exactly the same words."""
    gold, found = by_anaphor(comparison.key, kind), by_anaphor(comparison.response, kind)
    matched = _match(comparison, gold, found, exact=kind == "connective")
    return [(gold[ours], found[theirs]) for ours, theirs in matched.items()]


def _antecedents(links: list[Link]) -> list[Mention]:
    return [mention for link in links for mention in link.antecedents]


def _referent(mention: Mention) -> object:
    return mention if mention.entity is None else mention.entity


def _targets(links: list[Link], back: dict[Mention, Mention] | None = None) -> set[object]:
    own = _antecedents(links)
    if back is None:
        return set(map(_referent, own))
    return {_referent(back[m]) if m in back else ("unmatched", m) for m in own}


def link_scores(comparison: Comparison) -> Results:
    sides = comparison.key, comparison.response
    for kind in sorted({link.kind for side in sides for link in side.document.links}):
        yield from kind_scores(comparison, kind)


def resolved(comparison: Comparison, kind: str) -> set[Mention]:
    """The response's anaphors that have a right antecedent; of a split link, all must be."""
    back = {theirs: ours for ours, theirs in matched_mentions(comparison).items()}

    def is_right(ours: list[Link], theirs: list[Link]) -> bool:
        if kind in _TO_CLAUSES:
            return _agree(comparison, _antecedents(ours), _antecedents(theirs))
        gold, found = _targets(ours), _targets(theirs, back)
        return gold == found or (kind != "split" and bool(gold & found))

    return {pair[1][0].anaphor for pair in paired(comparison, kind) if is_right(*pair)}


def _agree(
    comparison: Comparison, ours: list[Mention], theirs: list[Mention], exact: bool = False
) -> bool:
    """Clauses are matched within each pair of links, since many of them share a head."""
    return bool(_match(comparison, ours, theirs, exact)) or not (ours or theirs)


def kind_scores(comparison: Comparison, kind: str) -> Results:
    """A nominal antecedent is right if it is any mention of the key antecedent's entity."""
    gold, found = by_anaphor(comparison.key, kind), by_anaphor(comparison.response, kind)
    pairs, sizes = paired(comparison, kind), (len(gold), len(found))
    yield f"{kind}:recognition", Counts.of(len(pairs), *sizes)
    if kind in _TO_CLAUSES:
        yield from _clause_scores(comparison, kind, pairs, sizes)
    elif kind == "split":
        back = {theirs: ours for ours, theirs in matched_mentions(comparison).items()}
        sets = [(_targets(ours), _targets(theirs, back)) for ours, theirs in pairs]
        yield "split:strict", Counts.of(sum(a == b for a, b in sets), *sizes)
        parts = (
            sum(len(_targets(v)) for v in gold.values()),
            sum(len(_targets(v, back)) for v in found.values()),
        )
        yield "split:lenient", Counts.of(sum(len(a & b) for a, b in sets), *parts)
    else:
        yield f"{kind}:resolution", Counts.of(len(resolved(comparison, kind)), *sizes)
    labels = [[{x for link in own for x in link.relations} for own in pair] for pair in pairs]
    yield from _by_label(f"{kind}:label", [(ours, theirs) for ours, theirs in labels])
    if kind == "connective":
        senses = [[{(*x.lower().split("/")[:2],) for x in own} for own in pair] for pair in labels]
        agreed = [bool(ours & theirs) for ours, theirs in senses if ours]
        yield "connective:sense", Counts.of(sum(agreed), len(agreed), len(agreed))


def _clause_scores(
    comparison: Comparison, kind: str, pairs: list[Pair], sizes: tuple[int, int]
) -> Results:
    agree = partial(_agree, comparison)
    ends = [(_antecedents(ours), _antecedents(theirs)) for ours, theirs in pairs]
    right = [agree(*own) for own in ends]
    yield f"{kind}:resolution", Counts.of(sum(right), *sizes)
    if kind == "connective":
        hosts = [[[link.host for link in own if link.host] for own in pair] for pair in pairs]
        both = sum(first and agree(a, b) for first, (a, b) in zip(right, hosts, strict=True))
        yield "connective:arguments", Counts.of(both, *sizes)
    if kind == "ellipsis":
        yield "ellipsis:exact", Counts.of(sum(agree(a, b, exact=True) for a, b in ends), *sizes)
        yield "ellipsis:tokens", _token_overlap(comparison, ends, *sizes)


def _token_overlap(
    comparison: Comparison,
    antecedents: list[tuple[list[Mention], list[Mention]]],
    in_key: int,
    in_response: int,
) -> Counts:
    """Bos and Spenader 2011: each antecedent's share of right words, averaged over the targets."""
    recalled = precise = 0.0
    for pair in antecedents:
        ours, theirs = (
            {unit for mention in own for unit in side.placed[mention].units}
            for side, own in zip((comparison.key, comparison.response), pair, strict=True)
        )
        if shared := len(ours & theirs):
            recalled, precise = recalled + shared / len(ours), precise + shared / len(theirs)
        elif ours == theirs:
            recalled, precise = recalled + 1, precise + 1
    return Counts(recalled, in_key, precise, in_response)
