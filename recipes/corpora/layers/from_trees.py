"""Mentions and zeros that follow from a treebank's trees."""

import re

from msgspec.structs import replace

from antecede.document import Document, Entity, Word
from antecede.document.tree import Tree
from antecede.resolvers.phrases.nouns import noun_phrase
from corpora.common.zeros import add_zeros, is_finite, mark_clitics

_DROPPING = {"cs", "eu", "it", "pl", "ta"}
_FEATURES = re.compile(
    "(Case|Number|Gender|Person|PronType|Poss|Reflex|Definite|VerbForm|Mood|Tense|Voice|Aspect"
    "|Degree|Polarity|Animacy|Clitic|NumType)="
)
_NO_MENTION = {"expl", "flat", "fixed", "goeswith", "case", "mark", "cc", "advmod", "discourse",
               "cop", "aux", "reparandum"}  # fmt: skip
_ARGUMENTS = {"nsubj", "obj", "iobj"}
# For treebanks that give no features to their pronouns.
_POSSESSIVES = re.compile("мой|твой|свой|наш|ваш|его|е[её]|их")
_QUESTION_WORDS = re.compile("кто|что|какой|zer|nor|zein|zenbat|யார்|என்ன|எது")
_QUOTES = {"„": "“”", "«": "»", "“": "”", "(": ")", '"': '"'}
_IMPERSONAL = re.compile(
    "bisognare|occorrere|bastare|trattare|piovere|nevicare|sembrare|parere|accadere|succedere"
    "|capitare|convenire|importare|servire|valere|risultare"
    "|jít|jednat|lze|pršet|sněžit|zdát|stačit|záležet|dařit|podařit|dojít|docházet|chybět|zbývat"
    "|chodzić|należeć|padać|wydawać|zdawać|udać|wystarczyć|brakować|zabraknąć|zależeć|wypadać"
    "|dojść|dochodzić|okazać|okazywać|wynikać"
)
_EXISTENTIAL = {"essere", "být", "być", "mieć", "izan", "egon"}


def _in_relative_clause(tree: Tree, index: int) -> bool:
    above = tree.parent(index)
    while above is not None and tree.relation(above) not in ("acl", "ccomp", "csubj", "parataxis"):
        above = tree.parent(above)
    return above is not None and tree.relation(above) == "acl"


def _heads_mention(tree: Tree, index: int) -> bool:
    word, relation, parent = tree.words[index], tree.relation(index), tree.parent(index)
    lemma = (word.lemma or "").lower()
    if relation in _NO_MENTION or "flat" in (word.deprel or "") or tree.children(index, "fixed"):
        return False
    if tree.has(index, "Poss=Yes") or word.deprel == "det:poss" or _POSSESSIVES.fullmatch(lemma):
        return True
    if word.upos in ("NOUN", "PROPN"):
        in_name = parent is not None and tree.words[parent].upos == "PROPN"
        if relation == "compound":
            return word.upos == "PROPN" and not in_name
        bare = parent == index + 1 and relation == "nmod" and not tree.has(index, "Case=Gen")
        return not (bare and in_name)
    if word.upos == "PRON" or (word.upos == "DET" and relation not in ("det", "amod", "compound")):
        asks = "PronType=Int" in (word.feats or "") or _QUESTION_WORDS.fullmatch(lemma)
        return not asks or _in_relative_clause(tree, index)
    if word.upos in ("NUM", "SYM"):
        return relation in (*_ARGUMENTS, "obl") or bool(tree.children(index, "case"))
    return word.upos in ("ADJ", "X") and relation in _ARGUMENTS


def _phrase(tree: Tree, head: int) -> range:
    """The noun phrase, less postpositions and focus particles, and with its quotes paired."""
    words = noun_phrase(tree, head)
    first, last = words[0], words[-1]
    for child in tree.children(head, "case", "advmod:emph"):
        below = tree.subtree(child)
        if child > head and (below[-1] >= last or tree.relation(child) == "case"):
            last = max(head, min(last, below[0] - 1))
        elif child < head and below[0] <= first:
            first = min(head, max(first, below[-1] + 1))
    forms = [word.form for word in tree.words[first : last + 1]]
    before = tree.words[first - 1].form if first else ""
    after = tree.words[last + 1].form if last + 1 < len(tree.words) else " "
    for opener, closers in _QUOTES.items():
        if sum(form in (opener, *closers) for form in forms) % 2:
            if after in closers and opener in forms:
                return range(first, last + 2)
            if before == opener:
                return range(first - 1, last + 1)
    return range(first, last + 1)


def _agreement(tree: Tree, head: int) -> dict[str, str] | None:
    """The features of a finite clause's verbs. Basque's subject is the ergative, if it has one."""
    verbs = [head, *tree.children(head, "aux", "cop")]
    if not any(is_finite(tree, verb) for verb in verbs):
        return None
    found: dict[str, str] = {}
    for verb in verbs:
        if is_finite(tree, verb) or tree.words[verb].deprel == "aux:clitic":
            pairs = (tree.words[verb].feats or "").split("|")
            found.update(pair.partition("=")[::2] for pair in pairs)
    for name in ("Person", "Number"):
        found[name] = found.get(f"{name}[erg]") or found.get(f"{name}[abs]") or found.get(name, "")
    return found


def _drops_subject(tree: Tree, head: int, language: str) -> bool | None:
    """Whether the word heads a finite clause with a zero subject; None where that is unsure."""
    word, relation = tree.words[head], tree.relation(head)
    if relation in ("aux", "cop") or tree.children(head, "nsubj", "csubj"):
        return False
    if (own := _agreement(tree, head)) is None:
        return False
    if own["Person"] == "0" or "VerbType" in own or tree.children(head, "expl:impers", "expl:pass"):
        return False
    first = _agreement(tree, word.head) if relation == "conj" else None
    if first and all(first[name] == own[name] for name in ("Person", "Number")):
        # AnCora gives each conjunct a zero. Czech PDT-C, which we follow, mostly shares one.
        return False if tree.children(word.head, "nsubj") else None
    if relation in ("fixed", "discourse", "xcomp", "compound") or "insert" in (word.deprel or ""):
        return None
    if own["Person"] in ("1", "2"):
        return True
    lemma, singular = word.lemma or "", own["Number"] == "Sing"
    below = tree.children(head, "xcomp", *(["advcl"] if language in ("eu", "ta") else []))
    reflexive = singular and language in ("cs", "pl") and tree.children(head, "expl")
    doubts = (
        not own["Number"],
        _IMPERSONAL.fullmatch(lemma) or lemma in _EXISTENTIAL,
        own.get("Gender") == "Neut" and (singular or language == "ta"),
        reflexive and "Gender" not in own,
        relation == "acl" and language in ("eu", "it", "ta"),  # the gap may be the subject
        any(tree.children(clause, "nsubj") for clause in below),
        singular and tree.children(head, "cop") and tree.children(head, "ccomp", "xcomp", "advcl"),
        singular and tree.children(head, "cop") and word.upos == "ADV",
        language == "eu" and "Person[erg]" not in own and tree.children(head, "obj", "ccomp"),
        language == "it" and any(tree.words[i].lemma != "si" for i in tree.children(head, "expl")),
    )
    return None if any(doubts) else True


def _close_knit(words: list[Word]) -> Tree:
    """A view in which a title and its name, or the parts of a name, make one phrase."""
    tree, mended = Tree(words), list(words)
    for index, word in enumerate(words):
        parent = tree.parent(index)
        opens = word.deprel == "dep" and parent is not None and parent > index
        if opens and word.upos in ("DET", "PROPN"):
            mended[index] = replace(word, deprel="det" if word.upos == "DET" else "flat")
        elif word.deprel in ("appos", "dep") and word.upos in ("NOUN", "PROPN"):
            start = tree.subtree(index)[0]
            if parent == start - 1 and words[start].upos in ("NOUN", "PROPN"):
                mended[index] = replace(word, deprel="flat")
    return Tree(mended)


def derive_mentions(document: Document) -> None:
    """Mark every referring expression as a singleton, as GUM would, and keep the main features."""
    tree, indices = _close_knit(document.words), range(len(document.words))
    heads = {_phrase(tree, index): index for index in indices if _heads_mention(tree, index)}
    document.annotate(Entity([document.mention(words, head)]) for words, head in heads.items())
    mark_clitics(document)
    if document.language in _DROPPING:
        verdicts = [_drops_subject(tree, index, document.language) for index in indices]
        document.metadata["judged"] = {"zeros": [i for i in indices if verdicts[i] is not None]}
        add_zeros(document, [((index, "nsubj"), None) for index in indices if verdicts[index]])
    for word in document.words:
        word.feats = "|".join(filter(_FEATURES.match, (word.feats or "").split("|"))) or None
