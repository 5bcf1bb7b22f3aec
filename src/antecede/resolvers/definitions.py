"""Find the acronyms and terms that a text defines in parentheses, and what each one names."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from antecede.document import Document, Mention, Span
from antecede.document.names import find_name_span, is_acronym, split_name

_PARENTHESIS = re.compile(r"\(([^()]{2,200})\)")
_QUOTED_TERM = re.compile(r"""["“„«‘'][*_]{0,2}([^\W_][^"“”„«»‘’']{0,60}?)[,.]?[*_]{0,2}["”“»’']""")
_ACRONYM = re.compile(r"(?:the |or )?([^\W_][\w&.-]{1,11})")
_GROUP_CUES = frozenset(("collectively", "together", "jointly"))
_DEFINITION_CUES = _GROUP_CUES | frozenset([
    "also", "and", "as", "below", "called", "hereafter", "herein", "hereinafter", "known", "or",
    "referred", "such", "the", "this", "to", "amended", "from", "time", "agreement", "in",
])  # fmt: skip
_LOWERCASE_TERM_WORDS = frozenset(["of", "and", "for", "the", "&"])
_DESCRIPTION_START = re.compile(r",?\s+an?\s")
_PARTY_ROLE = re.compile(
    r"(?:er|or|ee|ant|ent|ive|ate|ary|company|corporation|bank|party|firm|fund|trust|lord|city"
    r"|university|institution|agency|board|commission|department|principal|author|artist)$"
)
_MAX_LOOKBACK_CHARACTERS = 400


class Definition(NamedTuple):
    term: str
    span: Span
    """Where the term stands inside the parenthesis."""
    referent: Mention


def iter_definitions(document: Document) -> Iterator[Definition]:
    previous_end = 0
    for match in _PARENTHESIS.finditer(document.text):
        quoted_spans = _find_quoted_terms(match)
        acronym = _ACRONYM.fullmatch(match[1])
        if not quoted_spans and not (acronym and is_acronym(acronym[1])):
            continue
        candidates = _list_candidates(document, previous_end, match.start())
        if quoted_spans:
            is_group = any(cue in match[1].lower() for cue in _GROUP_CUES)
            term = document.text[slice(*quoted_spans[0])]
            referent = _choose_term_referent(candidates, term, match.start(), is_group)
        elif acronym:
            quoted_spans = [(match.start(1) + acronym.start(1), match.end(1))]
            referent = _find_long_form(candidates, acronym[1], match.start())
        if referent:
            previous_end = match.end()
            for start, end in quoted_spans:
                yield Definition(" ".join(document.text[start:end].split()), (start, end), referent)


def _find_quoted_terms(parenthesis: re.Match[str]) -> list[Span]:
    """Return the terms of `(the "Seller" or "Acme")`; none for a remark such as `(see "Fees")`."""
    spans: list[Span] = []
    previous_end = 0
    for match in _QUOTED_TERM.finditer(parenthesis[1]):
        cues = set(re.findall(r"\w+", parenthesis[1][previous_end : match.start()].lower()))
        is_title_case = all(
            not word.islower() or word in _LOWERCASE_TERM_WORDS for word in match[1].split()
        )
        if not cues <= _DEFINITION_CUES or not is_title_case or (spans and cues & _GROUP_CUES):
            break
        spans.append((parenthesis.start(1) + match.start(1), parenthesis.start(1) + match.end(1)))
        previous_end = match.end()
    return spans


def _list_candidates(document: Document, start: int, end: int) -> list[Mention]:
    """Return the referring mentions from `start` up to the parenthesis at `end`, outer first."""
    start = max(start, end - _MAX_LOOKBACK_CHARACTERS)
    words = document.words
    first, stop = (
        bisect_left(document.mentions, offset, key=lambda mention: words[mention.words[0]].start)
        for offset in (start, end)
    )
    return [
        mention
        for mention in document.mentions[first:stop]
        if mention.entity is not None
        and mention.form == "nominal"
        and mention.head_span[1] <= end
        and words[mention.head].upos != "PRON"
    ]


def _reaches(mention: Mention, offset: int) -> bool:
    return not mention.document.text[mention.end : offset].strip(" \t\r\n,.*_")


def _get_words_before(mention: Mention, offset: int) -> list[str]:
    return re.findall(r"[^\W_]+", mention.document.text[mention.start : min(mention.end, offset)])


def _find_long_form(candidates: list[Mention], acronym: str, offset: int) -> Mention | None:
    for mention in reversed(candidates):
        if _reaches(mention, offset) and abbreviates(acronym, _get_words_before(mention, offset)):
            return mention
    return None


def abbreviates(acronym: str, words: list[str]) -> bool:
    """Return whether `acronym` spells `words`, by the test of Schwartz and Hearst (2003).

    Its letters occur in order, the first at the start of one of the first three words.
    """
    letters = re.sub(r"[\W_]", "", acronym.removesuffix("s")).lower()
    if len(words) > min(len(letters) + 5, 2 * len(letters) + 1) or acronym in words:
        return False
    for index, word in enumerate(words[:3]):
        characters = iter(" ".join(words[index:]).lower())
        if word[0].lower() == letters[:1] and all(letter in characters for letter in letters):
            return True
    return False


def _choose_term_referent(
    candidates: list[Mention], term: str, offset: int, is_group: bool
) -> Mention | None:
    adjacent = [mention for mention in candidates if _reaches(mention, offset)]
    if not adjacent:
        return None
    if is_group:
        return adjacent[0] if adjacent[0].attributes.get("number") == "plur" else None
    if is_acronym(term) and (long_form := _find_long_form(adjacent, term, offset)):
        return long_form
    document = adjacent[0].document
    in_sentence = [mention for mention in candidates if mention.sentence == adjacent[-1].sentence]
    names = {mention: span for mention in in_sentence if (span := find_name_span(mention))}
    # Acme, Inc., a Delaware corporation with offices in Dover ("Provider")
    described = [
        mention
        for mention, (_, end) in names.items()
        if _DESCRIPTION_START.match(document.text, end)
    ]
    tokens = split_name(term) or [term]
    for mention, (start, end) in reversed(names.items()):  # Acme Analytics, Inc. ... ("Acme")
        if split_name(document.text[start:end])[: len(tokens)] == tokens:
            return mention
    if described and (len(tokens) == 1 or _PARTY_ROLE.search(tokens[-1])):
        return described[-1]
    for mention in (*reversed(adjacent), *reversed(in_sentence)):  # the term of ... (the "Term")
        if document.words[mention.head].form.casefold() == tokens[-1]:
            return mention
    parties = [
        mention
        for mention in adjacent
        if mention in names and mention.attributes.get("type") in ("organization", "person")
    ]
    if parties and _PARTY_ROLE.search(tokens[-1]):
        return min(parties, key=lambda mention: abs(offset - names[mention][1]))
    # A name that merely ends the defining clause is not the term's referent.
    outermost = adjacent[0]
    is_other_name = outermost in names and set(tokens).isdisjoint(split_name(outermost.text))
    is_self_reference = outermost.text.lower().startswith("this ")
    return None if is_other_name or is_self_reference else outermost
