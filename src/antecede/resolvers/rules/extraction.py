"""Find the mentions in the trees: their heads, and the words of each."""

from collections.abc import Collection, Iterator, Sequence

from antecede.document import Mention
from antecede.resolvers.rules.markables import Markable
from antecede.resolvers.rules.nodes import Node
from antecede.resolvers.rules.settings import Extraction

_OPENERS = {")": "(", "]": "[", "”": "“", '"': '"', "’": "‘", "'": "'", "»": "«", "“": "„"}
_AGREEMENT = "Person=", "Number=", "Gender="


def nominals(nodes: Sequence[Node], written: list[Node], rules: Extraction) -> Iterator[Markable]:
    for head in filter(rules.heads, written):
        if rules.never(head):
            continue
        kept = [child for child in head.children if not rules.breaks(child)]
        yield from _parted(nodes, head, kept, rules)
        if conjuncts := [child for child in head.children if rules.conjuncts(child)]:
            opening = [child for child in head.children if child.deprel == "cc:preconj"]
            words = _span(nodes, head, [*opening, *kept, *conjuncts], rules)
            if conjuncts[-1].index in words and conjuncts[-1] not in kept:
                whole = Markable(head, words, conjuncts[-1].index, coordinated="yes")
                whole.cardinality = str(len(conjuncts) + 1) * ("Number=Plur" not in head.feats)
                yield whole


def _parted(
    nodes: Sequence[Node], head: Node, kept: list[Node], rules: Extraction
) -> Iterator[Markable]:
    """The head's phrase and, in *male and female workers*, one for each of the modifiers."""
    words = _span(nodes, head, kept, rules)
    first = next(filter(rules.parted_modifiers, kept), None)
    later = [child for child in first.children if child.relation == "conj"] if first else []
    yield Markable(head, words, head.index, coordinated="yes" if later else "no")
    if first and later:
        shared = set(words) - _below([first])
        for part in first, *later:
            kept = [c for c in part.children if c.relation not in ("cc", "conj", "punct")]
            yield Markable(head, tuple(sorted({*shared, part.index, *_below(kept)})), head.index)


def _below(tops: Collection[Node]) -> set[int]:
    return {node.index for top in tops for node in top.subtree()}


def _span(
    nodes: Sequence[Node], head: Node, kept: list[Node], rules: Extraction
) -> tuple[int, ...]:
    if not kept:
        return (head.index,)
    found = [child for child in kept if not rules.deep_breaks(child)]
    for node in found:
        if node.children:
            found += [child for child in node.children if not rules.deep_breaks(child)]
    inside = {head, *found}
    first = last = head
    while (step := first.previous) and (step in inside or _interrupts(step, inside)):
        first = step
    while (step := last.next) and step in inside:
        last = step
    while first is not head and first.next and _is_stray(first, nodes, last):
        first = first.next
    while last is not head and last.previous and last.upos == "PUNCT":
        if _closes(last, nodes, first):
            break
        last = last.previous
    if last.next and last.next.upos == "PUNCT" and _closes(last.next, nodes, first):
        last = last.next
    run = range(first.index, last.index + 1)
    if apart := [child for child in kept if child.index not in run and rules.detached(child)]:
        return tuple(sorted({*run, *_without_end_marks(nodes, _below(apart))}))
    return tuple(run)


def _interrupts(node: Node, inside: set[Node]) -> bool:
    """Whether it is a filler or an adverb between words of the phrase: *the, uh, dog*."""
    if node.relation not in ("discourse", "reparandum", "punct", "advmod"):
        return False
    return any(
        other.index < node.index and other.relation in ("det", "amod", "nmod") for other in inside
    )


def _is_stray(first: Node, nodes: Sequence[Node], last: Node) -> bool:
    """Punctuation that opens a phrase stays only if it is closed before the phrase ends."""
    if first.upos != "PUNCT":
        return False
    rest = (node for node in nodes[first.index + 1 : last.index + 1] if node.upos == "PUNCT")
    closer = next((node for node in rest if _OPENERS.get(node.text) == first.text), last)
    return all(node.upos == "PUNCT" for node in nodes[closer.index + 1 : last.index + 1])


def _closes(last: Node, nodes: Sequence[Node], first: Node) -> bool:
    if not (opener := _OPENERS.get(last.text)):
        return False
    texts = [node.text for node in nodes[first.index : last.index] if node.upos == "PUNCT"]
    opened = texts.count(opener)
    return opened % 2 == 1 if opener == last.text else opened > texts.count(last.text)


def clause_words(nodes: Sequence[Node], head: Node) -> tuple[int, ...]:
    """A whole sentence keeps its final stop; a part of one loses what joins it to the rest."""
    joints = ("cc", "punct", "parataxis", "conj") if head.parent else ()
    kept = [child for child in head.children if child.relation not in joints]
    inside = {head.index, *_below(kept)}
    inside = set(_without_end_marks(nodes, inside)) if head.parent else inside
    return tuple(range(min(inside), max(inside) + 1))


def _without_end_marks(nodes: Sequence[Node], indices: set[int]) -> list[int]:
    written = [i for i in indices if nodes[i].upos != "PUNCT"] or indices
    first, last = min(written), max(written)
    return [i for i in indices if first <= i <= last]


def zero(governor: Node, empty: Node | None = None) -> Markable:
    """An empty subject agrees with its finite verb. Without a node, it stands on its governor."""
    verbs = [governor, *(child for child in governor.children if child.relation in ("aux", "cop"))]
    verbs = [verb for verb in verbs if verb.upos in ("VERB", "AUX")]
    feats = frozenset(f for verb in verbs for f in verb.feats if f.startswith(_AGREEMENT))
    tags = "_", "_", "_", "PRON", "", "nsubj", "nsubj"
    node = empty or Node(governor.index, governor.sentence, *tags, feats, parent=governor)
    if node.relation == "nsubj" and not any(f.startswith(_AGREEMENT) for f in node.feats):
        node.feats = feats
    return Markable(node, (node.index,), node.index, "zero")


def given(nodes: Sequence[Node], mention: Mention, rules: Extraction) -> Markable:
    head = nodes[mention.head]
    if mention.form == "zero":
        markable = zero(head.parent or head, head)
    else:
        joined = [c.index for c in head.children if rules.conjuncts(c) and c.index in mention.words]
        markable = Markable(head, mention.words, max([head.index, *joined]))
        markable.coordinated = "yes" if joined else "no"
        copula = head.child("cop")
        if (copula and copula.index in mention.words) or (
            head.upos in ("VERB", "AUX") and not rules.heads(head)
        ):
            markable.form = "clause"
    markable.given = mention
    return markable


def set_outers(markables: Sequence[Markable]) -> None:
    stack: list[Markable] = []
    for markable in sorted(markables, key=lambda m: (m.words[0], -m.words[-1])):
        while stack and not stack[-1].contains(markable):
            stack.pop()
        markable.outer = stack[-1] if stack else None
        if markable.form != "zero":
            stack.append(markable)
