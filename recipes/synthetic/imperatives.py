"""Model-written Italian imperatives with clitics, with their trees.

The treebanks have hardly any, and the words of *dammelo*, "da me lo", look like a preposition's.
"""

import random
from collections.abc import Iterator
from pathlib import Path

from antecede.document import ROOT, Document, Entity, Sentence, Word
from antecede.languages import load_language
from antecede.languages.tokenizer import tokenizer_for

VERBS = {
    "dare": "da", "dire": "di", "fare": "fa", "portare": "porta", "mandare": "manda",
    "mostrare": "mostra", "lasciare": "lascia", "prendere": "prendi", "passare": "passa",
}  # fmt: skip
TO = {"me": "Number=Sing|Person=1", "ce": "Number=Plur|Person=1", "glie": "Person=3"}
THINGS = {
    "lo": ("Gender=Masc|Number=Sing", "il", ["libro", "conto", "numero", "biglietto", "pacco"]),
    "la": ("Gender=Fem|Number=Sing", "la", ["lettera", "chiave", "foto", "borsa", "lista"]),
    "li": ("Gender=Masc|Number=Plur", "i", ["libri", "soldi", "documenti", "nomi"]),
    "le": ("Gender=Fem|Number=Plur", "le", ["chiavi", "lettere", "carte", "scarpe"]),
}
OPENINGS = ["Hai ancora {}?", "Ho perso {}.", "Voglio {}.", "Maria ha {}.", "Ecco {}."]
LEADS = ["", "", "", "Allora ", "Adesso ", "Poi "]
ADVERBS = ["", "", "", " subito", " domani", " ora", " presto"]


def _imperative(words: list[Word], at: int, verb: str, to: str, thing: str) -> None:
    """Tag and parse the words from `at` on, which are the verb, its clitics and adverbs."""
    head = next(i for i in range(at, len(words)) if words[i].form.lower() == VERBS[verb])
    for index, word in enumerate(words[at:], at):
        word.lemma, word.head = word.form.lower(), head
        word.upos, word.deprel = ("ADV", "advmod") if word.form.isalpha() else ("PUNCT", "punct")
        if index == head:
            word.lemma, word.upos, word.head, word.deprel = verb, "VERB", ROOT, "root"
            word.feats = "Mood=Imp|Number=Sing|Person=2|Tense=Pres|VerbForm=Fin"
        elif index in (head + 1, head + 2):
            first = index == head + 1
            word.upos, word.deprel = "PRON", "iobj" if first else "obj"
            word.feats = (
                f"Clitic=Yes|{TO[to] if first else THINGS[thing][0] + '|Person=3'}|PronType=Prs"
            )


def imperatives(root: Path, count: int = 400) -> Iterator[Document]:
    chance, tokenize = random.Random(1), tokenizer_for(load_language("it"))
    for number in range(count):
        verb, to, thing = (chance.choice(list(table)) for table in (VERBS, TO, THINGS))
        verb = "dare" if number % 4 == 0 else verb
        doubled = to[0] if len(VERBS[verb]) == 2 and to != "glie" else ""
        order = chance.choice(LEADS) + VERBS[verb] + doubled + to + thing + chance.choice(ADVERBS)
        _, article, nouns = THINGS[thing]
        opening = chance.choice(OPENINGS).format(f"{article} {chance.choice(nouns)}")
        text = f"{opening} {order.capitalize()}{chance.choice('.!')}"
        tokens, start = tokenize(text), len(tokenize(opening).words)
        if not tokens.multiword_tokens:
            raise ValueError(f"the Italian pack does not split the clitics of {order!r}")
        document = Document(text, f"imperative-{number}", "it", words=tokens.words)
        document.multiword_tokens = tokens.multiword_tokens
        document.sentences = [Sentence(0, start), Sentence(start, len(tokens.words))]
        _imperative(document.words, start, verb, to, thing)
        head = tokens.multiword_tokens[-1].start
        node = Word("_", *[tokens.words[head].start] * 2, head=head + 1, deprel="nsubj", empty=True)
        for word in document.words[start:]:
            word.head += word.head != ROOT
        document.words.insert(head, node)
        document.sentences[1].end += 1
        token = document.multiword_tokens[-1]
        token.start, token.end = token.start + 1, token.end + 1
        chains = [[[start - 3, start - 2], [head + 3]], [[head]], [[head + 2]]]
        chains += [[[0]]] * opening.startswith("Maria")
        document.annotate(Entity([*map(document.mention, chain)]) for chain in chains)
        document.metadata["judged"] = {"zeros": list(range(start, len(document.words)))}
        yield document


READERS = {"imperatives": imperatives}
