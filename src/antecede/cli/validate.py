"""`antecede validate`"""

import sys
import warnings
from typing import Annotated

import antecede
from antecede import formats
from antecede.cli import options
from antecede.cli.parameters import Option
from antecede.errors import AntecedeWarning
from antecede.formats.source import MAX_CHARACTERS, MAX_DEPTH
from antecede.formats.text import printable


def validate(
    inputs: options.Inputs,
    scheme: Annotated[
        str | None,
        Option(metavar="NAME", help="A scheme's name, its TOML file, or an MMAX2 scheme."),
    ] = None,
    format: options.From = None,
    encoding: options.Encoding = "utf-8",
    max_characters: options.MaxCharacters = MAX_CHARACTERS,
    max_depth: options.MaxDepth = MAX_DEPTH,
) -> None:
    """List a corpus's faults by file and line: in its structure, and against a scheme."""
    rules = antecede.load_scheme(scheme) if scheme else None
    faults = documents = 0

    def report(fault: object) -> None:
        nonlocal faults
        faults += 1
        print(printable(str(fault)))

    reading = {"encoding": encoding, "max_characters": max_characters, "max_depth": max_depth}
    sources = [
        s
        for path in inputs
        for s in formats.find_sources(path, format, True, on_fault=report, **reading)
    ]
    # Whatever a reader had to mend is a fault too.
    with warnings.catch_warnings(action="always", category=AntecedeWarning):
        warnings.showwarning = lambda message, *_, **__: report(message)
        for source in sources:
            with source.record():
                for document in formats.read_source(source, format):
                    documents += 1
                    for fault in antecede.validate(document, rules):
                        report(fault if fault.origin else f"{source}: {fault}")
    print(f"{faults} faults in {documents} documents")
    sys.exit(int(bool(faults)))
