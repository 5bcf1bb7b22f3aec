"""WebVTT and SRT. Consecutive cues of one speaker become a paragraph, `Ana: ...`."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from antecede.document import Document
from antecede.errors import AntecedeError, require_extra
from antecede.formats import text as plain_text
from antecede.formats.prose.builder import DocumentBuilder
from antecede.formats.source import Source

_TIMING_WITH_TEXT = re.compile(r"^( *\d+:[^\n>]{1,30})-->[^\n]*+\n(?=[^\n]*\S)", re.MULTILINE)
_VOICE_START = re.compile(r"(?=<v[ .\t])")
_POSITION_TAG = re.compile(r"\{\\[^{}]{0,80}\}")
_SPEAKER_LABEL = re.compile(
    r"(?:(?:>>|-) ?)?(?:\[(SPEAKER[^\]]{0,20})\]:?"
    r"|([^\W\d_][\w.'’ -]{0,40}(?:\([^()]{1,20}\))?):)\s+"
)
_SPEAKER_CHANGE = re.compile(r">>|- ")
_MAX_PAUSE_SECONDS = 2
_PARAGRAPH_LINES = 12


@dataclass(slots=True)
class _Line:
    text: str
    speaker: str | None
    start_time: float
    end_time: float


def read(source: Source) -> Iterator[Document]:
    (original,) = plain_text.read(source)
    lines = list(_iter_lines(_parse_cues(original.text, source), "<c>" in original.text))
    _extract_speaker_labels(lines)
    builder = DocumentBuilder(source)
    for paragraph in _group_paragraphs(lines):
        speaker, text = paragraph[0].speaker, " ".join(line.text for line in paragraph)
        builder.add_block(
            "paragraph",
            f"{speaker}: {text}" if speaker else text,
            speaker=speaker,
            speaker_span=(0, len(speaker)) if speaker else None,
            start_time=paragraph[0].start_time,
        )
    yield builder.build_document(source.id, {})


def _parse_cues(text: str, source: Source) -> list[Any]:
    require_extra("documents", "reading WebVTT or SRT", "webvtt")
    import webvtt

    if not text.strip():
        return []
    text = re.sub(r"\r\n?", "\n", text)
    is_vtt = text.lstrip().startswith("WEBVTT") or source.path.suffix.lower() == ".vtt"
    try:
        cues = webvtt.from_string(text.lstrip(), format="vtt" if is_vtt else "srt").captions
    except webvtt.WebVTTError as error:
        message = f"the {'WebVTT' if is_vtt else 'SRT'} file is damaged ({error})"
        raise AntecedeError(message, source) from None
    # The library skips a malformed cue, and its text would be lost silently.
    start_times = Counter(cue.start.lstrip("0:.") for cue in cues)
    for timing in _TIMING_WITH_TEXT.finditer(text):
        start_time = timing[1].strip().replace(",", ".").lstrip("0:.")
        start_times[start_time] -= 1
        if start_times[start_time] < 0:
            line = text.count("\n", 0, timing.start()) + 1
            raise AntecedeError("the cue's number or timing is malformed", source, line)
    return list(cues)


def _iter_lines(cues: list[Any], is_rolling: bool) -> Iterator[_Line]:
    """Rolling captions, which have word timings, repeat each line in the following cue."""
    import webvtt

    previous_text = None
    for cue in cues:
        times = cue.start_in_milliseconds / 1000, cue.end_in_milliseconds / 1000
        for raw_text in _VOICE_START.split(cue.raw_text):
            span = webvtt.Caption(text=[line for line in raw_text.split("\n") if line.strip()])
            for line in span.text.split("\n"):
                text = " ".join(_POSITION_TAG.sub("", line).split())
                if text and not (is_rolling and text == previous_text):
                    yield _Line(text, span.voice, *times)
                previous_text = text or previous_text


def _extract_speaker_labels(lines: list[_Line]) -> None:
    """Read `Ana:` as a label, unless the file has voice tags or such lines are rare."""
    labels = [_SPEAKER_LABEL.match(line.text) for line in lines]
    labels = [label if label and (label[1] or _is_name(label[2])) else None for label in labels]
    label_count = sum(map(bool, labels))
    if any(line.speaker for line in lines) or label_count < min(2, len(lines)):
        return
    if label_count < len(lines) / 30:
        return
    speaker = None
    for line, label in zip(lines, labels, strict=True):
        if label:
            speaker, line.text = (label[1] or label[2]).strip(), line.text[label.end() :]
        elif _SPEAKER_CHANGE.match(line.text):
            speaker = None
        line.speaker = speaker


def _is_name(text: str) -> bool:
    words = text.partition("(")[0].split()
    return len(words) <= 4 and not words[0].islower() and not words[-1].islower()


def _group_paragraphs(lines: list[_Line]) -> list[list[_Line]]:
    paragraphs: list[list[_Line]] = []
    for line in lines:
        previous = paragraphs[-1][-1] if paragraphs else None
        if previous and previous.speaker == line.speaker and not _SPEAKER_CHANGE.match(line.text):
            is_long = len(paragraphs[-1]) >= _PARAGRAPH_LINES
            has_pause = line.start_time - previous.end_time > _MAX_PAUSE_SECONDS
            if not (previous.text.endswith((".", "?", "!")) and (is_long or has_pause)):
                paragraphs[-1].append(line)
                continue
        paragraphs.append([line])
    return paragraphs
