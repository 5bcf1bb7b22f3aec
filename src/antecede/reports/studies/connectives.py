"""Connectives by anaphoric morpheme and reading, after Stede and Grishina (2016)."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path

from antecede.languages import Language
from antecede.reports.rendering import Example, Part
from antecede.reports.rendering.tables import Observation, build_cross_table
from antecede.reports.studies.bridging import NO_LABEL, truncate_label
from antecede.reports.studies.groups import GroupedCorpus
from antecede.reports.study_document import StudyDocument

_READINGS = "connective", "nominal anaphor", "event anaphor", "not annotated"
_READING_BY_LINK_KIND = {"connective": "connective", "deixis": "event anaphor"}


@cache
def _load_patterns() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("morphemes.toml").read_text("utf-8"))


@cache
def find_morpheme(language: Language, words: tuple[str, ...]) -> str | None:
    """Return the connective's anaphoric morpheme. A prefix counts only in its first word."""
    for name, pattern in _load_patterns().get(language.code, {}).items():
        if any(re.fullmatch(pattern, word) for word in (words if name[0] == "-" else words[:1])):
            return name
    demonstratives = [w for w in words if any(w in language.pronouns[k] for k in ("this", "these"))]
    entry = language.connectives.at(words, 0)
    if entry and entry.nominal and len(entry.words) == len(words):
        return next(iter(demonstratives), "other")
    # "That" is a pronoun in "after that" but not in "so that"; only the lexicon entry says which.
    return demonstratives[0] if demonstratives and language.code not in _load_patterns() else None


def report_connectives(corpus: GroupedCorpus) -> Iterator[Part]:
    if occurrences := [item for d in corpus.documents for item in _iter_occurrences(d)]:
        yield build_cross_table(
            "connectives",
            "Connectives with an anaphoric morpheme, by reading",
            "morpheme",
            occurrences,
            _READINGS,
            note="Every occurrence of the language's connectives. The reading is the corpus's: a "
            "connective link, or an anaphor of a noun phrase or of a clause.",
            percent=False,
        )
    else:
        yield "No connective in the corpus has an anaphoric morpheme that antecede knows."
    senses = [
        (
            {truncate_label(label, 2) for label in link.relations} or {NO_LABEL},
            document,
            document.build_example(link.anaphor, link.antecedents, ", ".join(link.relations)),
        )
        for document in corpus.documents
        for link in document.document.links
        if link.kind == "connective"
    ]
    if senses:
        title = "Connective links by sense"
        yield corpus.count_by_group("connective-senses", title, "sense", senses)


def _iter_occurrences(document: StudyDocument) -> Iterator[Observation]:
    annotation_by_head, connectives_by_start = {}, {}
    for chain in document.chains:
        for antecedent, anaphor in pairwise(chain):
            reading = "event anaphor" if document.is_clause(antecedent) else "nominal anaphor"
            annotation_by_head[document.find_head(anaphor)] = reading, anaphor, [antecedent]
    for link in sorted(document.document.links, key=lambda link: link.kind == "connective"):
        reading, anaphor = _READING_BY_LINK_KIND.get(link.kind, "nominal anaphor"), link.anaphor
        annotation_by_head[document.find_head(anaphor)] = reading, anaphor, link.antecedents
        if link.kind == "connective":
            connectives_by_start[anaphor.words[0]] = anaphor.words
    for sentence in document.sentences:
        forms = [word.form for word in document.words[sentence.start : sentence.end]]
        for offset in range(len(forms)):
            if entry := document.language.connectives.at(forms, offset):
                words = tuple(sentence.start + i for i in entry.words)
                connectives_by_start.setdefault(sentence.start + offset, words)
    for _, words in sorted(connectives_by_start.items()):
        if morpheme := find_morpheme(document.language, tuple(map(document.get_form, words))):
            reading = "not annotated"
            example = Example(document.document, (document.get_span(words[0], words[-1]),))
            if heads := [index for index in words if index in annotation_by_head]:
                reading, anaphor, antecedents = annotation_by_head[heads[0]]
                related = document.build_example(anaphor, antecedents).related
                example = example._replace(related=related)
            yield [morpheme], reading, example
