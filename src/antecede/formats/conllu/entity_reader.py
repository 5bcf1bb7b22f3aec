"""Turn CorefUD's brackets and links into mentions, entities and links."""

import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field

from antecede.document import Document, Entity, Link, LinkKind, Mention
from antecede.errors import AntecedeError, warn
from antecede.formats.chains import nearest_earlier
from antecede.formats.conllu.syntax import BRACKET, SINGLETON_PREFIX, misc_items, unescape_field
from antecede.formats.source import Source

_PART = re.compile(r"(.+)\[([0-9]{1,4})/([0-9]{1,4})\]")
_CONFIDENCE = re.compile(r"[01]\.(?:0|[0-9]{0,2}[1-9])")  # as we write it
_LINK_KINDS: dict[str, LinkKind] = {"Bridge": "bridging", "SplitAnte": "split"}


@dataclass(slots=True)
class _Draft:
    values: dict[str, str]
    line: int
    words: list[int] = field(default_factory=list)
    parts_left: int = 1


def read_entities(document: Document, fields: str, source: Source, lines: list[int]) -> None:
    """Annotate `document` from its MISC columns. `lines` holds each word's line number."""
    items = {
        index: misc_items(word.misc)
        for index, word in enumerate(document.words)
        if word.misc and ("Entity=" in word.misc or "<" in word.misc)
    }
    entities: dict[str, Entity] = {}
    singletons = []
    for label, mention in read_brackets(document, items, "Entity", fields, source, lines):
        if label.startswith(SINGLETON_PREFIX):
            singletons.append(Entity([mention], label))
        else:
            entities.setdefault(label, Entity([], label)).mentions.append(mention)
    document.annotate([*entities.values(), *singletons])
    for index, item in items.items():
        for key, kind in _LINK_KINDS.items():
            if key in item:
                document.links += _links(kind, item[key], index, entities, source, lines[index])
    document.links.sort(key=lambda link: link.anaphor.id)


def read_brackets(
    document: Document,
    items: dict[int, dict[str, str]],
    key: str,
    fields: str,
    source: Source,
    lines: list[int],
) -> list[tuple[str, Mention]]:
    """Return the mentions in the MISC attribute `key`, each with its id."""
    drafts, names = [], fields.split("-")
    opened: dict[str, list[tuple[int, _Draft]]] = defaultdict(list)
    unfinished: dict[str, list[_Draft]] = defaultdict(list)  # discontinuous, between two parts
    id_field = next((i for i, name in enumerate(names) if name in ("eid", "GRP")), 0)
    for index, item in items.items():
        brackets = BRACKET.findall(item.get(key, ""))
        if "".join(brackets) != item.get(key, ""):
            raise AntecedeError(f"cannot read {key}={item[key]}", source, lines[index])
        for bracket in brackets:
            id = bracket.strip("()")
            if bracket[0] == "(":
                values = id.split("-", len(names) - 1)
                id = values[min(id_field, len(values) - 1)]
                part = _PART.fullmatch(id)
                label = part[1] if part else id
                if not part or part[2] == "1":
                    named = dict(zip(names, values, strict=False))
                    named.pop(names[id_field], None)
                    draft = _Draft(named, lines[index], parts_left=int(part[3]) if part else 1)
                    drafts.append((label, draft))
                elif unfinished[label]:
                    draft = unfinished[label].pop()
                else:
                    raise AntecedeError(f"{id} has no earlier part", source, lines[index])
                opened[id].append((index, draft))
            if bracket[-1] == ")":
                if not opened[id]:
                    raise AntecedeError(f"{id} closes but is not open", source, lines[index])
                start, draft = opened[id].pop()
                draft.words += range(start, index + 1)
                draft.parts_left -= 1
                if draft.parts_left:
                    unfinished[id.rpartition("[")[0]].append(draft)
    for label, draft in drafts:
        if draft.parts_left:
            raise AntecedeError(f"a mention of {label} is never closed", source, draft.line)
    return [(label, _mention(document, draft, source)) for label, draft in drafts]


def _mention(document: Document, draft: _Draft, source: Source) -> Mention:
    words = sorted(set(draft.words))
    values = {name: value for name, value in draft.values.items() if value}

    def positions(value: str) -> tuple[int, ...]:
        if value == "1":
            return (words[0],)
        numbers = value.split(",")
        if all(n.isdecimal() and len(n) < 9 and 0 < int(n) <= len(words) for n in numbers):
            return tuple(words[int(n) - 1] for n in numbers)
        warn(f"a mention of {len(words)} words has no word {value}; ignored", source, draft.line)
        return ()

    heads = positions(values.pop("head")) if "head" in values else ()
    mention = document.mention(words, heads[0] if heads else None, origin=source.at(draft.line))
    for name, value in values.items():
        pairs = [pair.partition(":") for pair in value.split(",")] if name == "other" else []
        keys = {key for key, colon, _ in pairs if key and colon and key not in ("type", *values)}
        if pairs and len(keys) == len(pairs):
            for key, _, text in pairs:
                mention.attributes[unescape_field(key, ",:")] = unescape_field(text, ",")
        else:
            mention.attributes["type" if name == "etype" else name] = unescape_field(value)
    if mention.attributes.pop("head_stated", None):
        mention.head_stated, mention.extra["conllu"] = False, {"head": "guessed"}
    if "minspan" in mention.attributes:
        mention.minimal = positions(mention.attributes.pop("minspan")) or None
    if _CONFIDENCE.fullmatch(mention.attributes.get("confidence", "")):
        mention.confidence = float(mention.attributes.pop("confidence"))
    return mention


def _links(
    kind: LinkKind, value: str, index: int, entities: dict[str, Entity], source: Source, line: int
) -> list[Link]:
    """Links join mentions: the anaphor starts at this word, the antecedent is the one before."""
    links: list[Link] = []
    for pair in value.split(","):
        target, _, rest = pair.partition("<")
        label, _, relation = rest.partition(":")
        if target not in entities or label not in entities:
            warn(f"the link {pair} names an entity with no mention; left out", source, line)
            continue
        own = entities[label].mentions
        anaphor = own[min(bisect_left(own, index, key=lambda m: m.words[0]), len(own) - 1)]
        antecedent = nearest_earlier(entities[target], anaphor)
        group = next((link for link in links if link.anaphor is anaphor), None)
        if kind == "bridging" or group is None:
            relations = [unescape_field(r, ",+") for r in relation.split("+") if r]
            links.append(Link(kind, anaphor, [antecedent], relations, origin=source.at(line)))
        elif antecedent in group.antecedents:
            warn(f"the split antecedent {pair} is repeated; read once", source, line)
        else:
            group.antecedents.append(antecedent)
    return links
