"""The small notations inside CoNLL-U's comments and MISC column."""

import re

LINK, SPAN = "AntecedeLink", "AntecedeSpan"
ANNOTATION_KEYS = (LINK, SPAN, "Bridge", "Entity", "SplitAnte")
SINGLETON_PREFIX = "NOCOREF"
"""UD AnCora gives all the singletons of one type the same id, such as `NOCOREF:Spec.date`."""
DEFAULT_FIELDS = "eid-etype-head-other"
BRACKET = re.compile(r"\([^()]+\)?|[^()]+\)")
"""One opening, closing or one-word bracket of an `Entity` value."""

_SPACES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": "\\\\"}
_UNSPACES = {escaped: plain for plain, escaped in _SPACES.items()}


def comment_item(line: str) -> tuple[str, str]:
    """Split `# key = value`. The value of a bare `# key` is empty."""
    key, _, value = line[1:].partition("=")
    return key.strip(), value.strip()


def misc_items(misc: str | None) -> dict[str, str]:
    return dict(item.partition("=")[::2] for item in misc.split("|")) if misc else {}


def escape_spaces(spaces: str) -> str:
    return "".join(_SPACES.get(c) or f"\\u{ord(c):04X}" for c in spaces)


def unescape_spaces(value: str) -> str:
    return re.sub(
        r"\\u[0-9A-Fa-f]{4}|\\.",
        lambda m: chr(int(m[0][2:], 16)) if len(m[0]) == 6 else _UNSPACES.get(m[0], m[0]),
        value,
    )


def escape_field(value: str, also: str = "") -> str:
    """Percent-encode what would end a field of an `Entity` bracket."""
    return re.sub(rf"[-()|\t\r\n{also}]", lambda m: f"%{ord(m[0]):02X}", value)


def unescape_field(value: str, also: str = "") -> str:
    if "%" not in value:
        return value
    codes = "|".join(f"{ord(c):02X}" for c in "-()|\t\r\n" + also)
    return re.sub(f"%({codes})", lambda m: chr(int(m[1], 16)), value)
