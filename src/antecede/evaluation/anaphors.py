"""Scores of mentions and of single anaphors, rather than of whole entities."""

from collections.abc import Iterator
from itertools import pairwise

from antecede.document import Document, Mention
from antecede.evaluation.assignment import best_matching
from antecede.evaluation.comparison import Comparison, Side
from antecede.evaluation.counts import Counts
from antecede.evaluation.matching import overlapping
from antecede.languages import load_language

Results = Iterator[tuple[str, Counts]]


def mention_scores(comparison: Comparison) -> Results:
    """Detection under the chosen match, and the overlap in words under the best matching."""
    key, response = (
        [side.placed[mention] for mention in side.owner]
        for side in (comparison.key, comparison.response)
    )
    yield "mentions", Counts.of(len(comparison.matched), len(key), len(response))
    shared = overlapping(enumerate(key), enumerate(response))
    total = sum(shared[pair] for pair in best_matching(shared).items())
    yield "mor", Counts.of(total, *(sum(len(m.units) for m in own) for own in (key, response)))


def _later_mentions(side: Side) -> dict[Mention, Mention]:
    """Map each mention but an entity's first to the one before it."""
    order = lambda m: (m.words[0], m.words[-1], len(m.words))  # noqa: E731
    return {b: a for own in side.entities for a, b in pairwise(sorted(own, key=order))}


def zero_score(comparison: Comparison) -> Results:
    """CorefUD's: a zero is right if it shares an entity with any of its key antecedents."""
    key, response, matched = comparison.key, comparison.response, comparison.matched
    if not any(placed.is_zero for side in (key, response) for placed in side.placed.values()):
        return
    anaphors, linked = _later_mentions(key), _later_mentions(response)
    right = in_key = 0
    answers = {mention for mention in linked if response.placed[mention].is_zero}
    for entity in key.entities:
        earlier = set()
        for mention in sorted(entity, key=lambda m: (m.words[0], m.words[-1])):
            twin = matched.get(mention)
            if mention in anaphors and key.placed[mention].is_zero:
                in_key += 1
                if twin and twin in linked:
                    answers.add(twin)
                    right += response.owner[twin] in earlier
            if twin:
                earlier.add(response.owner[twin])
    yield "zero", Counts.of(right, in_key, len(answers))


def _classifier(comparison: Comparison) -> dict[float, str]:
    """Give each unit the class of a mention that it heads: by tags, or else by its spelling."""
    pronouns = frozenset().union(*load_language("en").pronouns.values())
    by_tag = {"PRON": "pronouns", "DET": "pronouns", "PROPN": "names"}
    sides = [
        (comparison.response.document, comparison.units[1]),
        (comparison.key.document, comparison.units[0]),
    ]
    classes = {}
    for document, units in sorted(sides, key=lambda side: _is_tagged(side[0])):  # the last one wins
        for word, own in zip(document.words, units, strict=True):
            if word.upos:
                kind = by_tag.get(word.upos, "nominals")
            elif word.empty or word.form.lower() in pronouns:
                kind = "pronouns"
            else:
                kind = "names" if word.form[:1].isupper() else "nominals"
            classes[own[0]] = kind
    return classes


def _is_tagged(document: Document) -> bool:
    return any(word.upos for word in document.words)


def link_based(comparison: Comparison) -> Results:
    """Rodríguez's links to the previous mention by class, and RU-EVAL's lenient pronoun score."""
    key, response, matched = comparison.key, comparison.response, comparison.matched
    classes, back = _classifier(comparison), {theirs: ours for ours, theirs in matched.items()}
    gold, found = _later_mentions(key), _later_mentions(response)
    gold_class = {mention: classes[key.placed[mention].head] for mention in key.owner}
    found_class = {
        m: gold_class[back[m]] if m in back else classes[response.placed[m].head] for m in found
    }
    for kind in "pronouns", "nominals", "names":
        ours = [mention for mention in gold if gold_class[mention] == kind]
        right = sum(
            gold[m] in matched and found.get(matched.get(m, m)) is matched[gold[m]] for m in ours
        )
        yield (
            f"link:{kind}",
            Counts.of(right, len(ours), sum(k == kind for k in found_class.values())),
        )

    owners: dict[float, set[int]] = {}
    for mention, entity in key.owner.items():
        owners.setdefault(key.placed[mention].head, set()).add(entity)
    wanted = {m for m in gold if gold_class[m] == "pronouns" and _is_third_person(m)}
    answers = [
        m
        for m, kind in found_class.items()
        if kind == "pronouns" and _is_third_person(back.get(m, m))
    ]
    right = 0
    for answer in answers:
        if (pronoun := back.get(answer)) in wanted and pronoun:
            units = (
                response.placed[answer.antecedent or found[answer]].units
                - key.placed[pronoun].units
            )
            right += any(key.owner[pronoun] in owners.get(unit, ()) for unit in units)
    yield "rueval", Counts.of(right, len(wanted), len(answers))


def _is_third_person(mention: Mention) -> bool:
    """RU-EVAL counts personal, possessive, reflexive and relative pronouns, but not zeros."""
    word, pronouns = mention.document.words[mention.head], load_language("en").pronouns
    if word.empty or any(f in (word.feats or "") for f in ("Person=1", "Person=2", "PronType=Dem")):
        return False
    return bool(word.feats) or not any(
        word.form.lower() in pronouns[k] for k in ("i", "you", "we", "this", "these")
    )


def gap_score(comparison: Comparison) -> Results:
    """GAP's: for each of two names, whether the pronoun refers to it; also by gender."""
    key, response = comparison.key, comparison.response
    roles = {m.attributes["gap"]: m for m in key.document.mentions if "gap" in m.attributes}
    if roles.keys() != {"Pronoun", "A", "B"}:
        return
    pronoun = key.placed[roles["Pronoun"]]
    chains = [
        own
        for own in response.entities
        if any(response.placed[m].units == pronoun.units for m in own)
    ]
    heads = {response.placed[mention].head for own in chains for mention in own}
    gold = [roles[name].entity == pronoun.mention.entity for name in "AB"]
    found = [not heads.isdisjoint(key.placed[roles[name]].units) for name in "AB"]
    counts = Counts.of(sum(map(min, gold, found, strict=True)), sum(gold), sum(found))
    feminine = pronoun.mention.text.lower() in load_language("en").pronouns["she"]
    yield "gap", counts
    yield f"gap:{'feminine' if feminine else 'masculine'}", counts
