"""Select the candidate edits that the configuration allows and that do not conflict."""

from collections.abc import Iterable

from antecede.document import Mention
from antecede.rewriting.config import RewriteConfig
from antecede.rewriting.context import RewriteContext
from antecede.rewriting.result import Edit


def select_edits(
    context: RewriteContext, config: RewriteConfig, candidates: Iterable[Edit]
) -> list[Edit]:
    """Return edits in text order. Of two that overlap, the earlier or else the longer is kept."""
    selected: list[Edit] = []
    replaced: set[Mention] = set()
    first_namings = _find_first_namings(context) if config.repeat == "once" else None
    agreements = []
    for edit in sorted(candidates, key=lambda edit: (edit.start, -edit.end)):
        if edit.kind == "agreement":
            agreements.append(edit)
            continue
        if edit.kind not in config.edit_kinds or not edit.old or edit.new == edit.old:
            continue
        overlaps = bool(selected) and selected[-1].end > edit.start
        if overlaps or not context.is_editable(edit.start, edit.end):
            continue
        if first_namings is not None and edit.kind in ("pronoun", "split"):
            key = edit.anaphor.sentence, edit.anaphor.entity
            is_cataphor = any(source.head > edit.anaphor.head for source in edit.sources)
            if is_cataphor or first_namings.get(key, edit.end) < edit.start:
                continue
            first_namings[key] = edit.start
        selected.append(edit)
        replaced.add(edit.anaphor)
    selected += (edit for edit in agreements if edit.anaphor in replaced and edit.new != edit.old)
    disjoint: list[Edit] = []
    for edit in sorted(selected, key=lambda edit: edit.start):
        if not disjoint or disjoint[-1].end <= edit.start:
            disjoint.append(edit)
    return disjoint


def _find_first_namings(context: RewriteContext) -> dict[tuple[int, int | None], int]:
    """Map a sentence and an entity to the offset at which a noun first names the entity there."""
    return {
        (mention.sentence, mention.entity): context.words[mention.head].start
        for mention in reversed(context.document.mentions)
        if mention.entity is not None
        and context.words[mention.head].upos in ("NOUN", "PROPN")
        and not context.children(mention.head, "cop")
    }
