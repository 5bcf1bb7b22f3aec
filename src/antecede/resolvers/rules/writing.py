"""Post-processing: from linked markables to a document's mentions, entities and links."""

from collections import Counter
from collections.abc import Sequence
from typing import cast

from antecede.document import Document, Entity, Link, LinkKind, Mention
from antecede.document.editing import remove_dangling_endpoints
from antecede.document.grammar import Grammar
from antecede.languages import Language
from antecede.resolvers.assembly import Predictions, assemble
from antecede.resolvers.empty_nodes import place_zeros
from antecede.resolvers.links import Phrases, Pointer
from antecede.resolvers.options import LINK_THRESHOLD, Options
from antecede.resolvers.rules.extraction import clause_words
from antecede.resolvers.rules.markables import Markable
from antecede.resolvers.rules.matching import Match
from antecede.resolvers.rules.nodes import Node
from antecede.resolvers.rules.settings import Output

_OPEN = {"gender": "undersp-gen", "number": "undersp-num"}


class Writer:
    def __init__(self, document: Document, nodes: Sequence[Node], options: Options) -> None:
        self._document, self._nodes, self._options = document, nodes, options
        self._made: dict[Markable, Mention] = {}

    def write(
        self, markables: list[Markable], matches: list[Match], output: Output, language: Language
    ) -> None:
        options = self._options
        ends = {end for match in matches for end in (match.anaphor, *match.antecedents)}
        coordinations, taken = [], set()
        uses = {m.head.index: (m.use, 1.0) for m in markables if m.use and m.linked == "no"}
        for markable in markables:
            is_clause = markable.form == "clause"
            needed = markable.linked == "yes" or (markable in ends and not is_clause)
            if markable.given or _stays(markable, needed, output):
                mention = self._mention(markable)
                if (mention.words, mention.form) not in taken:
                    taken.add((mention.words, mention.form))
                    self._made[markable] = mention
            elif markable.coordinated == "yes" and not output.remove(markable):
                coordinations.append(self._mention(markable))
        entities = self._entities(output.one_type)
        phrases = Phrases(self._document, Grammar(self._document.words), self._made.values())
        pairs = [(link, match) for match in matches if (link := self._link(match, phrases))]
        links = [link for link, _ in pairs]
        links += self._deixis() if "deixis" in options.kinds else []
        if "identity" not in options.kinds:
            entities = []
            for mention in self._made.values():
                mention.antecedent = mention.confidence = None
                mention.extra.pop("explanation", None)
        found = Predictions(entities, coordinations, uses, links, [])
        assemble(self._document, found, language, options)
        self._apply_link_threshold({id(link) for link, match in pairs if match.exempt})
        words = self._document.words
        zeros = (m for m in self._document.mentions if m.form == "zero")
        if roles := {m: 1 for m in zeros if not words[m.head].empty}:
            place_zeros(self._document, roles)

    def _apply_link_threshold(self, exempt_link_ids: set[int]) -> None:
        """Filter after assembly, so that the entities do not depend on `link_threshold`."""
        document, threshold = self._document, self._options.link_threshold
        kept = exempt_link_ids if threshold <= LINK_THRESHOLD else set()
        anaphors = {link.anaphor for link in document.links}
        document.links = [
            link
            for link in document.links
            if id(link) in kept or (link.confidence or 0) >= threshold
        ]
        remove_dangling_endpoints(document, anaphors)

    def _mention(self, markable: Markable) -> Mention:
        head, is_clause = markable.head, markable.form == "clause"
        mention = markable.given or Mention(
            self._document,
            clause_words(self._nodes, head) if is_clause else markable.words,
            head.index,
            "zero" if markable.form == "zero" else "nominal",
        )
        values = {"type": markable.type, "status": "new"}
        for name in () if is_clause else ("gender", "number", "person"):
            value = getattr(markable, name)
            values[name] = _OPEN.get(name, "") if "|" in value else value
        mention.attributes = {name: value for name, value in values.items() if value}
        if markable.subclass:
            mention.extra["subclass"] = markable.subclass
        return mention

    def _entities(self, one_type: bool) -> list[Entity]:
        entities = []
        for chain in dict.fromkeys(markable.chain for markable in self._made):
            members = sorted(filter(self._made.get, chain.members), key=lambda m: m.position)
            entities.append(Entity([self._made[member] for member in members]))
            if len(members) == 1:
                continue
            sure = [member for member in members if member.types] or members
            types = Counter(member.type for member in sure if member.type).most_common(1)
            for place, member in enumerate(members):
                mention = self._made[member]
                if one_type and types:
                    mention.attributes["type"] = types[0][0]
                if target := member.antecedent:
                    neighbour = members[place - 1 if place else 1]  # where its own was removed
                    mention.antecedent = self._made[target if target in self._made else neighbour]
                    mention.confidence = member.confidence
                    if member.explanation:
                        mention.extra["explanation"] = member.explanation
        return entities

    def _link(self, match: Match, phrases: Phrases) -> Link | None:
        kind, anaphor = cast(LinkKind, match.kind), match.anaphor
        link = None
        if kind in ("sense", "ellipsis"):
            head = match.antecedents[0].head
            options = [(1.0, head.index)]
            link = phrases.link(Pointer(kind, [anaphor.head.index], match.confidence, options))
            if link and kind == "ellipsis" and match.extent == "subtree":
                link.antecedents[0].words = _largest_subtree(head, anaphor.head)
        elif all(end in self._made for end in (anaphor, *match.antecedents)):
            targets = [self._made[end] for end in match.antecedents]
            link = Link(kind, self._made[anaphor], targets, [], match.confidence)
        return link and self._explained(link, match.explanation, match.label)

    def _deixis(self) -> list[Link]:
        """A mention that joins a clause's entity is a case of discourse deixis too."""
        return [
            self._explained(Link("deixis", own, [clause], [], own.confidence), m.explanation, "")
            for m, own in self._made.items()
            if m.antecedent and m.antecedent.form == "clause" and (clause := own.antecedent)
            if m.antecedent.position < m.position and m.antecedent in self._made
        ]

    def _explained(self, link: Link, explanation: str, label: str) -> Link:
        link.relations = [label] if label else link.relations
        if self._options.explain:
            link.extra["explanation"] = explanation
        return link


def _stays(markable: Markable, needed: bool, output: Output) -> bool:
    is_idle = markable.form == "clause" or markable.use in ("expletive", "idiom")
    if not needed and (is_idle or output.remove_unlinked(markable)):
        return False
    return not output.remove(markable)


def _largest_subtree(verb: Node, target: Node) -> tuple[int, ...]:
    """The verb and what follows below it, up to the dependent that holds the target."""
    last = verb.index
    for child in verb.children:
        below = child.subtree()
        if child.index > verb.index and any(node.index >= target.index for node in below):
            break
        last = max([last, *(node.index for node in below if node.upos != "PUNCT")])
    return tuple(range(verb.index, last + 1))
