"""Descriptive statistics of a corpus, after Rodríguez (2010, section 4.5)."""

from collections.abc import Iterator

from antecede.document import Mention
from antecede.document.grammar import phrases
from antecede.formats.wording import HEADINGS
from antecede.reports.rendering import Cell, Count, Example, Part
from antecede.reports.studies.groups import GroupedCorpus, GroupObservation
from antecede.reports.study_document import StudyDocument

_UNITS = "documents", "sentences", "entities", "singletons", "chains"
_FORMS = "markables", "discontinuous", "zeros", "clitics", "clauses and segments"
_STATUS_ATTRIBUTES = "status", "infstat", "referentiality", "reference"


def describe_corpus(corpus: GroupedCorpus) -> Iterator[Part]:
    documents, count_by_group = corpus.documents, corpus.count_by_group
    units, note = _iter_units(documents), "A chain is an entity with two or more mentions."
    sizes = count_by_group("corpus", "Size", "unit", units, order=_UNITS, note=note, percent=False)
    word_row: list[Cell] = ["words"]
    for _, group in corpus.list_columns():
        examples = [d.build_document_example(f"{d.word_count:,} words") for d in group]
        word_row.append(Count(sum(document.word_count for document in group), examples))
    sizes.rows.insert(2, word_row)
    yield sizes
    forms = _iter_forms(documents)
    note = "Markables are the mentions of entities, and the non-referring ones."
    yield count_by_group("markables", "Markables", "form", forms, order=_FORMS, note=note)

    mentions = [(m, d, d.build_example(m)) for d in documents for m in phrases(d.document)]
    yield count_by_group(
        "status",
        "Information status",
        "status",
        (([_infer_status(mention)], d, example) for mention, d, example in mentions),
        order=["discourse-new", "discourse-old", "non-referring"],
        note="A mention is old if its entity has an earlier one.",
    )
    for name, title, get_label, is_optional in (
        ("annotated-status", "Information status as annotated", _get_annotated_status, True),
        ("non-referring", "Non-referring types", _get_non_referring_type, False),
        ("semantic-types", "Semantic types", _get_semantic_type, False),
    ):
        if observations := [([label], d, e) for m, d, e in mentions if (label := get_label(m))]:
            yield count_by_group(name, title, "label", observations, collapsed=is_optional)
        elif not is_optional:
            yield f"{title} are not marked in this corpus."
    links = [
        ([HEADINGS[link.kind].lower()], d, d.build_example(link.anaphor, link.antecedents))
        for d in documents
        for link in d.document.links
    ]
    if links:
        yield count_by_group("links", "Links other than identity", "kind", links, percent=False)


def _iter_units(documents: list[StudyDocument]) -> Iterator[GroupObservation]:
    for document in documents:
        yield ["documents"], document, document.build_document_example()
        for sentence in document.sentences:
            span = document.get_span(sentence.start, sentence.end - 1)
            yield ["sentences"], document, Example(document.document, (span,))
        for first, *rest in (entity.mentions for entity in document.document.entities):
            labels = ["entities", "chains" if rest else "singletons"]
            yield labels, document, document.build_example(first, rest)


def _iter_forms(documents: list[StudyDocument]) -> Iterator[GroupObservation]:
    for document in documents:
        tokens = document.document.multiword_tokens
        attached = {index for token in tokens for index in range(token.start + 1, token.end)}
        for mention in phrases(document.document):
            example = document.build_example(mention)
            is_enclitic = mention.words[0] in attached and document.tag(mention) == "PRON"
            conditions = (
                True,
                len(example.spans) > 1,
                mention.form == "zero",
                mention.form == "clitic" or (is_enclitic and not mention.words[1:]),
                mention.form in ("verbal", "segment"),
            )
            labels = [name for name, applies in zip(_FORMS, conditions, strict=True) if applies]
            yield labels, document, example


def _infer_status(mention: Mention) -> str:
    if mention.entity is None:
        return "non-referring"
    first = mention.document.entities[mention.entity].mentions[0]
    return "discourse-new" if mention is first else "discourse-old"


def _get_annotated_status(mention: Mention) -> str | None:
    return next(filter(None, map(mention.attributes.get, _STATUS_ATTRIBUTES)), None)


def _get_non_referring_type(mention: Mention) -> str | None:
    use = mention.attributes.get("use")
    return mention.non_referring or (use and f"{use}, in an entity")


def _get_semantic_type(mention: Mention) -> str | None:
    return None if mention.entity is None else mention.attributes.get("type")
