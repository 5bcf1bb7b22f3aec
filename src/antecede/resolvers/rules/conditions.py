"""Conditions on words and mentions, such as `upos=NOUN !child(relation=det lemma=a|an)`."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from difflib import get_close_matches
from operator import attrgetter
from typing import Any

from antecede.languages import PRONOUNS
from antecede.resolvers.rules.nodes import LISTS
from antecede.schemes import nearest

Test = Callable[[Any], bool]

WORD_FEATURES = (
    "text", "lower", "lemma", "upos", "xpos", "deprel", "relation", "mark", "side", "pronoun",
    "listed",
)  # fmt: skip
MENTION_FEATURES = (
    "string", "form", "definite", "number", "gender", "person", "type", "subclass", "cardinality",
    "use", "quoted", "coordinated", "modified", "linked", "typed",
)  # fmt: skip
_YES_NO = "yes no"
_CLOSED = {
    "upos": "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X",
    "side": "left right",
    "pronoun": " ".join(PRONOUNS),
    "listed": " ".join(LISTS),
    "form": "pronoun proper common zero clause",
    "number": "sing plur",
    "person": "per1 per2 per3",
    "gender": "masc fem neut",
    "use": "expletive predicate quantifier idiom",
    "typed": "feature name head modifier governor suffix default",
} | dict.fromkeys(("definite", "quoted", "coordinated", "modified", "linked"), _YES_NO)
# Treebanks add to these two, so only a name that is nearly one of them is taken for a slip.
_RELATIONS = (
    "acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse "
    "dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis "
    "punct reparandum root vocative xcomp"
)
_FEATS = (
    "Abbr Animacy Aspect Case Definite Degree ExtPos Foreign Gender Mood NumForm NumType Number "
    "Person Polarity Polite Poss PronType Reflex Tense VerbForm Voice"
)
_AXES = "parent", "child", "previous", "next", "head"
_TERM = re.compile(
    r"""\s*(?: (?P<no>!?)(?P<axis>\w+)\( | (?P<close>\))
    | (?P<not>!?)(?P<name>[\w\[\]]+)(?P<sign>!?=)(?P<value>/(?:\\.|[^/\\])+/|[^\s()]*)
    | (?P<junk>\S+))""",
    re.VERBOSE,
)
_DEEPEST = 20


class Slip(Exception):
    """A fault in a configuration, with the piece of text that locates it."""

    def __init__(self, message: str, piece: str = "") -> None:
        super().__init__(message)
        self.piece = piece
        self.path: list[str] = []


def check_name(name: str, names: Collection[str], what: str) -> None:
    if name not in names:
        hint = nearest(name, list(names)) or f"; choose from: {', '.join(names) or 'none'}"
        raise Slip(f"there is no {what} {name!r}{hint}", name)


def check_value(feature: str, value: str) -> None:
    if value and feature in _CLOSED:
        check_name(value, _CLOSED[feature].split(), feature)
    elif feature in ("deprel", "relation"):
        _check_open(value.partition(":")[0], _RELATIONS, "relation")


def _check_open(name: str, names: str, what: str) -> None:
    if close := get_close_matches(name[:100], names.split(), 1, 0.8):
        check_name(name, close, what)


def getter(feature: str, on_mention: bool) -> Callable[[Any], Any]:
    """A mention has the features of its head word too."""
    own = not on_mention or feature in MENTION_FEATURES
    return attrgetter(feature if own else f"head.{feature}")


def nothing(_: object) -> bool:
    return False


def always(_: object) -> bool:
    return True


def compile_condition(
    source: str | list[str], lists: Mapping[str, list[str]], on_mention: bool
) -> Test:
    """All the terms of a string must hold, and any one string of a list."""
    result: Test = nothing
    for text in reversed([source] if isinstance(source, str) else source):
        test = _terms(_TERM.finditer(text), lists, on_mention, 0)
        result = test if result is nothing else _either(test, result)
    return result


def _either(first: Test, second: Test) -> Test:
    return lambda item: first(item) or second(item)


def _both(first: Test, second: Test) -> Test:
    return lambda item: first(item) and second(item)


def _negated(test: Test) -> Test:
    return lambda item: not test(item)


def _terms(
    terms: Iterator[re.Match[str]], lists: Mapping[str, list[str]], on_mention: bool, depth: int
) -> Test:
    tests = []
    for term in terms:
        if term["close"] and depth:
            break
        if axis := term["axis"]:
            check_name(axis, _AXES, "neighbour")
            if depth == _DEEPEST:
                raise Slip("the brackets nest too deeply", axis)
            test = _along(axis, _terms(terms, lists, False, depth + 1))
            test = _on_head(test) if on_mention else test
            tests.append(_negated(test) if term["no"] else test)
        elif term["name"]:
            test = _feature(term["name"], term["value"], lists, on_mention)
            tests.append(_negated(test) if bool(term["not"]) != (term["sign"] == "!=") else test)
        else:
            piece = term[0].strip()
            raise Slip(f"expected feature=value or child(...), not {piece!r}", piece)
    else:
        if depth:
            raise Slip("a bracket is not closed", "(")
    result = tests.pop() if tests else always
    for test in reversed(tests):
        result = _both(test, result)
    return result


def _on_head(test: Test) -> Test:
    return lambda mention: test(mention.head)


def _along(axis: str, test: Test) -> Test:
    if axis == "head":
        return test
    if axis == "child":
        return lambda node: any(map(test, node.children))
    step = attrgetter(axis)
    return lambda node: (other := step(node)) is not None and test(other)


def _feature(name: str, value: str, lists: Mapping[str, list[str]], on_mention: bool) -> Test:
    known = WORD_FEATURES + (MENTION_FEATURES if on_mention else ())
    if name[0].isupper() and name.lower() not in set(known) - set(_FEATS.lower().split()):
        _check_open(name.partition("[")[0], _FEATS, "feature")
        pairs, feats = {f"{name}={one}" for one in value.split("|")}, getter("feats", on_mention)
        return lambda item: not feats(item).isdisjoint(pairs)
    check_name(name, known, "feature of a mention" if on_mention else "feature of a word")
    get = getter(name, on_mention)
    if len(value) > 2 and value[0] == value[-1] == "/":
        try:
            matches = re.compile(value[1:-1]).fullmatch
        except re.error as error:
            raise Slip(f"{value} is no regular expression: {error}", value) from None
        return lambda item: matches(get(item)) is not None
    values = set()
    for one in value.split("|"):
        if one[1:] and one[0] == "@":
            check_name(one[1:], lists, "list")
            values.update(lists[one[1:]])
        else:
            check_value(name, one)
            values.add(one)
    return lambda item: get(item) in values
