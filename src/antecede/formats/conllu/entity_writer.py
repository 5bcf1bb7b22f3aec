"""Turn mentions, entities and links into CorefUD's MISC attributes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from antecede.document import Document, Mention
from antecede.formats.chains import joins_entities, link_ends, warn_of_crossings
from antecede.formats.conllu.syntax import (
    ANNOTATION_KEYS,
    BRACKET,
    DEFAULT_FIELDS,
    SINGLETON_PREFIX,
    SPAN,
    escape_field,
    misc_items,
)


def kept_fields(document: Document) -> str | None:
    """Return the `global.Entity` that a document was read with, if that still holds all of it."""
    fields: str | None = document.extra.get("conllu", {}).get("entity_fields")
    names = {"type" if name == "etype" else name for name in (fields or "").split("-")}
    fits = "other" in names or all(
        m.attributes.keys() <= names and m.confidence is None
        for m in document.mentions
        if m.entity is not None
    )
    return fields if fits else None


def entity_labels(document: Document, numbers: Iterator[int]) -> dict[Mention, str]:
    """Return the entity id of each mention that has one, in text order."""
    keeps_labels = bool(kept_fields(document))  # labels from elsewhere may not be valid ids
    taken = {entity.label for entity in document.entities if keeps_labels}
    fresh = (f"e{number}" for number in numbers if f"e{number}" not in taken)
    linked = link_ends(document.links)
    labels = []
    for entity in document.entities:
        label = entity.label if keeps_labels else None
        needs_unique_id = len(entity.mentions) > 1 or not linked.isdisjoint(entity.mentions)
        if not label or (needs_unique_id and label.startswith(SINGLETON_PREFIX)):
            label = next(fresh)
        labels.append(label)
    return {m: labels[m.entity] for m in document.mentions if m.entity is not None}


def annotation_by_word(document: Document, labels: dict[Mention, str]) -> dict[int, dict[str, str]]:
    """Return the `Entity`, `Bridge` and `SplitAnte` values of each word that has any."""
    warn_of_crossings(document)
    values: dict[int, dict[str, str]] = defaultdict(dict)
    for index, brackets in write_brackets(labels.items(), kept_fields(document)).items():
        values[index]["Entity"] = brackets
    for link in filter(joins_entities, document.links):
        key = "Bridge" if link.kind == "bridging" else "SplitAnte"
        relation = "+".join(escape_field(r, ",+").replace("%2D", "-") for r in link.relations)
        suffix = f":{relation}" if relation and key == "Bridge" else ""
        item = values[link.anaphor.words[0]]
        pairs = [f"{labels[m]}<{labels[link.anaphor]}{suffix}" for m in link.antecedents]
        pairs = list(dict.fromkeys(pairs))
        item[key] = ",".join([item[key], *pairs] if key in item else pairs)
    return values


def write_brackets(mentions: Iterable[tuple[Mention, str]], fields: str | None) -> dict[int, str]:
    parts = []  # first word, last word, id, the opening bracket's content
    for mention, label in mentions:
        runs = mention.runs
        for number, (first, last) in enumerate(runs, 1):
            id = label + (f"[{number}/{len(runs)}]" if runs[1:] else "")
            parts.append((first, last, id, _content(mention, id, fields)))
    parts.sort(key=lambda part: (part[0], -part[1]))
    opening: dict[int, str] = defaultdict(str)
    single: dict[int, str] = defaultdict(str)
    closing: dict[int, str] = defaultdict(str)
    for first, last, id, content in parts:
        if first == last:
            single[first] += f"({content})"
        else:
            opening[first] += f"({content}"
            closing[last] = f"{id}){closing[last]}"
    # A closing bracket cannot follow an opening one: nothing would part their ids.
    return {
        i: closing[i] + opening[i] + single[i] if opening[i] else single[i] + closing[i]
        for i in sorted({*opening, *single, *closing})
    }


def _content(mention: Mention, id: str, fields: str | None) -> str:
    attributes = dict(mention.attributes)
    if mention.confidence is not None:
        attributes["confidence"] = str(round(float(mention.confidence), 3))
    # CorefUD needs a head. One that is neither stated nor from a tree is marked as a guess.
    unknown = not mention.head_stated and mention.document.words[mention.head].head is None
    if unknown and mention.words[1:] and (not fields or "conllu" in mention.extra):
        attributes["head_stated"] = "no"
    values = {}
    for name in (fields or DEFAULT_FIELDS).split("-"):
        if name in ("eid", "GRP"):
            values[name] = id
        elif name == "head":
            known = mention.head_stated or not fields or "conllu" in mention.extra
            values[name] = str(mention.words.index(mention.head) + 1) if known else ""
        elif name == "minspan":
            values[name] = _positions(mention)
        else:
            values[name] = escape_field(attributes.pop("type" if name == "etype" else name, ""))
    if "other" in values:
        if mention.minimal and "minspan" not in values:
            attributes["minspan"] = _positions(mention)
        pairs = [f"{escape_field(k, ',:')}:{escape_field(v, ',')}" for k, v in attributes.items()]
        values["other"] = ",".join(filter(None, [values["other"], *pairs]))
    return "-".join(values.values()).rstrip("-")


def _positions(mention: Mention) -> str:
    return ",".join(str(mention.words.index(index) + 1) for index in mention.minimal or ())


def _meaning(key: str, value: str) -> list[str]:
    pieces = BRACKET.findall(value) if key in ("Entity", SPAN) else value.split(",")
    return sorted(piece.rstrip(")").rstrip("-") + ")" * piece.endswith(")") for piece in pieces)


def merge_annotation(misc: str | None, annotation: dict[str, str]) -> str | None:
    """Put a word's annotation into its MISC, keeping the old spelling where it means the same."""
    if not annotation and not (misc and any(key in misc for key in ANNOTATION_KEYS)):
        return misc
    old = misc_items(misc)
    items = misc.split("|") if misc else []
    for key in ANNOTATION_KEYS:
        if _meaning(key, old.get(key, "")) == _meaning(key, annotation.get(key, "")):
            continue
        items = [item for item in items if not item.startswith(f"{key}=")]
        if key in annotation:
            at = next((i for i, item in enumerate(items) if item.lower() > key.lower()), len(items))
            items.insert(at, f"{key}={annotation[key]}")
    return "|".join(items) or None


def forget_annotation(document: Document) -> None:
    """Drop the spelling of the annotation that a document was read with."""
    if "conllu" in document.extra:
        document.extra["conllu"].pop("entity_fields", None)
        for word in document.words:
            word.misc = merge_annotation(word.misc, {})
