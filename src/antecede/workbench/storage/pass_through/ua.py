"""The pass-through columns and comments of Universal Anaphora."""

import re
from collections import defaultdict
from itertools import accumulate
from typing import Any

from antecede.formats.ua.markables import LAYERS
from antecede.workbench.storage.pass_through.alignment import WordAlignment
from antecede.workbench.storage.text import SharedText


def _assign_ua_ids(text: SharedText, restarts_in_sentences: bool) -> list[str]:
    ids, word_count, node_count = [], 0, 0
    for sentence in text.sentences:
        if restarts_in_sentences:
            word_count = node_count = 0
        for word in text.words[sentence.start : sentence.end]:
            word_count += not word.empty
            node_count = node_count + 1 if word.empty else 0
            ids.append(f"{word_count}.{node_count}" if word.empty else str(word_count))
    return ids


def _find_ua_heads(rows: list[dict[str, str]], alignment: WordAlignment) -> list[int | None]:
    """Return, for each imported word, the current index of its head if it has one."""
    scopes = list(accumulate(int(row["ID"] == "1") for row in rows))  # ids may restart
    indices = {
        (scope, row["ID"]): alignment.find_current(index)
        for index, (scope, row) in enumerate(zip(scopes, rows, strict=True))
    }
    return [
        indices.get((scope, row.get("HEAD", ""))) for scope, row in zip(scopes, rows, strict=True)
    ]


def realign_ua(ua: dict[str, Any], alignment: WordAlignment) -> None:
    text, names = alignment.text, [name for name in ua["columns"] if name not in LAYERS]
    rows: list[dict[str, str]] = []
    node_rows: dict[int, list[dict[str, str]]] = defaultdict(list)  # by the next word's index
    for line in ua["rows"]:
        row = dict(zip(names, line.split(), strict=False))
        (node_rows[len(rows)] if "." in row["ID"] else rows).append(row)
    if len(rows) != len(alignment.intervals):
        return
    ids = _assign_ua_ids(text, sum(row["ID"] == "1" for row in rows) > 1)
    heads, ua["rows"] = _find_ua_heads(rows, alignment), []
    for index, word in enumerate(text.words):
        originals, (start, end) = alignment.find_originals(index), text.positioned[index].at
        if word.empty:
            imported = node_rows[originals.start] if start < end else []
            row = imported.pop(0) if imported else {}
        else:
            # A joined word takes the row of the part whose head is outside it.
            source = next((i for i in originals if heads[i] != index), originals[0])
            row, head = dict(rows[source]), heads[source]
            if not alignment.is_unchanged(index):
                row["FORM"] = "_".join(word.form.split())
            if (first_part := alignment.find_current(source)) != index:
                head = first_part
            if head is not None and row.get("HEAD", "_") != "_":
                is_inside = text.find_sentence(head) == text.find_sentence(index)
                row["HEAD"] = ids[head] if is_inside else "0"
        row["ID"] = ids[index]
        ua["rows"].append(" ".join(row.get(name, "_") for name in names))
    ua["comments"] = _realign_ua_comments(ua["comments"], text)


def _realign_ua_comments(original: list[list[str]], text: SharedText) -> list[list[str]]:
    comments: dict[str | int, list[str]] = {}  # by sentence id, or by position if there is none
    for position, lines in enumerate(original):
        matches = (re.fullmatch(r"#\s*sent_id\s*=\s*(.*?)\s*", line) for line in lines)
        comments[next((match[1] for match in matches if match), position)] = lines
    result = []
    for position, sentence in enumerate(text.sentences):
        words = text.words[sentence.start : sentence.end]
        surface = " ".join(word.form for word in words if not word.empty)
        default = [f"# sent_id = {sentence.id}", "# text ="] if sentence.id else []
        lines = comments.get(sentence.id or position, default)
        result.append([f"# text = {surface}" if x.startswith("# text =") else x for x in lines])
    return result
