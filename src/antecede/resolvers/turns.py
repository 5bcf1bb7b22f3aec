"""Find who speaks in a dialogue."""

import re
from bisect import bisect_right
from itertools import pairwise
from typing import NamedTuple

from antecede.document import Block, Sentence, Span
from antecede.languages import Language

_LABEL = re.compile(
    r"""(?:^|(?<=\r)) [ \t>*_\ufeff-]{0,12}
        (?:[\[(]?\d[\d:./ -]{2,20}(?:[AaPp][Mm])?[\])]?[ \t-]{1,3})?  # a time stamp
        (?P<name> [^\W\d_][\w.'’\u0300-\u036f-]{0,30}
          (?:[ ]{1,3}[\w.'’\u0300-\u036f#-]{1,30}){0,3}? )
        (?:[ ]?[(\[][^()\[\]\n]{1,30}[)\]])? [*_]{0,2} [ ]? : [*_]{0,2} (?=\s|I\b|[A-Z][a-z])""",
    re.MULTILINE | re.VERBOSE,
)
_TIMED_LABEL = re.compile(
    r"""(?:^|(?<=\r)) \ufeff? (?P<name> [^\W\d_][^\s:]{0,30} (?:[ ][^\s:]{1,30}){0,4}? )
        (?P<gap> [ \t]{1,20} ) [(\[]? (?P<time> \d{1,2}(?::\d\d){1,2} ) [)\]]? :?
        [ \t]*+ (?=[\r\n])""",
    re.MULTILINE | re.VERBOSE,
)
_WORD = re.compile(r"\w+")


class Turn(NamedTuple):
    """The stretch of text from `start` to the next turn. A `label` is a turn too."""

    start: int
    speaker: str | None
    label: Span | None = None
    addressee: str | None = None


def find_block_turns(text: str, blocks: list[Block], language: Language) -> list[Turn]:
    """Take the speakers from the blocks or else from the text. Each block starts a turn."""
    if any(block.speaker for block in blocks):
        turns = []
        for block in blocks:
            turns.append(Turn(block.start, block.speaker, block.speaker_span, block.addressee))
            if block.speaker_span and text.startswith(":", end := block.speaker_span[1]):
                turns.append(Turn(end + 1, block.speaker, None, block.addressee))
        return turns
    turns = [Turn(0, None), *find_turns(text, language)]
    starts = [turn.start for turn in turns]
    block_turns = [
        Turn(block.start, turns[bisect_right(starts, block.start) - 1].speaker) for block in blocks
    ]
    return sorted([*block_turns, *turns[1:]], key=lambda turn: turn.start)


def _find_timed_turns(text: str, language: Language) -> list[Turn]:
    """Read `Ana Silva  0:05` lines as turns, if their times ascend as in a transcript."""
    labels = [m for m in _TIMED_LABEL.finditer(text) if _is_name(m["name"].split(), language)]
    times = [(0, *map(int, label["time"].split(":")))[-3:] for label in labels]
    has_repeated_name = len({label["name"] for label in labels}) < len(labels)
    has_wide_gaps = all(label["gap"] != " " for label in labels)
    is_ascending = sum(a > b for a, b in pairwise(times)) <= len(times) // 10
    if len(labels) < 2 or not is_ascending or not (has_wide_gaps or has_repeated_name):
        return []
    return [
        turn
        for label in labels
        for turn in (
            Turn(label.start(), label["name"], label.span("name")),
            Turn(label.end(), label["name"]),
        )
    ]


def find_turns(text: str, language: Language) -> list[Turn]:
    """Read `Name:` or `Name  0:05` lines as turns, if the text as a whole looks like a dialogue.

    A field such as `Subject:` starts a turn with no speaker.
    """
    if timed_turns := _find_timed_turns(text, language):
        return timed_turns
    turns: list[Turn] = []
    spellings: dict[str, str] = {}
    for match in _LABEL.finditer(text):
        words = match["name"].strip("_").split()
        lower = [word.lower() for word in words]
        before = text[max(0, match.start() - 10) : match.start()].rstrip()[-1:]
        if words[0].islower() and (words[2:] or (before.isalnum() and not turns)):
            continue  # a wrapped line of prose
        if not language.field_labels.isdisjoint(lower):
            if not (words[0].islower() and before.isalnum()):
                turns += [Turn(match.start(), None, match.span("name")), Turn(match.end(), None)]
        elif not words[1:] or _is_name(words, language):
            name = spellings.setdefault(" ".join(lower), " ".join(words))
            turns += [Turn(match.start(), name, match.span("name")), Turn(match.end(), name)]
    if _is_dialogue(text, turns, language):
        return turns
    return [turn for turn in turns if not turn.speaker]


def _is_dialogue(text: str, turns: list[Turn], language: Language) -> bool:
    """Someone says "I", "you" or "we"; and someone speaks twice, or two speak in sentences."""
    personal = language.pronouns["i"] | language.pronouns["you"] | language.pronouns["we"]
    ends = [*(turn.start for turn in turns[1:]), len(text)]
    said = [
        (turn.speaker, text[turn.start : end].rstrip().lower())
        for turn, end in zip(turns, ends, strict=False)
        if turn.speaker and not turn.label
    ]
    addressing = {name for name, words in said if not personal.isdisjoint(_WORD.findall(words))}
    talking = addressing | {name for name, words in said if words.endswith((".", "!", "?"))}
    return bool(addressing) and (len(talking) > 1 or len(dict(said)) < len(said))


def _is_name(words: list[str], language: Language) -> bool:
    """Tell "Ana de la Cruz" from "Ana said" and "The plan"."""
    closed = language.function_words.union(*language.pronouns.values())
    if words[0].lower() in closed:
        return False
    return words[0].islower() or not words[-1].islower()


def guess_addressees(sentences: list[Sentence]) -> list[str | None]:
    """Where none is given, one speaks to the last other speaker, and at first to the next."""
    speakers = list(dict.fromkeys(s.speaker for s in sentences if s.speaker))
    current, other = [*speakers, None, None][:2]
    addressees = []
    for sentence in sentences:
        if sentence.speaker and sentence.speaker != current:
            current, other = sentence.speaker, current
        addressees.append(sentence.addressee or (other if sentence.speaker else None))
    return addressees
