"""Make the change to non-referring reversible: it removes a mention from its chain and links."""

from msgspec.structs import replace

from antecede.document import Scheme
from antecede.workbench.storage.rows import (
    AnnotationRow,
    Changes,
    LinkRow,
    MentionRow,
    RestoreRow,
    Rows,
    apply_changes,
    filter_rows,
    iter_references,
)


def track_non_referring(
    rows: Rows, changes: Changes, scheme: Scheme, restore: bool
) -> tuple[Changes, str | None]:
    """Return `changes` with the restore rows kept up to date, and a notice for the user.

    With `restore`, a mention that becomes referring gets back its chain, links and attributes.
    """
    result, notice = dict(changes), None
    for key, row in changes.items():
        previous, saved = rows.get(key), rows.get(f"r{key}")
        if not isinstance(previous, MentionRow):
            continue
        if isinstance(row, MentionRow) and row.non_referring:
            if previous.entity:
                result[f"r{key}"] = saved = _save_state(rows, changes, key, previous)
                if losses := _describe_state(saved):
                    notice = f"The mention lost {losses}. Set it to referring to restore that."
        elif isinstance(saved, RestoreRow):
            result[f"r{key}"] = None
            if restore and isinstance(row, MentionRow):
                result |= _restore_state(apply_changes(rows, changes), key, row, saved, scheme)
                notice = "The mention is referring again, with its earlier chain and links."
                notice = notice if _describe_state(saved) else None
    return result, notice


def _save_state(rows: Rows, changes: Changes, key: str, mention: MentionRow) -> RestoreRow:
    distances = {
        other: abs(row.at[0][0] - mention.at[0][0])
        for other, row in filter_rows(MentionRow, rows).items()
        if row.entity == mention.entity and other != key
    }
    saved = RestoreRow({}, {}, sorted(distances, key=distances.__getitem__)[:10])
    for changed_key, after in changes.items():
        before = rows.get(changed_key)
        if isinstance(before, AnnotationRow) and isinstance(after, AnnotationRow | None):
            saved.before[changed_key], saved.after[changed_key] = before, after
    return saved


def _describe_state(saved: RestoreRow) -> str:
    link_count = len(filter_rows(LinkRow, saved.before))
    links = f"{link_count} link{'s' * (link_count > 1)}" if link_count else ""
    return " and ".join(filter(None, ["its chain" if saved.chain else "", links]))


def _restore_state(
    rows: Rows, key: str, mention: MentionRow, saved: RestoreRow, scheme: Scheme
) -> Changes:
    """Revert the saved rows, except those that were edited since or whose targets are gone."""
    original, mentions = saved.before[key], filter_rows(MentionRow, rows)
    assert isinstance(original, MentionRow)
    entities = (mentions[other].entity for other in saved.chain if other in mentions)
    entity = next(filter(None, entities), original.entity)  # a merge may have changed the key
    attributes = original.attributes | mention.attributes
    for name, attribute in scheme.attributes.items():
        if name not in mention.attributes and attribute.barred_by(attributes):
            attributes.pop(name, None)
    antecedent = original.antecedent if original.antecedent in mentions else None
    candidates = {
        other: row
        for other, row in saved.before.items()
        if other != key and rows.get(other) == saved.after[other]
    }
    available = {other for other, row in mentions.items() if not row.non_referring}
    available |= filter_rows(MentionRow, candidates).keys()
    restored: Changes = {
        other: row
        for other, row in candidates.items()
        if available.issuperset(iter_references(row))
    }
    referenced = {target for row in restored.values() for target in iter_references(row)}
    for other in filter_rows(MentionRow, restored).keys() - rows.keys() - referenced:
        del restored[other]  # a bare end whose link was not restored
    restored[key] = replace(mention, entity=entity, antecedent=antecedent, attributes=attributes)
    return restored
