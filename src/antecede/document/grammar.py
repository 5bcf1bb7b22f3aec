"""What the tree says about a mention."""

from bisect import bisect_left
from collections.abc import Iterator

from antecede.document import Document, Mention
from antecede.document.tree import Tree

_DEFINITE = ("Definite=Def", "PronType=Dem", "PronType=Tot")


def covers(mention: Mention, index: int) -> bool:
    place = bisect_left(mention.words, index)
    return mention.words[place : place + 1] == (index,)


def referring(document: Document) -> Iterator[Mention]:
    return (mention for mention in document.mentions if mention.entity is not None)


def phrases(document: Document) -> Iterator[Mention]:
    """All mentions but those that are only the end of a link."""
    return (m for m in document.mentions if m.entity is not None or m.non_referring)


class Grammar(Tree):
    def tag(self, mention: Mention) -> str | None:
        return self.words[mention.head].upos

    def inside(self, mention: Mention, *relations: str) -> list[int]:
        """The head's dependents that are part of the mention."""
        return [i for i in self.children(mention.head, *relations) if covers(mention, i)]

    def outside(self, mention: Mention, *relations: str) -> list[int]:
        return [i for i in self.children(mention.head, *relations) if not covers(mention, i)]

    def is_clause(self, mention: Mention) -> bool:
        if mention.form in ("verbal", "segment"):
            return True
        if self.tag(mention) in ("VERB", "AUX"):
            return not self.inside(mention, "det", "nmod:poss")
        return bool(self.inside(mention, "cop"))

    def is_coordination(self, mention: Mention) -> bool:
        return bool(self.inside(mention, "conj")) and not self.is_clause(mention)

    def is_pronoun(self, mention: Mention) -> bool:
        return self.has(mention.head, "PronType=Prs") or self.has(mention.head, "PronType=Dem")

    def is_name(self, mention: Mention) -> bool:
        return self.tag(mention) == "PROPN"

    def is_predicative(self, mention: Mention) -> bool:
        """Whether it says what something is: *a doctor* in *is a doctor*, not *is at a doctor*."""
        head = mention.head
        if self.outside(mention, "case") or self.relation(head) == "appos":
            return False
        if self.is_clause(mention):
            return bool(self.outside(mention, "nsubj:outer") and self.outside(mention, "cop"))
        first = self.parent(head) if self.relation(head) == "conj" else None
        if first is not None and not self.children(head, "cop", "nsubj"):
            return bool(self.children(first, "cop")) and not self.children(first, "case")
        return bool(self.outside(mention, "cop"))

    def is_definite(self, mention: Mention) -> bool:
        if self.tag(mention) in ("PRON", "PROPN", "ADV") or self.is_pronoun(mention):
            return True
        if self.words[mention.head].deprel == "nmod:poss" or self.inside(mention, "nmod:poss"):
            return True
        marks = (mention.head, *self.inside(mention, "det", "amod"))
        return any(self.has(index, feature) for index in marks for feature in _DEFINITE)

    def is_generic(self, mention: Mention) -> bool:
        """Whether it is a bare noun, as in *dogs bark*, or the network takes it for generic."""
        if mention.attributes.get("generic") == "generic-yes":
            return True
        determined = self.inside(mention, "det", "nummod", "nmod:poss")
        return self.tag(mention) == "NOUN" and not determined
