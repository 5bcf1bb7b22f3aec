"""The relations that a rule can ask for between an anaphor and its antecedent."""

from collections.abc import Callable, Collection, Hashable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from antecede.resolvers.rules.conditions import getter
from antecede.resolvers.rules.lexicon import Lexicon, TableName
from antecede.resolvers.rules.markables import Markable
from antecede.resolvers.rules.nodes import Node

if TYPE_CHECKING:
    from antecede.resolvers.rules.settings import Settings

ANY_NAME = "NAME"
"""In the table of genitives, the name of any place or body."""
_HIGHEST = 12  # steps up a tree


class Knowledge(NamedTuple):
    settings: Settings
    lexicon: Lexicon


Keys = Callable[[Markable, Knowledge], Collection[Hashable]]


@dataclass(frozen=True)
class Keyed:
    """It holds where the two have a key in common, so an index finds the antecedents."""

    of_anaphor: Keys
    of_antecedent: Keys

    def __call__(self, anaphor: Markable, antecedent: Markable, known: Knowledge) -> bool:
        ours = self.of_anaphor(anaphor, known)
        return any(key in ours for key in self.of_antecedent(antecedent, known))


class Same(Keyed):
    """The two have the same value of a feature."""

    def __call__(self, anaphor: Markable, antecedent: Markable, known: Knowledge) -> bool:
        ours = self.of_anaphor(anaphor, known)
        return bool(ours) and ours == self.of_anaphor(antecedent, known)


def _same(get: Callable[[Markable], Hashable]) -> Same:
    def keys(markable: Markable, _: Knowledge) -> tuple[Hashable, ...]:
        return (value,) if (value := get(markable)) else ()

    return Same(keys, keys)


def _shared(keys: Keys) -> Keyed:
    return Keyed(keys, keys)


def label(markable: Markable) -> str:
    """What the tables of pairs call a mention: its name, or else its head's lemma."""
    return " ".join(markable.name) or markable.head.lemma


def _listed(table: TableName) -> Keys:
    return lambda m, known: known.lexicon[table].get(label(m), ())


def anchor_keys(head: Node) -> tuple[str, ...]:
    is_thing = head.upos == "PROPN" and "Animacy=Inan" in head.feats
    return (head.lemma, ANY_NAME) if is_thing else (head.lemma,)


def acronyms(markable: Markable, _: object = None) -> list[tuple[str, bool]]:
    """Its letters if it is written short, and its initials if it is written out."""
    text = markable.head.text.replace(".", "")
    if len(markable.name) == 1 and len(text) > 1 and text.isupper():
        return [(text.lower(), True)]
    words = markable.string.split()
    if not 1 < len(words) < 9:
        return []
    forms = words, [word for word in words if len(word) > 3], markable.name
    return [("".join(word[0] for word in form), False) for form in forms if form[1:]]


def _stems(markable: Markable, known: Knowledge) -> list[str]:
    lemma, stemming = markable.head.lemma, known.settings.stemming
    stems = (lemma.removesuffix(ending) for ending in stemming.endings if lemma.endswith(ending))
    return [stem for stem in (lemma, *stems) if len(stem) >= stemming.shortest]


def _above(node: Node) -> Iterator[tuple[Node, Node]]:
    for _ in range(_HIGHEST):
        if not node.parent:
            return
        yield node, node.parent
        node = node.parent


def subjects(markable: Markable, known: Knowledge) -> list[Node]:
    """The subjects that can bind it, nearest first. A clause stands for its empty subject."""
    found = []
    for below, node in _above(markable.head):
        if below.relation == "xcomp" and (controller := node.child("obj", "iobj")):
            found.append(controller)
        if subject := node.child("nsubj"):
            if subject is not below:
                return [*found, subject]
        elif markable.form == "zero" and below is markable.head:
            continue
        elif not known.settings.binding.transparent(node):
            return [*found, node]
        elif node.relation == "acl" and node.parent:
            found.append(node.parent)
    return found


def _modified_noun(markable: Markable, _: Knowledge) -> list[Node]:
    clause = next((own for own, _ in _above(markable.head) if own.relation == "acl"), None)
    return [clause.parent] if clause and clause.parent else []


def _head(markable: Markable, _: Knowledge) -> tuple[Node | None]:
    return (markable.head.parent if markable.form == "zero" else markable.head,)


def _possessor(markable: Markable) -> str:
    owners = (c.lemma for c in markable.head.children if c.deprel.endswith(":poss"))
    return next(owners, "")


def _nothing_new(anaphor: Markable, antecedent: Markable, _: Knowledge) -> bool:
    chain = antecedent.chain
    return all(word in chain.modifiers or word in chain.names for word in anaphor.modifiers)


_EQUAL = (
    "string", "lower", "lemma", "deprel", "relation", "pronoun", "form", "definite", "number",
    "gender", "person", "type", "subclass", "cardinality", "quoted", "coordinated",
)  # fmt: skip
RELATIONS: dict[str, Callable[[Markable, Markable, Knowledge], bool]] = {
    **{name: _same(getter(name, True)) for name in _EQUAL},
    "voice": _same(lambda m: m.voice),
    "sentence": _same(lambda m: m.head.sentence + 1),
    "name": _same(lambda m: m.name),
    "possessor": _same(_possessor),
    "governor": _same(lambda m: m.head.parent and m.head.parent.lemma),
    "sibling": _same(lambda m: m.head.parent),
    "conjuncts": _same(
        lambda m: frozenset(
            n.lemma for n in (m.head, *m.head.children) if n is m.head or n.relation == "conj"
        )
    ),
    "name-part": _shared(lambda m, _: m.name),
    "modifier": _shared(lambda m, _: m.modifiers),
    "stem": _shared(_stems),
    "acronym": Keyed(lambda m, _: [(key, not short) for key, short in acronyms(m)], acronyms),
    "is-a": Keyed(_listed("isa"), lambda m, _: (label(m),)),
    "instance": Keyed(lambda m, _: (m.head.lemma,), lambda m, _: (m.subclass, *m.name)),
    "metonym": Keyed(_listed("metonyms"), lambda m, _: (label(m), m.string)),
    "genitive": Keyed(_listed("genitives"), lambda m, _: anchor_keys(m.head)),
    "parent": Keyed(lambda m, _: (m.head.parent,) if m.head.parent else (), _head),
    "child": Keyed(lambda m, _: m.head.children, _head),
    "binder": Keyed(subjects, _head),
    "local-binder": Keyed(lambda m, known: subjects(m, known)[:1], _head),
    "relative": Keyed(_modified_noun, _head),
    "inside": lambda anaphor, antecedent, _: antecedent.contains(anaphor),
    "nothing-new": _nothing_new,
}


def holds(name: str, anaphor: Markable, antecedent: Markable, known: Knowledge) -> bool:
    if name[0] == "!":
        return not RELATIONS[name[1:]](anaphor, antecedent, known)
    return RELATIONS[name](anaphor, antecedent, known)
