"""What the library raises and warns about when its input is at fault."""

import warnings
from importlib.util import find_spec


def _located(message: str, source: object, line: int | None) -> str:
    if source is None:
        return message
    return f"{source}:{line}: {message}" if line else f"{source}: {message}"


class AntecedeError(Exception):
    """A fault that the user can mend; the message says where it is and what to do."""

    def __init__(self, message: str, source: object = None, line: int | None = None) -> None:
        super().__init__(_located(message, source, line))
        self.reason, self.line = message, line
        self.source = None if source is None else str(source)
        self.record: object = None
        """The record at fault, as it was read, where the others can do without it."""


class LanguageError(AntecedeError):
    """The text is in a language that the model does not know."""


class AntecedeWarning(UserWarning):
    """Part of an input was mended or left out, and the rest was kept."""


def warn(message: str, source: object = None, line: int | None = None) -> None:
    warnings.warn(_located(message, source, line), AntecedeWarning, stacklevel=2)


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise AntecedeError(f'{purpose} needs an extra; in the checkout: pip install ".[{extra}]"')
