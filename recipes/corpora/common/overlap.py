"""Find the sentences that a treebank or EPEC shares with held-out files."""

import html
import json
import re
from functools import cache
from pathlib import Path

_RUN = 8  # words; shorter shared runs are stock phrases


def word_runs(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"[\w\u0b80-\u0bff]+", text.lower())  # \w lacks Tamil's vowel signs
    return {tuple(words[i : i + _RUN]) for i in range(max(1, len(words) - _RUN + 1))}


def _texts(path: Path) -> list[str]:
    """The sentences of a treebank's file or of EPEC's."""
    content = path.read_text("utf-8")
    if path.suffix == ".conllu":
        return re.findall(r"(?m)^# text = (.*)", content)
    texts = [html.unescape(json.loads(line)["text"]) for line in content.splitlines()]
    return [sentence for text in texts for sentence in re.split(r" [.?!] ", text)]


@cache
def runs_in(root: Path, *patterns: str) -> set[tuple[str, ...]]:
    paths = (path for pattern in patterns for path in root.glob(pattern))
    return {run for path in paths for text in _texts(path) for run in word_runs(text) if run[2:]}
