"""Expand a sense anaphor, such as "one", "another" or "mine", with its understood noun."""

from collections.abc import Iterator
from typing import NamedTuple

from antecede.document import Link
from antecede.rewriting.antecedent_paths import get_link_confidence
from antecede.rewriting.english.context import EnglishContext
from antecede.rewriting.english.link_evidence import is_supported_sense_link


class Expansion(NamedTuple):
    link: Link
    confidence: float
    word: int
    """The word that changes."""
    premodifier: str
    """The words that precede the noun in the replacement."""
    noun: str

    @property
    def text(self) -> str:
        return f"{self.premodifier} {self.noun}".strip()


def iter_expansions(context: EnglishContext, threshold: float) -> Iterator[Expansion]:
    understood: dict[int, tuple[int, float]] = {}  # for "a red one ... a blue one"
    for link in context.document.links:
        if link.kind != "sense" or len(link.antecedents) != 1 or link.anaphor.alternative:
            continue
        head, source = link.anaphor.head, link.antecedents[0].head
        noun, confidence = understood.get(source, (source, 1.0))
        confidence = min(confidence, get_link_confidence(link))
        understood[head] = noun, confidence
        if (
            confidence < threshold
            or not _is_noun(context, noun)
            or context.get_protected_span(head)
        ):
            continue
        is_supported = is_supported_sense_link(context, link)
        if is_supported and (found := _expand_anaphor(context, link, noun)):
            yield Expansion(link, confidence, *found)


def _is_noun(context: EnglishContext, index: int) -> bool:
    return (
        context.words[index].upos == "NOUN"
        and context.get_form(index) not in ("one", "ones", "other", "others")
        and not context.get_protected_span(index)
    )


def _expand_anaphor(context: EnglishContext, link: Link, noun: int) -> tuple[int, str, str] | None:
    head, wording = link.anaphor.head, context.wording
    form, upos = context.get_form(head), context.words[head].upos
    marker = [
        i for i in context.children(head, "case") if context.get_form(i) in ("'s", "'") and i > head
    ]
    modified = [
        i for i in context.children(head, "det", "amod", "nmod:poss", "compound") if i < head
    ]
    after = [i for i in context.children(head, "nmod", "acl", "amod") if i > head]
    if (
        context.relation(head) in ("det", "amod", "nummod", "compound")
        or form in wording.closed_heads
    ):
        return None
    if context.words[head].deprel == "nmod:poss" or context.get_form(head + 1) == "-":
        return None
    if context.get_form(head - 1) in ("each", "one", "no") and form in ("other", "another", "one"):
        return None
    if noun in context.children(head, "nsubj") and not modified:  # "the hat is hers"
        return None
    if context.get_form(head - 1) == "or" and head - 2 == noun:  # "a day or two"
        return None
    partitive = context.get_form(head + 1) == "of" and form not in ("that", "those", "ones")
    if partitive and not (form == "one" and modified):
        return None
    text = _inflect_noun(context, noun, _is_plural(context, link, noun))
    if marker:
        return marker[0], context.words[marker[0]].form, text
    if form in ("one", "ones") and (modified or form == "ones"):
        if context.get_form(head - 1) in ("a", "an"):
            return None
        return head, "", text
    if form == "one":
        counts = context.relation(head) == "nsubj" or context.children(head, "advmod")
        counts = counts or context.children(noun, "nummod")
        return head, "one" if counts else context.inflection.article(text), text
    if form in wording.before_noun and (after or form not in ("that", "those")):
        return head, wording.before_noun[form], text
    if upos in ("ADJ", "NUM", "DET") or form in _list_anaphoric_heads(context):
        return head, context.normalize_case(head), text
    return None


def _list_anaphoric_heads(context: EnglishContext) -> frozenset[str]:
    return (
        context.wording.singular_heads | context.wording.plural_heads | context.wording.amount_heads
    )


def _is_plural(context: EnglishContext, link: Link, noun: int) -> bool:
    head, wording = link.anaphor.head, context.wording
    form = context.get_form(head)
    if form in wording.singular_heads:
        return False
    is_numeral = context.words[head].upos == "NUM" and form not in wording.amount_heads
    if form in wording.plural_heads or is_numeral:
        return True
    if counts := context.children(head, "nummod"):
        return context.get_form(counts[0]) not in wording.singular_heads
    determiners = {context.get_form(i) for i in context.children(head, "det")}
    if determiners & {"a", "an", "another", "this", "that"}:
        return False
    verb = context.find_verb(head)
    if verb is not None and (context.words[verb].xpos == "VBZ" or context.get_form(verb) == "was"):
        return False
    if verb is not None and (context.words[verb].xpos == "VBP" or context.get_form(verb) == "were"):
        return True
    if form in wording.amount_heads:
        counted = {"a", "an", "one"} & {context.get_form(i) for i in context.children(noun)}
        return context.is_plural(noun) or bool(counted)
    picks_one = context.has(head, "Degree=Sup") or context.has(head, "NumType=Ord")
    return context.is_plural(noun) and not (picks_one or "the" in determiners)


def _inflect_noun(context: EnglishContext, noun: int, plural: bool) -> str:
    """Return `noun` in the singular or `plural`, with its compound modifiers."""
    first = noun
    while (
        context.relation(first - 1) == "compound"
        and first <= (context.parent(first - 1) or 0) <= noun
    ):
        if (
            first == 0
            or context.words[first - 1].upos != "NOUN"
            or context.get_form(first - 2) == "-"
        ):
            break
        first -= 1
    form = context.normalize_case(noun)
    if plural and not context.is_plural(noun):
        form = context.inflection.pluralise(form)
    elif not plural and context.has(noun, "Number=Plur"):
        base = context.inflection.singular(
            context.get_form(noun), context.get_lemma(noun)
        ) or context.get_lemma(noun)
        form = form[: len(base)] if context.get_form(noun).startswith(base) else form[0] + base[1:]
    return context.render_words(range(first, noun + 1), {noun: form})
