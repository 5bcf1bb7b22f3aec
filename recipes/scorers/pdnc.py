"""Read the Project Dialogism Novel Corpus, and map a resolver's entities to its characters."""

import csv
import os
import re
from ast import literal_eval
from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from corpora.common.files import manifest

from antecede import Document, Entity, Mention
from antecede.document import Span
from scorers.cache import load_unrefined

EXCERPT_WORDS = 25_000
DIRECTORY = Path(os.environ["ANTECEDE_CORPORA"]) / "pdnc" / "data"
_TITLE = re.compile(r"\b(?:Mrs?|Miss|Dr|Lady|Lord|Sir|Captain|Colonel|Aunt|Uncle)\.?\s+\Z")
_DESCRIPTION = re.compile(r"(?:The|An?|My|His|Her|One)\s")
_NARRATOR_ALIASES = {"_narr", "Narr"}


@dataclass
class GoldQuotation:
    spans: list[Span]
    speaker: str
    addressees: list[str]
    kind: str
    mentions: dict[Span, list[str]]
    """The characters that each mention inside it refers to."""


@dataclass
class Novel:
    name: str
    text: str
    quotations: list[GoldQuotation]
    aliases: dict[str, str]
    """The character of each alias that only one character has."""
    narrator: str | None


def list_novels(split: str) -> list[str]:
    table = manifest()["pdnc"]
    held_out = {*table["dev"], *table["test"]}
    return table.get(split) or sorted({path.name for path in DIRECTORY.iterdir()} - held_out)


def _read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def read_novel(name: str, word_count: int | None = EXCERPT_WORDS) -> Novel:
    """Read the novel up to the first paragraph break after `word_count` words, or all of it."""
    text = (DIRECTORY / name / "novel_text.txt").read_text("utf-8")
    if word_count and (last := next(islice(re.finditer(r"\S+", text), word_count - 1, None), None)):
        text = text[: text.index("\n\n", last.end())]
    owners = defaultdict(set)
    main_names = {}
    for row in _read_rows(DIRECTORY / name / "character_info.csv"):
        main_names[row["Main Name"]] = row["Main Name"]
        for alias in {row["Main Name"], *literal_eval(row["Aliases"])}:
            owners[alias].add(row["Main Name"])
    aliases = {alias: min(names) for alias, names in owners.items() if len(names) == 1}
    main_names = aliases | main_names
    quotations = []
    for row in _read_rows(DIRECTORY / name / "quotation_info.csv"):
        spans = [tuple(span) for span in literal_eval(row["quoteByteSpans"])]
        if spans[-1][1] <= len(text):
            columns = (literal_eval(row[f"mention{key}List"]) for key in ("Spans", "Entities"))
            mentions = {
                tuple(span): [main_names.get(item, item) for item in characters]
                for part in zip(*columns, strict=True)
                if len(part[0]) == len(part[1])  # the corpus has a few misaligned lists
                for span, characters in zip(*part, strict=True)
            }
            speaker = main_names.get(row["speaker"], row["speaker"])
            addressees = [main_names.get(item, item) for item in literal_eval(row["addressees"])]
            kind = row["quoteType"].lower()
            quotations.append(GoldQuotation(spans, speaker, addressees, kind, mentions))
    narrator = next((aliases[alias] for alias in _NARRATOR_ALIASES if alias in aliases), None)
    return Novel(name, text, quotations, aliases, narrator)


def resolve_novel(novel: Novel, model: str, suffix: str = "") -> Document:
    inputs = [Document(novel.text, novel.name)]
    return load_unrefined(novel.name + suffix, model, "en", lambda: inputs)[0]


def find_name_occurrences(novel: Novel) -> dict[Span, str]:
    """Return the longest matches of the proper aliases, unless another title precedes them."""
    aliases = {
        alias.replace(".", ""): character
        for alias, character in novel.aliases.items()
        if not _DESCRIPTION.match(alias) and not character.startswith("_")
    }
    patterns = (
        r"\.?\s+".join(map(re.escape, alias.split()))
        for alias in sorted(aliases, key=len, reverse=True)
    )
    return {
        match.span(): aliases[key]
        for match in re.finditer(rf"\b(?:{'|'.join(patterns)})\b", novel.text)
        if not _TITLE.search(novel.text, max(match.start() - 12, 0), match.start())
        and (key := " ".join(match[0].replace(".", "").split())) in aliases
    }


class MentionIndex:
    def __init__(self, document: Document) -> None:
        referring = (m for m in document.mentions if m.entity is not None)
        self._mentions = sorted(referring, key=lambda m: (m.head_span[0], len(m.words)))
        self._offsets = [mention.head_span[0] for mention in self._mentions]

    def find_mention(self, span: Span) -> Mention | None:
        """Return the shortest mention that covers `span` and has its head in it."""
        start, stop = (bisect_left(self._offsets, offset) for offset in span)
        covering = (m for m in self._mentions[start:stop] if m.end >= span[1])
        return min(covering, key=lambda mention: len(mention.words), default=None)


def map_entities(novel: Novel, document: Document) -> dict[Entity, str]:
    """Map each entity to the character that most of its names denote. No quotation label is used.

    The narrator's name is the *I* of the narration, and that of an unnamed character is its alias.
    """
    index, votes = MentionIndex(document), defaultdict(Counter)
    for span, character in find_name_occurrences(novel).items():
        if mention := index.find_mention(span):
            votes[mention.entity_object][character] += 1
    descriptions = {a.lower(): name for a, name in novel.aliases.items() if _DESCRIPTION.match(a)}
    is_quoted = bytearray(len(novel.text))
    for start, end in (span for quotation in novel.quotations for span in quotation.spans):
        is_quoted[start:end] = b"\1" * (end - start)
    for mention in document.mentions:
        text = " ".join(mention.text.lower().split()) if len(mention.words) < 6 else ""
        if text in descriptions:
            votes[mention.entity_object][descriptions[text]] += 0.5
        elif text == "i" and novel.narrator and not is_quoted[mention.start]:
            votes[mention.entity_object][novel.narrator] += 1
    return {entity: counts.most_common(1)[0][0] for entity, counts in votes.items() if entity}
