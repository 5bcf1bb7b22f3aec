"""Parse XML in its declared encoding, with line numbers, and with no DTD or entity ever loaded."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NoReturn
from xml.parsers import expat

from antecede.errors import AntecedeError
from antecede.formats.source import Source

_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ESCAPES = str.maketrans(
    {
        "&": "&amp;",
        "<": "&lt;",
        ">": "&gt;",
        '"': "&quot;",
        "\n": "&#10;",
        "\r": "&#13;",
        "\t": "&#9;",
    }
)
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_ENCODING = re.compile(r"""^<\?xml[^>]*encoding=["']([\w.-]+)[^>]*>""")


@dataclass(slots=True)
class Element:
    tag: str
    """In lower case, and without a namespace prefix."""
    attributes: dict[str, str]
    line: int
    content: list[Element | str] = field(default_factory=list)

    def get(self, name: str, default: str = "") -> str:
        """Look up an attribute, whatever its case."""
        found = self.attributes.get(name) or self.attributes.get(name.upper())
        return found or default

    def find(self, tag: str) -> Iterator[Element]:
        """Yield the elements with this tag at any depth below."""
        for child in self.content:
            if isinstance(child, Element):
                if child.tag == tag:
                    yield child
                if child.content:
                    yield from child.find(tag)

    def text_of(self, tag: str) -> str:
        return next((child.text.strip() for child in self.find(tag)), "")

    @property
    def text(self) -> str:
        return "".join(item if isinstance(item, str) else item.text for item in self.content)


def parse(source: Source) -> Element:
    parser = expat.ParserCreate()
    parser.buffer_text = True
    stack = [Element("", {}, 0)]

    def fail(message: str) -> NoReturn:
        raise AntecedeError(message, source, parser.CurrentLineNumber)

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(stack) > source.max_depth:
            fail(f"the XML is nested deeper than {source.max_depth} levels; raise --max-depth")
        element = Element(tag.rpartition(":")[2].lower(), attributes, parser.CurrentLineNumber)
        stack[-1].content.append(element)
        stack.append(element)

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: stack.pop()
    parser.CharacterDataHandler = lambda text: stack[-1].content.append(text)
    parser.EntityDeclHandler = lambda name, *_: fail(f"XML entities are not read, such as {name!r}")
    parser.SkippedEntityHandler = lambda name, _: fail(f"the entity &{name}; is not defined")
    try:
        with source.open_bytes() as stream:
            parser.ParseFile(stream)
    except expat.ExpatError as error:
        message = f"faulty XML: {expat.ErrorString(error.code)}"
        raise AntecedeError(message, source, error.lineno) from None
    except LookupError, ValueError:
        raise AntecedeError(
            "save this as UTF-8: its encoding is not supported", source, 1
        ) from None
    except OSError as error:
        raise AntecedeError(error.strerror or str(error), source) from None
    return next(item for item in stack[0].content if isinstance(item, Element))


def escape(text: str) -> str:
    """XML has no way to write most control characters; they become U+FFFD."""
    return _FORBIDDEN.sub("\ufffd", text).translate(_ESCAPES)


def tag(name: str, attributes: Mapping[str, str], text: str | None = None) -> str:
    opening = " ".join([name, *(f'{key}="{escape(value)}"' for key, value in attributes.items())])
    return f"<{opening}/>\n" if text is None else f"<{opening}>{escape(text)}</{name}>\n"


def as_text(source: Source) -> str:
    """Return a whole file as text that declares UTF-8."""
    with source.open("replace") as stream:
        declared = _ENCODING.match(stream.read(200))
    text = replace(source, encoding=declared[1] if declared else "utf-8").text()
    return _ENCODING.sub(DECLARATION.strip(), text, 1)
