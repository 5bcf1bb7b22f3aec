"""Build the report of `antecede stats` from its inputs."""

import os
from collections.abc import Sequence
from pathlib import Path

from antecede.errors import AntecedeError
from antecede.languages.wordnet import open_wordnet
from antecede.reports.corpus_reader import Corpus, CorpusReader, DirectoriesByDocument
from antecede.reports.rendering import Report, Section
from antecede.reports.studies.abstract_anaphora import report_abstract_anaphora
from antecede.reports.studies.bridging import report_bridging
from antecede.reports.studies.cohesion import build_cohesion_sections
from antecede.reports.studies.connective_lexicons import report_lexicons, split_off_lexicons
from antecede.reports.studies.connectives import report_connectives
from antecede.reports.studies.description import describe_corpus
from antecede.reports.studies.factors import UNKNOWN, FactorTable
from antecede.reports.studies.groups import GroupedCorpus
from antecede.reports.studies.lexical_chains import select_wordnets
from antecede.reports.studies.scheme_comparison import compare_schemes
from antecede.reports.studies.sense_anaphora import report_sense_anaphors


def run_study(
    reader: CorpusReader,
    inputs: Corpus,
    by: Sequence[str],
    groups_csv: str | os.PathLike[str] | None,
    compare: Corpus | None,
    depth: int | None,
    wordnet_names: Sequence[str],
) -> Report:
    if depth is not None and depth < 1:
        raise AntecedeError(f"depth must be 1 or more, not {depth}")
    lexicons, sources = split_off_lexicons(reader.find_sources(inputs))
    sections = []
    if directories := reader.read_sources(sources):
        requested = [] if wordnet_names == ["none"] else list(map(open_wordnet, wordnet_names))
        second_annotation = reader.read_corpus(compare) if compare is not None else None
        corpus = _group_corpus(reader, directories, by, Path(groups_csv) if groups_csv else None)
        wordnets, note = select_wordnets(corpus.documents, requested if wordnet_names else None)
        sections = [
            Section("The corpus", [*describe_corpus(corpus)]),
            *build_cohesion_sections(corpus, wordnets, note),
            Section("Bridging and near-identity", [*report_bridging(corpus, depth)]),
            Section("Abstract anaphora", [*report_abstract_anaphora(corpus)]),
            Section("Sense anaphors", [*report_sense_anaphors(corpus)]),
            Section("Connectives", [*report_connectives(corpus)]),
        ]
        if second_annotation is not None:
            parts = compare_schemes(corpus, second_annotation, depth)
            sections.append(Section("Two schemes", [*parts]))
    if lexicons:
        sections.append(Section("Lexicons", [*report_lexicons(lexicons, reader.lang)]))
    if not sections:
        raise AntecedeError("there are no documents to count")
    return Report("Corpus study", reader.notes, sections, input_paths=reader.input_paths)


def _group_corpus(
    reader: CorpusReader,
    directories: DirectoriesByDocument,
    by: Sequence[str],
    groups_csv: Path | None,
) -> GroupedCorpus:
    table = FactorTable(directories, groups_csv)
    factors = table.select_factors([name.strip().lower() for name in by or table.csv_factor_names])
    resolved = reader.resolve_unannotated(list(directories))
    by_index = {index: resolved[d] for index, d in enumerate(directories) if d in resolved}
    default_languages = table.get_languages()
    documents = reader.build_study_documents(
        {d: reader.detect_language(d, default_languages[index]) for index, d in by_index.items()}
    )
    detected_languages = [document.language.code for document in documents]
    corpus = GroupedCorpus(
        documents,
        {
            name: [values[index] or UNKNOWN for index in by_index] if values else detected_languages
            for name, values in factors.items()
        },
    )
    summary = f"Documents: {len(documents):,}. Words: {sum(d.word_count for d in documents):,}."
    if factors:
        summary += f" Groups: {len(corpus.group_names)}, by {' and '.join(factors)}."
    reader.notes[:0] = [summary, *table.notes]
    return corpus
