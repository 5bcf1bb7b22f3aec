"""The validation issues of a layer, by row key, as `antecede validate` reports them."""

from collections import defaultdict
from collections.abc import Collection

import msgspec

from antecede.document import Attribute, Scheme
from antecede.schemes.validation import scheme_faults, structural_faults
from antecede.workbench.operations.context import COMMENT
from antecede.workbench.operations.row_index import RowIndex
from antecede.workbench.storage.editable import EditableDocument
from antecede.workbench.storage.rows import Changes, SentenceRow, iter_references
from antecede.workbench.storage.store import Layer


def find_issues(
    layer: Layer, scheme: Scheme, keys: Collection[str] | None = None
) -> dict[str, list[str]]:
    """Validate the rows in `keys`, or all rows."""
    document = EditableDocument(layer.text, layer.rows, keys).document
    document.sentences = []  # the workbench does not edit trees
    scheme = msgspec.structs.replace(scheme, attributes={COMMENT: Attribute()} | scheme.attributes)
    messages = defaultdict(list)
    for issue in *structural_faults(document), *scheme_faults(document, scheme):
        if issue.origin:
            messages[issue.origin[0]].append(issue.message)
    return messages


def update_issues(
    layer: Layer, scheme: Scheme, before: Changes, after: Changes
) -> dict[str, list[str]]:
    """Validate each row whose issues the change from `before` to `after` may affect."""
    index, keys = RowIndex(layer), set(after)
    for row in *before.values(), *after.values():
        keys.update(iter_references(row), index.find_neighbours(row, chain_limit=2))
        if isinstance(row, SentenceRow):
            words = layer.text.to_indices([(row.words[0].at[0], row.words[-1].at[1])])
            keys.update(*(index.by_first_word[word] for word in words))
    keys |= index.expand_keys(keys, chain_limit=0)
    issues = find_issues(layer, scheme, index.expand_keys(keys, chain_limit=2))
    return {key: issues.get(key, []) for key in keys}
