"""Recognise the prose formats by signature or suffix, without importing their readers."""

import re

SUFFIX_FORMATS = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".pdf": "pdf",
    ".docx": "docx",
    ".doc": "docx",  # so that its reader explains how to convert it
    ".eml": "mail",
    ".mbox": "mail",
    ".vtt": "subtitles",
    ".srt": "subtitles",
}
_SIGNATURES = {
    "pdf": re.compile(r"%PDF-\d"),
    "docx": re.compile(r"PK\x03\x04.*word/", re.DOTALL),
    "subtitles": re.compile(r"WEBVTT(?:[ \t][^\n]*+)?\r?\n|\d++\r?\n\d\d:\d\d:\d\d,\d{3} --> "),
    # A text that merely starts with From: and To: lines stays plain text, with its offsets.
    "mail": re.compile(
        r"From \S[^\n]{0,200}\d:\d\d[^\n]*+\n[\w-]++:"
        r"|(?=[\w-]++:)(?:[\w-]++:[^\n]*+\n|[ \t]++\S[^\n]*+\n){0,300}?"
        r"(?i:Message-ID|MIME-Version|Return-Path):"
    ),
}


def detect_prose_format(head: str, suffix: str) -> str | None:
    """Return the format of a file that starts with the text `head`, if it is a prose format."""
    matches = (name for name, signature in _SIGNATURES.items() if signature.match(head))
    return SUFFIX_FORMATS.get(suffix.lower()) or next(matches, None)
