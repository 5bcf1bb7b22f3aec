"""Resolve pronouns that only the translation has: "people who look" for "people looking"."""

from antecede.document import Entity, Mention
from antecede.projection.candidates import build_phrase
from antecede.projection.span_alignment import SpanAlignment

_EXCLUDED_FEATURES = "Person=1", "Person=2", "Reflex=Yes"  # schemes disagree on these pronouns


def complete_pronouns(spans: SpanAlignment, predicted_mentions: list[Mention]) -> list[Mention]:
    """Add the predicted pronouns and their missing antecedents; return the added mentions."""
    target, document = spans.target, spans.target.document
    overt_mentions = [mention for mention in document.mentions if mention.form != "zero"]
    used_heads = {mention.head for mention in overt_mentions if mention.form != "segment"}
    # Indexed by head and by words, since a coordination shares its head with its first conjunct.
    mention_index: dict[int | tuple[int, ...], Mention] = {}
    for mention in sorted(overt_mentions, key=lambda mention: -len(mention.words)):
        if mention.entity is not None:
            mention_index[mention.head] = mention_index[mention.words] = mention
    entities, added = list(document.entities), []

    def add_mention(predicted: Mention, entity_id: int | None) -> Mention | None:
        phrase = build_phrase(target, predicted.words, predicted.head)
        if predicted.head in used_heads or not spans.reserve_phrase(phrase):
            return None
        mention = mention_index[predicted.head] = spans.build_mention(phrase)
        mention.entity = len(entities) if entity_id is None else entity_id
        if entity_id is None:
            entities.append(Entity([]))
        entities[mention.entity].mentions.append(mention)
        added.append(mention)
        used_heads.add(predicted.head)
        return mention

    for anaphor in predicted_mentions:
        predicted = anaphor.antecedent
        if not predicted or anaphor.head in used_heads or not _is_target_only(spans, anaphor):
            continue
        antecedent = mention_index.get(predicted.words) or mention_index.get(predicted.head)
        if not antecedent and document.words[predicted.head].upos != "PRON":
            antecedent = add_mention(predicted, None)
        if antecedent and (pronoun := add_mention(anaphor, antecedent.entity)):
            pronoun.antecedent, pronoun.confidence = antecedent, anaphor.confidence
    without_entity = [mention for mention in document.mentions if mention.entity is None]
    document.annotate(entities, without_entity, document.links)
    return added


def _is_target_only(spans: SpanAlignment, mention: Mention) -> bool:
    """Whether `mention` is a pronoun that is not aligned with a pronoun of the source."""
    tree, head = spans.target.tree, mention.head
    word, source_index = tree.words[head], spans.word_alignment.target_to_source.get(head)
    return (
        len(mention.words) == 1
        and word.upos in ("PRON", "DET")
        and not word.empty
        and not any(tree.has(head, feature) for feature in _EXCLUDED_FEATURES)
        and (source_index is None or spans.source.document.words[source_index].upos != "PRON")
    )
