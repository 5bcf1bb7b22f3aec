"""Reduce a mention to a short definite noun phrase that can stand elsewhere in the text."""

from collections.abc import Mapping
from typing import NamedTuple

from antecede.document import Mention
from antecede.rewriting.english.binding import is_generic
from antecede.rewriting.english.context import EnglishContext
from antecede.rewriting.english.proper_names import find_name_start

_PREMODIFIERS = "det", "amod", "compound", "nummod", "nmod", "flat"
_NAME_PARTS = "flat", "compound", "nummod", "fixed", "goeswith"
_MAX_COMPLEMENT_WORDS = 6
_MAX_WORDS = 12
_DEFINITE_DETERMINERS = "the", "these", "those", "this", "that"
_COUNTING_NOUNS = "dozens", "scores", "hundreds", "thousands", "millions", "billions", "total"
# With a number, these measure something: "three years" cannot become "the years".
_UNITS = (
    "second", "minute", "hour", "day", "week", "month", "year", "decade", "century", "time",
    "percent", "%", "dollar", "euro", "pound", "cent", "mile", "kilometre", "kilometer", "metre",
    "meter", "foot", "inch", "ton", "tonne", "gram", "kilogram", "litre", "liter", "degree", "byte",
    "point",
)  # fmt: skip
# These select a part of a set, so the phrase says nothing without its quantity.
_FRACTIONS = "half", "third", "thirds", "quarter", "quarters", "majority", "minority", "fraction"
_QUANTITY_ADJECTIVES = "more", "fewer", "less", "much", "enough", "multiple", "countless"


class Phrase(NamedTuple):
    """The words of a noun phrase, without its article or its possessive pronoun."""

    head: int
    words: list[int]
    article: str = ""
    possessor: int | None = None
    restriction: tuple[int, ...] = ()
    """The omitted postmodifier, which may be needed to tell it from another of its kind."""


def list_conjuncts(context: EnglishContext, mention: Mention) -> list[int]:
    """Return the heads of a coordination's conjuncts, or else the mention's head alone."""
    inside = set(mention.words)
    heads = [mention.head]
    for head in heads:
        heads += [i for i in context.children(head, "conj") if i in inside and i > head]
    return sorted(heads)


def extract_phrase(
    context: EnglishContext, mention: Mention, head: int, nouns: Mapping[int, str]
) -> Phrase | None:
    """Return the phrase of one `head` of `mention`, or None if it would name nothing.

    `nouns` maps sense anaphors, such as "one", to their expansions.
    """
    inside = set(mention.words)
    if (content_head := _find_content_head(context, mention, head)) is None:
        return None
    article = "the" if content_head != head and not context.is_proper(content_head) else ""
    head = content_head
    is_nominal = context.words[head].upos in ("NOUN", "PROPN") or head in nouns
    if not (is_nominal or context.get_protected_span(head)):
        return None
    if context.is_in_markup(head) or context.words[head].empty:
        return None
    modifiers = [i for i in context.children(head, *_PREMODIFIERS) if i < head and i in inside]
    if any(map(context.is_quantifier, modifiers)):
        return None
    first = min((j for i in modifiers for j in context.subtree(i) if j in inside), default=head)
    last, restriction = _find_phrase_end(context, head, inside)
    first = find_name_start(context, mention, first, head, last)
    head = max(head, first)  # the parser may take a title as the head
    last -= last > head and context.words[last].xpos == "POS"
    words, possessor = list(context.trimmed(range(first, last + 1))), None
    if (quantity_end := _find_quantity_end(context, head, words, modifiers)) is not None:
        if context.get_lemma(head) in _UNITS:
            return None
        words, article = [i for i in words if i > quantity_end], "the"
    while words[0] < head:
        form = context.get_form(words[0])
        if context.is_personal(words[0]):
            possessor = words[0]
        elif form == "another":
            article = "the other"
        elif form == "the" and not article and context.is_proper(head):
            break
        elif form in ("the", "few", *_QUANTITY_ADJECTIVES) or form in context.wording.indefinites:
            if context.words[words[1]].upos == "ADJ" and form in ("more", "less", "much"):
                break  # "a more recent law"
            article = "" if form == "all" else "the"
        else:
            break
        del words[0]
    if not article and possessor is None and context.is_bare(head):
        is_counted = any(context.relation(i) == "nummod" for i in modifiers)
        is_later_conjunct = head != mention.head  # "Krishna and colleagues"
        is_specific = not (is_later_conjunct or is_generic(context, mention, head))
        if is_counted or (context.is_plural(head) and is_specific):
            article = "the"
        elif restriction and context.is_plural(head):  # "women in Peru" are not just "women"
            if can_restrict(context, Phrase(head, words, restriction=restriction)):
                words, restriction = [*words, *restriction], ()
            else:
                article = "the"
    is_described = last > head or context.children(head, "amod", "compound") or head in nouns
    is_vague = context.get_form(head) in context.wording.vague_nouns and not is_described
    is_unresolved = context.get_form(head) in ("one", "ones") and head not in nouns
    if article and context.words[words[0]].upos in ("ADP", "DET", "CCONJ"):
        return None  # "at least a few", "one or more"
    if not context.is_same_paragraph(words[0], words[-1]):  # a heading that runs into its text
        return None
    if is_vague or is_unresolved or len(words) > _MAX_WORDS or not _is_copyable(context, words):
        return None
    return Phrase(head, words, article, possessor, restriction)


def can_restrict(context: EnglishContext, phrase: Phrase) -> bool:
    words = [*phrase.words, *phrase.restriction]
    return len(words) <= _MAX_WORDS and _is_copyable(context, words)


def _find_content_head(context: EnglishContext, mention: Mention, head: int) -> int | None:
    """Return the word that says what the mention is; None for a part of a larger set."""
    form = context.get_form(head)
    complements = [i for i in context.children(head, "nmod") if head < i <= mention.words[-1]]
    if complements and _is_of_phrase(context, complements[0]):
        is_amount = form in context.wording.amounts or form in _COUNTING_NOUNS
        is_definite = "the" in map(context.get_form, context.children(head, "det"))
        if is_amount and not (is_definite and form in ("number", "total")):
            # "A lot of the players" are not "the players".
            return complements[0] if context.is_bare(complements[0]) else None
        if form in (*_FRACTIONS, "percent", "%") and context.is_plural(complements[0]):
            return None
    return head + 1 if _precedes_name(context, mention, head) else head


def _precedes_name(context: EnglishContext, mention: Mention, head: int) -> bool:
    """Whether `head` is only the title in "nominee Don Blankenship", unlike in "Party B"."""
    name = head + 1
    if context.words[head].upos != "NOUN" or name not in mention.words:
        return False
    if not context.is_proper(name) or context.is_plural(head) or context.children(head, "acl"):
        return False
    is_name = len(context.words[name].form) > 2 and context.words[name].form.istitle()
    return is_name and mention.attributes.get("type") == "person"


def _find_quantity_end(
    context: EnglishContext, head: int, words: list[int], modifiers: list[int]
) -> int | None:
    """Return the last word of a quantity that a definite phrase must drop: "up to 10,000"."""
    numerals = [i for i in modifiers if context.relation(i) == "nummod" and i in words]
    if not numerals or (context.is_proper(head) and not context.is_plural(head)):
        return None
    last = max(i for numeral in numerals for i in context.subtree(numeral) if i < head)
    is_compound = "-" in map(context.get_form, range(last, head))  # "five-year-olds"
    if is_compound or context.children(head, "nmod:poss"):
        return None
    if not context.is_plural(head):
        return last if context.get_form(last) == "one" else None
    is_exact = context.words[last].form.isalpha() and all(
        context.get_form(i) in _DEFINITE_DETERMINERS for i in words if i < last
    )
    is_round = context.get_form(last) in ("dozen", "hundred", "thousand", "million")
    is_bounded = is_round or context.children(last) or context.children(head, "advmod")
    return None if is_exact and not is_bounded else last


def _is_of_phrase(context: EnglishContext, index: int) -> bool:
    return "of" in map(context.get_form, context.children(index, "case"))


def _find_phrase_end(
    context: EnglishContext, head: int, inside: set[int]
) -> tuple[int, tuple[int, ...]]:
    """Return the last word of the name or complement, and the restrictive words after it."""
    last = head
    while context.is_proper(last) and last + 1 in inside and context.is_proper(last + 1):
        last += 1
    for child in context.children(head):
        if child <= last or child not in inside or context.relation(child) == "punct":
            continue
        clauses = context.children(child, "appos", "acl", "parataxis")
        words = [i for i in context.trimmed(context.subtree(child, clauses)) if i in inside]
        gap = range(last + 1, words[0] if words else 0)
        if not words or any(context.get_form(i) in (",", "(", "—") for i in gap):
            break
        if context.relation(child) in _NAME_PARTS:
            last = words[-1]
            continue
        if context.relation(child) not in ("nmod", "acl"):
            break
        is_short = words[-1] - head < _MAX_COMPLEMENT_WORDS and _is_copyable(context, words)
        has_comma = "," in map(context.get_form, words)
        if is_short and not has_comma and _is_complement(context, head, child):
            last = words[-1]
            continue
        end = context.trimmed(context.subtree(child))[-1] + 1
        return last, () if context.is_proper(head) else tuple(range(last + 1, end))
    return last, ()


def _is_complement(context: EnglishContext, head: int, child: int) -> bool:
    """Tell "the Bank of England" and "the Center for Disease Control" from "Ana from Porto"."""
    if context.relation(child) != "nmod":
        return False
    if not context.is_proper(head):
        return _is_of_phrase(context, child)
    prepositions = map(context.get_form, context.children(child, "case"))
    is_name_part = context.is_proper(child) and not context.children(head, "flat")
    return is_name_part and not {"from", "in", "at"} & set(prepositions)


def _is_copyable(context: EnglishContext, words: list[int]) -> bool:
    """Whether `words` have balanced brackets, and no pronoun or disfluency."""
    forms = [context.get_form(i) for i in words]
    return forms.count("(") == forms.count(")") and not any(
        context.is_personal(i)
        or context.relation(i) == "reparandum"
        or context.words[i].upos == "INTJ"
        for i in words
    )
