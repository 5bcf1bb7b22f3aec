"""Read a configuration and those that it extends; a fault is reported with its line."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec

from antecede import schemes
from antecede.errors import AntecedeError
from antecede.formats.source import Source
from antecede.resolvers.rules.conditions import Slip, check_name, check_value, compile_condition
from antecede.resolvers.rules.relations import RELATIONS
from antecede.resolvers.rules.settings import Settings

_SHIPPED = Path(__file__).parent / "configurations"
_TABLES = Path(__file__).parent / "tables"
_INHERITED = "..."


def shipped_names() -> list[str]:
    return sorted(path.stem for path in _SHIPPED.glob("*.toml"))


def locate(name: str, folder: Path = Path()) -> Path:
    """The file of a shipped configuration, or of a path from `folder`."""
    if name.endswith(".toml"):
        if not (folder / name).is_file():
            raise Slip(f"there is no file {str(folder / name)!r}", name)
        return folder / name
    check_name(name, shipped_names(), "configuration")
    return _SHIPPED / f"{name}.toml"


def load_settings(name: str) -> Settings:
    try:
        path = locate(name)
    except Slip as slip:
        raise AntecedeError(str(slip)) from None
    merged: dict[str, Any] = {}
    for own, table in _lineage(path, []).values():
        with _reporting(own):
            if "tables" in table:
                with _at("tables"):
                    names = _plain(table["tables"], list[str])
                    table["tables"] = [_folder(name, own.parent) for name in names]
            _check_changes(table, merged)
            if own.parent != _SHIPPED:
                _exempt_rules(table)
            merged = _overlaid(merged, table)
            # Building after each file puts a fault in the file that brought it.
            settings = _settings(merged) if own == path or own.parent != _SHIPPED else Settings()
    return settings


def _lineage(path: Path, below: list[Path]) -> dict[Path, tuple[Path, dict[str, Any]]]:
    """Each file once, after those that it extends."""
    try:
        table = tomllib.loads(Source(path).text())
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        raise AntecedeError(str(error), path, int(line[1]) if line else None) from None
    found: dict[Path, tuple[Path, dict[str, Any]]] = {}
    with _reporting(path), _at("extends"):
        names = _plain(table.pop("extends", []), str | list[str])
        for name in [names] if isinstance(names, str) else names:
            if (base := locate(name, path.parent)).resolve() in (*below, path.resolve()):
                raise Slip(f"{name} extends itself", name)
            found |= _lineage(base, [*below, path.resolve()])
    return found | {path.resolve(): (path, table)}


def _folder(name: str, beside: Path) -> str:
    if name != _INHERITED and not (beside / name).is_dir():
        check_name(name, sorted(own.name for own in _TABLES.glob("*/")), "folder of tables")
        beside = _TABLES
    return name if name == _INHERITED else str(beside / name)


def _check_changes(table: dict[str, Any], base: dict[str, Any]) -> None:
    """A rule that says neither what it links nor how can only be meant to change an earlier one."""
    for section, defining in ("rules", {"anaphor", "antecedent", "match"}), ("edits", {"nodes"}):
        with _at(section):
            for name, own in _plain(table.get(section, {}), dict).items():
                with _at(name):
                    if base.get(section) and defining.isdisjoint(_plain(own, dict)):
                        check_name(name, base[section], "earlier entry")


def _exempt_rules(table: dict[str, Any]) -> None:
    """Set `exempt` by default on each rule that a user's file defines or changes."""
    for rule in (*table.get("rules", {}).values(), table.get("split")):
        if isinstance(rule, dict):
            rule.setdefault("exempt", True)


def _overlaid(base: Any, own: Any) -> Any:
    if isinstance(own, dict):
        base = base if isinstance(base, dict) else {}
        return base | {key: _overlaid(base.get(key, []), value) for key, value in own.items()}
    if isinstance(own, list):
        inherited = base if isinstance(base, list) else [base]
        return [one for item in own for one in (inherited if item == _INHERITED else [item])]
    return own


def _settings(table: dict[str, Any]) -> Settings:
    with _at("lists"):
        lists = _build(table.get("lists", {}), dict[str, str | list[str]], {})
    words = {
        k: (own if isinstance(own, str) else " ".join(own)).split() for k, own in lists.items()
    }
    settings: Settings = _build(table, Settings, words)
    order = list(settings.rules)
    for name, rule in settings.rules.items():
        with _at("rules", name):
            check_name(rule.rank, ["", *settings.salience], "salience table")
            if rule.before:
                order.remove(name)
                check_name(rule.before, order, "other rule")
                order.insert(order.index(rule.before), name)
    with _at("split", "rank"):
        check_name(settings.split.rank, ["", *settings.salience], "salience table")
    settings.rules = {name: settings.rules[name] for name in order if settings.rules[name].enabled}
    for feature, values in settings.features.items():
        with _at("features", feature):
            for value in "|".join(values).split("|"):
                check_value(feature, value)
    with _at("output", "scheme"):
        check_name(settings.output.scheme, ["", *schemes.shipped_names()], "scheme")
    return settings


def _build(value: Any, kind: Any, lists: dict[str, list[str]]) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _special(value, arguments[1], lists)
    if origin is Literal:
        check_name(_plain(value, str), arguments, "choice")
        return value
    if origin is list:
        return [_build(item, arguments[0], lists) for item in _plain(value, list)]
    if origin is not dict and not is_dataclass(kind):
        return _plain(value, kind)
    kinds = {} if origin else {own.name: own.type for own in fields(kind)}
    built = {}
    for key, item in _plain(value, dict).items():
        with _at(key):
            if origin:
                built[_build(key, arguments[0], lists)] = _build(item, arguments[1], lists)
            else:
                check_name(key, [*kinds, *["extends"] * (kind is Settings)], "key")
                built[key] = _build(item, kinds[key], lists)
    return built if origin else kind(**built)


def _special(value: Any, what: str, lists: dict[str, list[str]]) -> Any:
    if what == "share":
        return _plain(value, Annotated[float, msgspec.Meta(ge=0, le=1)])
    if what == "relation":
        check_name(_plain(value, str).removeprefix("!"), RELATIONS, "relation")
        return value
    test = compile_condition(_plain(value, str | list[str]), lists, what != "word")
    return (value, test) if what == "factor" else test


def _plain(value: Any, kind: Any) -> Any:
    try:
        return msgspec.convert(value, Annotated[int, msgspec.Meta(ge=0)] if kind is int else kind)
    except msgspec.ValidationError as error:
        raise Slip(str(error).replace("`object`", "a table")) from None


@contextmanager
def _at(*keys: str) -> Iterator[None]:
    try:
        yield
    except Slip as slip:
        slip.path[:0] = keys
        raise


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except Slip as slip:
        line = _line(Source(path).text().split("\n"), slip)
        raise AntecedeError(f"{'.'.join(slip.path)}: {slip}", path, line) from None


def _line(lines: list[str], slip: Slip) -> int:
    """Go down the file to each key of the path in turn, and then to the piece at fault."""
    found = 0
    patterns = [rf"""(^|[\[.{{,])\s*["']?{re.escape(key)}["']?\s*[=.\]]""" for key in slip.path]
    if slip.path[1:]:  # another table's name may begin with the same keys
        patterns.insert(0, rf"^\s*\[{re.escape('.'.join(slip.path[:2]))}[.\]]")
    for pattern in [*patterns, rf"(?<!\w){re.escape(slip.piece)}(?!\w)" if slip.piece else ""]:
        rest = (n for n in range(found, len(lines)) if not lines[n].lstrip().startswith("#"))
        found = next((n for n in rest if re.search(pattern, lines[n])), found)
    return found + 1
