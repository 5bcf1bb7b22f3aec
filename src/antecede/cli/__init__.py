"""The `antecede` command: one thin file per subcommand."""

import atexit
import gc
import io
import os
import sys
import warnings

from antecede.errors import AntecedeError, AntecedeWarning

_UNREPEATABLE_OPTIONS = {
    "--field": "run the command once for each field",
    "--kinds": "give one comma-separated list",
    "--edit-kinds": "give one comma-separated list",
}


def _skip_last_collection() -> None:
    if "torch" not in sys.modules:  # whose libraries would report their objects as leaked
        gc.freeze()


def _reject_repeated_options(arguments: list[str]) -> None:
    """The parser keeps the last value, but repeating these options looks like asking for both."""
    names = [argument.partition("=")[0] for argument in arguments]
    for name, advice in _UNREPEATABLE_OPTIONS.items():
        if (count := names.count(name)) > 1:
            raise AntecedeError(f"{name} is given {count} times; {advice}")


def main(arguments: list[str] | None = None) -> None:
    # The work is in ONNX Runtime and torch; NumPy's own thread pool would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A corpus is millions of small objects, and hardly any garbage.
    gc.set_threshold(100_000)
    atexit.register(_skip_last_collection)
    for stream in sys.stdout, sys.stderr:  # on Windows, a pipe defaults to a legacy code page
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Imported after the collector's threshold is raised, since imports allocate many objects.
    from antecede.cli.app import app
    from antecede.cli.messages import tell

    given_arguments = sys.argv[1:] if arguments is None else arguments
    with warnings.catch_warnings(action="always", category=AntecedeWarning):
        warnings.showwarning = lambda message, *_, **__: tell("warning", message)
        try:
            _reject_repeated_options(given_arguments)
            app(arguments, prog_name="antecede")
        except (AntecedeError, OSError) as error:
            tell("error", error)
            sys.exit(1)
