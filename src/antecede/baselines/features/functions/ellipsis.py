"""The features of Liu, Gonzàlez and Gillick (2016), for a target and a verb phrase."""

from antecede.baselines.features.context import Phrase
from antecede.baselines.features.functions.shared import get_labels, get_tag, get_tree_relation

# Target detection


def target_labels(anaphor: Phrase) -> list[str]:
    context = anaphor.text
    neighbors = {
        "-1": context.get_neighbor(anaphor.head, -1),
        "+1": context.get_neighbor(anaphor.head, 1),
    }
    words = {"self": anaphor.word, "parent": context.get_word(anaphor.parent), **neighbors}
    return [label for position, word in words.items() for label in get_labels(position, word)]


def target_bags(anaphor: Phrase) -> list[str]:
    context = anaphor.text
    bags = {
        "below": [
            context.words[i] for i in context.tree.subtree(anaphor.head) if i != anaphor.head
        ],
        "before": [context.get_neighbor(anaphor.head, -n) for n in (1, 2, 3)],
        "after": [context.get_neighbor(anaphor.head, n) for n in (1, 2, 3)],
    }
    return [
        label for name, words in bags.items() for word in words for label in get_labels(name, word)
    ]


def inversion(anaphor: Phrase) -> bool:
    return any(i > anaphor.head for i in _get_clause_dependents(anaphor, "nsubj"))


def _get_clause_dependents(anaphor: Phrase, *relations: str) -> list[int]:
    """Return the target's dependents or, for an auxiliary with a main verb, that verb's."""
    is_auxiliary = anaphor.relation in ("aux", "cop", "mark") and anaphor.parent is not None
    return anaphor.text.tree.children(
        anaphor.parent if is_auxiliary and anaphor.parent is not None else anaphor.head, *relations
    )


def _get_descendants(anaphor: Phrase) -> set[tuple[str, str]]:
    """Return the lemma and relation of each descendant of the head."""
    context = anaphor.text
    if (key := ("descendants", anaphor.head)) not in context.cache:
        indices = (i for i in context.tree.subtree(anaphor.head) if i != anaphor.head)
        context.cache[key] = {(context.lemmas[i], context.tree.relation(i)) for i in indices}
    descendants: set[tuple[str, str]] = context.cache[key]
    return descendants


def _get_auxiliaries(anaphor: Phrase) -> list[int]:
    return [
        *anaphor.children("aux", "cop"),
        *([anaphor.head] if anaphor.word.upos in ("AUX", "PART") else []),
    ]


# Table 1: labels


def head_labels(anaphor: Phrase, candidate: Phrase) -> list[str]:
    return [get_tag(candidate.word), candidate.relation]


def last_labels(anaphor: Phrase, candidate: Phrase) -> list[str]:
    last = candidate.text.words[candidate.words[-1]]
    return [get_tag(last), last.deprel or "-"]


def parent_labels(anaphor: Phrase, candidate: Phrase) -> list[str]:
    return get_labels("parent", candidate.text.get_word(candidate.parent))[:2]


def window_labels(anaphor: Phrase, candidate: Phrase) -> list[str]:
    edges = [(candidate.words[0], -n) for n in (1, 2, 3)] + [
        (candidate.words[-1], n) for n in (1, 2, 3)
    ]
    return [
        x for edge, n in edges for x in get_labels(f"{n:+}", candidate.text.get_neighbor(edge, n))
    ]


def tag_pairs(anaphor: Phrase, candidate: Phrase) -> list[str]:
    first, second = (
        "+".join(get_tag(anaphor.text.words[i]) for i in _get_auxiliaries(x))
        for x in (anaphor, candidate)
    )
    return [f"{get_tag(anaphor.word)} {get_tag(candidate.word)}", f"auxiliaries:{first} {second}"]


def auxiliary_pair(anaphor: Phrase, candidate: Phrase) -> list[str]:
    lemmas = [anaphor.text.lemmas[i] for i in _get_auxiliaries(candidate)]
    return [f"{anaphor.lemma} {'+'.join(lemmas)}", f"same:{anaphor.lemma in lemmas}"]


# Tree


def comparative(anaphor: Phrase, candidate: Phrase) -> bool:
    between = anaphor.text.forms[max(candidate.words[-1], anaphor.head - 6) : anaphor.head]
    return anaphor.sentence == candidate.sentence and any(
        form in ("so", "as", "than") for form in between
    )


def shared_lemmas(anaphor: Phrase, candidate: Phrase) -> list[str]:
    if anaphor.sentence == candidate.sentence and get_tree_relation(anaphor, candidate) != "aside":
        return []
    lemmas = {lemma for lemma, _ in _get_descendants(anaphor)}
    return sorted({relation for lemma, relation in _get_descendants(candidate) if lemma in lemmas})


def dependency(anaphor: Phrase, candidate: Phrase) -> str | None:
    return (
        anaphor.word.deprel
        if anaphor.parent == candidate.head
        else candidate.word.deprel
        if candidate.parent == anaphor.head
        else None
    )


def shared_descendant(anaphor: Phrase, candidate: Phrase) -> bool:
    return any(
        relation != "punct"
        for _, relation in _get_descendants(anaphor) & _get_descendants(candidate)
    )


def ancestor(anaphor: Phrase, candidate: Phrase) -> str:
    return get_tree_relation(anaphor, candidate).partition(":")[0]


def shared_preposition(anaphor: Phrase, candidate: Phrase) -> bool:
    return any(
        relation == "case"
        for _, relation in _get_descendants(anaphor) & _get_descendants(candidate)
    )


# Distance, match, semantics and others


def sentence_distance(anaphor: Phrase, candidate: Phrase) -> str:
    return str(min(anaphor.sentence - candidate.sentence, 2))


def phrase_distance(anaphor: Phrase, candidate: Phrase) -> str:
    return str(min(candidate.index, 5))


def _lemmas_match(
    anaphor: Phrase, anaphor_offset: int, candidate: Phrase, candidate_offset: int
) -> bool:
    lemma = anaphor.text.get_neighbor(anaphor.head, -anaphor_offset).lemma
    return (
        lemma != "-"
        and lemma == candidate.text.get_neighbor(candidate.words[0], -candidate_offset).lemma
    )


def lemma_match(anaphor: Phrase, candidate: Phrase) -> list[str]:
    return ["head"] * (anaphor.lemma == candidate.lemma) + [
        f"-{n}" for n in (1, 2) if _lemmas_match(anaphor, n, candidate, n)
    ]


def shifted_match(anaphor: Phrase, candidate: Phrase) -> list[str]:
    return [str(n) for n in (1, 2, 3) if _lemmas_match(anaphor, n - 1, candidate, n)]


def same_subject(anaphor: Phrase, candidate: Phrase) -> bool:
    """Approximate coreference of the subjects: the same lemma, or a pronoun that agrees."""
    subjects = [
        Phrase(anaphor.text, [i], i)
        for p in (anaphor, candidate)
        for i in _get_clause_dependents(p, "nsubj")[:1]
    ]
    if len(subjects) < 2:
        return False
    first, second = subjects
    agree = all(
        second.agreement.get(name, value) == value for name, value in first.agreement.items()
    )
    return first.lemma == second.lemma or (first.kind == "pronoun" and agree)


def be_do(anaphor: Phrase, candidate: Phrase) -> bool:
    return anaphor.lemma == "do" and (candidate.lemma == "be" or bool(candidate.children("cop")))


def quotation(anaphor: Phrase, candidate: Phrase) -> bool:
    return anaphor.text.quoted[anaphor.head] != anaphor.text.quoted[candidate.head]
