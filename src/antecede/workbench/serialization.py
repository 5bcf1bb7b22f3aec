"""The JSON forms in which the page receives the scheme and the sentences."""

from typing import Any

import msgspec

from antecede.document import Scheme
from antecede.schemes import label_paths
from antecede.workbench.operations.mentions import ZERO_ROLES
from antecede.workbench.storage.rows import QuotationRow, SentenceRow
from antecede.workbench.storage.text import SharedText


def serialize_scheme(scheme: Scheme) -> dict[str, Any]:
    relations = {kind: sorted(label_paths(labels)) for kind, labels in scheme.relations.items()}
    fields = {"relations": relations, "roles": ZERO_ROLES}
    return msgspec.structs.asdict(scheme) | fields


def serialize_quotation(row: QuotationRow, text: SharedText) -> dict[str, Any]:
    fields: dict[str, Any] = msgspec.to_builtins(row)
    return fields | {"at": text.span_to_intervals(*row.span)}


def serialize_sentence(row: SentenceRow, text: str) -> dict[str, Any]:
    """Encode each word as its interval, its display form and the text before it."""
    labels = [
        "" if item.word.empty else text[item.word.start : item.word.end] for item in row.words
    ]
    for (start, end), token in row.tokens:
        indices = [i for i, item in enumerate(row.words) if start <= item.at[0] < end and labels[i]]
        first, *rest = forms = [row.words[index].word.form for index in indices] or [""]
        stem = token.form.removesuffix("".join(rest))  # dam|me|lo; but not French "au"
        forms[0] = stem if stem and stem != token.form else first
        for index, form in zip(indices, forms, strict=False):
            labels[index] = form
    words, offset = [], row.words[0].word.start
    for item, label in zip(row.words, labels, strict=True):
        gap = " " if item.word.empty else text[offset : item.word.start]
        words.append([*item.at, label or f"({item.word.form})", " " if gap.isspace() else gap])
        offset = offset if item.word.empty else item.word.end
    return {"is": "sentence", "speaker": row.sentence.speaker, "words": words}
