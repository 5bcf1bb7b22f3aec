"""Coreference and lexical chains by group, after Kunz, Lapshinova-Koltunski and Martínez (2016)."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

import pandas as pd

from antecede.languages.wordnet import Wordnet
from antecede.reports.rendering import Cell, Count, Example, Part, Plot, Section, Table
from antecede.reports.rendering.plots import MIN_BOX_SAMPLE_SIZE, draw_box_plots
from antecede.reports.rendering.tables import PValue
from antecede.reports.studies.groups import GroupedCorpus, GroupObservation
from antecede.reports.studies.lexical_chains import RELATIONS, LexicalChainer
from antecede.reports.studies.profiles import (
    MAX_GROUPS,
    convert_frame,
    report_correspondence,
    report_profiles,
)
from antecede.reports.studies.statistics import InsufficientDataError, run_anova
from antecede.reports.study_document import StudyDocument

_CHAIN_KINDS = "coreference", "lexical"
_MEASURE_UNITS = {"length": "elements a chain", "number": "chains a document", "distance": "words"}


class _CohesiveChain(NamedTuple):
    starts: list[int]
    """The index of each element's first word."""
    example: Example


_ChainsByKind = dict[str, list[_CohesiveChain]]


def build_cohesion_sections(
    corpus: GroupedCorpus, wordnets: dict[str, Wordnet], wordnet_note: str
) -> list[Section]:
    chains, ties = _find_chains(corpus.documents, wordnets)
    features = pd.DataFrame(
        [_compute_features(d, chains[d]) for d in corpus.documents], dtype=float
    )
    labels = pd.Series(corpus.group_by_document.values())
    relations = corpus.count_by_group(
        "relations",
        "Ties by semantic relation",
        "relation",
        ties,
        order=["identity", "repetition", *(RELATIONS if wordnets else ())],
        note="Each element of a chain but the first has one tie. A relation says what it is to "
        "the earlier one: a hyponym follows a more general noun.",
    )
    by_document = features.set_axis([d.document.id for d in corpus.documents])
    by_document.insert(0, "group", labels.tolist())
    chain_parts: list[Part] = [
        wordnet_note,
        _tabulate_means(corpus, chains, features),
        convert_frame("documents", "Chain features of each document", "document", by_document),
    ]
    relation_parts: list[Part] = [relations]
    group_count = len(corpus.group_names)
    if group_count > MAX_GROUPS:
        chain_parts.append(f"With more than {MAX_GROUPS} groups there are no plots or tests.")
    else:
        chain_parts += _iter_box_plots(corpus, features, labels)
    if group_count == 1:
        chain_parts.append("Tests and comparisons take two or more groups; name them with --by.")
    elif group_count <= MAX_GROUPS:
        by_group = features.groupby(labels)
        means = by_group.mean().loc[corpus.group_names].fillna(0)
        counts = relations.frame().iloc[:, 1:].T
        chain_parts += _report_anova(corpus, features)
        chain_parts += report_profiles("features", "chain features", means, has_counts=False)
        relation_parts += report_profiles(
            "relations", "semantic relations", counts, has_counts=True
        )
        relation_parts += report_correspondence(means.join(counts.div(by_group.size(), axis=0)))
    return [
        Section("Coreference and lexical chains", chain_parts),
        Section("Semantic relations", relation_parts),
    ]


def _find_chains(
    documents: list[StudyDocument], wordnets: dict[str, Wordnet]
) -> tuple[dict[StudyDocument, _ChainsByKind], list[GroupObservation]]:
    """Return the chains of each document, and all their ties, labelled by relation."""
    codes = {document.language.code for document in documents}
    chainers = {code: LexicalChainer(wordnets.get(code)) for code in codes}
    chains: dict[StudyDocument, _ChainsByKind] = {}
    ties: list[GroupObservation] = []
    for document in documents:
        by_kind = chains[document] = {kind: [] for kind in _CHAIN_KINDS}
        for chain in document.chains:
            starts = [mention.words[0] for mention in chain]
            example = document.build_example(chain[0], chain[1:])
            by_kind["coreference"].append(_CohesiveChain(starts, example))
            for antecedent, anaphor in pairwise(chain):
                ties.append((["identity"], document, document.build_example(anaphor, [antecedent])))
        lexical_chains, lexical_ties = chainers[document.language.code].build_chains(document)
        for nouns in lexical_chains:
            spans = tuple(document.get_span(noun.first, noun.last) for noun in nouns)
            example = Example(document.document, spans[:1], spans[1:])
            by_kind["lexical"].append(_CohesiveChain([noun.first for noun in nouns], example))
        for noun, earlier, relation in lexical_ties:
            spans = tuple(document.get_span(n.first, n.last) for n in (noun, earlier))
            ties.append(([relation], document, Example(document.document, spans[:1], spans[1:])))
    return chains, ties


def _compute_features(document: StudyDocument, by_kind: _ChainsByKind) -> dict[str, float | None]:
    features: dict[str, float | None] = {}
    offsets = document.overt_offsets
    for kind, chains in by_kind.items():
        distances = [offsets[b] - offsets[a] for chain in chains for a, b in pairwise(chain.starts)]
        features[f"{kind} length"] = fmean(len(c.starts) for c in chains) if chains else None
        features[f"{kind} number"] = len(chains)
        features[f"{kind} distance"] = fmean(distances) if chains else None
    return features


def _tabulate_means(
    corpus: GroupedCorpus, chains: dict[StudyDocument, _ChainsByKind], features: pd.DataFrame
) -> Table:
    row_indices = {document: index for index, document in enumerate(corpus.documents)}
    rows: dict[str, list[Cell]] = {}
    for _, documents in corpus.list_columns():
        means = features.iloc[[row_indices[document] for document in documents]].mean().dropna()
        word_count = sum(document.word_count for document in documents)
        for kind in _CHAIN_KINDS:
            examples = [chain.example for d in documents for chain in chains[d][kind]]
            cells: dict[str, Cell] = {"chains": Count.from_examples(examples)}
            cells["per 1,000 words"] = 1000 * len(examples) / word_count if word_count else None
            cells |= {measure: means.get(f"{kind} {measure}") for measure in _MEASURE_UNITS}
            for name, cell in cells.items():
                rows.setdefault(f"{kind} {name}", []).append(cell)
    return Table(
        "chains",
        "Chain length, number and distance",
        ["measure", *(name for name, _ in corpus.list_columns())],
        [[name, *cells] for name, cells in rows.items()],
        "Length, number and distance are means over documents. Distance is in words, from the "
        "start of one element to the start of the next.",
    )


def _iter_box_plots(
    corpus: GroupedCorpus, features: pd.DataFrame, labels: pd.Series
) -> Iterator[Plot]:
    for measure, unit in _MEASURE_UNITS.items():
        panels = {}
        for kind in _CHAIN_KINDS:
            samples = dict(iter(features[f"{kind} {measure}"].groupby(labels)))
            panels[f"{kind} chains"] = {g: samples[g].dropna().tolist() for g in corpus.group_names}
        yield Plot(
            f"chain-{measure}",
            f"Chain {measure}, with a value for each document",
            partial(draw_box_plots, panels, unit),
            "Where two notches do not overlap, the medians probably differ. A diamond is the mean. "
            f"A group of fewer than {MIN_BOX_SAMPLE_SIZE} documents shows them as points.",
        )


def _report_anova(corpus: GroupedCorpus, features: pd.DataFrame) -> Iterator[Part]:
    rows: list[list[Cell]] = []
    features_by_message: dict[str, list[str]] = {}  # `{}` in a message stands for the features
    for name in features:
        try:
            effects, caveats = run_anova(features[name], pd.DataFrame(corpus.factors))
            messages = [f"The ANOVA of {{}} is partial: {caveat}." for caveat in caveats]
        except InsufficientDataError as error:
            effects, messages = [], [f"No ANOVA of {{}}: {error}."]
        rows += [[name, *effect[:4], PValue(effect.p), effect.eta_squared] for effect in effects]
        for message in messages:
            features_by_message.setdefault(message, []).append(name)
    if rows:
        header = ["measure", "term", "df", "residual df", "F", "p", "η²"]
        note = "Type II sums of squares, over documents. η² is a term's share of the total."
        yield Table("anova", "Analysis of variance", header, rows, note)
    for message, names in features_by_message.items():
        subject = "the chain features" if len(names) == features.shape[1] else ", ".join(names)
        yield message.replace("{}", subject, 1)
