"""Write a directory that brat can open, with its `annotation.conf`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from antecede.document import Document, Mention
from antecede.errors import warn
from antecede.formats.brat.reader import KINDS, LABELS, UNTYPED
from antecede.formats.chains import Edge, fresh_ids, missing_edges, stable_ids, still_joined
from antecede.formats.markables import markable_values, side_edges
from antecede.formats.names import named

_NAMES = {kind: name for name, kind in KINDS.items()}
_LINE = re.compile(r"\S(?:[^\n-\r\x1c-\x1e\x85\u2028\u2029]*\S)?")


def files(documents: Iterable[Document]) -> Iterator[tuple[str, str]]:
    declared: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for name, document in named(documents):
        lines = list(_records(document))
        for id, kind, *rest in (line.split() for line in lines if re.match(r"\S+\t\S", line)):
            declared[id[0]][kind].update(rest[1:2] if id[0] == "A" else ())
        yield f"{name}.txt", document.text
        yield f"{name}.ann", "".join(f"{line}\n" for line in lines)
    yield "annotation.conf", _configuration(declared)


def _word(value: str) -> str:
    return "_".join(value.split()) or "_"


def _records(document: Document) -> Iterator[str]:
    kept = document.extra.get("brat", {})
    foreign = kept.get("lines", [])
    taken = [line.split()[0] for line in foreign] + [r[0] for r in kept.get("identity", [])]
    taken += [id for link in document.links for id, _ in link.extra.get("brat", {}).values()]
    names = {m: name for m in document.mentions if (name := m.extra.get("brat", {}).get("name"))}
    taken += [id for id, _ in names.values()]
    fresh = {letter: fresh_ids(letter + "{}", taken) for letter in "RA#"}
    ids = stable_ids(document, "brat", "T{}", taken)
    for mention, id in ids.items():
        attributes = markable_values(mention)
        yield _markable(mention, id, _word(attributes.pop("type", UNTYPED)))
        for name, value in attributes.items():
            shown = "" if value == "yes" and kept else f" {_word(value)}"
            yield f"{next(fresh['A'])}\t{_word(name)} {id}{shown}"

    by_id = {id: mention for mention, id in ids.items()}
    edges: list[Edge] = []
    firsts: dict[str, Mention] = {}
    for mention, (id, name) in names.items():
        if still_joined(edge := (mention, firsts.setdefault(name, mention))):
            edges.append(edge)
            yield _markable(mention, id, name)
    for id, kind, *ends in kept.get("identity", []):
        if all(still_joined(pair) for pair in pairwise(map(by_id.get, ends))):
            edges += pairwise(by_id[end] for end in ends)
            arguments = " ".join(ends) if id == "*" else f"Arg1:{ends[0]} Arg2:{ends[1]}"
            yield f"{id}\t{kind} {arguments}"
    for anaphor, antecedent in missing_edges(document, edges):
        yield f"{next(fresh['R'])}\tCoref Arg1:{ids[anaphor]} Arg2:{ids[antecedent]}"
    for link in document.links:
        for target in (ids[antecedent] for antecedent in link.antecedents):
            id, kind = link.extra.get("brat", {}).get(target) or (
                next(fresh["R"]),
                _NAMES[link.kind],
            )
            yield f"{id}\t{kind} Arg1:{ids[link.anaphor]} Arg2:{target}"
            if link.relations:
                labels = " ".join("; ".join(link.relations).split())
                yield f"{next(fresh['#'])}\tAnnotatorNotes {id}\t{LABELS}{labels}"
    for name, (anaphor, other) in side_edges(document):
        yield f"{next(fresh['R'])}\t{name.title()} Arg1:{ids[anaphor]} Arg2:{ids[other]}"
    # A record that travelled along must not come to name another markable than it did.
    known = {m.extra.get("brat", {}).get("id") for m in document.mentions}
    gone = set(kept.get("markables", ())) - known - {id for id, _ in names.values()}
    lines = [line for line in foreign if gone.isdisjoint(re.findall(r"\bT\d+", line))]
    if lost := len(foreign) - len(lines):
        warn(f"{lost} records about removed markables are left out", document.id)
    yield from lines


def _markable(mention: Mention, id: str, kind: str) -> str:
    """A span cannot hold a line break, so one that does is written in pieces."""
    text = mention.document.text
    spans = [
        line.span() for span in mention.spans for line in _LINE.finditer(text, *span)
    ] or mention.spans
    offsets = ";".join(f"{start} {end}" for start, end in spans)
    return f"{id}\t{kind} {offsets}\t{' '.join(text[start:end] for start, end in spans)}"


def _configuration(declared: dict[str, dict[str, set[str]]]) -> str:
    pair = "Arg1:<ENTITY>, Arg2:<ENTITY>"
    lines = ["[entities]", *sorted(declared["T"] or [UNTYPED]), "", "[relations]"]
    lines.append(f"<OVERLAP>\t{pair}, <OVL-TYPE>:<ANY>")
    lines += [f"{name}\t{pair}" for name in sorted({*declared["R"], "Coref"} - {*declared["*"]})]
    lines += [f"{name}\t{pair}, <REL-TYPE>:symmetric-transitive" for name in sorted(declared["*"])]
    lines += ["", "[events]", "", "[attributes]"]
    for name, values in sorted(declared["A"].items()):
        # The configuration has no escapes, and brat discards all of it after a syntax error.
        values = {re.sub("[,|]", "_", value) for value in values}
        choice = f", Value:{'|'.join(sorted(values))}" if values else ""
        lines.append(f"{name}\tArg:<ENTITY>{choice}")
    return "\n".join(lines) + "\n"
