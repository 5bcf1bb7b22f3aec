"""The pass-through markable levels of MMAX2."""

import re
from typing import Any

from antecede.formats.chains import fresh_ids
from antecede.formats.mmax2.vocabulary import SENTENCES
from antecede.workbench.storage.text import SharedText


def realign_mmax2(mmax2: dict[str, Any], text: SharedText) -> None:
    intervals = {word["id"]: at for word, at in zip(mmax2["words"], text.header.words, strict=True)}
    word_by_start = {intervals[word["id"]][0]: word for word in mmax2["words"]}
    unused_ids = fresh_ids("word_{}", intervals)
    mmax2["words"] = [word_by_start.get(start) or {"id": next(unused_ids)} for start in text.starts]
    ids = [word["id"] for word in mmax2["words"]]

    def format_span(first: int, last: int) -> str:
        return ids[first] if first == last else f"{ids[first]}..{ids[last]}"

    def realign_span(match: re.Match[str]) -> str:
        first, _, last = match[0].partition("..")
        if first not in intervals or (last or first) not in intervals:
            return match[0]
        boundaries = sorted([*intervals[first], *intervals[last or first]])
        indices = text.to_indices([(boundaries[0], boundaries[-1])])
        return format_span(indices[0], indices[-1])

    for markable in (markable for level in mmax2["levels"].values() for markable in level):
        for name in markable.keys() & {"span", "min_ids"}:
            markable[name] = re.sub(r"[^, ]+", realign_span, markable[name])
    previous = mmax2["levels"].get(SENTENCES, [])
    by_first_word = {markable.get("span", "").partition("..")[0]: markable for markable in previous}
    unused_ids = fresh_ids("markable_{}", (markable.get("id", "") for markable in previous))
    mmax2["levels"][SENTENCES] = [
        (
            by_first_word.get(ids[sentence.start])
            or {"id": next(unused_ids), "mmax_level": SENTENCES}
        )
        | {"span": format_span(sentence.start, sentence.end - 1), "orderid": str(index)}
        for index, sentence in enumerate(text.sentences)
    ]
