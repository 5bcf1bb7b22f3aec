"""Realign the columns and levels that readers pass through in `Document.extra`.

They refer to the words as they were imported, which annotators may since have split or joined.
"""

from typing import Any

from antecede.workbench.storage.pass_through.alignment import WordAlignment
from antecede.workbench.storage.pass_through.conll2012 import realign_conll2012
from antecede.workbench.storage.pass_through.mmax2 import realign_mmax2
from antecede.workbench.storage.pass_through.ua import realign_ua
from antecede.workbench.storage.pass_through.webanno import realign_webanno
from antecede.workbench.storage.text import SharedText


def realign_extra(
    extra: dict[str, Any], text: SharedText, text_with_nodes: SharedText, retokenized: bool
) -> None:
    alignment = WordAlignment(text_with_nodes)
    if (ua := extra.get("ua")) and (retokenized or len(ua["rows"]) != len(text_with_nodes.words)):
        realign_ua(ua, alignment)
    if not retokenized:
        return
    if (conll := extra.get("conll2012")) and len(conll["rows"]) == len(alignment.intervals):
        realign_conll2012(conll, alignment)
    if (mmax2 := extra.get("mmax2")) and len(mmax2["words"]) == len(alignment.intervals):
        realign_mmax2(mmax2, text)
    if webanno := extra.get("webanno"):
        realign_webanno(webanno, alignment)
