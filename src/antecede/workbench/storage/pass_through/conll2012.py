"""The pass-through columns of CoNLL-2012 and SemEval."""

from bisect import bisect_left
from typing import Any

from antecede.document import ROOT
from antecede.workbench.storage.pass_through.alignment import WordAlignment
from antecede.workbench.storage.text import SharedText


def _format_head(text: SharedText, index: int, ids: dict[int, str]) -> str:
    head = text.words[index].head
    return "_" if head is None else "0" if head == ROOT else ids.get(head, "0")


def realign_conll2012(conll: dict[str, Any], alignment: WordAlignment) -> None:
    text, rows = alignment.text, [row.split("\t") for row in conll["rows"]]
    unchanged = [
        (i, rows[alignment.find_originals(i)[0]])
        for i in alignment.written
        if alignment.is_unchanged(i)
    ]
    # OntoNotes has a document id, a part and a 0-based word number before the word.
    is_ontonotes = all(len(row) > 3 and row[1].isdecimal() and row[2].isdecimal() for row in rows)
    form_column = 3 if is_ontonotes else min(len(rows[0]) - 1, 1)
    is_numbered = form_column > 0 and all(row[form_column - 1].isdecimal() for row in rows)
    first_id = int(not is_ontonotes and rows[0][0] != "0")
    has_tree = any(word.head is not None for word in text.words)
    head_column = None  # the layout is not stored: 6 as in CoNLL-U, or 8 as in SemEval
    if has_tree:
        labelled = [(text.words[i].deprel, row) for i, row in unchanged if text.words[i].deprel]
        counts = {
            head: sum(row[label : label + 1] == [deprel] for deprel, row in labelled)
            for head, label in [(6, 7), (8, 10)]
        }
        head_column = max(counts, key=counts.__getitem__)
    ids: dict[int, str] = {}
    new_rows = []
    for sentence in text.sentences:
        indices = [i for i in range(sentence.start, sentence.end) if not text.words[i].empty]
        ids |= {index: str(position) for position, index in enumerate(indices, first_id)}
    for index in alignment.written:
        cells = alignment.merge_rows(index, rows)
        if not alignment.is_unchanged(index):
            cells[form_column] = "_".join(text.words[index].form.split())
        if is_numbered:
            cells[form_column - 1] = ids[index]
        if head_column and head_column < len(cells):
            cells[head_column] = _format_head(text, index, ids)
        new_rows.append("\t".join(cells))
    old_starts = [
        index
        for index, row in enumerate(rows)
        if is_numbered and row[form_column - 1] == str(first_id)
    ]
    conll["rows"] = new_rows
    conll["comments"] = [
        (
            text.find_sentence(alignment.find_current(old_starts[sentence_index]))
            if sentence_index < len(old_starts)
            else min(sentence_index, len(text.sentences)),
            comment,
        )
        for sentence_index, comment in conll["comments"]
    ]
    tokens, ranges = {token.start: token for token in text.tokens}, []
    for original_index, row in conll.get("ranges", []):
        if token := tokens.get(index := alignment.find_current(original_index)):
            cells = [f"{ids[index]}-{ids[token.end - 1]}", *row.split("\t")[1:]]
            ranges.append([bisect_left(alignment.written, index), "\t".join(cells)])
    conll["ranges"] = ranges
