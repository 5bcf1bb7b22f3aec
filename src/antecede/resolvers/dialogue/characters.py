"""Give each named character one entity, and make the other mentions follow the names."""

from collections import Counter
from collections.abc import Callable

from antecede.document import Document, Entity, Mention
from antecede.languages import Language
from antecede.resolvers.dialogue.lexicon import load_lexicon
from antecede.resolvers.dialogue.mentions import get_pronoun_gender, move_mentions
from antecede.resolvers.dialogue.name_clustering import Character, NameClusterer, Respondents
from antecede.resolvers.dialogue.names import collect_person_names

MIN_BOOK_WORDS = 1500
"""In a shorter text the resolver sees all the names, and only a conflict of titles overrides it."""
NAME_CONFIDENCE = 0.9


def cluster_characters(
    document: Document, language: Language, list_respondents: Callable[[], Respondents]
) -> None:
    """Regroup the entities that contain personal names. Only a book needs `list_respondents`."""
    lexicon = load_lexicon(language)
    names = collect_person_names(document, lexicon)
    if len(document.words) >= MIN_BOOK_WORDS:
        clusterer = NameClusterer(names, lexicon, list_respondents())
        characters = clusterer.build_characters()
        clusterer.merge_stated_aliases()
    else:
        titled = {name: group for name, group in names.items() if name.title}
        characters = _find_conflicts(NameClusterer(titled, lexicon, {}).build_characters())
    anchors = {mention: character for character in characters for mention in character.mentions}
    labels: dict[Mention, Character] = {}
    for entity_id in sorted({mention.entity or 0 for mention in anchors}):
        labels |= _propagate_labels(document.entities[entity_id], anchors, language)
    entities = {character: Entity([]) for character in characters}
    targets = {mention: entities[character] for mention, character in labels.items()}
    move_mentions(document, targets, dict.fromkeys(anchors, NAME_CONFIDENCE))


def _find_conflicts(characters: list[Character]) -> list[Character]:
    """Return the characters that share an entity with one whose title conflicts."""
    return [
        character
        for character in characters
        if any(
            character.conflicts_with(other) and character.compute_overlap(other)
            for other in characters
        )
    ]


def _propagate_labels(
    entity: Entity, anchors: dict[Mention, Character], language: Language
) -> dict[Mention, Character]:
    """Label each mention as its antecedent is labelled, unless their genders conflict."""
    counts = Counter(anchors[mention] for mention in entity.mentions if mention in anchors)
    is_person = entity.type in ("person", None)
    labels: dict[Mention, Character] = {}
    recent = list(reversed(counts))  # the most recently named character is last
    for mention in entity.mentions:
        if mention in anchors:
            labels[mention] = character = anchors[mention]
            recent.remove(character)
            recent.append(character)
            continue
        inherited = labels.get(mention.antecedent) if mention.antecedent else None
        if not is_person and (not inherited or mention.attributes.get("type") != "person"):
            continue
        gender = get_pronoun_gender(mention, language)
        for option in filter(None, (inherited, *reversed(recent))):
            if len(counts) == 1 or not gender or option.gender in (None, gender):
                labels[mention] = option
                break
    return labels
