"""Features of plural anaphors, of their candidate members, and of sets of members."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import log1p
from typing import NamedTuple

from antecede.document import Document, Mention, Quotation
from antecede.document.grammar import Grammar
from antecede.languages import Language
from antecede.resolvers.dialogue.mentions import get_pronoun_class
from antecede.resolvers.scorer import Features

_PRECEDING_MENTIONS = 50
_FOLLOWING_MENTIONS = 16
_MAX_SET_SIZE = 6
_PAIRED_MEMBERS = 6
_TRIPLED_MEMBERS = 4
_STEM_LENGTH = 5
_PLURAL_CLASSES = "we", "they", "these"
_DUAL_WORDS = frozenset([
    "both", "two", "couple", "pair", "either", "neither", "each", "beide", "beiden", "zwei", "twee",
    "begge", "deux", "ambos", "ambas", "dos", "due", "entrambi", "entrambe", "оба", "обе", "обоих",
    "обеих", "обоим", "обеим", "два", "две", "двое", "двух", "двоих", "двум", "oba", "obě", "obou",
    "obie", "obaj", "oboje", "dwa", "dwie", "dva", "dvě",
])  # fmt: skip
_COMITATIVES = "with", "mit", "met", "med", "avec", "con", "com", "amb", "с", "со", "z", "s"
_CORE_RELATIONS = "nsubj", "obj", "iobj", "obl", "nmod", "conj", "appos", "compound"


class Profile(NamedTuple):
    """What the features need of one mention."""

    pronoun_class: str | None
    tag: str
    is_plural: bool
    is_coordination: bool
    semantic_type: str | None
    stem: str
    relation: str
    governor: int | None
    sentence: int
    is_comitative: bool


class GroupFeatureExtractor:
    def __init__(self, document: Document, language: Language) -> None:
        self._document, self._language = document, language
        self._grammar = Grammar(document.words)
        referring = (m for m in document.mentions if m.entity is not None)
        self._mentions = sorted(referring, key=lambda mention: mention.head)
        self._heads = [mention.head for mention in self._mentions]
        self._profiles: dict[Mention, Profile] = {}

    def get_profile(self, mention: Mention) -> Profile:
        if profile := self._profiles.get(mention):
            return profile
        grammar, words = self._grammar, self._document.words
        word, pronoun_class = words[mention.head], get_pronoun_class(mention, self._language)
        is_coordination = len(mention.words) > 2 and grammar.is_coordination(mention)
        markers = grammar.children(mention.head, "case")
        profile = self._profiles[mention] = Profile(
            pronoun_class,
            "PRON" if pronoun_class else word.upos or "X",
            is_coordination or pronoun_class in _PLURAL_CLASSES or self._has_plural_head(mention),
            is_coordination,
            mention.attributes.get("type"),
            (word.lemma or word.form).lower()[:_STEM_LENGTH],
            grammar.relation(mention.head),
            word.head,
            mention.sentence,
            any(words[index].form.lower() in _COMITATIVES for index in markers),
        )
        return profile

    def _has_plural_head(self, mention: Mention) -> bool:
        return "Number=Plur" in (self._document.words[mention.head].feats or "")

    def _is_dual(self, mention: Mention) -> bool:
        words, indices = self._document.words, (mention.head, *mention.words[:2])
        return any(words[index].form.lower() in _DUAL_WORDS for index in indices)

    def iter_anaphors(self) -> Iterator[Mention]:
        """Yield the mentions that may denote a group of other entities."""
        for mention in self._mentions:
            word = self._document.words[mention.head]
            if word.upos in ("VERB", "AUX") and mention.form != "zero":
                continue
            is_plural = self._has_plural_head(mention) or self._is_dual(mention)
            if is_plural and not self.get_profile(mention).is_coordination:
                yield mention

    def extract_anaphor_features(self, anaphor: Mention) -> Features:
        profile, grammar = self.get_profile(anaphor), self._grammar
        determiners = grammar.inside(anaphor, "det")
        features: Features = {
            f"anaphor={profile.pronoun_class or profile.tag}": 1,
            "anaphor_person": profile.semantic_type == "person",
            "anaphor_subject": profile.relation == "nsubj",
            "anaphor_length": log1p(len(anaphor.words)) / 2,
            "dual": self._is_dual(anaphor),
            "counted": bool(grammar.inside(anaphor, "nummod")),
            "demonstrative": any(grammar.has(index, "PronType=Dem") for index in determiners),
            "definite": any(grammar.has(index, "Definite=Def") for index in determiners),
            "modified": bool(grammar.inside(anaphor, "nmod", "acl", "amod", "compound")),
            "quoted": self._find_quotation(anaphor) is not None,
        }
        following = self._document.words[anaphor.words[-1] + 1 : anaphor.words[-1] + 4]
        features["introduces_list"] = any(
            word.form in (":", "-", "–", "—", "(") for word in following
        )
        if antecedent := anaphor.antecedent:
            other = self.get_profile(antecedent)
            kind = "coordination" if other.is_coordination else other.tag
            features |= {
                f"antecedent={kind if other.is_plural else 'singular'}": 1,
                "antecedent_confidence": anaphor.confidence or 0,
                "antecedent_distance": log1p(abs(anaphor.head - antecedent.head)) / 4,
                "antecedent_same_stem": other.stem == profile.stem,
            }
        else:
            features["first_mention"] = 1
            features["new_confidence"] = anaphor.confidence or 0
            features["mentioned_again"] = (
                len(self._document.entities[anaphor.entity or 0].mentions) > 1
            )
        return {name: value for name, value in features.items() if value}

    def _find_quotation(self, mention: Mention) -> Quotation | None:
        quotations, offset = self._document.quotations, self._document.words[mention.head].start
        index = bisect_right(quotations, offset, key=lambda quotation: quotation.start) - 1
        return quotations[index] if index >= 0 and offset < quotations[index].end else None

    def extract_member_features(
        self, anaphor: Mention, anaphor_features: Features
    ) -> dict[Mention, Features]:
        """Return the nearest mention of each nearby entity, with its features."""
        position = bisect_left(self._heads, anaphor.head)
        preceding = self._mentions[max(position - _PRECEDING_MENTIONS, 0) : position][::-1]
        following = self._mentions[position + 1 : position + 1 + _FOLLOWING_MENTIONS]
        roles: dict[int | None, str] = {}
        if quotation := self._find_quotation(anaphor):
            participants = {"addressee": quotation.addressee_mention}
            participants["speaker"] = quotation.speaker_mention
            for role, mention in participants.items():
                if mention:
                    roles[mention.entity] = role
                    (preceding if mention.head < anaphor.head else following).append(mention)
        own, entities = self.get_profile(anaphor), self._document.entities
        shared = {k: v for k, v in anaphor_features.items() if not k.startswith("antecedent")}
        rows: dict[Mention, Features] = {}
        by_entity: dict[int | None, Features] = {anaphor.entity: {}}
        type_ranks = {False: 0, True: 0}
        for mention in (*preceding, *following):
            profile, follows = self.get_profile(mention), mention.head > anaphor.head
            is_outer = mention.words[0] <= anaphor.head <= mention.words[-1]
            if profile.is_coordination or is_outer or (follows and own.pronoun_class):
                continue
            if (row := by_entity.get(mention.entity)) is None:
                row = rows[mention] = by_entity[mention.entity] = {
                    **shared,
                    f"member={profile.tag}": 1,
                    "following_distance" if follows else "distance":
                        log1p(abs(anaphor.head - mention.head)) / 4,
                    "sentence_distance": min(abs(own.sentence - profile.sentence), 6) / 3,
                    "follows": follows,
                    "member_plural": profile.is_plural,
                    "member_person": profile.semantic_type == "person",
                    "member_size": log1p(len(entities[mention.entity or 0].mentions)) / 4,
                    "member_comitative": profile.is_comitative,
                    "member_inside": anaphor.words[0] <= mention.head <= anaphor.words[-1],
                    "coargument": profile.governor == own.governor,
                    "member_conjunct": bool(self._grammar.children(mention.head, "conj")),
                    roles.get(mention.entity, "bystander"): 1,
                }  # fmt: skip
                if profile.relation in _CORE_RELATIONS:
                    row[f"relation={profile.relation}"] = 1
                if profile.semantic_type == own.semantic_type:
                    type_ranks[follows] += 1
                    row |= {"same_type": 1, "type_rank": 1 / type_ranks[follows]}
            else:
                row["repeated"] = min(row.get("repeated", 0) + 0.25, 1)
            if profile.pronoun_class in ("i", "you"):
                row[f"member_{profile.pronoun_class}"] = 1
            elif profile.stem == own.stem:
                row["same_stem"] = 1
            if profile.tag == "PROPN":
                row["named"] = 1
        return rows

    def list_sets(self, members: Sequence[Mention]) -> list[tuple[Mention, ...]]:
        """Return pairs and triples of the best `members`, and their lists of like mentions."""
        sets: list[tuple[Mention, ...]] = [*combinations(members[:_PAIRED_MEMBERS], 2)]
        sets += combinations(members[:_TRIPLED_MEMBERS], 3)
        for seed in members[:2]:
            profile = self.get_profile(seed)
            peers = [(member, self.get_profile(member)) for member in members]
            same_stem = [m for m, p in peers if p.stem == profile.stem and p.tag == "NOUN"]
            head = profile.governor if profile.relation == "conj" else seed.head
            conjuncts = [
                m for m, p in peers if head == (p.governor if p.relation == "conj" else m.head)
            ]
            sets += (tuple(s) for s in (same_stem, conjuncts) if 1 < len(s) <= _MAX_SET_SIZE)
        return list(dict.fromkeys(sets))

    def extract_set_features(
        self, members: Sequence[Mention], rows: Sequence[Features], probabilities: Sequence[float]
    ) -> Features:
        """`rows` and `probabilities` are those of `members` under the member scorer."""
        profiles = [self.get_profile(member) for member in members]
        pairs = list(combinations(zip(members, profiles, strict=True), 2))
        heads = [member.head for member in members]
        features: Features = {
            f"size={min(len(members), 4)}": 1,
            "total_probability": 2 * sum(probabilities),
            "min_probability": 4 * min(probabilities),
            "balance": min(probabilities) / (max(probabilities) + 1e-9),
            "spread": log1p(max(heads) - min(heads)) / 4,
            "conjoined": all(
                "conj" in (p.relation, q.relation)
                and (p.governor in (b.head, q.governor) or q.governor == a.head)
                for (a, p), (b, q) in pairs
            ),
            "nested": any(
                a.words[0] <= b.head <= a.words[-1] or b.words[0] <= a.head <= b.words[-1]
                for (a, _), (b, _) in pairs
            ),
            "comitative": any(profile.is_comitative for profile in profiles),
        }
        for name in ("semantic_type", "stem", "tag", "relation", "governor", "sentence"):
            features[f"shared_{name}"] = len({getattr(p, name) for p in profiles}) == 1
        for name in _POOLED_FEATURES:
            features[f"mean_{name}"] = sum(row.get(name, 0) for row in rows) / len(rows)
        return features


_POOLED_FEATURES = (
    "follows", "same_stem", "same_type", "type_rank", "member_plural", "member_person", "named",
    "speaker", "addressee", "member_i", "member_you", "sentence_distance", "coargument",
)  # fmt: skip
