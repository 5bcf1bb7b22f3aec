"""Pair the documents of a key and a response, and put their words on one scale."""

from collections.abc import Callable, Sequence
from itertools import accumulate, zip_longest

from antecede.document import Document
from antecede.errors import AntecedeError, warn
from antecede.formats.names import safe_name

Units = list[tuple[float, ...]]
"""For each word, the places that it takes on a scale that two documents share."""


def pair_documents(
    key: Sequence[Document], response: Sequence[Document]
) -> list[tuple[Document, Document]]:
    """Pair by id where the ids allow it, and else in order; the words are checked either way."""
    # An id that has been a file's name may have lost its folder, or some of its characters.
    namings: list[Callable[[str], str]] = [str, safe_name, lambda id: id.rpartition("/")[2]]
    for name in namings:
        by_id = {name(document.id): document for document in response}
        if len(by_id) == len(response) == len(key) > 0 and by_id.keys() == {
            name(d.id) for d in key
        }:
            return [(document, by_id[name(document.id)]) for document in key]
    if len(key) != len(response) or not key:
        ours, theirs = {d.id for d in key}, {d.id for d in response}
        odd = [f"the response lacks {d.id!r}" for d in key if d.id not in theirs]
        odd += [f"the key lacks {d.id!r}" for d in response if d.id not in ours]
        sizes = f"the key has {len(key)} documents and the response {len(response)}"
        raise AntecedeError("; ".join([sizes, *odd[:1]]))
    return list(zip(key, response, strict=True))


def align_words(key: Document, response: Document) -> tuple[Units, Units]:
    """Align by words where they are the same, and else by characters other than white space."""
    forms = [[word.form for word in d.words if not word.empty] for d in (key, response)]
    if forms[0] == forms[1] or _same_words(key, *forms):
        same: Units = [(position,) for position in range(len(forms[0]))]
        return _with_empty_nodes(key, same), _with_empty_nodes(response, same)
    _check_same_text(key, response, forms)
    spans = _solid_spans(key), _solid_spans(response)
    edges = sorted({edge for own in spans for span in own for edge in span})
    ranks = {edge: rank for rank, edge in enumerate(edges)}
    ours, theirs = (
        [tuple(range(ranks[start], max(ranks[end], ranks[start] + 1))) for start, end in own]
        for own in spans
    )
    return _with_empty_nodes(key, list(ours)), _with_empty_nodes(response, list(theirs))


def _same_words(key: Document, ours: list[str], theirs: list[str]) -> bool:
    """Whether the words match by position, though some are masked or spelled otherwise."""
    if len(ours) != len(theirs) or "".join(ours) == "".join(theirs):
        return False
    pairs = enumerate(zip(ours, theirs, strict=True), 1)
    odd = [(number, a, b) for number, (a, b) in pairs if a != b and "_" not in (a, b)]
    if 2 * len(odd) > len(ours):
        return False
    if odd:
        number, a, b = odd[0]
        warn(
            f"{len(odd)} words are spelled otherwise in the response, first word {number} "
            f"({b!r} for {a!r}); they are aligned by position",
            key.id,
        )
    return True


def _check_same_text(key: Document, response: Document, forms: list[list[str]]) -> None:
    ours, theirs = ("".join(document.text.split()) for document in (key, response))
    if ours == theirs:
        return
    at = next(n for n, (a, b) in enumerate(zip_longest(ours, theirs)) if a != b)
    number, (a, b) = next((n, p) for n, p in enumerate(zip_longest(*forms), 1) if p[0] != p[1])
    raise AntecedeError(
        f"the key and the response ({response.id}) are different texts: the key goes on with "
        f"{ours[at : at + 20]!r} where the response has {theirs[at : at + 20]!r} "
        f"(the words first differ at word {number}: {a!r} and {b!r})",
        key.id,
    )


def _solid_spans(document: Document) -> list[tuple[int, int]]:
    before = list(accumulate((not c.isspace() for c in document.text), initial=0))
    return [(before[word.start], before[word.end]) for word in document.words if not word.empty]


def _with_empty_nodes(document: Document, written: Units) -> Units:
    if len(written) == len(document.words):
        return written
    units: Units = []
    remaining = iter(written)
    for word in document.words:
        between = (units[-1][-1] if units else -1) + 1 / 1024
        units.append((between,) if word.empty else next(remaining))
    return units
