"""Count what a response gets right beyond identity, in one prepared document."""

from collections.abc import Callable

from antecede import Document, Mention
from antecede.document.tree import Tree
from antecede.evaluation import links
from antecede.evaluation.anaphors import Results
from antecede.evaluation.comparison import Comparison
from antecede.evaluation.counts import Counts
from antecede.evaluation.settings import Settings

KINDS = ("bridging", "split", "deixis", "sense", "ellipsis", "connective")


class Tally:
    """The links of both documents are cut down to those that the key judges."""

    def __init__(self, key: Document, response: Document) -> None:
        self.key, self.response = key, response
        self.comparison = Comparison(key, response, Settings())
        self.word_at = {unit: i for i, own in enumerate(self.comparison.units[0]) for unit in own}
        self.judged = {kind: set(words) for kind, words in key.metadata.get("judged", {}).items()}

    def counts(self) -> dict[str, Counts]:
        found = {"expletive": self._expletives()}
        for kind in KINDS:
            self._keep(kind, lambda anaphor, kind=kind: self._is_judged(kind, anaphor))
            found |= links.kind_scores(self.comparison, kind)
        found["sense:antecedent"] = self._sense_antecedents()
        found |= self._adverbials()
        found |= links.attribute_scores(self.comparison)
        found |= links.non_referring(self.comparison, use=True)
        return found | {f"strict {name}": own for name, own in links.non_referring(self.comparison)}

    def _in_key(self, mention: Mention, index: int) -> int:
        """The key's word for a word of either side's mention."""
        if mention.document is self.key:
            return index
        return self.word_at[self.comparison.units[1][index][0]]

    def _head(self, mention: Mention) -> int:
        return self._in_key(mention, mention.head)

    def _is_judged(self, kind: str, mention: Mention) -> bool:
        return kind not in self.judged or self._head(mention) in self.judged[kind]

    def _keep(self, kind: str, wanted: Callable[[Mention], bool]) -> None:
        for document in self.key, self.response:
            document.links = [x for x in document.links if x.kind != kind or wanted(x.anaphor)]

    def _expletives(self) -> Counts:
        gold, found = (
            {
                self._head(m)
                for m in document.mentions
                if "expletive" in (m.non_referring, m.attributes.get("use"))
                and self._is_judged("expletive", m)
            }
            for document in (self.key, self.response)
        )
        return Counts.of(len(gold & found), len(gold), len(found))

    def _sense_antecedents(self) -> Counts:
        """A noun is right if it has the gold noun's lemma, or heads a mention of its entity."""

        def senses(index: int) -> set[object]:
            word = self.key.words[index]
            headed = (m for m in self.key.mentions if m.head == index and m.entity is not None)
            return {(word.lemma or word.form).lower(), *(m.entity for m in headed)}

        right = []
        for pair in links.paired(self.comparison, "sense"):
            ours, theirs = (
                {s for link in own for m in link.antecedents for s in senses(self._head(m))}
                for own in pair
            )
            right += [bool(ours & theirs)] if ours else []
        return Counts.of(sum(right), len(right), len(right))

    def _adverbials(self) -> Results:
        """Score the connectives that, in the key's tree, neither coordinate nor subordinate."""
        tree = Tree(self.key.words)

        def adverbial(connective: Mention) -> bool:
            words = {self._in_key(connective, index) for index in connective.words}
            return not any(
                tree.relation(i) in ("cc", "mark")
                or tree.words[i].xpos == "WRB"
                or (tree.relation(i) == "case" and tree.parent(i) not in words)
                for i in words
            )

        self._keep("connective", adverbial)
        for name, counts in links.kind_scores(self.comparison, "connective"):
            yield name.replace("connective", "adverbial"), counts
