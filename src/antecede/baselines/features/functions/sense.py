"""Features of a potential sense anaphor, and of a noun that may be its antecedent."""

from antecede.baselines.features.context import Phrase
from antecede.baselines.features.functions.shared import get_bucket, get_tag, get_tree_relation
from antecede.document import Word

_ANIMATE_VERBS = frozenset(
    ("think", "believe", "know", "feel", "say", "see", "want", "wonder", "expect", "hope", "find")
)


def _get_window(anaphor: Phrase) -> dict[str, Word]:
    window = {
        f"{offset:+}": anaphor.text.get_neighbor(anaphor.head, offset)
        for offset in (-2, -1, 0, 1, 2)
    }
    child = next(iter(anaphor.children()), None)
    return window | {
        "head": anaphor.text.get_word(anaphor.parent),
        "child": anaphor.text.get_word(child),
    }


# Recasens, Hu and Rhinehart (2016): four attributes of seven words, and their conjunctions.


def words(anaphor: Phrase) -> list[str]:
    return [f"{position}:{word.form.lower()}" for position, word in _get_window(anaphor).items()]


def tags(anaphor: Phrase) -> list[str]:
    return [f"{position}:{get_tag(word)}" for position, word in _get_window(anaphor).items()]


def relations(anaphor: Phrase) -> list[str]:
    return [f"{position}:{word.deprel}" for position, word in _get_window(anaphor).items()]


def clusters(anaphor: Phrase) -> list[str]:
    cluster_ids = anaphor.text.clusters
    return [
        f"{position}:{cluster_ids.get(word.form.lower())}"
        for position, word in _get_window(anaphor).items()
    ]


def conjunctions(anaphor: Phrase) -> list[str]:
    window = _get_window(anaphor)
    return [
        *(f"{anaphor.form} {position}:{get_tag(window[position])}" for position in ("-1", "+1")),
        *(
            f"{get_tag(anaphor.word)} {position}:{window[position].form.lower()}"
            for position in ("-1", "+1")
        ),
        f"{anaphor.form} child:{window['child'].form.lower()}",
    ]


# Gardiner's heuristics as seven features, after Ng et al. (2005).


def is_one(anaphor: Phrase) -> bool:
    return anaphor.form in ("one", "ones")


def own_tag(anaphor: Phrase) -> str:
    return get_tag(anaphor.word)


def numeric(anaphor: Phrase) -> bool:
    return anaphor.relation in ("nummod", "amod", "compound", "det")


def before_of(anaphor: Phrase) -> bool:
    return anaphor.text.get_neighbor(anaphor.head, 1).form.lower() == "of"


def partitive(anaphor: Phrase) -> bool:
    return before_of(anaphor) and any(
        anaphor.text.tree.has(i, "Number=Plur") for i in anaphor.children("nmod")
    )


def subject(anaphor: Phrase) -> bool:
    return anaphor.relation == "nsubj"


def modal_verb(anaphor: Phrase) -> bool:
    auxiliaries = (
        [] if anaphor.parent is None else anaphor.text.tree.children(anaphor.parent, "aux")
    )
    return any(anaphor.text.words[i].xpos == "MD" for i in auxiliaries)


def animate_verb(anaphor: Phrase) -> bool:
    return anaphor.parent is not None and anaphor.text.lemmas[anaphor.parent] in _ANIMATE_VERBS


# Antecedent selection, which the paper does not cover.


def distance(anaphor: Phrase, candidate: Phrase) -> list[str]:
    return [
        f"nouns:{get_bucket(candidate.index)}",
        f"sentences:{anaphor.sentence - candidate.sentence}",
    ]


def noun(anaphor: Phrase, candidate: Phrase) -> list[str]:
    modifiers = {anaphor.text.tree.relation(i) for i in candidate.children()}
    values = [candidate.kind, candidate.relation, f"{anaphor.form} {get_tag(candidate.word)}"]
    return values + [f"has:{name}" for name in sorted(modifiers)]


def parallel(anaphor: Phrase, candidate: Phrase) -> list[str]:
    first, second = (
        {anaphor.text.tree.relation(i) for i in p.children()} for p in (anaphor, candidate)
    )
    same_verb = (
        anaphor.text.get_word(anaphor.parent).lemma == anaphor.text.get_word(candidate.parent).lemma
    )
    values = [
        get_tree_relation(anaphor, candidate),
        f"relation:{anaphor.relation == candidate.relation}",
        f"verb:{same_verb}",
    ]
    return values + [f"both:{name}" for name in sorted(first & second)]
