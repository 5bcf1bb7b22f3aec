"""Classify the mentions that may denote a participant, and move mentions between entities."""

from collections import Counter
from collections.abc import Iterable, Mapping

from antecede.document import Document, Entity, Mention
from antecede.document.editing import ENTITY_LINKS
from antecede.languages import PRONOUNS, Language

_CLASSES = (None, *PRONOUNS)
_GENDERS = {"he": "masc", "she": "fem"}


def get_pronoun_class(mention: Mention, language: Language) -> str | None:
    """Return the class in `PRONOUNS` of a pronoun or a zero subject, and otherwise None."""
    words = mention.document.words
    word = words[mention.head]
    if mention.form == "zero":
        verb = words[word.head] if word.empty and word.head is not None else word
        return _classify_features(verb.feats or "")
    if len(mention.words) > 1 or word.upos in ("NOUN", "PROPN", "NUM"):
        return None
    pronoun_class = _CLASSES[language.pronoun_class(word.form)]
    if pronoun_class in ("she", "they") and "Person=2" in (word.feats or ""):
        return "you"  # the polite Sie or Lei
    return pronoun_class


def _classify_features(features: str) -> str:
    is_plural = "Number=Plur" in features
    if "Person=1" in features:
        return "we" if is_plural else "i"
    return "you" if "Person=2" in features else "they" if is_plural else "it"


def get_pronoun_gender(mention: Mention, language: Language) -> str | None:
    return _GENDERS.get(get_pronoun_class(mention, language) or "")


def vote_gender(genders: Iterable[str | None], min_share: float = 0.7) -> str | None:
    """Return "masc" or "fem" if it has at least `min_share` of those two values."""
    counts = Counter(gender for gender in genders if gender in ("masc", "fem"))
    return next((key for key, count in counts.items() if count >= min_share * counts.total()), None)


def move_mentions(
    document: Document,
    targets: Mapping[Mention, Entity],
    confidences: Mapping[Mention, float] | None = None,
) -> None:
    """Move each mention to its target, which may be a new entity, and repair the antecedents."""
    moved = {mention: e for mention, e in targets.items() if mention.entity_object is not e}
    if not moved:
        return
    changed = [document.entities[i] for i in sorted({m.entity or 0 for m in moved})]
    for entity in changed:
        entity.mentions = [mention for mention in entity.mentions if mention not in moved]
    for mention, entity in moved.items():
        entity.mentions.append(mention)
    unclustered = [mention for mention in document.mentions if mention.entity is None]
    entities = dict.fromkeys((*document.entities, *moved.values()))
    document.annotate(entities, unclustered, document.links)
    for entity in dict.fromkeys((*changed, *moved.values())):
        _repair_antecedents(entity, confidences or {})
    document.links = [
        link
        for link in document.links
        if link.kind not in ENTITY_LINKS
        or link.anaphor.entity is None
        or all(end.entity != link.anaphor.entity for end in link.antecedents)
    ]


def _repair_antecedents(entity: Entity, confidences: Mapping[Mention, float]) -> None:
    for previous, mention in zip([None, *entity.mentions], entity.mentions, strict=False):
        antecedent = mention.antecedent
        if antecedent.entity == entity.id if antecedent else previous is None:
            continue
        mention.antecedent, mention.alternative = previous, None
        if mention in confidences:
            mention.confidence = confidences[mention]
        if "status" in mention.attributes:
            mention.attributes["status"] = "given" if previous else "new"
