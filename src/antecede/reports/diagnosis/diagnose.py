"""Build the report of `antecede errors` from a key and its responses."""

from collections.abc import Mapping

from antecede.document import Document
from antecede.errors import AntecedeError, warn
from antecede.evaluation.alignment import pair_documents
from antecede.evaluation.comparison import Comparison
from antecede.evaluation.scoring import usable_settings
from antecede.evaluation.settings import Settings
from antecede.reports.corpus_reader import Corpus, CorpusReader
from antecede.reports.diagnosis.anaphors import AnaphorClassifier
from antecede.reports.diagnosis.response_analysis import ResponseAnalysis, build_view
from antecede.reports.diagnosis.sections import build_sections
from antecede.reports.rendering import Report
from antecede.reports.study_document import StudyDocument, is_parsed


def diagnose_responses(
    reader: CorpusReader, key: Corpus, responses: Mapping[str, Corpus], settings: Settings
) -> Report:
    if not responses:
        raise AntecedeError("give a key and at least one response")
    key_documents = reader.read_corpus(key)
    if not any(document.mentions for document in key_documents):
        raise AntecedeError("the key has no mentions, so there is nothing to compare with")
    comparisons = {}
    for name, response in responses.items():
        response_documents = reader.read_corpus(response)
        if not any(document.mentions for document in response_documents):
            warn("this response has no mentions", name)
        try:
            pairs = pair_documents(key_documents, response_documents)
            effective_settings = usable_settings(settings, pairs)
            comparisons[name] = [Comparison(*pair, effective_settings) for pair in pairs]
        except AntecedeError as error:
            raise AntecedeError(str(error), name) from None
        reader.notes.append(f"{name}: {effective_settings}|documents:{len(pairs)}")
    keys = _build_keys(reader, key_documents, list(comparisons.values()))
    classifiers = list(map(AnaphorClassifier, keys))
    systems = {
        name: list(map(ResponseAnalysis, classifiers, comparisons[name], strict=True))
        for name in comparisons
    }
    views = [
        build_view(study_document, {name: systems[name][index] for name in systems})
        for index, study_document in enumerate(keys)
    ]
    sections = build_sections(systems)
    return Report("Error analysis", reader.notes, sections, views, reader.input_paths)


def _build_keys(
    reader: CorpusReader, documents: list[Document], systems: list[list[Comparison]]
) -> list[StudyDocument]:
    """A key without trees uses those of the first response with the same words, or is parsed."""
    languages = {document: reader.detect_language(document) for document in documents}
    keys = {}
    for comparison in (comparison for system in reversed(systems) for comparison in system):
        key, response = comparison.key.document, comparison.response.document
        if (
            not is_parsed(key.words)
            and is_parsed(response.words)
            and comparison.units[0] == comparison.units[1]
        ):
            keys[key] = StudyDocument(key, languages[key], response)
    if keys:
        reader.notes.append("Where the key has no trees, classes and causes follow a response's.")
    remaining = {document: code for document, code in languages.items() if document not in keys}
    keys |= {built.document: built for built in reader.build_study_documents(remaining)}
    return [keys[document] for document in documents]
