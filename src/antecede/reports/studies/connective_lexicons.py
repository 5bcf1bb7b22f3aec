"""Anaphoric morphemes in a lexicon of connectives in DiMLex format."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from antecede.document import Document
from antecede.errors import AntecedeError
from antecede.formats import xml
from antecede.formats.source import Source
from antecede.languages import language_codes
from antecede.languages.detection import find_language
from antecede.reports.rendering import Example, Part
from antecede.reports.rendering.tables import Observation, build_cross_table
from antecede.reports.studies.connectives import find_morpheme

_PRONOMINAL_ADVERB, _AMBIGUOUS, _UNAMBIGUOUS = _ENTRY_CLASSES = (
    "pronominal adverb", "other reading too", "connective only",
)  # fmt: skip
_ANY_MORPHEME, _NON_INITIAL_PREFIX, _NO_MORPHEME = _SUMMARY_ROWS = (
    "any morpheme", "a prefix, in a later word", "no morpheme",
)  # fmt: skip
_SEPARATOR = " · "


def split_off_lexicons(
    sources: Sequence[Source | Document],
) -> tuple[list[Source], list[Source | Document]]:
    """Return the lexicons and the corpus. Other files in a lexicon's directory are in neither."""
    lexicons = [source for source in sources if isinstance(source, Source) and _is_lexicon(source)]
    roots = {lexicon.root for lexicon in lexicons} - {None}
    return lexicons, [
        source
        for source in sources
        if isinstance(source, Document) or not (source in lexicons or source.root in roots)
    ]


def _is_lexicon(source: Source) -> bool:
    if source.path.suffix.lower() == ".xml":
        with suppress(AntecedeError), source.open("replace") as stream:
            return "<dimlex" in stream.read(4000).lower()
    return False


def report_lexicons(lexicons: Iterable[Source], lang: str | None) -> Iterator[Part]:
    for lexicon_number, source in enumerate(lexicons, 1):
        entries = list(xml.parse(source).find("entry"))
        spellings = [" ".join((e.get("word") or e.text_of("orth")).split()) for e in entries]
        document = Document(_SEPARATOR.join(spellings), source.id)
        language, offset = find_language(lang, document.text), 0
        if language.code not in language_codes():
            yield f"{source.id} is not counted: there is no language pack for {language.name}."
            continue
        observations: list[Observation] = []
        for entry, spelling in zip(entries, spellings, strict=True):
            words = tuple(re.findall(r"[^\s,.]+", spelling.lower())) or ("",)
            if morpheme := find_morpheme(language, words):
                labels = [_ANY_MORPHEME, morpheme]
            elif any(find_morpheme(language, (word,)) for word in words[1:]):
                labels = [_NON_INITIAL_PREFIX]
            else:
                labels = [_NO_MORPHEME]
            example = Example(document, ((offset, offset + len(spelling)),))
            observations.append((labels, _classify_entry(entry), example))
            offset += len(spelling) + len(_SEPARATOR)
        counts = Counter(label for labels, _, _ in observations for label in labels)
        morphemes = [label for label, _ in counts.most_common() if label not in _SUMMARY_ROWS]
        yield build_cross_table(
            f"lexicon-{lexicon_number}",
            f"{source.id} ({language.name}): {counts[_ANY_MORPHEME]} of {len(entries)} entries "
            "have an anaphoric morpheme",
            "morpheme",
            observations,
            _ENTRY_CLASSES,
            order=[*morphemes, _ANY_MORPHEME],
            note="The readings are the lexicon's own: its category padv, and its non_conn flag.",
        )


def _classify_entry(entry: xml.Element) -> str:
    if any(category.text.strip() == "padv" for category in entry.find("cat")):
        return _PRONOMINAL_ADVERB
    return _AMBIGUOUS if entry.text_of("non_conn") == "1" else _UNAMBIGUOUS
