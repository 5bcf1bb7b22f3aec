"""Write a whole project that MMAX2 can open: data, DTDs, schemes, a stylesheet and the paths."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from antecede.document import Document
from antecede.formats import xml
from antecede.formats.from_spans import with_sentences
from antecede.formats.mmax2 import vocabulary as names
from antecede.formats.mmax2.markables import Markable, Markables
from antecede.formats.names import named

_NAMESPACE = "www.eml.org/NameSpaces"
_MAX_CHOICES = 40  # an attribute with more values than this is free text
_DIRECTORIES = {
    "basedata": "Basedata",
    "scheme": "Schemes",
    "style": "Styles",
    "customization": "Customizations",
    "markable": "Markables",
}
_Values = dict[str, set[str]]


def files(documents: Iterable[Document]) -> Iterator[tuple[str, str]]:
    values: dict[str, _Values] = defaultdict(lambda: defaultdict(set))
    settings: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    written: dict[str, set[str]] = {}
    own: dict[str, None] = {}
    for name, document in named(documents):
        content = Markables(document if "mmax2" in document.extra else with_sentences(document))
        words = zip(content.words, content.written.words, strict=True)
        body = "".join(xml.tag("word", attributes, word.form) for attributes, word in words)
        yield f"Basedata/{name}_words.xml", _file("words", body)
        project = f"{xml.tag('words', {}, f'{name}_words.xml')}<keyactions/>\n<gestures/>\n"
        yield f"{name}.mmax", f"{xml.DECLARATION}<mmax_project>\n{project}</mmax_project>\n"
        own |= dict.fromkeys(map(names.level_name, content.own))
        written[name] = set()
        for original, markables in content.levels.items():
            level = names.level_name(original)
            written[name].add(level)
            yield _level_file(name, level, markables)
            seen = values[level]
            for markable in markables:
                for key, value in markable.items():
                    seen[key].add(value)
            kept = content.kept.get("settings", {}).get(original, {})
            if not {key for m in markables for key in m} <= {
                *content.kept.get("attributes", ()),
                "mmax_level",
            }:
                kept = {}  # its own scheme does not describe it any more
            for kind in "scheme", "customization":
                settings[level][kind].add(kept.get(kind, ""))
    for name, present in written.items():
        yield from (_level_file(name, level, []) for level in values if level not in present)
    for level, seen in values.items():
        texts = {kind: min(found) for kind, found in settings[level].items() if len(found) == 1}
        yield f"Schemes/{level}_scheme.xml", texts.get("scheme") or _scheme(level, seen)
        look = texts.get("customization") or _customization(level in own)
        yield f"Customizations/{level}_customization.xml", look
    sentence_level = next((name for name in names.SENTENCE_LEVELS if name in values), None)
    yield "Styles/default_style.xsl", _stylesheet(list(own), sentence_level)
    yield "Styles/generic_nongui_style.xsl", _stylesheet([], None)  # MMAX2's API loads this one
    yield "common_paths.xml", _common_paths(list(values))
    word = "<!ELEMENT word (#PCDATA)>\n<!ATTLIST word id ID #REQUIRED>\n"
    yield "Basedata/words.dtd", f"<!ELEMENT words (word*)>\n{word}"
    markable_dtd = "<!ELEMENT markable EMPTY>\n<!ATTLIST markable id ID #REQUIRED>\n"
    yield "Markables/markables.dtd", f"<!ELEMENT markables (markable*)>\n{markable_dtd}"


def _file(root: str, body: str, attributes: str = "") -> str:
    doctype = f'<!DOCTYPE {root} SYSTEM "{root}.dtd">\n'
    return f"{xml.DECLARATION}{doctype}<{root}{attributes}>\n{body}</{root}>\n"


def _level_file(name: str, level: str, markables: list[Markable]) -> tuple[str, str]:
    body = "".join(xml.tag("markable", markable | {"mmax_level": level}) for markable in markables)
    content = _file("markables", body, f' xmlns="{_NAMESPACE}/{level}"')
    return f"Markables/{name}_{level}_level.xml", content


def _scheme(level: str, seen: _Values) -> str:
    parts = []
    for name, values in seen.items():
        if name in ("id", "span", "mmax_level"):
            continue
        real = sorted(values - {"empty"})
        attribute, choices = {"id": name, "name": name, "type": "freetext"}, [name]
        if real and all(map(names.SET.fullmatch, real)):
            attribute |= {"type": "markable_set", "style": "rcurve", "color": "green"}
        elif all(map(names.POINTER.fullmatch, real)):
            pointers = (pointer for value in real for pointer in value.split(";"))
            domains = {pointer.rpartition(":")[0] or level for pointer in pointers}
            attribute |= {"type": "markable_pointer", "color": "orange"}
            attribute["target_domain"], choices = (
                ",".join(sorted(domains or [level])),
                ["not_set", "set"],
            )
        elif len(values) <= _MAX_CHOICES and all(
            v == v.lower() and not any(map(str.isdigit, v)) for v in values
        ):
            # MMAX2 gives the first value to a markable that has none.
            attribute["type"], choices = (
                "nominal_list",
                ["unmarked", *sorted(values - {"unmarked"})],
            )
        options = (
            xml.tag("value", {"id": f"{name}_{n}", "name": c}) for n, c in enumerate(choices)
        )
        parts.append(f"{xml.tag('attribute', attribute)[:-3]}>\n{''.join(options)}</attribute>\n")
    return f"{xml.DECLARATION}<annotationscheme>\n{''.join(parts)}</annotationscheme>\n"


def _customization(coloured: bool) -> str:
    rule = '<rule pattern="{all}" style="foreground=blue handles=blue"/>\n' if coloured else ""
    return f"{xml.DECLARATION}<customization>\n{rule}</customization>\n"


def _common_paths(levels: list[str]) -> str:
    directories = "".join(
        xml.tag(f"{kind}_path", {}, f"{name}/") for kind, name in _DIRECTORIES.items()
    )
    listed = "".join(
        xml.tag(
            "level",
            {
                "name": n,
                "schemefile": f"{n}_scheme.xml",
                "customization_file": f"{n}_customization.xml",
            },
            f"$_{n}_level.xml",
        )
        for n in levels
    )
    views = "<views>\n<stylesheet>default_style.xsl</stylesheet>\n</views>\n"
    annotations = f"<annotations>\n{listed}</annotations>\n"
    return f"{xml.DECLARATION}<common_paths>\n{directories}{views}{annotations}</common_paths>\n"


def _stylesheet(own: list[str], sentence_level: str | None) -> str:
    """Show the words, a bracket as a handle at each end of a mention, and a sentence a line."""
    levels = {f"level{number}": level for number, level in enumerate(own)}
    spaces = "".join(
        f'\n  xmlns:{prefix}="{_NAMESPACE}/{level}"' for prefix, level in levels.items()
    )
    handles = "".join(
        f'<xsl:template match="{prefix}:markable" mode="{mode}">\n'
        f"""  <xsl:value-of select="mmax:add{side}MarkableHandle(@mmax_level, @id, '{mark}')"/>\n"""
        "</xsl:template>\n"
        for prefix in levels
        for mode, side, mark in [("opening", "Left", "["), ("closing", "Right", "]")]
    )
    line_break = (
        '<xsl:template match="sentence:markable" mode="closing">'
        "<xsl:text>&#10;</xsl:text></xsl:template>\n"
    )
    return f"""{xml.DECLARATION}<xsl:stylesheet version="1.0"
  xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
  xmlns:mmax="org.eml.MMAX2.discourse.MMAX2DiscourseLoader"
  xmlns:sentence="{_NAMESPACE}/{sentence_level or "sentence"}"{spaces}>
<xsl:output method="text" indent="no" omit-xml-declaration="yes"/>
<xsl:strip-space elements="*"/>
<xsl:template match="words"><xsl:apply-templates/></xsl:template>
<xsl:template match="word">
  <xsl:value-of select="mmax:registerDiscourseElement(@id)"/>
  <xsl:text> </xsl:text>
  <xsl:apply-templates select="mmax:getStartedMarkables(@id)" mode="opening"/>
  <xsl:value-of select="mmax:setDiscourseElementStart()"/>
  <xsl:apply-templates/>
  <xsl:value-of select="mmax:setDiscourseElementEnd()"/>
  <xsl:apply-templates select="mmax:getEndedMarkables(@id)" mode="closing"/>
</xsl:template>
{handles}{line_break if sentence_level else ""}</xsl:stylesheet>
"""
