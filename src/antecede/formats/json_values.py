"""Find the JSON values in a file: one a line, pretty-printed, or the items of an array."""

import re
from array import array
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from decimal import Decimal
from functools import cache
from itertools import accumulate
from typing import Any

import msgspec

from antecede.errors import AntecedeError
from antecede.formats.source import Source

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')
_NOT_BRACKETS = bytes(set(range(128)) - set(b"[]{}"))
_DEPTH_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")  # +1 and -1 as signed bytes
_NON_FINITE = re.compile("NaN|Infinity")
_MAX_FLOAT_DIGITS = 17
encode_json = msgspec.json.Encoder(decimal_format="number").encode
"""The inverse of `decode`: it writes a `Decimal` as a number."""


def json_values(
    source: Source, is_single_value: Callable[[str], bool] = lambda first_item: False
) -> Iterator[tuple[int, str]]:
    """Yield each value's first line and its text.

    An array yields its items, unless `is_single_value` holds for the first of them.
    """
    pending: list[str] = []
    first_line = depth = 0
    is_multiline = None  # whether values may run over several lines; the first one decides
    for line_number, line in source.lines("surrogateescape"):  # a bad byte spoils one record
        if not line.strip():
            continue
        if not pending:
            first_line, depth = line_number, 0
        pending.append(line)
        depths = list_depths(line, depth)
        depth = depths[-1]
        if is_multiline is None:
            is_json_lines = source.path.suffix.lower() in (".jsonl", ".ndjson")
            is_multiline = depth > 0 and (not is_json_lines or line.rstrip()[-1] in "[{,")
        if max(depths) > source.max_depth:
            message = f"the JSON is nested deeper than {source.max_depth} levels; raise --max-depth"
            with (
                nullcontext() if is_multiline else source.record(line)
            ):  # only a line can be skipped
                raise AntecedeError(message, source, line_number)
            pending = []
        elif depth <= 0 or not is_multiline:
            text, pending = "\n".join(pending), []
            with source.record(text):
                yield from _split_array(text, source, first_line, is_single_value)
    if pending:
        raise AntecedeError("the JSON that starts here is never closed", source, first_line)


def list_depths(text: str, initial_depth: int = 0) -> list[int]:
    """Return the nesting depth at the start of `text` and after each of its brackets."""
    # String methods and `translate` are several times faster here than a regular expression.
    unescaped = text.replace("\\\\", "").replace('\\"', "")
    structure = "".join(unescaped.split('"')[::2]).encode("ascii", "ignore")
    steps = array("b", structure.translate(_DEPTH_STEPS, _NOT_BRACKETS))
    return list(accumulate(steps, initial=initial_depth))


def _split_array(
    text: str, source: Source, line: int, is_single_value: Callable[[str], bool]
) -> Iterator[tuple[int, str]]:
    is_array = text.lstrip().startswith("[")
    items = decode(text, list[msgspec.Raw], source, line) if is_array else []
    if not is_array or (items and is_single_value(bytes(items[0]).decode())):
        yield line, text
        return
    position = 0
    for item in items:
        value = bytes(item).decode()
        start = text.index(value, position)
        line += text.count("\n", position, start)
        yield line, value
        line, position = line + value.count("\n"), start + len(value)


def _parse_float(literal: str) -> float | Decimal:
    """Return a `Decimal` if no float prints as this number."""
    value = float(literal)
    if repr(value) == literal:
        return value
    try:
        exact = Decimal(literal)
        digit_count = len("".join(map(str, exact.as_tuple().digits)).rstrip("0")) or 1
        is_float = digit_count <= _MAX_FLOAT_DIGITS and Decimal(f"{value:.{digit_count}g}") == exact
    except ArithmeticError:
        raise ValueError(f"the number {literal[:40]} is out of range") from None
    return value if is_float else exact


@cache
def _get_decoder(value_type: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(value_type, float_hook=_parse_float)


def decode[T](
    text: str | bytes, value_type: type[T], source: Source | None = None, line: int | None = None
) -> T:
    """Decode JSON without rounding any untyped number. An error names `source` and `line`."""
    decoded_type: Any = Any if value_type is object else value_type
    try:
        value: T = _get_decoder(decoded_type).decode(text)
    except (ValueError, RecursionError) as error:
        if source and isinstance(error, UnicodeError):
            raise source.undecodable(line) from None
        message = str(error)
        if isinstance(text, str) and _NON_FINITE.search(_STRING.sub("", text)):
            message += "; JSON has no NaN or Infinity, so write null"
        raise AntecedeError(message, source, line) from None
    return value
