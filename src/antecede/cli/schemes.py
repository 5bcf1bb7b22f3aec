"""`antecede schemes`"""

from typing import Annotated

import msgspec

import antecede
from antecede.cli.parameters import Argument
from antecede.schemes import shipped_names, shipped_scheme


def schemes(
    name: Annotated[
        str | None, Argument(help="A scheme's name, or an MMAX2 scheme to import.")
    ] = None,
) -> None:
    """List the annotation schemes, or print one as TOML to start your own from."""
    if name:
        print(msgspec.toml.encode(antecede.load_scheme(name)).decode(), end="")
        return
    for own in shipped_names():
        print(f"{own:10} {shipped_scheme(own).description}")
