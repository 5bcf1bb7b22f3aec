"""Recognise generic and bound pronouns. They stand for no individual, so no name fits them."""

import re
from collections.abc import Iterator

from antecede.document import Mention
from antecede.rewriting.english.context import EnglishContext

_MAX_TREE_DEPTH = 12
_DISTRIBUTIVE = "each", "every", "no", "any", "either", "neither"
_QUANTIFIED_PRONOUNS = frozenset(
    f"{prefix}{suffix}" for prefix in ("every", "any", "no") for suffix in ("one", "body")
) | {"whoever", "each", "either", "neither", "none"}
_PROPORTIONAL = "all", "many", "most", "some", "few", "several", "both"
_CONDITIONALS = "if", "unless", "whenever", "whether"
_ATTITUDE_VERB = re.compile("(?:lov|lik|hat|admir|fear|enjoy|preferr)(?:ed|ing)")
_HUMAN_KINDS = "people", "persons", "humans", "men", "women", "individuals", "folks"


def is_generic(context: EnglishContext, mention: Mention, head: int) -> bool:
    """Whether an indefinite phrase denotes a kind or an arbitrary member: "Dogs are loyal"."""
    if context.is_proper(head) or not (context.is_bare(head) or _is_indefinite(context, head)):
        return False
    if context.children(head, "nummod"):
        return _is_hypothetical(context, head)
    if mention.attributes.get("generic") == "generic-yes" or _is_hypothetical(context, head):
        return True
    if _is_episodic(context, head, past_only=context.get_form(head) in _HUMAN_KINDS):
        return False
    return context.is_bare(head) or context.relation(head) == "nsubj"


def is_bound(context: EnglishContext, pronoun: Mention, source: Mention) -> bool:
    """Whether `pronoun` varies with a quantifier or a generic noun instead of naming `source`."""
    index, head = pronoun.head, source.head
    is_local = source.sentence == pronoun.sentence
    if _is_reciprocal(context, head):
        return True
    has_binder = any(_can_bind(context, i, index) for i in _iter_subjects(context, index))
    if has_binder and not (is_local and context.is_proper(head)):
        return True
    if context.is_proper(head):
        return False
    determiners = set(map(context.get_form, context.children(head, "det", "amod")))
    if is_local and not determiners.isdisjoint(_PROPORTIONAL):
        return True  # "Many students lost their keys"
    is_singular_they = context.get_form(index).startswith("the") and not context.is_plural(head)
    is_person = source.attributes.get("type") == "person"
    if (
        is_local
        and is_singular_they
        and is_person
        and not _is_episodic(context, head, past_only=True)
    ):
        return True  # "The user must enter their password"
    if not is_generic(context, source, head):
        return False
    if not context.is_plural(head):  # a bare singular acts as a name: "Customer", "hydrogen"
        return is_local and not context.is_bare(head)
    is_human = is_person or context.get_form(head) in _HUMAN_KINDS
    return is_local or is_human or context.is_possessive(index)


def is_quantified(context: EnglishContext, head: int) -> bool:
    """Whether the phrase of `head` is like "each party", "everyone" or "none of them"."""
    determiners = map(context.get_form, context.children(head, "det"))
    return context.get_form(head) in _QUANTIFIED_PRONOUNS or any(
        form in _DISTRIBUTIVE for form in determiners
    )


def _can_bind(context: EnglishContext, subject: int, pronoun: int) -> bool:
    if subject > pronoun or not is_quantified(context, subject):
        return False
    is_human_only = context.get_form(subject).endswith(("one", "body"))
    return not (is_human_only and context.get_form(pronoun) in ("it", "its"))


def _is_reciprocal(context: EnglishContext, head: int) -> bool:
    """Whether it is "the other party", which varies with the quantifier of its sentence."""
    if "other" not in map(context.get_form, context.children(head, "amod")):
        return False
    return context.get_lemma(head) == "party" or any(
        is_quantified(context, subject) for subject in _iter_subjects(context, head)
    )


def _is_indefinite(context: EnglishContext, head: int) -> bool:
    return any(context.get_form(i) in ("a", "an") for i in context.children(head, "det"))


def _iter_ancestors(context: EnglishContext, index: int) -> Iterator[int]:
    for _ in range(_MAX_TREE_DEPTH):
        if (parent := context.parent(index)) is None:
            return
        yield (index := parent)


def _iter_subjects(context: EnglishContext, index: int) -> Iterator[int]:
    """Yield the subjects of the clauses that contain the word at `index`."""
    for ancestor in _iter_ancestors(context, index):
        yield from context.children(ancestor, "nsubj")


def _find_clause(context: EnglishContext, head: int) -> int | None:
    """Return the predicate of the smallest finite clause that contains `head`."""
    return next(
        (
            predicate
            for predicate in (head, *_iter_ancestors(context, head))
            if context.has(context.find_finite_verb(predicate), "VerbForm=Fin")
        ),
        None,
    )


def _is_episodic(context: EnglishContext, head: int, past_only: bool) -> bool:
    """Whether the clause of `head` reports an event: it is in the past, perfect or progressive."""
    if (predicate := _find_clause(context, head)) is None:
        return False
    if _ATTITUDE_VERB.fullmatch(context.get_form(predicate)):  # "I have always loved tigers"
        return False
    verb = context.find_finite_verb(predicate)
    is_perfect = verb != predicate and context.get_lemma(verb) == "have"
    is_progressive = context.words[predicate].xpos == "VBG" and context.get_lemma(verb) == "be"
    return context.has(verb, "Tense=Past") or (not past_only and (is_perfect or is_progressive))


def _is_hypothetical(context: EnglishContext, head: int) -> bool:
    predicate = _find_clause(context, head)
    return predicate is not None and any(
        context.get_form(i) in _CONDITIONALS for i in context.children(predicate, "mark", "advmod")
    )
