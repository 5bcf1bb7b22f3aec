"""Which words could be sense anaphors, and how a document is given its sense links."""

from collections.abc import Collection, Mapping

from antecede.document import Document, Link, Mention
from antecede.document.tree import Tree
from antecede.resolvers.phrases.sense import is_genitive, listed_class, sense_class
from corpora.common.links import add_links

MODIFIERS = {"det", "amod", "nummod", "compound", "flat", "fixed", "goeswith", "case", "mark"}
ARGUMENTS = {"nsubj", "obj", "iobj", "obl", "nmod"}


def is_candidate(tree: Tree, index: int) -> bool:
    """Whether the word heads a noun phrase that has a pro-form, or nothing, for its noun."""
    word, first = tree.words[index], index
    while tree.relation(first) == "conj" and (above := tree.parent(first)) is not None:
        first = above
    relation, label = tree.relation(first), listed_class(tree, index)
    if word.empty or relation in MODIFIERS or tree.words[first].deprel == "nmod:poss":
        return False
    if is_genitive(tree, index) or word.upos in ("NUM", "DET"):
        return True
    if label == "demonstrative":
        plural = word.form.lower() in ("these", "those")
        return word.upos == "PRON" and (plural or bool(tree.children(index, "nmod", "acl", "amod")))
    if label:
        return word.upos in ("NOUN", "PRON", "ADJ", "SYM") and relation != "advmod"
    if word.upos == "ADJ":
        return relation in ARGUMENTS or bool(tree.children(index, "det", "nmod:poss", "nummod"))
    return word.upos == "NOUN" and tree.has(index, "NumType=Frac")


def is_noun(tree: Tree, index: int) -> bool:
    return tree.words[index].upos in ("NOUN", "PROPN") and not is_candidate(tree, index)


def add_senses(document: Document, nouns: Mapping[int, int], unjudged: Collection[int]) -> None:
    """Link each anaphoric word to its noun. The rest, but for `unjudged`, are not anaphors."""
    tree = Tree(document.words)
    nominal = (m for m in document.mentions if m.form == "nominal" and not m.non_referring)
    headed = {m.head: m for m in sorted(nominal, key=lambda m: -len(m.words))}

    def phrase(index: int) -> Mention:
        return headed.setdefault(index, document.mention([index], index))

    def classes(index: int) -> list[str]:
        return [sense_class(tree, index)] if document.words[index].upos else []

    document.links = [link for link in document.links if link.kind != "sense"]
    add_links(
        document, [Link("sense", phrase(i), [phrase(n)], classes(i)) for i, n in nouns.items()]
    )
    judged = [i for i in range(len(document.words)) if i in nouns or i not in unjudged]
    document.metadata.setdefault("judged", {})["sense"] = judged
