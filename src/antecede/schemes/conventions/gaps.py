"""Give each conjunct the words that it shares with the others, which leaves gaps in it."""

from collections import defaultdict
from collections.abc import Iterable

from antecede.document import Document, Mention
from antecede.document.editing import add_mentions
from antecede.document.grammar import Grammar, referring
from antecede.schemes.conventions.coordination import conjuncts

_DETERMINERS = ("det", "nmod:poss")


def share_words(document: Document, grammar: Grammar) -> None:
    names: dict[int | None, set[str]] = defaultdict(set)
    introduced: dict[int | None, Mention] = {}
    for mention in filter(grammar.is_name, referring(document)):
        parts = [mention.head, *grammar.inside(mention, "flat")]
        names[mention.entity].update(grammar.words[index].form for index in parts)
        introduced.setdefault(mention.entity, mention)

    def may_be_called(mention: Mention, surname: str) -> bool:
        """One who is already known without it, or anywhere by another name, may not."""
        own = names[mention.entity]
        return surname in own or (len(own) == 1 and introduced.get(mention.entity) is mention)

    for *firsts, last in list(conjuncts(document, grammar)):
        if (surname := _surname(firsts, last, grammar)) is not None:
            form = grammar.words[surname].form
            for mention in (last, *(first for first in firsts if may_be_called(first, form))):
                _add(mention, [surname])
        elif grammar.tag(firsts[0]) == "NOUN":
            _share_modifiers(firsts[0], [*firsts[1:], last], grammar)
    add_mentions(document)


def _surname(firsts: list[Mention], last: Mention, grammar: Grammar) -> int | None:
    """The last word of *Bill and Hillary Clinton* or *Mr. and Mrs. Smith*."""
    parts = (*firsts, last)
    people = (grammar.is_name(m) and m.attributes.get("type", "person") == "person" for m in parts)
    if not all(people) or any(len(first.words) > 1 for first in firsts):
        return None
    flat = (i for part in (firsts[0], last) for i in grammar.children(part.head, "flat"))
    surname = max((index for index in flat if index > last.head), default=None)
    titles = {grammar.words[part.words[0]].form.endswith(".") for part in parts}
    return surname if len(titles) == 1 else None


def _share_modifiers(first: Mention, others: list[Mention], grammar: Grammar) -> None:
    """*the old men and women*; *the history and growth of trade*. A list shares less."""
    number = grammar.has(first.head, "Number=Plur")
    if not grammar.children(others[-1].head, "cc") or any(
        grammar.tag(other) != "NOUN"
        or grammar.children(other.head, *_DETERMINERS, "nummod", "case")
        for other in others
    ):
        return
    last = others[-1]
    alike = len(others) == 1 and grammar.has(last.head, "Number=Plur") == number
    bare = alike and last.words[0] == last.head
    before = grammar.inside(first, *_DETERMINERS, *(["amod"] if bare else []))
    if len(others) == 1 and not alike and not grammar.inside(first, "nmod:poss"):
        before = []  # *a vase and birds*
    for other in others:
        _add(other, (i for top in before if top < first.head for i in grammar.subtree(top)))
    if bare and first.words[-1] == first.head:
        after = [top for top in grammar.children(first.head, "nmod") if top > last.head][:1]
        for mention in first, last:
            _add(mention, (i for top in after for i in grammar.trimmed(grammar.subtree(top))))


def _add(mention: Mention, words: Iterable[int]) -> None:
    mention.words = tuple(sorted({*mention.words, *words}))
