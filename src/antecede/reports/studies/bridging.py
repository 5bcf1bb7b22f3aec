"""Bridging and near-identity, after Grishina (2016)."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from statistics import fmean
from typing import NamedTuple

from antecede.document import Document, Link, Mention
from antecede.reports.rendering import Cell, Count, Example, Part, Plot, Table
from antecede.reports.rendering.plots import draw_bubble_chart
from antecede.reports.rendering.tables import PValue, get_bin_label, list_bin_labels
from antecede.reports.studies.groups import GroupedCorpus
from antecede.reports.studies.statistics import InsufficientDataError, compute_spearman
from antecede.reports.study_document import StudyDocument
from antecede.schemes import ancestors, default_scheme, label_paths
from antecede.schemes.mapping import guess_scheme

LINK_KINDS = "bridging", "near-identity"
NO_LABEL = "no label"
_DISTANCE_BINS = 1, 6, 11, 21, 51, 101


class _LinkRecord(NamedTuple):
    document: StudyDocument
    link: Link
    example: Example
    distance: int | None
    """In words; negative if the antecedent follows. None if it is absent or overlaps."""


def truncate_label(label: str, depth: int | None) -> str:
    return "/".join(label.split("/")[:depth])


def report_bridging(corpus: GroupedCorpus, depth: int | None) -> Iterator[Part]:
    for kind in LINK_KINDS:
        by_document = {
            d: [_build_record(d, link) for link in d.document.links if link.kind == kind]
            for d in corpus.documents
        }
        if not (records := [record for d in by_document for record in by_document[d]]):
            yield f"The corpus has no {kind} links."
            continue
        yield from _report_relations(corpus, records, depth)
        yield corpus.count_by_group(
            f"{kind}-distances",
            f"Distance to the antecedent in {kind}",
            "words",
            (([_get_distance_label(r)], r.document, r.example) for r in records),
            order=["contained", "antecedent follows", *list_bin_labels(_DISTANCE_BINS)],
            note="From the antecedent's first word to the anaphor's. Contained: they share words.",
        )
        columns = [
            _compute_measures([record for d in documents for record in by_document[d]], documents)
            for _, documents in corpus.list_columns()
        ]
        yield Table(
            f"{kind}-chains",
            f"Coreference chains and {kind}",
            ["measure", *(name for name, _ in corpus.list_columns())],
            [[name, *(column[name] for column in columns)] for name in columns[0]],
            "A chain has a bridge if one of its mentions is the antecedent. Distances leave out "
            "contained pairs, and are negative where the antecedent follows. Spearman's ρ is of "
            "length with bridges, over all chains.",
        )
        chains = _count_links_by_chain(records, corpus.documents)
        if points := Counter((len(chain), count) for _, chain, count in chains):
            draw = partial(draw_bubble_chart, points, "mentions in the chain", f"{kind} anaphors")
            title = f"The length of chains, and the {kind} anaphors that point to them"
            yield Plot(f"{kind}-chains", title, draw, "A larger point holds more chains.")


def _build_record(document: StudyDocument, link: Link) -> _LinkRecord:
    anaphor, offsets = link.anaphor, document.overt_offsets
    disjoint = [m for m in link.antecedents if set(m.words).isdisjoint(anaphor.words)]
    distances = [offsets[anaphor.words[0]] - offsets[mention.words[0]] for mention in disjoint]
    example = document.build_example(anaphor, link.antecedents, ", ".join(link.relations))
    return _LinkRecord(document, link, example, min(distances, key=abs, default=None))


def _get_distance_label(record: _LinkRecord) -> str:
    if record.distance is None:
        return "contained" if record.link.antecedents else "no antecedent"
    if record.distance < 0:
        return "antecedent follows"
    return get_bin_label(record.distance, _DISTANCE_BINS)


def _report_relations(
    corpus: GroupedCorpus, records: list[_LinkRecord], depth: int | None
) -> Iterator[Part]:
    kind, links = records[0].link.kind, [record.link for record in records]
    if not any(link.relations for link in links):
        yield f"The {kind} links have no relation labels."
        return
    scheme = guess_scheme(Document("", links=links), default_scheme())
    shared_paths = label_paths(scheme.relations.get(kind, {}))
    tables: list[tuple[str, str, dict[str, str]]] = [("relations", f"Relations of {kind}", {})]
    if any(shared_paths.get(label, label) != label for link in links for label in link.relations):
        title = f"Relations of {kind}, in the hierarchy that schemes share"
        tables.append(("shared", title, shared_paths))
    for name, title, paths in tables:
        observations = []
        for document, link, example, _ in records:
            labels = (truncate_label(paths.get(label, label), depth) for label in link.relations)
            levels = {level for label in labels for level in ancestors(label)}
            observations.append((levels or {NO_LABEL}, document, example))
        all_levels = {level for levels, _, _ in observations for level in levels}
        yield corpus.count_by_group(
            f"{kind}-{name}",
            title,
            "relation",
            observations,
            order=sorted(all_levels, key=lambda level: level.split("/")),
            note="A link counts under each of its labels, and at each level above them.",
            collapsed=bool(paths),
        )


def _count_links_by_chain(
    records: list[_LinkRecord], documents: list[StudyDocument]
) -> list[tuple[StudyDocument, list[Mention], int]]:
    """Return each chain with the number of links whose antecedent is in it."""
    counts = Counter(
        (r.document, entity) for r in records for entity in {m.entity for m in r.link.antecedents}
    )
    return [(d, chain, counts[d, chain[0].entity]) for d in documents for chain in d.chains]


def _compute_mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None


def _compute_measures(
    records: list[_LinkRecord], documents: list[StudyDocument]
) -> dict[str, Cell]:
    anaphors = {record.link.anaphor: record.example for record in records}
    chains = _count_links_by_chain(records, documents)
    started = [(document, chain) for document, chain, _ in chains if chain[0] in anaphors]
    linked = [
        document.build_example(chain[0], chain[1:], f"bridges: {count}")
        for document, chain, count in chains
        if count
    ]
    distances = [record.distance for record in records if record.distance is not None]
    rho: Cell
    p_value: Cell
    try:
        rho, probability = compute_spearman([(len(chain), count) for _, chain, count in chains])
        p_value = PValue(probability)
    except InsufficientDataError as error:
        rho = p_value = str(error)
    return {
        "anaphors": Count.from_examples(list(anaphors.values())),
        "anaphors that start a chain": Count.from_examples(
            [d.build_example(chain[0], chain[1:]) for d, chain in started], len(anaphors)
        ),
        "mean length of those chains": _compute_mean([len(chain) for _, chain in started]),
        "chains with a bridge": Count.from_examples(linked, len(chains)),
        "mean length with a bridge": _compute_mean([len(c) for _, c, count in chains if count]),
        "mean length without": _compute_mean([len(c) for _, c, count in chains if not count]),
        "mean distance": _compute_mean(distances),
        "mean distance back": _compute_mean([d for d in distances if d > 0]),
        "mean distance forward": _compute_mean([d for d in distances if d < 0]),
        "longest distance": max(map(abs, distances), default=None),
        "Spearman's ρ": rho,
        "p": p_value,
    }
