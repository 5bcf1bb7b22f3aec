"""Compare the annotators' quotations, which are aligned by their exact span."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from antecede.document import Mention, Quotation
from antecede.workbench.adjudication.comparison import AnnotatorLayers
from antecede.workbench.storage.rows import GOLD


class QuotationDisagreement(NamedTuple):
    key: str
    by_layer: dict[str, Quotation]
    answers: list[list[str]]
    """The annotators who give each speaker, or who lack the quotation."""

    @property
    def first(self) -> Quotation:
        return next(iter(self.by_layer.values()))

    @property
    def is_agreed(self) -> bool:
        return not self.answers[1:] and GOLD not in self.by_layer


def find_gold_participant(layers: AnnotatorLayers, mention: Mention | None) -> Mention | None:
    """Return the gold version of `mention`, or else of another mention of its entity."""
    entity = mention and mention.entity_object
    if not mention or not entity:
        return None
    candidates = (layers.group_by_mention[item].gold for item in (mention, *entity.mentions))
    return next((gold for gold in candidates if gold in layers.gold_entities), None)


def can_copy_quotation(layers: AnnotatorLayers, quotation: Quotation) -> bool:
    speaker = quotation.speaker_mention
    return not speaker or bool(find_gold_participant(layers, speaker))


def copy_quotation(layers: AnnotatorLayers, item: QuotationDisagreement, annotator: str) -> None:
    """Make the gold layer agree with `annotator`."""
    document = layers.context.document
    document.quotations = [other for other in document.quotations if other.span != item.first.span]
    if source := item.by_layer.get(annotator):
        speaker = find_gold_participant(layers, source.speaker_mention)
        addressee = find_gold_participant(layers, source.addressee_mention)
        document.quotations.append(Quotation(document, *source.span, speaker, addressee))


def iter_quotation_disagreements(layers: AnnotatorLayers) -> Iterator[QuotationDisagreement]:
    def get_value(quotation: Quotation | None) -> Hashable:
        if not quotation or not (speaker := quotation.speaker_mention):
            return quotation and "unknown"
        gold = find_gold_participant(layers, speaker)
        return layers.gold_entities[gold] if gold else layers.group_by_mention[speaker]

    by_span: dict[tuple[int, int], dict[str, Quotation]] = defaultdict(dict)
    for name, layer in layers.layers.items():
        for quotation in layer.document.quotations:
            by_span[quotation.span][name] = quotation
    for (start, end), by_layer in sorted(by_span.items()):
        by_value, key = defaultdict(list), f"vq{start}-{end}"
        for name in layers.annotators:
            by_value[get_value(by_layer.get(name))].append(name)
        differs = len(by_value) > 1 or get_value(by_layer.get(GOLD)) not in by_value
        if differs and by_layer.keys() != {GOLD} and key not in layers.resolved_keys:
            yield QuotationDisagreement(key, by_layer, sorted(by_value.values(), key=len)[::-1])
