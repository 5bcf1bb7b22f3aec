"""The candidate speakers of each turn, with their features. No feature is language-specific."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from math import log1p

from antecede.document import Entity, Mention
from antecede.resolvers.dialogue.context import DialogueContext
from antecede.resolvers.dialogue.mentions import get_pronoun_gender, vote_gender
from antecede.resolvers.dialogue.turns import Turn
from antecede.resolvers.scorer import Features

Candidates = dict[Entity | None, Features]
"""The key None stands for someone who is not among the candidates."""

_MAX_GAP_WORDS = 250  # of narration between two turns of one conversation
_TURN_WINDOW = 3
_CUE_WINDOW = 40  # turns
_MENTION_WINDOW = 40  # mentions of persons in the narration
_NAME_WINDOW = 16  # names of persons in the narration
_MAX_RECENT_ENTITIES = 5


class FeatureExtractor:
    def __init__(self, context: DialogueContext, turns: list[Turn], narrator: Entity | None):
        self._context, self._turns, self._narrator = context, turns, narrator
        self._entity_features: dict[Entity, Features] = {}
        self._genders: dict[Entity, str | None] = {}
        self._subjects = [turn.subject.entity_object if turn.subject else None for turn in turns]
        self._cue_counts = Counter(self._subjects)
        # The resolver's entity for a pronoun is often wrong, so those cues have their own features.
        self._noun_subjects = [
            None
            if turn.subject and context.get_pronoun_class(turn.subject) in ("he", "she")
            else entity
            for turn, entity in zip(turns, self._subjects, strict=True)
        ]
        self._noun_cue_counts = Counter(self._noun_subjects)
        self._persons = [mention for mention in context.narration if self._is_person(mention)]
        self._person_starts = [mention.words[0] for mention in self._persons]
        self._names = [m for m in self._persons if context.words[m.head].upos == "PROPN"]
        self._name_starts = [mention.words[0] for mention in self._names]
        self.gaps = [
            turn.words.start - turns[index - 1].words.stop if index else _MAX_GAP_WORDS
            for index, turn in enumerate(turns)
        ]
        """The number of words between each turn and the previous one."""
        self._address_genders = list(map(self._find_address_gender, turns))
        self._quoted = [list(self._iter_quoted_roles(turn)) for turn in turns]
        self._addressees = [
            next((entity for role, entity in roles if role == "vocative"), None)
            for roles in self._quoted
        ]

    def _is_person(self, mention: Mention) -> bool:
        attributes = mention.attributes
        if self._context.get_pronoun_class(mention) in ("he", "she", "i"):
            return True
        if mention.entity_object in self._cue_counts:
            return True
        is_name = self._context.words[mention.head].upos == "PROPN"
        is_person = attributes.get("type", "person" if is_name else None) == "person"
        return is_person and attributes.get("number") != "plur"

    def list_neighbours(self, index: int, step: int, count: int) -> range:
        """Return up to `count` turns of the same conversation, from `index` in direction `step`."""
        last = index
        while abs(last - index) < count and 0 <= last + step < len(self._turns):
            if self.gaps[max(last, last + step)] >= _MAX_GAP_WORDS:
                break
            last += step
        return range(index + step, last + step, step)

    def extract_candidates(self, index: int, shared: Features) -> Candidates:
        """`shared` is the result of `extract_turn_features`, which every row includes."""
        rows: Candidates = defaultdict(dict)
        self._add_cue_features(rows, index)
        self._add_proximity_features(rows, index, "cue", self._subjects, 2, 1)
        self._add_proximity_features(rows, index, "noun_cue", self._noun_subjects, 4, 2)
        self._add_proximity_features(rows, index, "address", self._addressees, 2, 2)
        zones = self._group_narration_mentions(index)
        nearest_subjects = {
            zone: nearest
            for zone, mentions in zones.items()
            if (nearest := self._find_nearest_main_subject(zone, mentions))
        }
        self._add_zone_features(rows, zones, nearest_subjects)
        self._add_recency_features(rows, index)
        window = (*self.list_neighbours(index, -1, _TURN_WINDOW), index)
        for other in (*window, *self.list_neighbours(index, 1, _TURN_WINDOW)):
            for role, entity in self._quoted[other]:
                if role == "vocative" or (abs(other - index) < 2 and entity in rows):
                    rows[entity][f"{role}{other - index:+}"] = 1
        rows.pop(None, None)
        subject = self._turns[index].subject
        genders = {
            f"{zone}_gender": self._get_mention_gender(nearest)
            for zone, nearest in nearest_subjects.items()
        }
        genders["gender"] = self._get_mention_gender(subject) if subject else None
        self._add_name_features(rows, index, genders["gender"] or genders.get("before_gender"))
        for other in (
            index,
            *self.list_neighbours(index, -1, 2),
            *self.list_neighbours(index, 1, 2),
        ):
            genders[f"address{other - index:+}"] = self._address_genders[other]
        for candidate, row in rows.items():
            assert candidate is not None
            row |= shared | self._get_entity_features(candidate)
            for name, gender in genders.items():
                if gender and (candidate_gender := self._get_entity_gender(candidate)):
                    row[f"{name}_match" if gender == candidate_gender else f"{name}_mismatch"] = 1
        if subject and subject.entity_object and subject.confidence is not None:
            rows[subject.entity_object]["subject_confidence"] = subject.confidence
        for mention in self._list_nested_persons(subject):
            if mention.entity_object in rows:
                rows[mention.entity_object]["possessor"] = 1
        return {**rows, None: shared | {"null": 1}}

    def _list_nested_persons(self, subject: Mention | None) -> list[Mention]:
        """Return the persons nested in `subject`, such as the *his* of *his wife*."""
        if subject is None:
            return []
        start, stop = (
            bisect_left(self._person_starts, i) for i in (subject.words[0], subject.head)
        )
        return [mention for mention in self._persons[start:stop] if mention is not subject]

    def _get_mention_gender(self, mention: Mention) -> str | None:
        gender = get_pronoun_gender(mention, self._context.language)
        return gender or vote_gender([mention.attributes.get("gender")])

    def _find_address_gender(self, turn: Turn) -> str | None:
        """Return the gender of a title that the turn uses as a form of address, such as *sir*."""
        context = self._context
        forms = (context.words[mention.head].form.lower() for mention in turn.vocatives)
        titles = map(context.lexicon.titles.get, forms)
        return vote_gender(title.gender for title in titles if title)

    def _iter_quoted_roles(self, turn: Turn) -> Iterator[tuple[str, Entity | None]]:
        for mention in turn.mentions:
            pronoun_class = self._context.get_pronoun_class(mention)
            if mention in turn.vocatives:
                if self._is_person(mention):
                    yield "vocative", mention.entity_object
            elif pronoun_class in ("i", "you"):
                yield f"linked_{pronoun_class}", mention.entity_object
            elif self._is_person(mention):
                yield "quoted_pronoun" if pronoun_class else "quoted_name", mention.entity_object

    def _add_cue_features(self, rows: Candidates, index: int) -> None:
        for step in (-1, 1):
            for other in (index, *self.list_neighbours(index, step, _TURN_WINDOW)):
                if cue := self._turns[other].cue:
                    row = rows[self._subjects[other]]
                    row[f"subject{other - index:+}"] = 1
                    if self._noun_subjects[other]:
                        row[f"noun_subject{other - index:+}"] = 1
                    if cue.recipient and abs(other - index) < 2:
                        rows[cue.recipient.entity_object][f"recipient{other - index:+}"] = 1

    def _add_proximity_features(
        self, rows: Candidates, index: int, name: str, entities: list[Entity | None], *counts: int
    ) -> None:
        """Add the nearest distinct `entities`; `counts` limits them before and after the turn."""
        for step, count in zip((-1, 1), counts, strict=True):
            stop = min(max(index + step * _CUE_WINDOW, -1), len(self._turns))
            seen: set[Entity] = set()
            for other in range(index + step, stop, step):
                if (entity := entities[other]) and entity not in seen:
                    seen.add(entity)
                    rows[entity][f"{name}_rank{step * len(seen):+}"] = 1
                    rows[entity][f"{name}_proximity{step:+}"] = abs(other - index) ** -0.5
                    if len(seen) == count:
                        break

    def _add_name_features(self, rows: Candidates, index: int, gender: str | None) -> None:
        """Describe the nearby names in the narration, which are more reliable than pronouns."""
        context, start = self._context, self._turns[index].words.start
        position = bisect_left(self._name_starts, start)
        earlier = self._names[max(position - _NAME_WINDOW, 0) : position][::-1]
        subjects = [m for m in earlier if context.tree.relation(m.head) == "nsubj"]
        later = self._names[position : position + _NAME_WINDOW // 2]
        for name, mentions in ("name", earlier), ("name_subject", subjects), ("later_name", later):
            counts = Counter(mention.entity_object for mention in mentions)
            nearest = {mention.entity_object: mention for mention in reversed(mentions)}
            matching_count = 0
            for rank, (entity, count) in enumerate(counts.items()):
                if entity is None or (rank > 1 and entity not in rows):
                    continue
                row = rows[entity]
                row[f"{name}_recency"], row[f"{name}_count"] = 1 / (1 + rank), log1p(count) / 2
                row[f"{name}_proximity"] = 1 / (1 + abs(nearest[entity].head - start) / 50)
                if gender and self._get_entity_gender(entity) in (gender, None):
                    matching_count += 1
                    row[f"{name}_gender_recency"] = matching_count**-2

    def _group_narration_mentions(self, index: int) -> dict[str, list[Mention]]:
        """Group the persons named between the adjacent turns by zone: their relative paragraph."""
        context, turn = self._context, self._turns[index]
        first, last = turn.speeches[0], turn.speeches[-1]
        position = bisect_left(self._person_starts, turn.words.start)
        previous_end = self._turns[index - 1].words.stop if index else 0
        following = self._turns[index + 1 : index + 2]
        next_start = following[0].words.start if following else len(context.words)
        zones: dict[str, list[Mention]] = defaultdict(list)
        window = slice(max(position - _MENTION_WINDOW, 0), position + _MENTION_WINDOW // 4)
        for mention in self._persons[window]:
            paragraph = context.get_paragraph(context.words[mention.head].start)
            if not previous_end <= mention.head < next_start:
                continue
            if mention.head < turn.words.start:
                distance = first.first_paragraph - paragraph
                zones[("before", "previous", "earlier")[min(distance, 2)]].append(mention)
            elif paragraph <= last.last_paragraph + 1:
                zones["after" if paragraph <= last.last_paragraph else "next"].append(mention)
        return zones

    def _find_nearest_main_subject(self, zone: str, mentions: list[Mention]) -> Mention | None:
        ordered = mentions if zone in ("after", "next") else reversed(mentions)
        return next(filter(self._is_main_subject, ordered), None)

    def _add_zone_features(
        self,
        rows: Candidates,
        zones: dict[str, list[Mention]],
        nearest_subjects: dict[str, Mention],
    ) -> None:
        context = self._context
        for zone, mentions in zones.items():
            subjects = [m for m in mentions if context.tree.relation(m.head) == "nsubj"]
            main = [m for m in subjects if self._is_main_subject(m)]
            for name, group in ("mention", mentions), ("subject", subjects), ("main", main):
                if group:
                    rows[group[0].entity_object][f"{zone}_first_{name}"] = 1
                    rows[group[-1].entity_object][f"{zone}_last_{name}"] = 1
            if nearest := nearest_subjects.get(zone):
                rows[nearest.entity_object][f"{zone}_main_{classify_subject(context, nearest)}"] = 1
            for mention in mentions:
                if context.words[mention.head].upos == "PROPN":
                    rows[mention.entity_object][f"{zone}_name"] = 1
            for mention in subjects:
                if context.is_speech_verb(context.words[mention.head].head or 0):
                    rows[mention.entity_object][f"{zone}_speaks"] = 1

    def _add_recency_features(self, rows: Candidates, index: int) -> None:
        position = bisect_left(self._person_starts, self._turns[index].words.start)
        earlier = self._persons[max(position - _MENTION_WINDOW, 0) : position]
        counts = Counter(mention.entity_object for mention in reversed(earlier))
        for rank, (entity, count) in enumerate(counts.items()):
            if rank < _MAX_RECENT_ENTITIES or entity in rows:
                rows[entity] |= {"recency": 1 / (1 + rank), "local_count": log1p(count) / 2}

    def _get_entity_gender(self, entity: Entity) -> str | None:
        if entity not in self._genders:
            mentions = self._list_third_person_mentions(entity)
            self._genders[entity] = vote_gender(m.attributes.get("gender") for m in mentions)
        return self._genders[entity]

    def _list_third_person_mentions(self, entity: Entity) -> list[Mention]:
        return [m for m in entity.mentions if not self._context.is_participant_pronoun(m)]

    def _is_main_subject(self, mention: Mention) -> bool:
        tree = self._context.tree
        verb = tree.parent(mention.head) if tree.relation(mention.head) == "nsubj" else None
        return verb is not None and tree.relation(verb) in ("root", "parataxis")

    def extract_turn_features(self, index: int) -> Features:
        context, turn = self._context, self._turns[index]
        features: Features = {"length": log1p(len(turn.words)) / 4}
        if turn.cue and turn.subject:
            features[f"cue_{classify_subject(context, turn.subject)}"] = 1
            features["cue_follows"] = turn.cue.follows
            features["cue_speech_verb"] = turn.cue.is_speech_verb
        paragraph = context.paragraph_words[turn.speeches[0].first_paragraph]
        features["opens_paragraph"] = turn.words.start - paragraph.start < 3
        features["has_vocative"] = bool(turn.vocatives)
        for step in (-1, 1):
            for other in self.list_neighbours(index, step, 2):
                later = max(other, other - step)
                distance = (
                    self._turns[later].speeches[0].first_paragraph
                    - self._turns[later - 1].speeches[-1].last_paragraph
                )
                features[f"paragraphs{other - index:+}={min(distance, 2)}"] = 1
                features[f"gap{other - index:+}"] = log1p(self.gaps[later]) / 4
                features[f"has_cue{other - index:+}"] = self._subjects[other] is not None
        for other in (index, *self.list_neighbours(index, -1, 1)):
            ending = context.document.text[self._turns[other].speeches[-1].end - 1]
            features[f"question{other - index:+}"] = ending == "?"
        return {name: value for name, value in features.items() if value}

    def _get_entity_features(self, entity: Entity) -> Features:
        if entity not in self._entity_features:
            mentions = self._list_third_person_mentions(entity)
            tags = Counter(self._context.words[mention.head].upos for mention in mentions)
            cue_count = self._noun_cue_counts[entity]
            self._entity_features[entity] = {
                "narrator" if entity is self._narrator else
                "named" if tags["PROPN"] else "described" if tags["NOUN"] else "pronominal": 1,
                "name_total": min(log1p(tags["PROPN"]) / 3, 1),
                "cue_count": min(log1p(cue_count) / 3, 1),
                "mention_count": min(log1p(len(mentions)) / 4, 1),
            }  # fmt: skip
        return self._entity_features[entity]


def classify_subject(context: DialogueContext, subject: Mention) -> str:
    """Return "narrator", "pronoun", "name", "relational" (*his wife*) or "noun"."""
    if pronoun_class := context.get_pronoun_class(subject):
        return "narrator" if pronoun_class == "i" else "pronoun"
    if context.words[subject.head].upos == "PROPN":
        return "name"
    return "relational" if context.tree.children(subject.head, "nmod:poss") else "noun"
