"""Follow antecedents back from a mention. A path's confidence is that of its weakest step."""

from collections.abc import Callable, Iterator

from antecede.document import Document, Link, Mention

_MAX_SOURCES = 8


def get_link_confidence(link: Link) -> float:
    return 1.0 if link.confidence is None else link.confidence


class AntecedentPaths:
    def __init__(
        self,
        document: Document,
        is_source: Callable[[Mention], bool],
        score_step: Callable[[Mention, Mention], float],
    ) -> None:
        self.steps: list[tuple[Mention, Mention | None, float]] = []
        """Each mention of each entity, with its antecedent and the confidence of that step."""
        self._previous_source: dict[Mention, tuple[Mention, float]] = {}
        for mention, antecedent in _iter_antecedents(document):
            confidence = score_step(mention, antecedent) if antecedent else 0.0
            self.steps.append((mention, antecedent, confidence))
            if antecedent and is_source(antecedent):
                self._previous_source[mention] = antecedent, confidence
            elif antecedent and (further := self._previous_source.get(antecedent)):
                self._previous_source[mention] = further[0], min(confidence, further[1])

    def iter_sources(self, mention: Mention) -> Iterator[tuple[Mention, float]]:
        """Yield the nearest sources on the mention's path, each with the confidence so far."""
        confidence = 1.0
        for _ in range(_MAX_SOURCES):
            if (step := self._previous_source.get(mention)) is None:
                return
            mention, confidence = step[0], min(confidence, step[1])
            yield mention, confidence


def _iter_antecedents(document: Document) -> Iterator[tuple[Mention, Mention | None]]:
    """Yield each mention with its stated antecedent, or else the previous one of its entity."""
    for entity in document.entities:
        seen: set[Mention] = set()
        previous = None
        for mention in entity.mentions:
            yield mention, mention.antecedent if mention.antecedent in seen else previous
            seen.add(previous := mention)
