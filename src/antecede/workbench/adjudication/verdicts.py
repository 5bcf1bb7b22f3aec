"""Record the adjudicator's direct edits of gold as decisions, so that they are not asked again."""

from collections.abc import Sequence

from antecede.document import Scheme
from antecede.workbench.adjudication.comparison import AnnotatorLayers
from antecede.workbench.adjudication.quotations import iter_quotation_disagreements
from antecede.workbench.storage.rows import Changes, VerdictRow, apply_changes
from antecede.workbench.storage.store import Layer


def derive_verdicts(
    gold: Layer, changes: Changes, layers: Sequence[Layer], scheme: Scheme
) -> Changes:
    """Return a verdict for each agreed value that `changes` remove from the gold layer."""
    before = AnnotatorLayers(gold, layers, scheme)
    after = AnnotatorLayers(gold._replace(rows=apply_changes(gold.rows, changes)), layers, scheme)
    open_keys = {item.key for item in before.iter_disagreements()}
    in_gold = {group.id for group in before.groups if group.gold}
    quotation_keys = {item.key for item in iter_quotation_disagreements(after)}
    quotation_keys &= {f"v{key}" for key in changes}
    verdicts: Changes = dict.fromkeys(sorted(quotation_keys), VerdictRow())
    return verdicts | {
        item.key: VerdictRow()
        for item in after.iter_disagreements()
        if item.key not in open_keys and item.group.id in in_gold and not item.answers[1:]
    }
