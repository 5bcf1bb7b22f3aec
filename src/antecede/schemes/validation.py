"""Find the faults of a document: in its structure, and against a scheme."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from antecede.document import ROOT, Document, Link, Mention, Origin, Scheme
from antecede.document.editing import bare_ends
from antecede.schemes import label_paths, nearest


class Fault(NamedTuple):
    message: str
    origin: Origin | None

    def __str__(self) -> str:
        return f"{self.origin[0]}:{self.origin[1]}: {self.message}" if self.origin else self.message


def _name(mention: Mention) -> str:
    return repr(" ".join(mention.text[:60].split()))


def structural_faults(document: Document) -> Iterator[Fault]:
    yield from _tree_faults(document)
    twins = defaultdict(list)
    ends = bare_ends(document)
    for mention in document.mentions:
        # A verb holds a zero and its clitics at once; a segment or a link's end may be a mention's
        # words too.
        if (
            mention.form == "nominal" or document.words[mention.head].empty
        ) and mention not in ends:
            twins[mention.words].append(mention)
        if (antecedent := mention.antecedent) is mention:
            yield Fault(f"{_name(mention)} is its own antecedent", mention.origin)
        elif (
            antecedent
            and mention.entity is not None
            and antecedent.entity not in (None, mention.entity)
        ):
            message = f"{_name(mention)} points to {_name(antecedent)}, which is in another entity"
            yield Fault(message, mention.origin)
    for first, *others in twins.values():
        for twin in others:
            where = "twice in one entity" if twin.entity == first.entity else "in two entities"
            yield Fault(f"{_name(twin)} is a mention {where}", twin.origin)
    for link in document.links:
        yield from (Fault(message, link.origin) for message in _link_faults(link))


def _tree_faults(document: Document) -> Iterator[Fault]:
    words = document.words
    for number, sentence in enumerate(document.sentences, 1):
        own = {i: words[i].head for i in range(sentence.start, sentence.end) if not words[i].empty}
        if None in own.values():
            continue
        below = defaultdict(list)
        for index, head in own.items():
            below[head].append(index)
        reached = [ROOT]
        for index in reached:
            reached += below[index]
        if len(reached) <= len(own):
            name = f"sentence {sentence.id or number} of {document.id}"
            origin = next(iter(document.sentence_origins[number - 1 : number]), None)
            yield Fault(f"the tree of {name} has a cycle, or leaves the sentence", origin)


def _link_faults(link: Link) -> Iterator[str]:
    what, anaphor = f"the {link.kind} link from {_name(link.anaphor)}", link.anaphor
    entities = {target.entity for target in link.antecedents} - {None}
    if anaphor in link.antecedents:
        yield f"{what} points to itself"
    elif link.kind in ("bridging", "split") and anaphor.entity in entities:
        yield f"{what} points into its own entity"
    if not link.antecedents:
        yield f"{what} has no antecedent"
    elif link.kind == "split" and len(link.antecedents) == 1:
        yield f"{what} has only one antecedent"


def scheme_faults(document: Document, scheme: Scheme) -> Iterator[Fault]:
    for mention in document.mentions:
        for problem in _mention_problems(mention, scheme):
            yield Fault(f"{_name(mention)}: {scheme.name} has no {problem}", mention.origin)
    linked = {m for link in document.links for m in (link.anaphor, *link.antecedents)}
    for entity in document.entities if not scheme.singletons else []:
        if len(entity.mentions) == 1 and (mention := entity.mentions[0]) not in linked:
            yield Fault(f"{_name(mention)}: {scheme.name} has no singletons", mention.origin)
    known = {kind: list(label_paths(labels)) for kind, labels in scheme.relations.items()}
    for link in document.links:
        if link.kind not in known:
            problems = [f"{link.kind} links"]
        else:
            problems = [
                f"{link.kind} label {label!r}{nearest(label, known[link.kind])}"
                for label in link.relations
                if label not in known[link.kind] and link.kind not in scheme.other_labels
            ]
            problems += ["links with several labels"] * (
                len(link.relations) > 1 and not scheme.several_labels
            )
        for problem in problems:
            yield Fault(f"{_name(link.anaphor)}: {scheme.name} has no {problem}", link.origin)


def _mention_problems(mention: Mention, scheme: Scheme) -> Iterator[str]:
    if mention.form not in scheme.forms:
        yield f"{mention.form} mentions"
    if not scheme.discontinuous and len(mention.spans) > 1:
        yield "discontinuous mentions"
    if (kind := mention.non_referring) and kind not in scheme.non_referring:
        yield f"non-referring type {kind!r}{nearest(kind, scheme.non_referring)}"
    if mention.alternative and not scheme.second_readings:
        yield "second readings"
    values = mention.attributes
    for name, value in values.items():
        if (attribute := scheme.attributes.get(name)) is None:
            if not scheme.other_attributes:
                yield f"attribute {name!r}{nearest(name, list(scheme.attributes))}"
        elif attribute.values and value not in attribute.values:
            yield f"{name} {value!r}{nearest(value, attribute.values)}"
        elif owner := attribute.barred_by(values):
            yield f"{name} where {owner} is {values[owner]!r}"
