"""What one document says about a named entity, as evidence for and against a match."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec import Struct

from antecede.document import Document, Entity, Mention
from antecede.document.grammar import Grammar
from antecede.document.names import find_defined_alias, find_name_words, is_acronym, split_name

_MAX_CONTEXT_NAMES = 30
_BIRTH_YEAR = re.compile(
    r"\s*(?:\(|,\s*(?=b))(?:born|b\.)?[^()\d]{0,20}(?:\d\d?\D{1,14})?(\d{4})\b"
)
_PLACE_QUALIFIER = re.compile(r",\s+([A-Z]\w+(?: [A-Z]\w+)?)")
_COURTESY_GENDERS = {"mr": "masc", "sir": "masc", "mrs": "fem", "ms": "fem", "miss": "fem"}
# These nouns fit too many referents to tell two of them apart.
_GENERIC_DESCRIPTIONS = frozenset([
    "man", "woman", "person", "one", "member", "name", "part", "friend", "son", "daughter",
    "father", "mother", "wife", "husband", "brother", "sister", "company", "corporation", "firm",
    "business", "group", "organization", "giant", "place", "home", "city", "town", "capital",
    "country", "state", "nation", "mr", "mr.", "mrs", "mrs.", "ms", "ms.", "dr", "dr.", "inc.",
    "example",
])  # fmt: skip


class EntityProfile(Struct, omit_defaults=True):
    key: str
    """The normalised name."""
    alias_keys: list[str] = []
    type: str | None = None
    is_acronym: bool = False
    known_key: str | None = None
    is_local: bool = False
    """Whether the name is a defined term, which means something else in each document."""
    facts: dict[str, str] = {}
    """Values that one referent has only one of: gender, birth year, enclosing region."""
    descriptions: list[str] = []
    """The nouns that titles, appositions and predicates apply to it."""
    context: list[str] = []
    """The keys of the names that occur in the same sentences."""


def normalize_name(name: str) -> str:
    """Drop case, accents, punctuation, an initial article, courtesy titles and legal suffixes."""
    decomposed = unicodedata.normalize("NFKD", name.replace("&", " and "))
    tokens = split_name("".join(c for c in decomposed if not unicodedata.combining(c)))
    return " ".join(tokens[1:] if tokens[1:] and tokens[0] == "the" else tokens)


def build_profiles(document: Document) -> list[EntityProfile | None]:
    """Return a profile for each entity of `document`; None for one without a proper name."""
    tree = Grammar(document.words)
    names = {entity: name for entity in document.entities if (name := entity.proper_name)}
    keys = {entity: normalize_name(name) for entity, name in names.items()}
    sentence_keys: dict[int, dict[str, None]] = defaultdict(dict)
    for entity, key in keys.items():
        for mention in entity.mentions:
            sentence_keys[mention.sentence][key] = None

    def build_profile(entity: Entity) -> EntityProfile:
        aliases = {alias for mention in entity.mentions if (alias := find_defined_alias(mention))}
        terms = {alias for alias in aliases if not is_acronym(alias)}
        sentences = dict.fromkeys(mention.sentence for mention in entity.mentions)
        context = Counter(key for index in sentences for key in sentence_keys[index])
        del context[keys[entity]]
        descriptions = {noun for m in entity.mentions for noun in _iter_descriptions(tree, m)}
        return EntityProfile(
            keys[entity],
            [normalize_name(alias) for alias in entity.aliases if alias not in terms],
            entity.type,
            is_acronym(names[entity]),
            (entity.known.id or entity.known.name) if entity.known else None,
            names[entity] in terms,
            dict(fact for mention in reversed(entity.mentions) for fact in _iter_facts(mention))
            | _find_gender(entity),
            sorted(descriptions - _GENERIC_DESCRIPTIONS - set(keys[entity].split())),
            [key for key, _ in context.most_common(_MAX_CONTEXT_NAMES)],
        )

    return [build_profile(entity) if keys.get(entity) else None for entity in document.entities]


def _find_gender(entity: Entity) -> dict[str, str]:
    """Use pronouns and titles only: the model's guess from a name is the same for namesakes."""
    words = entity.mentions[0].document.words
    genders = Counter(
        mention.attributes.get("gender")
        if words[mention.head].upos == "PRON"
        else _COURTESY_GENDERS.get(words[mention.words[0]].form.lower().rstrip("."))
        for mention in entity.mentions
    )
    if genders["masc"] == genders["fem"]:
        return {}
    return {"gender": max("masc", "fem", key=genders.__getitem__)}


def _iter_facts(mention: Mention) -> Iterator[tuple[str, str]]:
    if not (indices := find_name_words(mention)):
        return
    text, words = mention.document.text, mention.document.words
    end, semantic_type = words[indices[-1]].end, mention.attributes.get("type")
    if semantic_type == "person" and (year := _BIRTH_YEAR.match(text, end)):
        yield "birth_year", year[1]
    region = semantic_type == "place" and _PLACE_QUALIFIER.match(text, end, mention.end)
    if region and all(words[index].deprel != "conj" for index in mention.words):
        yield "region", normalize_name(region[1])


def _iter_descriptions(tree: Grammar, mention: Mention) -> Iterator[str]:
    head, words = mention.head, tree.words
    name = find_name_words(mention)
    if name is None and words[head].upos != "PRON":
        indices = [head] if tree.relation(head) == "appos" else []
    else:
        indices = [*tree.children(head, "appos")]
        indices += [index for index in mention.words if name and index == name[0] - 1]
        parent = tree.parent(head)
        is_subject = parent is not None and tree.relation(head) == "nsubj"
        if parent is not None and (
            tree.relation(head) == "appos"
            or (is_subject and tree.children(parent, "cop") and not tree.children(parent, "case"))
        ):
            indices.append(parent)
    for index in indices:
        for noun in (index, *tree.children(index, "conj")):
            if words[noun].upos == "NOUN":
                yield (words[noun].lemma or words[noun].form).lower()
