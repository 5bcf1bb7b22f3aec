"""Check a predicted split, sense or ellipsis link against the syntax.

These links are wrong far more often than a pronoun's at the same confidence. One is used only
where its antecedent is the sole candidate, or is parallel to the anaphor.
"""

from antecede.document import Link
from antecede.rewriting.english.context import EnglishContext

_MAX_DISTANCE = 30  # words


def is_supported_split_link(context: EnglishContext, link: Link) -> bool:
    """Whether the members are nearby individuals, and no plural noun could be meant instead."""
    if link.confidence is None:  # manual annotation
        return True
    anaphor = link.anaphor
    if any(anaphor.sentence - member.sentence > 1 for member in link.antecedents):
        return False
    if any(context.is_plural(member.head) for member in link.antecedents):
        return False
    start = context.get_sentence(min(member.head for member in link.antecedents)).start
    return anaphor.head - start <= 2 * _MAX_DISTANCE and not any(
        context.words[index].upos in ("NOUN", "PROPN") and context.is_plural(index)
        for index in range(start, anaphor.head)
    )


def is_supported_sense_link(context: EnglishContext, link: Link) -> bool:
    if link.confidence is None:
        return True
    head, noun = link.anaphor.head, link.antecedents[0].head
    if not _is_adjacent(context, link) or context.children(head, "acl"):  # "those who", "one that"
        return False
    form = context.get_form(head)
    if form in ("that", "those"):  # "the roads of Peru beat those of Chile"
        return bool(_get_prepositions(context, head) & _get_prepositions(context, noun))
    if form == "others":  # usually "other people", unless it answers "some guests"
        return "some" in map(context.get_form, context.children(noun, "det"))
    is_described = bool(context.children(head, "amod"))
    is_argument = context.relation(head) in ("nsubj", "obj")
    if not is_described and (context.children(head, "nmod") or not is_argument):
        return False  # "17 from the army", "two each"
    if context.words[head].upos == "NUM" and not _is_counted(context, noun):
        return False
    source = link.antecedents[0].words
    other_nouns = [
        index
        for index in range(context.get_sentence(noun).start, head)
        if context.words[index].upos == "NOUN"
        and index != noun
        and context.relation(index) != "compound"
    ]
    if not other_nouns:
        return True
    is_nearest = all(index < source[0] for index in other_nouns)
    if is_described and is_nearest and context.children(noun, "amod"):  # "an old car, a new one"
        return True
    return _is_parallel(context, head, noun)


def is_supported_ellipsis_link(context: EnglishContext, link: Link) -> bool:
    if link.confidence is None:
        return True
    auxiliary, source = link.anaphor.head, link.antecedents[0]
    if not _is_adjacent(context, link) or context.relation(source.head) in ("ccomp", "acl"):
        return False
    if context.words[source.head].upos != "VERB" and context.get_lemma(auxiliary) != "be":
        return False
    # After "but", one of the two clauses must be negated: "they refused, but did so later".
    clauses = range(context.get_sentence(source.head).start, auxiliary + 2)
    forms = {context.get_form(index) for index in clauses[-2 * _MAX_DISTANCE :]}
    if "but" in forms and forms.isdisjoint(("not", "n't", "never")):
        return False
    is_polite = context.get_form(auxiliary - 2) == "if" and context.words[auxiliary].xpos == "MD"
    predicate = context.parent(auxiliary) if context.relation(auxiliary) == "aux" else None
    return not is_polite and not any(
        context.get_form(index) == "than"
        or (context.words[index].upos == "VERB" and index != predicate)
        for index in range(source.words[-1] + 1, auxiliary)
    )


def _is_counted(context: EnglishContext, noun: int) -> bool:
    determiners = map(context.get_form, context.children(noun, "det", "amod"))
    is_indefinite = not context.wording.indefinites.isdisjoint(determiners)
    return is_indefinite or bool(context.children(noun, "nummod"))


def _is_adjacent(context: EnglishContext, link: Link) -> bool:
    anaphor, antecedent = link.anaphor, link.antecedents[0]
    return (
        0 < anaphor.head - antecedent.head <= _MAX_DISTANCE
        and anaphor.sentence - antecedent.sentence <= 1
    )


def _get_prepositions(context: EnglishContext, head: int) -> set[str]:
    modifiers = context.children(head, "nmod")
    return {
        context.get_form(i) for modifier in modifiers for i in context.children(modifier, "case")
    }


def _is_parallel(context: EnglishContext, head: int, noun: int) -> bool:
    """Whether both words have the same function, under two instances of the same verb."""
    verb, other_verb = context.parent(head), context.parent(noun)
    return (
        verb is not None
        and other_verb is not None
        and verb != other_verb
        and context.get_lemma(verb) == context.get_lemma(other_verb)
        and context.relation(head) == context.relation(noun)
    )
