"""Cluster entity profiles: equal names match unless the documents contradict each other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from antecede.document.tables import Row
from antecede.linking.profiles import EntityProfile

_MAX_CANDIDATES = 50  # for one key; keeps a corpus with many namesakes linear
_GENERATIONS = frozenset(("jr", "sr", "ii", "iii", "iv"))
_FUNCTION_WORDS = frozenset(("of", "the", "and", "for"))


@dataclass(eq=False)
class _Cluster:
    first: EntityProfile
    """The member with the fullest name."""
    types: set[str] = field(default_factory=set)
    facts: dict[str, str] = field(default_factory=dict)
    descriptions: set[str] = field(default_factory=set)
    context: set[str] = field(default_factory=set)
    size: int = 0

    def add_profile(self, profile: EntityProfile) -> None:
        self.types.update(filter(None, [profile.type]))
        self.facts = profile.facts | self.facts
        self.descriptions.update(profile.descriptions)
        self.context.update(profile.context)
        self.size += 1

    def count_evidence(self, profile: EntityProfile) -> int:
        return (
            len(self.context.intersection(profile.context))
            + len(self.descriptions.intersection(profile.descriptions))
            + sum(
                item in self.facts.items() for item in profile.facts.items() if item[0] != "gender"
            )
        )

    def contradicts(self, profile: EntityProfile) -> bool:
        if profile.known_key and profile.known_key != self.first.known_key:
            return True
        if any(self.facts.get(name, value) != value for name, value in profile.facts.items()):
            return True
        is_one_word = " " not in profile.key
        if self.types and profile.type and profile.type not in self.types:
            if self.first.key != profile.key:
                return True
            types = {profile.type, *self.types}
            is_distinct = "person" in types or (is_one_word and "abstract" not in types)
            if is_distinct and not self.count_evidence(profile):
                return True
        if profile.type == "person" and not _are_compatible_names(self.first.key, profile.key):
            return True
        # "Ana Silva, a chemist" and "goalkeeper Ana Silva", with nothing else in common.
        is_described = bool(self.descriptions and profile.descriptions)
        is_ambiguous = profile.type == "person" or (is_one_word and profile.type != "place")
        return is_described and is_ambiguous and not self.count_evidence(profile)


def _are_compatible_names(first: str, second: str) -> bool:
    """Compare middle names and generations: John F. Kennedy is not John Neely Kennedy."""
    first_tokens, second_tokens = first.split(), second.split()
    if min(len(first_tokens), len(second_tokens)) < 3 or first == second:
        return True
    return len(first_tokens) == len(second_tokens) and all(
        a == b or (min(len(a), len(b)) == 1 and a[0] == b[0])
        for a, b in zip(first_tokens, second_tokens, strict=True)
    )


def _iter_name_keys(profile: EntityProfile) -> Iterator[str]:
    """Yield the keys under which the profile looks for a cluster."""
    yield profile.key
    tokens = profile.key.split()
    has_middle_name = tokens[2:] and (_FUNCTION_WORDS | _GENERATIONS).isdisjoint(tokens)
    if profile.type == "person" and has_middle_name:
        yield f"{tokens[0]} {tokens[-1]}"
    if profile.is_acronym:
        yield profile.key.upper()
    yield from (key for key in profile.alias_keys if len(set(key.split()) & set(tokens)) > 1)


def _iter_short_keys(profile: EntityProfile) -> Iterator[str]:
    """Yield the one-word names that may stand for the profile: aliases, surname and initials."""
    yield from profile.alias_keys
    tokens = [token for token in profile.key.split() if token not in _FUNCTION_WORDS]
    if profile.type == "person" and tokens[1:]:
        yield tokens[-1]
    elif tokens[1:]:
        yield "".join(token[0] for token in tokens).upper()


def assign_corpus_ids(profiles: Sequence[EntityProfile | None]) -> list[int]:
    """Return an id for each profile, numbered by first appearance. None gets an id of its own."""
    named = {index: p for index, p in enumerate(profiles) if p and (p.known_key or not p.is_local)}
    given_names = {
        profile.key.split()[0]
        for profile in named.values()
        if profile.type == "person" and " " in profile.key
    }
    known_clusters: dict[str, _Cluster] = {}
    clusters_by_key: dict[str, list[_Cluster]] = defaultdict(list)
    assignments: dict[int, _Cluster] = {}

    def rank_profile(index: int) -> tuple[bool, int, int]:
        # Specific profiles go first, so that a vague one sees all the namesakes that it may be.
        profile = named[index]
        detail = len(profile.facts) + bool(profile.descriptions)
        return not profile.known_key, -profile.key.count(" "), -detail

    for index in sorted(named, key=rank_profile):
        profile = named[index]
        if profile.known_key:
            cluster = known_clusters.setdefault(profile.known_key, _Cluster(profile))
        else:
            keys = _iter_name_keys(profile)
            candidates = [c for key in keys for c in clusters_by_key[key][-_MAX_CANDIDATES:]]
            needs_evidence = profile.type == "person" and profile.key in given_names
            cluster = _choose_cluster(candidates, profile, needs_evidence) or _Cluster(profile)
        cluster.add_profile(profile)
        assignments[index] = cluster
        for key in (*_iter_name_keys(profile), *_iter_short_keys(profile)):
            if cluster not in clusters_by_key[key][-_MAX_CANDIDATES:]:
                clusters_by_key[key].append(cluster)
    ids: dict[_Cluster | int, int] = {}
    return [ids.setdefault(assignments.get(i, i), len(ids)) for i in range(len(profiles))]


def _choose_cluster(
    candidates: list[_Cluster], profile: EntityProfile, needs_evidence: bool
) -> _Cluster | None:
    scores = {
        cluster: cluster.count_evidence(profile)
        for cluster in candidates
        if not cluster.contradicts(profile)
    }
    if not scores:
        return None
    best = max(scores, key=lambda cluster: (scores[cluster], cluster.size))
    if scores[best]:
        return best
    # Without evidence, a name matches if it leaves no choice, or else other bare uses of itself.
    is_unique = len(scores) == 1 or best.size >= 3 * (sum(c.size for c in scores) - best.size)
    if needs_evidence:
        return None
    if is_unique:
        return best
    same_name = (c for c in scores if c.first.key == profile.key and not c.first.facts)
    return next((c for c in same_name if not c.first.descriptions), None)


def link_rows(rows: Sequence[Row], profiles: Sequence[EntityProfile | None]) -> Iterator[Row]:
    """Yield entity `rows` with a corpus-wide `entity_id`, and the fullest name as `corpus_name`."""
    ids = assign_corpus_ids(profiles)
    names: dict[int, str] = {}
    for corpus_id, row in zip(ids, rows, strict=True):
        names[corpus_id] = max(names.get(corpus_id, ""), row["name"], key=lambda n: len(n.split()))
    for corpus_id, row in zip(ids, rows, strict=True):
        yield row | {
            "entity_id": corpus_id,
            "document_entity_id": row["entity_id"],
            "corpus_name": names[corpus_id],
        }
