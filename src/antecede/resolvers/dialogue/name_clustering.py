"""Cluster the variants of personal names: Elizabeth Bennet, Miss Eliza, Lizzy."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from antecede.document import Mention
from antecede.document.names import MAX_ALIAS_DISTANCE
from antecede.resolvers.dialogue.lexicon import Lexicon, Title
from antecede.resolvers.dialogue.mentions import vote_gender
from antecede.resolvers.dialogue.names import Name

Respondents = Mapping[Mention, Sequence[Mention]]
"""For a form of address, the stated speakers of the turns before and after it."""
_MIN_RESPONDENT_COUNT = 3
_MIN_RESPONDENT_SHARE = 0.6
_MIN_COOCCURRENCE_SHARE = 0.04
_MIN_TITLE_SHARE = 0.8
_QUOTATION_MARK = re.compile('["“”„«»]')
_MAX_CANDIDATES = 50  # clusters that share one token
_PREFIX_LENGTH = 2
_DIMINUTIVE_SUFFIX = re.compile(r"(?:(?<=(\w))\1)?(?:ie|y)\Z")


@dataclass(eq=False)
class Character:
    """A cluster of names, with the constraints that they impose."""

    mentions: list[Mention]
    gender: str | None
    title_class: str | None
    given_name: str | None
    surname: str | None
    entity_counts: Counter[int | None] = field(default_factory=Counter)
    """How many of `mentions` the resolver put in each entity."""
    titles: Counter[str] = field(default_factory=Counter)
    passages: set[tuple[int, int]] = field(default_factory=set)
    """The sentence of each mention, and the number of quotation marks before it there."""

    def merge(self, other: Character) -> None:
        """Take over the mentions of `other`."""
        self.mentions += other.mentions
        other.mentions = []
        self.entity_counts += other.entity_counts
        self.titles += other.titles
        self.passages |= other.passages
        self.gender = self.gender or other.gender
        self.title_class = self.title_class or other.title_class
        self.given_name = self.given_name or other.given_name
        self.surname = self.surname or other.surname

    def conflicts_with(self, other: Character) -> bool:
        pairs = (self.gender, other.gender), (self.title_class, other.title_class)
        return any(first and second and first != second for first, second in pairs)

    def has_other_surname(self, other: Character) -> bool:
        return bool(self.surname and other.surname) and self.surname != other.surname

    def cooccurs_with(self, other: Character) -> bool:
        """Return whether both are repeatedly named in one sentence, as two persons would be."""
        size = min(len(self.passages), len(other.passages))
        return len(self.passages & other.passages) >= max(2, _MIN_COOCCURRENCE_SHARE * size)

    def compute_overlap(self, other: Character) -> float:
        """Return the share of these mentions whose entity also has a mention of `other`."""
        shared = sum(
            min(count, 10 * other.entity_counts[entity_id])
            for entity_id, count in self.entity_counts.items()
        )
        return shared / len(self.mentions)


def _locate_passage(mention: Mention) -> tuple[int, int]:
    document = mention.document
    start = document.words[document.sentences[mention.sentence].start].start
    return mention.sentence, len(_QUOTATION_MARK.findall(document.text, start, mention.start))


class NameClusterer:
    """Adds names from the most specific to the least, each to the best compatible cluster."""

    def __init__(
        self, names: dict[Name, list[Mention]], lexicon: Lexicon, respondents: Respondents
    ) -> None:
        self._names, self._lexicon, self._respondents = names, lexicon, respondents
        self._owners: dict[Mention, Character] = {}
        self._characters: list[Character] = []
        self._by_token: dict[str, list[Character]] = defaultdict(list)
        self._given_counts: Counter[str] = Counter()
        self._surname_counts: Counter[str] = Counter()
        for name, mentions in names.items():
            if len(name.tokens) > 1:
                self._given_counts[name.tokens[0]] += len(mentions)
                self._surname_counts[name.tokens[-1]] += len(mentions)
            elif name.title and not self._get_title(name).precedes_given_name:
                self._surname_counts[name.tokens[0]] += 0
        self._genders = self._vote_genders()

    def _vote_genders(self) -> dict[str, str | None]:
        """Return the gender of each first token, from its titles or else from the resolver."""
        stated: dict[str, list[str | None]] = defaultdict(list)
        predicted: dict[str, list[str | None]] = defaultdict(list)
        for name, mentions in self._names.items():
            title = self._get_title(name)
            if not title.gender:
                predicted[name.tokens[0]] += (m.attributes.get("gender") for m in mentions)
            elif title.title_class != "married" and (name.tokens[1:] or not self._is_surname(name)):
                stated[name.tokens[0]].append(title.gender)
        return {key: vote_gender(stated[key] or votes) for key, votes in predicted.items()}

    def _get_title(self, name: Name) -> Title:
        return self._lexicon.titles.get(name.title, Title())

    def build_characters(self) -> list[Character]:
        for name in sorted(self._names, key=self._get_sort_key):
            character = self._build_character(name)
            if target := self._choose_cluster(name, character):
                self._merge(target, character)
            else:
                self._characters.append(target := character)
                self._owners |= dict.fromkeys(character.mentions, character)
            for token in {name.tokens[0], name.tokens[-1]}:
                clusters = self._by_token[token]
                if target not in clusters and len(clusters) < _MAX_CANDIDATES:
                    clusters.append(target)
        self._merge_nicknames()
        self._merge_bare_titles()
        for character in self._characters:
            if target := self._find_respondent(character):
                self._merge(target, character)
        return [character for character in self._characters if character.mentions]

    def merge_stated_aliases(self) -> None:
        """Merge built characters whose names the resolver linked in an apposition or the like."""
        for mention in [m for character in self._characters for m in character.mentions]:
            antecedent = mention.antecedent
            if antecedent is None or antecedent not in self._owners:
                continue
            first, second = self._owners[antecedent], self._owners[mention]
            if (
                first is not second
                and mention.words[0] - antecedent.words[-1] < MAX_ALIAS_DISTANCE
                and mention is min(second.mentions[:50], key=lambda m: m.id)
                and mention.sentence == antecedent.sentence
                and not first.conflicts_with(second)
                and second.compute_overlap(first) > 0.8
            ):
                self._merge(first, second)

    def _merge(self, target: Character, source: Character) -> None:
        self._owners |= dict.fromkeys(source.mentions, target)
        target.merge(source)

    def _find_respondent(self, character: Character) -> Character | None:
        """Return the other character who mostly speaks when this one is addressed by name."""
        subjects = [s for mention in character.mentions for s in self._respondents.get(mention, ())]
        owners = Counter(self._owners.get(subject) for subject in subjects)
        for other, count in owners.most_common(1):
            if (
                other
                and other is not character
                and count >= max(_MIN_RESPONDENT_COUNT, _MIN_RESPONDENT_SHARE * len(subjects))
                and not (character.conflicts_with(other) or character.cooccurs_with(other))
                and _have_complementary_names(character, other)
            ):
                return other
        return None

    def _get_sort_key(self, name: Name) -> tuple[int, bool, int]:
        """Full names precede given names, titled surnames and bare surnames, in that order."""
        is_surname = self._is_surname(name)
        rank = 0 if name.tokens[1:] else 1 if not is_surname else 2 if name.title else 3
        return rank, self._get_title(name).title_class == "married", -len(self._names[name])

    def _is_surname(self, name: Name) -> bool:
        token = name.tokens[-1]
        if self._get_title(name).precedes_given_name:
            return False
        if any(name in self._given_counts for name in self._lexicon.full_names.get(token, ())):
            return self._surname_counts[token] > 0  # Miss Eliza
        if token in self._given_counts:
            return self._surname_counts[token] > self._given_counts[token]
        return token in self._surname_counts

    def _build_character(self, name: Name) -> Character:
        mentions, title, tokens = self._names[name], self._get_title(name), name.tokens
        is_surname = bool(tokens[1:]) or self._is_surname(name)
        given_name = tokens[0] if tokens[1:] or not is_surname else None
        gender = title.gender
        if not gender and (given_name or len(mentions) > 2):
            gender = self._genders[tokens[0]]
        if given_name and title.title_class == "married" and self._genders.get(given_name) != "fem":
            given_name = f"{name.title} {given_name}"  # Mrs. John Dashwood
        counts = Counter(mention.entity for mention in mentions)
        surname = tokens[-1] if is_surname else None
        return Character(
            list(mentions),
            gender,
            title.title_class,
            given_name,
            surname,
            counts,
            Counter({name.title: len(mentions)}),
            set(map(_locate_passage, mentions)),
        )

    def _choose_cluster(self, name: Name, character: Character) -> Character | None:
        candidates = [
            other
            for token in dict.fromkeys((name.tokens[0], name.tokens[-1]))
            for other in self._by_token[token]
            if not character.conflicts_with(other) and self._have_matching_names(character, other)
        ]
        if name.title and not character.given_name:
            if respondent := self._find_respondent(character):
                return respondent
            candidates = [other for other in candidates if not character.cooccurs_with(other)]
            # Mr. Wilcox may be any of the Wilcox men, or their father, who has no other name.
            relatives = [other for other in candidates if other.given_name]
            minimum = 0.2 if character.title_class == "unmarried" else 0.5
            if len(relatives) > 1 or character.title_class == "married":
                candidates = [
                    other
                    for other in candidates
                    if not other.given_name
                    or (character.title_class and other.title_class == character.title_class)
                    or character.compute_overlap(other) >= minimum
                ]
        return max(
            candidates,
            key=lambda other: (character.compute_overlap(other) + 0.3) * len(other.mentions) ** 0.5,
            default=None,
        )

    def _have_matching_names(self, first: Character, second: Character) -> bool:
        if first.has_other_surname(second):
            return False
        if first.given_name and second.given_name:
            names = first.given_name, second.given_name
            return self._is_short_form(*names) or self._is_short_form(*names[::-1])
        return bool(first.surname) and first.surname == second.surname

    def _is_short_form(self, short: str, full: str) -> bool:
        if short == full or full in self._lexicon.full_names.get(short, ()):
            return True
        return full.startswith(short) and (len(short) == 1 or len(full) - len(short) > 2)

    def _merge_nicknames(self) -> None:
        """Merge each nickname into the most frequent character that it may stand for."""
        by_prefix: dict[str, list[Character]] = defaultdict(list)
        for character in sorted(self._characters, key=lambda c: -len(c.mentions)):
            if character.given_name:
                by_prefix[character.given_name[:_PREFIX_LENGTH]].append(character)
        for character in self._characters:
            nickname = character.given_name or ""
            full_names = (nickname, *sorted(self._lexicon.full_names.get(nickname, ())))
            candidates = [
                other
                for full_name in full_names
                for other in by_prefix[full_name[:_PREFIX_LENGTH]][:_MAX_CANDIDATES]
                if other.mentions and character.mentions and self._is_nickname(character, other)
            ]
            if candidates:
                self._merge(max(candidates, key=lambda other: len(other.mentions)), character)

    def _is_nickname(self, short: Character, full: Character) -> bool:
        nickname, given_name = short.given_name or "", full.given_name or ""
        if nickname == given_name or (short.surname and full.surname):
            return False
        if given_name in self._lexicon.full_names.get(nickname, ()):
            # The predicted gender of a nickname is unreliable, unlike that of a title.
            return short.titles.keys() == {""} or not short.conflicts_with(full)
        if short.conflicts_with(full):
            return False
        if self._is_short_form(nickname, given_name):
            return len(nickname) > _PREFIX_LENGTH and not short.surname
        stem = _DIMINUTIVE_SUFFIX.sub("", nickname)
        return given_name.startswith(stem) and short.compute_overlap(full) >= 0.5

    def _merge_bare_titles(self) -> None:
        """Merge *the Admiral* into the character who has that title nearly every time."""
        for character in self._characters:
            title = character.given_name or ""
            if character.mentions and not character.surname and title in self._lexicon.titles:
                counts = Counter({c: c.titles[title] for c in self._characters if c.mentions})
                ((holder, count),) = counts.most_common(1)
                is_dominant = count >= max(_MIN_TITLE_SHARE * counts.total(), 1)
                if (
                    is_dominant
                    and holder is not character
                    and not self._lexicon.titles[title].gender
                ):
                    self._merge(holder, character)


def _have_complementary_names(first: Character, second: Character) -> bool:
    """Return whether both may be parts of one name: Elinor and Miss Dashwood, Evie and Evelyn."""
    if first.has_other_surname(second):
        return False
    return (
        not (first.given_name and second.given_name) or first.given_name[0] == second.given_name[0]
    )
