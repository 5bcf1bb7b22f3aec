"""Annotation schemes, one TOML file each, and the mapping of labels between them."""

import re
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import get_args

import msgspec

from antecede.document import Attribute, Scheme
from antecede.document.scheme import Conventions, TypeRule
from antecede.errors import AntecedeError

_FOLDER = Path(__file__).parent
_TABLES: dict[str, type[msgspec.Struct]] = {
    "conventions": Conventions,
    "retype": TypeRule,
    "attributes": Attribute,
}


def shipped_names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


def parse_scheme(text: str, source: object) -> Scheme:
    try:
        scheme = msgspec.toml.decode(text, type=Scheme)
    except (msgspec.DecodeError, RecursionError) as error:
        raise AntecedeError(f"{error}{_hint(str(error))}", source) from None
    if scheme.conventions.types or scheme.conventions.retype:
        _check_types(scheme, source)
    return scheme


def _hint(message: str) -> str:
    """Suggest a name for the key or value that a message of msgspec's complains of."""
    fault = re.match(
        r"(?:.*unknown field `|Invalid enum value ')(.*?)[`'](?: - at (.*))?$", message
    )
    if not fault:
        return ""
    name, place = fault[1], fault[2] or ""
    path = re.findall(r"\.(\w+)", place)
    table: type[msgspec.Struct] = Scheme
    for key in path:
        table = _TABLES.get(key, table)
    keys = {own.name: own.type for own in msgspec.structs.fields(table)}
    if message.startswith("Invalid"):
        options = _literals(keys[path[-1]])
        return f"{nearest(name, options)}; choose from: {', '.join(options)}"
    if table is Scheme and name in Conventions.__struct_fields__:
        return "; it belongs under [conventions]"
    if name in Scheme.__struct_fields__:
        return "; it belongs at the top, before any table"
    return nearest(name, list(keys)) or f"; the keys are: {', '.join(keys)}"


def _literals(annotation: object) -> list[str]:
    parts = get_args(annotation)
    return [
        name for part in parts for name in ([part] if isinstance(part, str) else _literals(part))
    ]


def _check_types(scheme: Scheme, source: object) -> None:
    wanted = scheme.conventions
    ours = default_scheme().attributes["type"].values
    named = [own for name, own in scheme.attributes.items() if (own.shared_name or name) == "type"]
    theirs = [value for own in named for value in own.values]
    labels = [rule.label for rule in wanted.retype]
    for names, known in (
        ([name for rule in wanted.retype for name in rule.types], ours),
        (labels, theirs or labels),
        (wanted.types or [], [*ours, *theirs, *labels]),
    ):
        for name in names:
            if name not in known:
                hint = nearest(name, known) or f"; choose from: {', '.join(known)}"
                raise AntecedeError(f"there is no type {name!r}{hint}", source)


def shipped_scheme(name: str) -> Scheme:
    if name not in shipped_names():
        raise AntecedeError(
            f"there is no scheme {name!r}{nearest(name, shipped_names())}; name a file, "
            f"or one of: {', '.join(shipped_names())}"
        )
    return parse_scheme((_FOLDER / f"{name}.toml").read_text("utf-8"), name)


@cache
def default_scheme() -> Scheme:
    """What a resolver's output follows unless a scheme is asked for. Do not change it."""
    return shipped_scheme("antecede")


def nearest(value: str, options: list[str]) -> str:
    """Return a suggestion to add to a message, if any option is close."""
    close = get_close_matches(value[:100], options, 1)
    return f" (did you mean {close[0]!r}?)" if close else ""


def ancestors(path: str) -> list[str]:
    """`a/b/c`, `a/b` and `a`."""
    parts = path.split("/")
    return ["/".join(parts[:size]) for size in range(len(parts), 0, -1)]


def label_paths(labels: dict[str, str]) -> dict[str, str]:
    """Map each label, and each level above one, to its path in the shared vocabulary."""
    implied = {above: above for label in labels for above in ancestors(label)}
    return implied | {label: path or label for label, path in labels.items()}
