"""The operations on a layer as a whole."""

from msgspec.structs import replace

from antecede.document import Scheme
from antecede.workbench.operations.base import Operation
from antecede.workbench.operations.context import EditContext
from antecede.workbench.storage.rows import STATUS_KEY, Changes, get_status
from antecede.workbench.storage.store import Layer


class LayerOperation(Operation):
    def compute_changes(self, layer: Layer, scheme: Scheme) -> Changes:
        raise NotImplementedError


class SetFinished(LayerOperation):
    finished: bool
    accept_suggestions: bool = False

    def compute_changes(self, layer: Layer, scheme: Scheme) -> Changes:
        changes: Changes = {STATUS_KEY: replace(get_status(layer.rows), finished=self.finished)}
        if not self.accept_suggestions:
            return changes
        context = EditContext(layer, scheme)
        for item in context.list_items():
            context.mark_edited(item, confirmed=True)
        return context.compute_changes() | changes


class SetDocumentComment(LayerOperation):
    value: str
    append: bool = False

    def compute_changes(self, layer: Layer, scheme: Scheme) -> Changes:
        status = get_status(layer.rows)
        lines = [status.comment, self.value] if self.append else [self.value]
        return {STATUS_KEY: replace(status, comment="\n".join(filter(None, lines)))}
