"""Compare two annotations of the same texts, after Roitberg and Nedoluzhko (2016)."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from antecede.document import Document, Link, Mention
from antecede.errors import AntecedeError, warn
from antecede.evaluation.comparison import Comparison
from antecede.evaluation.scoring import usable_settings
from antecede.evaluation.settings import Settings
from antecede.reports.rendering import Example, Part, Table
from antecede.reports.rendering.tables import Observation, build_cross_table
from antecede.reports.studies.bridging import LINK_KINDS, NO_LABEL, truncate_label
from antecede.reports.studies.groups import GroupedCorpus
from antecede.reports.study_document import StudyDocument

_NO_PAIR, _IDENTITY = "no pair", "identity"
_OUTCOMES = (
    "pairs in the first", "pairs in the second", "shared", "shared, with the same mentions",
    "only in the first", "only in the second", "only in the second, and reversed in the first",
)  # fmt: skip
_IN_FIRST, _IN_SECOND, _SHARED, _SAME_MENTIONS, _FIRST_ONLY, _SECOND_ONLY, _REVERSED = _OUTCOMES


class _LinkedPair(NamedTuple):
    link: Link
    antecedent: Mention
    endpoints: tuple[Mention, Mention]
    """The anaphor and antecedent, each replaced by its match in the first annotation, if any."""


def compare_schemes(
    corpus: GroupedCorpus, second_documents: list[Document], depth: int | None
) -> Iterator[Part]:
    paired = _pair_documents(corpus.documents, second_documents)
    pairs = [(first.document, second) for first, second in paired.items()]
    settings = usable_settings(Settings(singletons=True), pairs)
    outcomes, labels, errors = [], [], []
    for first, second in paired.items():
        try:
            matched = Comparison(first.document, second, settings).all_matched
        except AntecedeError as error:
            errors.append(error)
            continue
        results = _compare_links(first.document, second, matched, depth)
        for outcome, first_label, second_label, example in results:
            outcomes.append((outcome, first, example))
            labels.append(([first_label], second_label, example))
    if len(errors) == len(paired):
        raise errors[0]
    for skipped in errors:
        warn(f"{skipped}; not compared")
    yield (
        f"{len(paired) - len(errors):,} of the {len(corpus.documents):,} documents are compared "
        f"with the second annotation, which has {len(second_documents):,}. Mentions are matched by "
        f"{'head' if settings.match == 'head' else 'their words'}."
    )
    note = "A pair is shared if it joins the same two entities of the first annotation."
    title = "Pairs of bridging and near-identity"
    yield corpus.count_by_group(
        "schemes", title, "pairs", outcomes, order=_OUTCOMES, note=note, percent=False
    )
    yield _build_confusion_matrix(labels)


def _build_confusion_matrix(observations: Sequence[Observation]) -> Table:
    counts = Counter(column for _, column, _ in observations)
    return build_cross_table(
        "scheme-labels",
        "Labels of the first annotation (rows) against those of the second (columns)",
        "label",
        observations,
        sorted(counts, key=lambda column: (column in (_NO_PAIR, _IDENTITY), -counts[column])),
        note="Identity: that annotation has the two in one entity. A link counts under its first "
        "label.",
        percent=False,
    )


def _pair_documents(
    first_documents: Sequence[StudyDocument], second_documents: Sequence[Document]
) -> dict[StudyDocument, Document]:
    """Pair by the first key that matches any document: the id, its base name, or the text."""
    for get_key in (
        lambda document: document.id,
        lambda document: document.id.rpartition("/")[2],
        lambda document: "".join(document.text.split()),
    ):
        by_key: dict[str, list[Document]] = defaultdict(list)
        for document in second_documents:
            by_key[get_key(document)].append(document)
        matches = {first: by_key.get(get_key(first.document)) for first in first_documents}
        if paired := {first: documents[0] for first, documents in matches.items() if documents}:
            if count := sum(len(documents) > 1 for documents in by_key.values()):
                warn(f"the second annotation has {count} texts twice; the first of each counts")
            return paired
    raise AntecedeError("--compare needs the same texts, and these share no id and no text")


def _get_referent(mention: Mention) -> object:
    return mention if mention.entity is None else mention.document.entities[mention.entity]


def _index_pairs(
    document: Document, to_first: dict[Mention, Mention]
) -> dict[object, list[_LinkedPair]]:
    """Index the document's linked pairs by the referents of their endpoints."""
    pairs: dict[object, list[_LinkedPair]] = defaultdict(list)
    for link in document.links:
        for antecedent in link.antecedents if link.kind in LINK_KINDS else ():
            ends = to_first.get(link.anaphor, link.anaphor), to_first.get(antecedent, antecedent)
            pairs[tuple(map(_get_referent, ends))].append(_LinkedPair(link, antecedent, ends))
    return pairs


def _build_example(pair: _LinkedPair, *others: _LinkedPair) -> Example:
    note = " / ".join(", ".join(p.link.relations) or p.link.kind for p in (pair, *others))
    anaphor = pair.link.anaphor
    return Example(anaphor.document, (*anaphor.spans,), (*pair.antecedent.spans,), note=note)


def _label_unlinked_pair(a: Mention | None, b: Mention | None) -> str:
    return _IDENTITY if a and b and _get_referent(a) is _get_referent(b) else _NO_PAIR


def _compare_links(
    first: Document, second: Document, matched: dict[Mention, Mention], depth: int | None
) -> Iterator[tuple[list[str], str, str, Example]]:
    """Yield each pair's outcomes, its label in each annotation, and its example."""

    def get_label(pair: _LinkedPair) -> str:
        label = truncate_label(pair.link.relations[0], depth) if pair.link.relations else NO_LABEL
        return label if pair.link.kind == "bridging" else f"{pair.link.kind}: {label}"

    first_pairs = _index_pairs(first, {})
    second_pairs = _index_pairs(second, {b: a for a, b in matched.items()})
    for referents, pairs in first_pairs.items():
        for pair in pairs:
            if second_pairs.get(referents):
                match = second_pairs[referents].pop(0)
                outcomes = [_IN_FIRST, _IN_SECOND, _SHARED]
                outcomes += [_SAME_MENTIONS] * (pair.endpoints == match.endpoints)
                yield outcomes, get_label(pair), get_label(match), _build_example(pair, match)
            else:
                second_label = _label_unlinked_pair(*map(matched.get, pair.endpoints))
                yield [_IN_FIRST, _FIRST_ONLY], get_label(pair), second_label, _build_example(pair)
    for pair in (pair for pairs in second_pairs.values() for pair in pairs):
        is_reversed = tuple(map(_get_referent, pair.endpoints[::-1])) in first_pairs
        outcomes = [_IN_SECOND, _SECOND_ONLY, *[_REVERSED] * is_reversed]
        in_first = (mention if mention.document is first else None for mention in pair.endpoints)
        yield outcomes, _label_unlinked_pair(*in_first), get_label(pair), _build_example(pair)
