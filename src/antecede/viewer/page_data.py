"""Serialise mentions and links as the JSON data of the page's script."""

from typing import Any

from antecede.document import Document, Link, Mention, Quotation, Reading
from antecede.formats.wording import is_local, reading_facts, shortened

_MAX_ARROW_DISTANCE = 500  # in characters; a longer link is drawn as a stub until it is hovered


def serialize_mention(mention: Mention) -> dict[str, Any]:
    words, text = mention.document.words, mention.document.text
    values = {"non-referring": mention.non_referring, **mention.attributes}
    if mention.form != "nominal":
        values["form"] = mention.form
    if mention.minimal and mention.minimal != mention.words:
        values["minimal span"] = shortened(" ".join(words[i].form for i in mention.minimal))
    elif mention.head_stated and mention.words[1:]:
        values["head"] = shortened(text[slice(*mention.head_span)])
    return _omit_none(
        text=shortened(mention.text),
        entity=mention.entity,
        antecedent=mention.antecedent.id if mention.antecedent else None,
        confidence=_format_confidence(mention.confidence, mention.extra),
        values=_omit_none(**values),
    )


def serialize_quotation(quotation: Quotation, names: dict[int, str]) -> dict[str, Any]:
    speaker, addressee = quotation.speaker, quotation.addressee
    return _omit_none(
        text=shortened(quotation.text),
        entity=speaker.id if speaker else None,
        speaker=names[speaker.id] if speaker else None,
        addressee=names[addressee.id] if addressee else None,
        confidence=_format_confidence(quotation.confidence, {}),
    )


def serialize_links(document: Document) -> list[dict[str, Any]]:
    """Serialise links in anaphor order, with second readings as links of kind `alternative`."""
    links = [_serialize_link(link.anaphor, link) for link in document.links]
    links += [_serialize_link(m, m.alternative) for m in document.mentions if m.alternative]
    return sorted(links, key=lambda link: link["anaphor"])


def _measure_distance(first: Mention, second: Mention) -> int:
    """Return the number of characters between two mentions; negative if they overlap."""
    first_spans, second_spans = first.spans, second.spans
    return max(first_spans[0][0] - second_spans[-1][1], second_spans[0][0] - first_spans[-1][1])


def _serialize_link(anaphor: Mention, link: Link | Reading) -> dict[str, Any]:
    if isinstance(link, Link):
        host_id = link.host.id if link.host else None
        fields = _omit_none(kind=link.kind, labels=link.relations, host=host_id)
    else:
        fields = {"kind": "alternative", "labels": reading_facts(link)}
    distant = [
        m.id for m in link.antecedents if _measure_distance(anaphor, m) > _MAX_ARROW_DISTANCE
    ]
    extra = link.extra if isinstance(link, Link) else {}
    return fields | _omit_none(
        anaphor=anaphor.id,
        antecedents=[antecedent.id for antecedent in link.antecedents],
        far=distant or None,
        quiet=not isinstance(link, Link) or is_local(link) or None,  # drawn only on hover
        confidence=_format_confidence(link.confidence, extra),
    )


def _format_confidence(confidence: float | None, extra: dict[str, Any]) -> str | None:
    """Format the confidence, followed by the rule or features that explain it."""
    parts = None if confidence is None else f"{confidence:.2f}", extra.get("explanation")
    return " · ".join(str(part) for part in parts if part) or None


def _omit_none(**values: object) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}
