"""Give each document the prevailing language of its file or batch, for detection to expect."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from antecede.document import Document
from antecede.languages import language_codes
from antecede.languages.codes import language_code
from antecede.languages.detection import classify_evidence, is_plain_english
from antecede.languages.evidence import Evidence, extract_evidence
from antecede.languages.identifier import predict_fasttext

CONTEXT_SIZE = 50
"""How many consecutive documents vote on a hint."""
_MIN_VOTE_COUNT = 2
_MIN_VOTE_SHARE = 0.25


class _Vote(NamedTuple):
    code: str | None
    """The language that a document shows by itself, if any."""
    is_latin: bool


def add_language_hints[T](
    items: Iterable[T], get_document: Callable[[T], object] = lambda item: item
) -> Iterator[T]:
    """Yield `items` in order, setting `language_hint` on each document that has none.

    The hint depends only on the sequence, so it must be set before the documents are divided
    among workers. Items are read ahead only from a document that shows no language by itself,
    and only among the first `CONTEXT_SIZE`. Documents in the Latin script and in other scripts
    vote separately.
    """
    votes: deque[_Vote] = deque(maxlen=CONTEXT_SIZE)
    pending: list[tuple[T, _Vote | None]] = []

    def flush_pending() -> Iterator[T]:
        for item, vote in pending:
            if vote and isinstance(document := get_document(item), Document):
                codes = [other.code for other in votes if other.is_latin == vote.is_latin]
                document.language_hint = _elect_language(codes)
            yield item
        pending.clear()

    iterator = iter(items)
    while True:
        try:
            item = next(iterator)
        except StopIteration:
            break
        except Exception:
            yield from flush_pending()  # the items before a failure keep their results
            raise
        document, vote, needs_context = get_document(item), None, False
        if isinstance(document, Document) and document.language_hint is None:
            evidence = extract_evidence(document.text)
            votes.append(
                vote := _Vote(_get_evident_language(document, evidence), evidence.is_latin)
            )
            needs_context = vote.code is None and len(votes) < CONTEXT_SIZE
        is_waiting = needs_context or (bool(pending) and len(pending) < CONTEXT_SIZE - 1)
        pending.append((item, vote))
        if not is_waiting:
            yield from flush_pending()
    yield from flush_pending()


def _get_evident_language(document: Document, evidence: Evidence) -> str | None:
    if document.language:
        return language_code(document.language)
    if is_plain_english(evidence):
        return "en"
    if (code := classify_evidence(evidence, language_codes(), "en")) != "en":
        return code
    return "en" if predict_fasttext(evidence.common_words).get("en", 0) > 0.4 else None


def _elect_language(votes: list[str | None]) -> str:
    counts = Counter(filter(None, votes))
    code, count = max(counts.items(), key=lambda pair: pair[1], default=("en", 0))
    quorum = max(_MIN_VOTE_COUNT, _MIN_VOTE_SHARE * len(votes), counts["en"] + 1)
    return code if count >= quorum else "en"
