"""Features of a potential connective (`anaphor`) and of an argument head (`candidate`)."""

from antecede.baselines.features.context import Phrase
from antecede.baselines.features.functions import shared


def _get_spelling(anaphor: Phrase) -> str:
    return " ".join(anaphor.text.forms[i] for i in anaphor.words)


def _get_position(anaphor: Phrase) -> str:
    return (
        "first" if anaphor.text.get_neighbor(anaphor.head, -1).upos in ("-", "PUNCT") else "inside"
    )


# Connective detection, after Pitler and Nenkova (2009)


def tag(anaphor: Phrase) -> str:
    return shared.get_tag(anaphor.word)


def connective(anaphor: Phrase) -> str:
    return _get_spelling(anaphor)


def syntax(anaphor: Phrase) -> list[str]:
    parent = anaphor.text.get_word(anaphor.parent)
    values = [
        shared.get_tag(anaphor.word),
        anaphor.relation,
        f"parent:{parent.upos}",
        f"above:{parent.deprel}",
    ]
    values += [_get_position(anaphor), f"{anaphor.relation} of {parent.upos}"]
    return values + [f"{_get_spelling(anaphor)} {value}" for value in values]


def neighbours(anaphor: Phrase) -> list[str]:
    neighbors = {
        "-1": anaphor.text.get_neighbor(anaphor.head, -1),
        "+1": anaphor.text.get_neighbor(anaphor.words[-1], 1),
    }
    values = [f"{position}:{word.upos}" for position, word in neighbors.items()]
    values += [f"{position}:{word.form.lower()}" for position, word in neighbors.items()]
    return values + [f"{_get_spelling(anaphor)} {value}" for value in values]


def clause(anaphor: Phrase) -> list[str]:
    """The relations of siblings and children, such as a clause that *dafür* anticipates."""
    siblings = [] if anaphor.parent is None else anaphor.text.tree.children(anaphor.parent)
    relations = sorted(
        {
            anaphor.text.tree.relation(i)
            for i in [*siblings, *anaphor.children()]
            if i != anaphor.head
        }
    )
    return [f"{anaphor.relation} with {relation}" for relation in relations]


# Argument head selection, after Wellner and Pustejovsky (2007)


def _conjoin_with_usage(anaphor: Phrase, values: list[str]) -> list[str]:
    usage = f"{anaphor.relation} {_get_position(anaphor)}"
    return values + [f"{usage} {value}" for value in values]


def argument_head(anaphor: Phrase, candidate: Phrase) -> list[str]:
    finite = any(
        candidate.text.tree.has(i, "VerbForm=Fin")
        for i in (candidate.head, *candidate.children("aux", "cop"))
    )
    return _conjoin_with_usage(
        anaphor, [candidate.word.upos or "-", candidate.relation, f"finite:{finite}"]
    )


def argument_distance(anaphor: Phrase, candidate: Phrase) -> list[str]:
    side = "before" if candidate.head < anaphor.head else "after"
    sentences = f"sentences:{anaphor.sentence - candidate.sentence}"
    values = [
        f"{side} {shared.get_bucket(candidate.index)}",
        sentences,
        f"{sentences} {candidate.relation}",
    ]
    return [*_conjoin_with_usage(anaphor, values), f"{_get_spelling(anaphor)} {sentences}"]


def argument_path(anaphor: Phrase, candidate: Phrase) -> list[str]:
    """The tree relation to the connective and, for the first argument, to the second."""
    values = [f"connective:{shared.get_tree_relation(anaphor, candidate)}"]
    return _conjoin_with_usage(
        anaphor,
        values
        + (
            [f"host:{shared.get_tree_relation(candidate.previous, candidate)}"]
            if candidate.previous
            else []
        ),
    )
