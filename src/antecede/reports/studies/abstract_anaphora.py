"""Anaphors of clauses and longer segments, after Nedoluzhko and Lapshinova-Koltunski (2016)."""

from collections.abc import Iterator
from itertools import groupby

from antecede.document import Mention
from antecede.languages.detection import language_name
from antecede.reports.rendering import Part
from antecede.reports.rendering.tables import build_cross_table
from antecede.reports.studies.groups import GroupedCorpus
from antecede.reports.study_document import StudyDocument

_ANTECEDENT_SIZES = "verb or verb phrase", "clause", "sentence", "several sentences"
_PRONOUN_FORMS = {
    "demonstrative": "demonstrative head",
    "adverb": "pronominal, local or temporal adverb",
    "relative": "relative pronoun",
}


def report_abstract_anaphora(corpus: GroupedCorpus) -> Iterator[Part]:
    records = [
        (
            document,
            _classify_form(document, anaphor),
            _classify_size(document, segments),
            document.build_example(anaphor, segments),
        )
        for document in corpus.documents
        for anaphor, segments in _find_abstract_anaphors(document).items()
    ]
    if not records:
        yield "No anaphor in the corpus points to a clause or a longer segment."
        return
    note = "Discourse deixis, and each noun phrase that follows a clause in its chain."
    sizes = (([size], document, example) for document, _, size, example in records)
    forms = (([form], document, example) for document, form, _, example in records)
    yield corpus.count_by_group(
        "abstract-sizes", "Antecedent size", "size", sizes, order=_ANTECEDENT_SIZES, note=note
    )
    yield corpus.count_by_group("abstract-forms", "Form of the anaphor", "form", forms)
    for index, code in enumerate(sorted({document.language.code for document, *_ in records})):
        yield build_cross_table(
            f"abstract-{code if code.isalnum() else index}",
            f"Form of the anaphor by antecedent size: {language_name(code)}",
            "form",
            (([form], size, e) for d, form, size, e in records if d.language.code == code),
            _ANTECEDENT_SIZES,
        )


def _find_abstract_anaphors(document: StudyDocument) -> dict[Mention, list[Mention]]:
    """Map each abstract anaphor to its antecedents."""
    antecedents = {}
    for chain in document.chains:
        clauses: list[Mention] = []
        for is_clause, run in groupby(chain, lambda mention: _is_clause(document, mention)):
            if is_clause:
                clauses = list(run)
            elif clauses and not document.is_predicative(document.assign_head(first := next(run))):
                antecedents[first] = clauses[-1:]
    links = [link for link in document.document.links if link.kind == "deixis"]
    return antecedents | {link.anaphor: link.antecedents for link in links if link.antecedents}


def _is_clause(document: StudyDocument, mention: Mention) -> bool:
    # A predicted tree is not used, since a misparsed noun phrase would count as a clause.
    has_input_tree = document.words is document.document.words
    return mention.form in ("verbal", "segment") or (has_input_tree and document.is_clause(mention))


def _classify_size(document: StudyDocument, segments: list[Mention]) -> str:
    def is_alphanumeric(index: int) -> bool:
        return any(map(str.isalnum, document.words[index].form))

    words = {index for mention in segments for index in mention.words if is_alphanumeric(index)}
    sentences = [document.sentences[i] for i in set(map(document.get_sentence_index, words))]
    if len(sentences) > 1:
        return "several sentences"
    if any(words >= {i for i in range(s.start, s.end) if is_alphanumeric(i)} for s in sentences):
        return "sentence"
    is_verbal = len(words) == 1 or all(mention.form == "verbal" for mention in segments)
    return "verb or verb phrase" if is_verbal else "clause"


def _classify_form(document: StudyDocument, anaphor: Mention) -> str:
    if pronoun_type := document.classify_pronoun(anaphor):
        return _PRONOUN_FORMS.get(pronoun_type, "personal pronoun or zero")
    language, head = document.language, document.find_head(anaphor)
    premodifiers = [index for index in anaphor.words if index < head]
    forms = set(map(document.get_form, premodifiers))
    singular, plural = (language.pronouns.get(name, frozenset()) for name in ("this", "these"))
    demonstratives = (singular | plural) - language.definite_articles
    if forms & demonstratives or any(document.has(i, "PronType=Dem") for i in premodifiers):
        return "demonstrative modifier + noun"
    if forms & language.definite_articles:
        return "definite article + noun"
    if not premodifiers and (
        language.connectives.at([document.get_form(head)], 0) or document.tag(anaphor) == "ADV"
    ):
        return _PRONOUN_FORMS["adverb"]
    has_function_word = any(map(document.is_function_word, premodifiers))
    return "other noun phrase" if has_function_word else "bare noun phrase"
