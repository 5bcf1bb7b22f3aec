"""Changes to a sentence with a gold tree that give it an elided verb phrase."""

import random
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from antecede.document import Sentence, Word
from antecede.document.tree import Tree
from antecede.resolvers.phrases.verbs import verb_phrase
from synthetic.ellipsis_templates import BETWEEN, FORMS, MODALS, TEMPLATES, Subject, Token, filled

PERSONS = {"I": 0, "he": 1, "she": 1, "we": 2, "you": 2, "they": 2}
STATES = {"be", "have", "seem", "know", "mean", "include", "want", "need", "like", "look", "think"}
FORMULAS = {"be", "do", "go", "know", "mean", "let", "thank", "say", "see", "think"}
WISHES = {"want", "hope", "plan", "try", "need", "intend", "decide", "promise", "like", "wish"}


class Edit(NamedTuple):
    """Words of a sentence to replace, so that they refer back to the phrase of `head`."""

    head: int
    phrase: Sequence[int]
    replaced: range
    tokens: list[Token]


def tokens_of(words: Sequence[Word], indices: Iterable[int]) -> list[Token]:
    return [Token(words[i].form, i > 0 and words[i - 1].end >= words[i].start) for i in indices]


def subject_of(tree: Tree, index: int, types: dict[int, str]) -> Subject:
    tokens = tokens_of(tree.words, tree.subtree(index))
    first = tokens[0].form
    if tree.words[tree.subtree(index)[0]].upos != "PROPN" and first != "I":
        first = first.lower()
    plural = tree.has(index, "Number=Plur") or tree.children(index, "conj")
    kind = "person" if first in PERSONS and first != "they" else types.get(index, "")
    return Subject((Token(first), *tokens[1:]), PERSONS.get(first, 2 if plural else 1), kind)


def _pronoun(subject: Subject) -> Subject | None:
    if len(subject.tokens) == 1 and subject.tokens[0].form in (*PERSONS, "it"):
        return subject
    if subject.agreement == 2:
        return subject._replace(tokens=(Token("they"),))
    return None if subject.kind in ("person", "") else subject._replace(tokens=(Token("it"),))


def _auxiliary(tree: Tree, head: int) -> tuple[str, bool] | None:
    """The lemma that a short answer to this clause would use, and whether it is past."""
    finite = next(iter(tree.children(head, "aux", "cop")), head)
    lemma = "do" if finite == head else tree.words[finite].lemma or ""
    if lemma in MODALS:
        return lemma, False
    key = lemma, tree.has(finite, "Tense=Past")
    usable = key in FORMS and tree.has(finite, "Mood=Ind")
    return key if usable and (finite != head or tree.words[head].lemma != "be") else None


def _shapes(tree: Tree, head: int, question: bool) -> list[str]:
    """The groups of templates that can follow this clause."""
    word = tree.words[head]
    adverbs = {tree.words[i].lemma for i in tree.children(head, "advmod")}
    if question:
        return ["question"]
    if adverbs & {"not", "never"}:
        return ["negated"]
    if tree.children(head, "cop") and word.upos == "ADJ":
        graded = (word.xpos == "JJR" or "more" in adverbs) and max(tree.subtree(head)) < head + 2
        return ["graded"] if graded else ["affirmed", "quality"]
    active = not tree.children(head, "aux", "cop") and word.lemma not in STATES
    return ["affirmed", "action"] if active and word.xpos == "VBD" else ["affirmed"]


def invented(
    tree: Tree, sentence: Sentence, subjects: dict[int, Subject], rng: random.Random
) -> Iterator[Edit]:
    """Continue a sentence with a clause that leaves out one of its phrases."""
    words, stop = tree.words, sentence.end - 1
    inside = range(sentence.start, stop)
    question = words[stop].form == "?"
    if words[stop].form not in (".", "?") or (question and words[sentence.start].upos != "AUX"):
        return
    clauses = {i: _auxiliary(tree, i) for i in inside if tree.children(i, "nsubj")}
    for head in inside:
        above, relation = tree.parent(head), tree.relation(head)
        wish = relation == "xcomp" and above in clauses and words[above].lemma in WISHES
        owner = above if wish and above is not None else head
        own = next((subjects[i] for i in tree.children(owner, "nsubj") if i in subjects), None)
        auxiliary = clauses.get(owner)
        if (
            above is None
            and tree.has(head, "Mood=Imp")
            and words[head].lemma not in STATES | FORMULAS
        ):
            shapes, auxiliary = ["order"], ("do", False)
        elif own is None or auxiliary is None or tree.children(owner, "expl"):
            continue
        elif wish:
            shapes = ["wish"] if words[head].xpos == "VB" and words[head].lemma != "be" else []
        elif above is None or (relation in ("ccomp", "conj", "parataxis") and not question):
            # Another clause that takes the same auxiliary would be as good an antecedent.
            rivals = [i for i in clauses if i != head and clauses[i] == auxiliary]
            shapes = [] if rivals else _shapes(tree, head, question)
        else:
            continue
        phrase = verb_phrase(tree, head, sentence.end)
        if not shapes or len(phrase) > 12 or (question and shapes != ["question"]):
            continue
        if any(i < head for i in tree.children(head, "ccomp", "obj")):
            continue
        if any(i > head for i in tree.children(head, "nsubj")):
            continue
        who = {}
        if own is not None:
            pronoun = _pronoun(own)
            others = {s for s in subjects.values() if s.kind == own.kind and len(s.tokens) < 5}
            taken = {"it", "they", own.tokens[-1].form}
            others = {s for s in others if taken.isdisjoint(token.form for token in s.tokens)}
            who = {"X": rng.choice(sorted(others))} if others else {}
            who |= {"P": pronoun} if pronoun else {}
        shape = rng.choice(shapes)
        templates = [
            template.strip()
            for template in TEMPLATES[shape].split("|")
            if {"X", "P"} & set(template.split()) <= set(who)
            and (template[0] in ".?" or phrase[-1] == stop - 1)
        ]
        if templates:
            template = rng.choice(templates)
            if template[0] == "." and rng.random() < 0.2:
                template = f". {rng.choice(BETWEEN)} {template[2:]}"
            yield Edit(head, phrase, range(stop, stop + 1), filled(template, auxiliary, who))


def repeated(tree: Tree, start: int, sentence: Sentence) -> Iterator[Edit]:
    """Leave out a phrase that says again what one since `start` said."""
    words = tree.words
    for verb in range(sentence.start + 1, sentence.end):
        word = words[verb]
        earlier = [i for i in range(start, verb) if words[i].lemma == word.lemma]
        if word.upos != "VERB" or not earlier or word.lemma in FORMULAS:
            continue
        head = earlier[-1]
        phrase, again = verb_phrase(tree, head, verb), verb_phrase(tree, verb, head)
        said, resaid = ([words[i].lemma for i in own] for own in (phrase, again))
        pronoun = resaid[1:] in (["it"], ["they"]) and tree.children(head, "obj")
        if words[head].upos != "VERB" or verb - phrase[-1] < 3 or not (said == resaid or pronoun):
            continue
        if tree.relation(verb) in ("acl", "csubj") or tree.children(verb, "conj", "ccomp", "xcomp"):
            continue
        moved = any(i < verb for i in tree.children(verb, "obj", "obl"))
        if moved or tree.has(verb, "Voice=Pass") != tree.has(head, "Voice=Pass"):
            continue
        if word.xpos == "VB" and tree.relation(verb) == "advcl" and not tree.children(verb, "aux"):
            continue
        before = verb - 1 - (words[verb - 1].lemma == "not")
        if before in tree.children(verb, "aux", "mark") and words[before].upos in ("AUX", "PART"):
            (form, glued, _), *rest = tokens_of(words, range(before, verb))
            if not glued and words[before].xpos != "VBG":
                kept = [Token(form, anaphor=True), *rest]
                yield Edit(head, phrase, range(before, again[-1] + 1), kept)
        elif before in tree.children(verb, "nsubj") and not tree.children(verb, "aux"):
            form = {"VBD": "did", "VBZ": "does", "VBP": "do"}.get(word.xpos or "", "")
            if form and said == resaid and tree.relation(verb) != "conj":
                yield Edit(head, phrase, range(verb, again[-1] + 1), [Token(form, anaphor=True)])
