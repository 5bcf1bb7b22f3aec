"""The tables and plots of an error analysis, with separate columns for each system."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import fmean

from antecede.reports.diagnosis.anaphors import (
    CORRECT,
    FALSE_ANAPHOR,
    HEAD_CLASSES,
    OUTCOMES,
    PRONOUN_CLASSES,
    UNPARSED_PRONOUN,
    AnaphorClassifier,
    Decision,
    measure_sentence_distance,
)
from antecede.reports.diagnosis.causes import CAUSES, CauseClassifier
from antecede.reports.diagnosis.entity_errors import ERROR_KINDS, compute_f1_scores
from antecede.reports.diagnosis.response_analysis import ResponseAnalysis
from antecede.reports.rendering import Cell, Count, Example, Part, Plot, Section, Table
from antecede.reports.rendering.plots import draw_bar_chart
from antecede.reports.rendering.tables import (
    Observation,
    build_cross_table,
    get_bin_label,
    list_bin_labels,
)
from antecede.reports.study_document import is_parsed

Systems = dict[str, list[ResponseAnalysis]]
"""For each system's name, its analysis of each document."""
_DISTANCE_BINS, _LENGTH_BINS = (0, 1, 2, 3, 6, 11), (1, 2, 3, 5, 10)


def build_sections(systems: Systems) -> list[Section]:
    return [
        Section("Scores", [*_report_scores(systems)]),
        Section("Entity errors", [*_report_entity_errors(systems)]),
        Section("Anaphors", [*_report_anaphors(systems)]),
        Section("Pronoun classes", [*_report_pronouns(systems)]),
        Section("Likely causes", [_tabulate_causes(systems)]),
    ]


def _report_scores(systems: Systems) -> Iterator[Part]:
    rows: list[list[Cell]] = [
        [name, *compute_f1_scores(analysis.counts for analysis in analyses)]
        for name, analyses in systems.items()
    ]
    yield Table("scores", "F1", ["response", "MUC", "B³", "CEAF-e", "CoNLL"], rows)
    rows = []
    for document_analyses in zip(*systems.values(), strict=True):
        rows.append(row := [document_analyses[0].key.document.id])
        for analysis in document_analyses:
            examples = [example for _, example in analysis.error_examples]
            row += compute_f1_scores([analysis.counts])[-1], Count.from_examples(examples)
    header = ["document", *_build_headings(systems, "CoNLL", "errors")]
    yield Table("documents", "Each document", header, rows, collapsed=True)


def _build_headings(systems: Systems, *names: str) -> list[str]:
    return [f"{s}: {name}" if len(systems) > 1 else name for s in systems for name in names]


def _report_entity_errors(systems: Systems) -> Iterator[Part]:
    rows: list[list[Cell]] = [[kind] for kind in ERROR_KINDS]
    gains = {}
    for name, analyses in systems.items():
        baseline = compute_f1_scores(analysis.counts for analysis in analyses)[-1]
        gains[name] = [
            compute_f1_scores(a.corrected_counts[kind] for a in analyses)[-1] - baseline
            for kind in ERROR_KINDS
        ]
        for row, gain in zip(rows, gains[name], strict=True):
            examples = [e for a in analyses for kind, e in a.error_examples if kind == row[0]]
            row += Count.from_examples(examples), gain
        ranked = sorted(zip(gains[name], ERROR_KINDS, strict=True), reverse=True)[:3]
        if largest := [f"{kind} (+{gain:.2f})" for gain, kind in ranked if gain > 1e-9]:
            yield f"The largest error classes of {name}, in CoNLL F1: {', '.join(largest)}."
    title = "The CoNLL F1 gained by correcting each kind of error"
    note = "Each kind is corrected separately, so the gains do not sum to the total loss."
    header = ["error", *_build_headings(systems, "errors", "F1 gain")]
    yield Table("entity-errors", "Errors in entities", header, rows, note)
    draw = partial(draw_bar_chart, ERROR_KINDS, gains, "points of CoNLL F1")
    yield Plot("entity-errors", title, draw)


def _tabulate_by_system(
    name: str,
    title: str,
    observations: Iterator[Observation],
    systems: Systems,
    order: Sequence[str],
    note: str,
) -> Table:
    heading = name.removesuffix("s")
    table = build_cross_table(
        name, title, heading, observations, [*systems], order=order, note=note
    )
    del table.header[1]  # the total over systems is meaningless
    for row in table.rows:
        del row[1]
    return table


def _report_anaphors(systems: Systems) -> Iterator[Part]:
    observations = (
        ([decision.outcome], name, example)
        for name, analyses in systems.items()
        for analysis in analyses
        for decision, example in analysis.decisions.items()
    )
    note = (
        "An anaphor is any mention of a chain but the first, and its antecedent is right if it is "
        "in the same chain. A false anaphor is one in the response only."
    )
    title = "Anaphor outcomes"
    yield _tabulate_by_system("outcomes", title, observations, systems, OUTCOMES, note)
    yield from _report_error_rates(
        "head-match",
        "Errors by head match (Wiseman et al.)",
        systems,
        HEAD_CLASSES,
        lambda classifier, decision: classifier.classify_head_match(decision.anaphor),
        "A name or noun has a head match if any earlier mention has the same head word.",
    )
    yield from _report_error_rates(
        "distance",
        "Errors by the sentences back to the nearest antecedent",
        systems,
        list_bin_labels(_DISTANCE_BINS),
        lambda classifier, decision: get_bin_label(
            measure_sentence_distance(classifier.key, decision), _DISTANCE_BINS
        ),
    )
    yield from _report_error_rates(
        "length",
        "Errors by the anaphor's length in words",
        systems,
        list_bin_labels(_LENGTH_BINS),
        lambda _, decision: get_bin_label(len(decision.anaphor.words), _LENGTH_BINS),
    )


def _report_pronouns(systems: Systems) -> Iterator[Part]:
    all_parsed = all(is_parsed(analysis.key.words) for analysis in next(iter(systems.values())))
    report_rates = partial(
        _report_error_rates,
        systems=systems,
        classes=PRONOUN_CLASSES if all_parsed else (*PRONOUN_CLASSES, UNPARSED_PRONOUN),
        classify=lambda classifier, decision: classifier.classify_pronoun_function(
            decision.anaphor
        ),
        normalize=True,
    )
    note = "Normalised: divided by the system's mean rate over the classes that occur."
    yield from report_rates("pronouns", "Errors by pronoun class (Toldova et al.)", note=note)
    note = "As in the paper: of the pronouns that a response links, those that it links wrongly."
    title = "Precision errors by class"
    yield from report_rates("pronoun-precision", title, note=note, precision=True)


def _report_error_rates(
    name: str,
    title: str,
    systems: Systems,
    classes: Sequence[str],
    classify: Callable[[AnaphorClassifier, Decision], str | None],
    note: str = "",
    normalize: bool = False,
    precision: bool = False,
) -> Iterator[Part]:
    """Report rates over the key's anaphors or, with `precision`, over the response's."""
    rows: dict[str, list[Cell]] = {label: [label] for label in classes}
    rates_by_system = {}
    for system, analyses in systems.items():
        anaphors: dict[str | None, list[Example]] = defaultdict(list)
        errors: dict[str | None, list[Example]] = defaultdict(list)
        for analysis in analyses:
            for decision, example in analysis.decisions.items():
                if decision.response_antecedent if precision else decision.outcome != FALSE_ANAPHOR:
                    anaphors[label := classify(analysis.classifier, decision)].append(example)
                    errors[label] += [example] * (decision.outcome != CORRECT)
        rates = {c: 100 * len(errors[c]) / len(anaphors[c]) for c in classes if anaphors[c]}
        mean = fmean(rates.values() or [0])
        for label, row in rows.items():
            if precision:
                row.append(Count.from_examples(anaphors[label]))
            elif len(row) == 1:  # the key's anaphors are the same for every system
                examples = [example._replace(wrong=(), note="") for example in anaphors[label]]
                row.append(Count.from_examples(examples))
            row += Count.from_examples(errors[label]), rates.get(label)
            row += [rates[label] / mean if label in rates and mean else None] * normalize
        rates_by_system[system] = rates
    names = [*["linked"] * precision, "errors", "rate %", *["normalised"] * normalize]
    header = ["class", *["anaphors"] * (not precision), *_build_headings(systems, *names)]
    yield Table(name, title, header, list(rows.values()), note)
    if (labels := [label for label in classes if label in rates]) and not precision:
        series = {s: [rates_by_system[s][label] for label in labels] for s in systems}
        yield Plot(name, title, partial(draw_bar_chart, labels, series, "errors, % of anaphors"))


def _tabulate_causes(systems: Systems) -> Table:
    classifiers = [CauseClassifier(analysis.key) for analysis in next(iter(systems.values()))]
    observations = (
        (classifier.list_causes(decision), name, example)
        for name, analyses in systems.items()
        for analysis, classifier in zip(analyses, classifiers, strict=True)
        for decision, example in analysis.decisions.items()
        if decision.outcome != CORRECT
    )
    note = "Each incorrect anaphor counts under every cause that applies."
    title = "Likely causes of errors"
    return _tabulate_by_system("causes", title, observations, systems, CAUSES, note)
