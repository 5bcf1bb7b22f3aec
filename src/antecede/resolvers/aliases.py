"""Make mentions corefer that a definition in the text, or the user's list, says are one entity.

Both override the model. A mention that spells an alias is *anchored* to the alias's entity, and
every other mention follows its antecedent.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from functools import lru_cache

from antecede.document import Document, Entity, KnownEntity, Mention, Span, tree_head
from antecede.document.editing import ENTITY_LINKS
from antecede.document.names import find_name_span, find_name_words, is_acronym, split_name
from antecede.resolvers.definitions import iter_definitions
from antecede.resolvers.options import Options

_TOKEN = re.compile(r"[^\W_]+|[&+#]")
_TOKEN_GAP = re.compile(r"[.,]?\s*|['’/-]")
_NOMINAL_TAGS = "NOUN", "PROPN", "X", None


class AliasMatcher[Value]:
    """A trie over tokens, which finds the longest alias at each offset of a text."""

    def __init__(self) -> None:
        self._prefixes: set[tuple[str, ...]] = set()
        self._entries: dict[tuple[str, ...], list[tuple[list[str], Value]]] = defaultdict(list)

    def add_alias(self, alias: str, value: Value) -> None:
        tokens = _TOKEN.findall(alias)
        key = tuple(token.casefold() for token in tokens)
        self._prefixes.update(key[:length] for length in range(1, len(key) + 1))
        self._entries[key].append((tokens, value))

    def iter_matches(self, text: str, ignore_case: bool) -> Iterator[tuple[Span, list[Value]]]:
        """With `ignore_case`, only a one-word alias must keep its case: Apple is not apple."""
        offset = 0
        while token := _TOKEN.search(text, offset):
            start, offset = token.span()
            key: tuple[str, ...] = ()
            spelling, longest = [], None
            while token and (key := (*key, token[0].casefold())) in self._prefixes:
                spelling.append(token[0])
                is_caseless = ignore_case and len(key) > 1
                values = [
                    value
                    for tokens, value in self._entries.get(key, ())
                    if is_caseless
                    or spelling in (tokens, [item.upper() for item in tokens])
                    or (ignore_case and tokens[0].islower())
                ]
                longest = ((start, token.end()), values) if values else longest
                following = _TOKEN.search(text, token.end(), token.end() + 100)
                is_adjacent = following and _TOKEN_GAP.fullmatch(
                    text, token.end(), following.start()
                )
                token = following if is_adjacent else None
            if longest:
                offset = longest[0][1]
                yield longest


class _MentionFinder:
    """Finds the mention that an alias names, and creates one where the model found none."""

    def __init__(self, document: Document, options: Options) -> None:
        self._document, self._can_create = document, not options.gold_mentions
        self._by_head: dict[int, list[Mention]] = defaultdict(list)
        for mention in document.mentions:
            if mention.form == "nominal":
                self._by_head[mention.head].append(mention)

    def find_mention(self, span: Span) -> Mention | None:
        document, words = self._document, self._document.words
        first = bisect_right(words, span[0], key=lambda word: word.end)
        indices = range(first, bisect_left(words, span[1], key=lambda word: word.start))
        if not indices or words[first].start != span[0] or words[indices[-1]].end > span[1] + 1:
            return None
        head = tree_head(words, indices)
        existing = [mention for index in (head, *indices) for mention in self._by_head[index]]
        covering = [m for m in existing if m.words[0] <= first and indices[-1] <= m.words[-1]]
        if covering:
            mention = min(covering, key=lambda mention: len(mention.words))
            return mention if mention.entity is not None and self._is_whole(mention, span) else None
        mention = document.mention(indices, head)
        is_modifier = words[head].deprel in ("compound", "flat", "amod")
        if not self._can_create or is_modifier or words[head].upos not in _NOMINAL_TAGS:
            return None
        if any(words[index].head == head for index in range(max(first - 1, 0), first)) and (
            words[first - 1].deprel in ("compound", "flat")
        ):
            return None
        self._by_head[head].append(mention)
        return mention

    def _is_whole(self, mention: Mention, span: Span) -> bool:
        """Return whether the alias is all of the mention's name, unlike in `Service Provider`."""
        text, words = self._document.text, self._document.words
        if any(words[i].deprel == "conj" and words[i].start >= span[1] for i in mention.words) and (
            not find_name_words(mention) and mention.attributes.get("number") == "plur"
        ):
            return False
        start, end = find_name_span(mention) or span
        return set(split_name(text[start:end])) <= set(split_name(text[slice(*span)]))


def apply_definitions(document: Document, options: Options) -> None:
    """Join each acronym and defined term to the entity that its definition names."""
    definitions = list(iter_definitions(document))
    if not definitions:
        return
    matcher: AliasMatcher[int] = AliasMatcher()
    for index, definition in enumerate(definitions):
        matcher.add_alias(definition.term, index)
    finder = _MentionFinder(document, options)
    anchors: dict[Mention, Hashable] = {}
    for span, indices in matcher.iter_matches(document.text, ignore_case=False):
        # A term that is defined again takes its latest definition.
        position = bisect_right(indices, span[0], key=lambda index: definitions[index].span[0])
        definition = definitions[indices[max(position - 1, 0)]]
        mention, referent = finder.find_mention(span), definition.referent
        if mention is None or mention is referent:
            continue
        name = split_name(document.text[slice(*(find_name_span(referent) or referent.head_span))])
        anchors[mention] = anchors.setdefault(referent, (referent.entity, *name))
        mention.attributes |= {k: v for k, v in referent.attributes.items() if k == "type"}
    _regroup_mentions(document, anchors, options)


@lru_cache(maxsize=4)
def _build_known_matcher(entities: tuple[KnownEntity, ...]) -> AliasMatcher[KnownEntity]:
    matcher: AliasMatcher[KnownEntity] = AliasMatcher()
    for entity in entities:
        for alias in (entity.name, *entity.aliases):
            matcher.add_alias(alias, entity)
    return matcher


def apply_known_entities(document: Document, options: Options) -> None:
    """Join the mentions of each of `options.known_entities`, and set `Entity.known`."""
    if not options.known_entities:
        return
    finder = _MentionFinder(document, options)
    names = [split_name(entity.proper_name or "") for entity in document.entities]
    anchors: dict[Mention, Hashable] = {}
    matcher = _build_known_matcher(options.known_entities)
    for span, (known, *others) in matcher.iter_matches(document.text, ignore_case=True):
        if set(others) - {known} or not (mention := finder.find_mention(span)):
            continue  # an alias that two entries share is left to the model
        tokens = set(names[mention.entity]) if mention.entity is not None else set()
        alias_tokens = set(split_name(document.text[slice(*span)]))
        known_tokens = set(split_name(" ".join((known.name, *known.aliases))))
        if alias_tokens < tokens and known_tokens - tokens > set() and tokens - known_tokens:
            continue  # this Ana is Ana Costa, not the known Ana Silva
        anchors[mention] = known
    for label, entity in _regroup_mentions(document, anchors, options).items():
        entity.known = label if isinstance(label, KnownEntity) else None


def _get_name_tokens(mention: Mention) -> set[str]:
    span = find_name_span(mention)
    name = mention.document.text[slice(*span)] if span else ""
    return set() if is_acronym(name) else set(split_name(name))


def _regroup_mentions(
    document: Document, anchors: Mapping[Mention, Hashable], options: Options
) -> dict[Hashable, Entity]:
    """Build one entity for each label in `anchors`, and return them by label."""
    groups: dict[Hashable, Entity] = defaultdict(lambda: Entity([]))
    label_tokens: dict[Hashable, set[str]] = defaultdict(set)
    for mention, label in anchors.items():
        label_tokens[label] |= _get_name_tokens(mention)
        if mention.entity is None:
            groups[label].mentions.append(mention)
    for entity in document.entities:
        if labels := _assign_labels(entity, anchors, label_tokens):
            for mention, label in labels.items():
                groups[label].mentions.append(mention)
            entity.mentions = [mention for mention in entity.mentions if mention not in labels]
    entities = [*document.entities, *groups.values()]
    others = [m for m in document.mentions if m.entity is None and m not in anchors]
    if not options.singletons:  # a link may end on such a mention, so it only leaves its entity
        others += [m for e in entities if not e.mentions[1:] for m in e.mentions if m.id >= 0]
        entities = [entity for entity in entities if entity.mentions[1:]]
    for mention in others:
        if mention.entity is not None:
            mention.antecedent = None
    document.annotate(entities, others, document.links)
    _repair_links(document, anchors)
    return groups


def _assign_labels(
    entity: Entity, anchors: Mapping[Mention, Hashable], label_tokens: Mapping[Hashable, set[str]]
) -> dict[Mention, Hashable]:
    """Return the label of each mention that leaves `entity`."""
    first_label = next(
        (anchors[mention] for mention in entity.mentions if mention in anchors), None
    )
    if first_label is None:
        return {}
    labels: dict[Mention, Hashable] = {}
    previous = None
    for mention in entity.mentions:
        antecedent = mention.antecedent or previous
        label = labels.get(antecedent) if antecedent else first_label
        tokens = _get_name_tokens(mention)
        if mention in anchors:
            labels[mention] = anchors[mention]
        elif label and not (
            tokens and label_tokens[label] and tokens.isdisjoint(label_tokens[label])
        ):
            labels[mention] = label
        previous = mention
    return labels


def _repair_links(document: Document, anchors: Mapping[Mention, Hashable]) -> None:
    """Link each anchor to the previous anchor, and drop what regrouping has contradicted."""
    for entity in document.entities:
        previous = previous_anchor = None
        for mention in entity.mentions:
            antecedent = mention.antecedent
            if mention in anchors and previous_anchor:
                mention.antecedent, mention.confidence = previous_anchor, 1.0
                mention.alternative = None
            elif antecedent.entity != entity.id if antecedent else previous:
                mention.antecedent, mention.alternative = previous, None
            if previous and "status" in mention.attributes:
                mention.attributes["status"] = "given"
            previous, previous_anchor = mention, mention if mention in anchors else previous_anchor
    document.links = [
        link
        for link in document.links
        if link.kind not in ENTITY_LINKS
        or link.anaphor not in anchors
        or all(end.entity != link.anaphor.entity for end in link.antecedents)
    ]
