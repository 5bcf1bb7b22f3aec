"""The base classes of the operations that the page sends."""

import re
from collections.abc import Iterator

from msgspec import Struct

from antecede.document import Mention
from antecede.workbench.operations.context import EditContext, Target


def _to_snake_case(class_name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", class_name).lower()


class Operation(Struct, tag_field="type", tag=_to_snake_case, forbid_unknown_fields=True):
    """An edit request. Its JSON field `type` is the class name in snake case."""


class LocalOperation(Operation):
    """An operation that needs only the neighbourhood of the rows that it names."""

    def iter_targets(self) -> Iterator[Target]:
        fields = "mention", "target", "link", "at"
        return filter(None, (getattr(self, name, None) for name in fields))

    def apply(self, context: EditContext) -> Mention | None:
        """Modify `context.document`, and return the mention for the page to select."""
        raise NotImplementedError
