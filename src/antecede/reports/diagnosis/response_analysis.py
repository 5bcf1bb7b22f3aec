"""The anaphor decisions, entity errors and scores of one response on one document."""

from bisect import bisect_left
from collections import Counter, defaultdict

from antecede.document import Mention
from antecede.evaluation.assignment import best_matching
from antecede.evaluation.comparison import Comparison
from antecede.reports.diagnosis.anaphors import (
    AlignedResponse,
    AnaphorClassifier,
    build_decision_example,
)
from antecede.reports.diagnosis.entity_errors import ERROR_KINDS, EntityError, PartitionComparison
from antecede.reports.rendering import Example
from antecede.reports.rendering.sections import Bracket, SideBySideView
from antecede.reports.study_document import StudyDocument

_MAX_EXAMPLE_MENTIONS = 6


class ResponseAnalysis:
    def __init__(self, classifier: AnaphorClassifier, comparison: Comparison) -> None:
        self.classifier, self.key, self._comparison = classifier, classifier.key, comparison
        self._response = AlignedResponse(comparison)
        self.partitions = PartitionComparison(comparison)
        self.decisions = {
            decision: build_decision_example(self.key, decision)
            for decision in self._response.list_decisions()
        }
        self.error_examples = [(e.kind, self._build_example(e)) for e in self.partitions.errors]
        self.counts = self.partitions.compute_counts()
        kinds = {kind for kind, _ in self.error_examples}
        self.corrected_counts = {
            kind: self.partitions.compute_counts(kind) if kind in kinds else self.counts
            for kind in ERROR_KINDS
        }

    def _build_example(self, error: EntityError) -> Example:
        key, map_mention = self.key, self._response.map_to_key_words
        first, *rest = map(map_mention, error.mentions[:_MAX_EXAMPLE_MENTIONS])
        index = bisect_left(error.related, first.words[0], key=lambda mention: mention.words[0])
        neighbors = map(map_mention, error.related[max(index - 1, 0) : index + 1])
        spans = tuple(span for m in (first, *rest) for span in key.build_example(m).spans)
        related = key.build_example(first, neighbors).related
        if error.kind in ("missing mention", "split entity"):
            is_detected = first in self._comparison.all_matched and error.kind == "missing mention"
            return Example(key.document, spans, related, note="found, in no chain" * is_detected)
        return Example(key.document, spans, wrong=related)

    def build_brackets(self) -> list[Bracket]:
        """Bracket the response's mentions, labelled with the matching key entity if any."""
        partitions, matched = self.partitions, self._comparison.matched
        key_ids = best_matching(
            Counter((partitions.response[m], partitions.key[m]) for m in matched)
        )
        error_kinds: dict[Mention, list[str]] = defaultdict(list)
        for error in partitions.errors:
            for mention in error.correction:
                error_kinds[mention].append(error.kind)
        return [
            Bracket(
                span,
                str(key_ids[entity_id] + 1) if entity_id in key_ids else f"r{entity_id + 1}",
                ", ".join(error_kinds.get(mention, ())),
            )
            for mention, entity_id in partitions.response.items()
            for span in self._response.map_to_key_words(matched.get(mention, mention)).spans
        ]


def build_view(key: StudyDocument, analyses: dict[str, ResponseAnalysis]) -> SideBySideView:
    """Show the key beside each response. A key mention is flagged if any response misses it."""
    missing_kinds = {
        mention: error.kind
        for analysis in analyses.values()
        for error in analysis.partitions.errors
        if error.kind.startswith("missing")
        for mention in error.mentions
    }
    key_brackets = [
        Bracket(span, str(entity_id + 1), missing_kinds.get(mention, ""))
        for mention, entity_id in next(iter(analyses.values())).partitions.key.items()
        for span in key.build_example(mention).spans
    ]
    columns = {name: analysis.build_brackets() for name, analysis in analyses.items()}
    row_offsets = [0, *(key.document.words[s.start].start for s in key.sentences[1:])]
    return SideBySideView(key.document, row_offsets, {"key": key_brackets} | columns)
