"""Package attributes that are imported on first use, to keep start-up short."""

import sys
from importlib import import_module
from importlib.util import find_spec


def import_attribute(package: str, exports: dict[str, tuple[str, ...]], name: str) -> object:
    """Import `name` for the `__getattr__` of `package`, and cache it there.

    `exports` maps each submodule to the names that it provides. Any other name may be a submodule.
    """
    for submodule, names in exports.items():
        if name in names:
            value = getattr(import_module(f"{package}.{submodule}"), name)
            setattr(sys.modules[package], name, value)
            return value
    if name.isidentifier() and not name.startswith("_") and find_spec(f"{package}.{name}"):
        return import_module(f"{package}.{name}")
    raise AttributeError(f"module {package!r} has no attribute {name!r}")
