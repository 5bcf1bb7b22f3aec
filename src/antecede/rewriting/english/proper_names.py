"""Separate a person's name from titles, and derive the short form of a name."""

import re
from dataclasses import replace

from antecede.document import Mention
from antecede.document.names import COURTESY_TITLES, find_name_words, normalize_word
from antecede.rewriting.english.context import EnglishContext

_SURNAME_PARTICLES = (
    "al", "bin", "da", "de", "del", "della", "den", "der", "di", "dos", "du", "el", "la", "le",
    "st", "ten", "ter", "van", "von",
)  # fmt: skip
_NAME_SUFFIX = re.compile(r"[IVX]+|[JS]r\.?|[A-Z]{2,}")


def find_name_start(
    context: EnglishContext, mention: Mention, first: int, head: int, last: int
) -> int:
    """Return the first word of a person's name in `first..last`, past job titles and epithets."""
    has_title = bool(context.children(head, "nmod:desc"))
    is_person = has_title or mention.attributes.get("type") == "person"
    if not is_person or not context.is_proper(head) or context.is_plural(head):
        return first
    name = find_name_words(replace(mention, words=tuple(range(first, last + 1)), head=head))
    if name is None or name.start == first or context.get_form(name.start - 1) == "the":
        return first
    return name.start - _is_courtesy_title(context, name.start - 1)  # "Mrs. John Smith"


def shorten_person_name(context: EnglishContext, words: list[int]) -> list[int]:
    """Return the surname in `words`, or all of them if the name has no recognisable surname."""
    forms = [context.words[index].form for index in words]
    if _is_courtesy_title(context, words[0]) or _NAME_SUFFIX.fullmatch(forms[-1]):
        return words
    start = len(words) - 1
    while start > 1 and forms[start - 1] == "-":
        start -= 2
    while start > 0 and forms[start - 1].lower().rstrip(".") in _SURNAME_PARTICLES:
        start -= 1
    is_given_name = all(form[0].isupper() or form == "-" for form in forms[:start])
    return words[start:] if is_given_name and forms[-1][0].isupper() else words


def _is_courtesy_title(context: EnglishContext, index: int) -> bool:
    return normalize_word(context.words[index]) in COURTESY_TITLES
