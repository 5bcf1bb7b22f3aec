"""Sense anaphors by word, as in table 1 of Recasens, Hu and Rhinehart (2016)."""

from collections import defaultdict
from collections.abc import Iterator

from antecede.document import Link
from antecede.reports.rendering import Cell, Count, Example, Part, Table
from antecede.reports.studies.groups import GroupedCorpus
from antecede.reports.study_document import StudyDocument
from antecede.resolvers.phrases.sense import listed_class


def report_sense_anaphors(corpus: GroupedCorpus) -> Iterator[Part]:
    observations = [
        ([word], document, document.build_example(link.anaphor, link.antecedents))
        for document in corpus.documents
        for link in document.document.links
        if (word := _get_anaphor_word(document, link))
    ]
    if not observations:
        yield "The corpus marks no sense anaphors."
        return
    anaphoric: dict[str, list[Example]] = defaultdict(list)
    for (word,), _, example in observations:
        anaphoric[word].append(example)
    occurrences: dict[str, list[Example]] = defaultdict(list)
    for document in corpus.documents:
        for index in range(len(document.words)):
            word = _normalize_word(document, index)
            if word in anaphoric or _is_candidate(document, index):
                span = document.get_span(index, index)
                occurrences[word].append(Example(document.document, (span,)))
    words = sorted(occurrences, key=lambda word: (-len(anaphoric[word]), word))
    for examples in occurrences, anaphoric:
        examples["all words"] = [example for word in words for example in examples[word]]
    rows: list[list[Cell]] = [
        [
            word,
            Count.from_examples(occurrences[word]),
            Count.from_examples(anaphoric[word], len(occurrences[word])),
        ]
        for word in [*words, "all words"]
    ]
    note = "NUM is every numeral but “one”. Percentages are of the word's occurrences."
    yield Table("sense", "Sense anaphors by word", ["word", "frequency", "anaphoric"], rows, note)
    if len(corpus.group_names) > 1:
        title = "Sense anaphors by group"
        yield corpus.count_by_group("sense-groups", title, "word", observations, collapsed=True)


def _normalize_word(document: StudyDocument, index: int) -> str:
    form = document.get_form(index)
    is_numeral = document.words[index].upos == "NUM" or form.isdigit()
    return "NUM" if is_numeral and form != "one" else form


def _is_candidate(document: StudyDocument, index: int) -> bool:
    """Whether the word is in the closed class of English words that can be sense anaphors."""
    is_closed_class = listed_class(document, index) or _normalize_word(document, index) == "NUM"
    return document.language.code == "en" and bool(is_closed_class)


def _get_anaphor_word(document: StudyDocument, link: Link) -> str | None:
    """GUMBridge labels sense anaphors as bridging, and includes full noun phrases under it."""
    if link.kind != "sense" and "comparison-sense" not in link.relations:
        return None
    head = document.find_head(link.anaphor)
    is_sense_anaphor = link.kind == "sense" or _is_candidate(document, head)
    return _normalize_word(document, head) if is_sense_anaphor else None
