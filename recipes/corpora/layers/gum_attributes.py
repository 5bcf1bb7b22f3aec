"""Mention attributes from GUM's labels, trees and chains, with the values as ARRAU uses them.

An attribute is left unset wherever the gold layers do not settle it.
"""

from antecede.document import Document, Entity, Mention
from antecede.document.grammar import Grammar
from antecede.document.tree import Tree

STATUS = {"new": "new", "giv": "given", "acc": "accessible", "split": "accessible"}
MASCULINE = """he man boy guy father dad daddy son brother husband uncle nephew grandfather grandpa
grandson king prince emperor lord duke sir gentleman boyfriend monk priest pope male"""
FEMININE = """she woman girl lady mother mom mum mommy daughter sister wife aunt niece grandmother
grandma granddaughter queen princess empress duchess girlfriend nun actress widow female"""
GENDERED = {"masc": MASCULINE.split(), "fem": FEMININE.split()}
PARTITIVES = """all amount any both bunch couple each either few half lot majority many more most
much neither none number one part percent % plenty rest several some"""
FUNCTIONS = {
    "obj": "obj",
    "iobj": "comp",
    "appos": "predicate",
    "xcomp": "predicate",
    "nmod:poss": "gen",
    "compound": "np-mod",
    "root": "no-gf",
}


def is_clausal(tree: Grammar, mention: Mention) -> bool:
    """Wider than `is_clause`: also any verb with a determiner, and any head with a subject."""
    return tree.tag(mention) in ("VERB", "AUX") or bool(tree.inside(mention, "cop", "nsubj"))


def keep_labels(document: Document) -> None:
    """Of the corpus's own attributes, keep the type and the information status."""
    for mention in document.mentions:
        status = STATUS.get(mention.attributes.get("infstat", "").partition(":")[0])
        labels = {"type": mention.attributes.get("type"), "status": status}
        mention.attributes = {name: value for name, value in labels.items() if value}


def add_grammar(document: Document) -> None:
    """Add person, number, gender and function to the noun phrases of a gold-parsed document."""
    tree = Grammar(document.words)
    for entity in document.entities:
        phrases = [mention for mention in entity.mentions if not is_clausal(tree, mention)]
        gender = _gender(tree, entity)
        for mention in phrases:
            head = mention.head
            found = {"function": _function(tree, head)}
            if not tree.inside(mention, "conj"):
                person = next((n for n in "12" if tree.has(head, f"Person={n}")), "3")
                speaks = person != "3" and gender not in GENDERED
                found |= {
                    "person": f"per{person}",
                    "number": _number(tree, head),
                    "gender": "undersp-gen" if speaks else gender,
                }
            mention.attributes |= {name: value for name, value in found.items() if value}


def _number(tree: Tree, head: int) -> str | None:
    if tree.has(head, "Number=Plur") or tree.has(head, "Number=Ptan"):
        return "plur"
    return "sing" if tree.has(head, "Number=Sing") else None


def _gender(tree: Grammar, entity: Entity) -> str | None:
    heads = [mention.head for mention in entity.mentions if not tree.inside(mention, "conj")]
    person = entity.type == "person"
    shown = {
        gender
        for gender, nouns in GENDERED.items()
        for head in heads
        if tree.has(head, f"Gender={gender.title()}")
        or (person and (tree.words[head].lemma or "").lower() in nouns)
    }
    if shown:
        return shown.pop() if len(shown) == 1 else None
    if not person:
        return "neut"
    # A name, or a group of listed people, may show a gender that the chain does not.
    named = any(tree.words[head].upos == "PROPN" for head in heads)
    return None if named or len(heads) < len(entity.mentions) else "undersp-gen"


def _function(tree: Tree, head: int) -> str | None:
    cases = [tree.words[i].lemma for i in tree.children(head, "case")]
    if tree.children(head, "cop", "nsubj"):
        return "predicate" if tree.children(head, "cop") and not cases else None
    relation, parent = tree.relation(head), tree.parent(head)
    if function := FUNCTIONS.get(tree.words[head].deprel or ""):
        return function
    if parent is None:
        return None
    above = tree.words[parent]
    if relation == "conj" and above.upos in ("NOUN", "PROPN", "PRON", "NUM"):
        return _function(tree, parent)
    if relation == "nsubj":
        existential = any(tree.words[i].lemma == "there" for i in tree.children(parent, "expl"))
        return "there-obj" if existential else "subj"
    if relation == "obl":
        return {"VERB": "adjunct", "ADJ": "adj-mod" if head > parent else None}.get(
            above.upos or ""
        )
    if relation == "nmod" and cases == ["of"]:
        partitive = above.upos == "NUM" or above.lemma in PARTITIVES.split()
        return "np-part" if partitive else "np-compl"
    return "np-mod" if relation == "nmod" and cases else None
