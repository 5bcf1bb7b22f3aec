"""The classes of sense anaphors: those of Recasens, Hu and Rhinehart (2016), and adjectives."""

from antecede.document.tree import Tree

_LISTED = {
    "one": "one ones",
    "other": "other others another",
    "demonstrative": "this that these those",
    "possessive": "mine yours his hers ours theirs own whose",
    "indefinite": "all any both each either enough few fewer least less many more most much "
    "neither none several some",
    "measure": "bit bunch couple dozen half handful lot majority pair percent plenty rest ton %",
}
_CLASSES = {lemma: label for label, lemmas in _LISTED.items() for lemma in lemmas.split()}


def listed_class(tree: Tree, index: int) -> str | None:
    """The class of a word from a closed list, whatever its use in the sentence."""
    word = tree.words[index]
    return _CLASSES.get(word.form.lower()) or _CLASSES.get((word.lemma or "").lower())


def is_genitive(tree: Tree, index: int) -> bool:
    """Whether the word is a possessive pronoun, or has a possessive ending as in "Ana's"."""
    markers = tree.children(index, "case")
    ending = any(i > index and tree.words[i].upos == "PART" for i in markers)
    return ending or tree.has(index, "Poss=Yes")


def sense_class(tree: Tree, index: int) -> str:
    """One of: one, other, demonstrative, possessive, indefinite, measure, numeral, adjective."""
    word = tree.words[index]
    if is_genitive(tree, index):
        return "possessive"
    counted = word.upos == "NUM" and tree.children(index, "compound")  # "twenty-one"
    if not counted and (label := listed_class(tree, index)):
        return label
    if word.upos == "NUM" or "NumType=" in (word.feats or "") or word.form[:1].isdigit():
        return "numeral"
    return "indefinite" if word.upos in ("DET", "PRON") else "adjective"
