from itertools import permutations
from pathlib import Path

import pytest

import antecede
from antecede import Document, Entity, Link

PEOPLE = {"Ana": "she", "Eva": "she", "Omar": "he", "Ivan": "he"}
TAGS = {
    "PROPN": " ".join(PEOPLE),
    "PRON": "she he",
    "VERB": "met bought left stayed",
    "AUX": "did",
    "DET": "a",
    "NOUN": "hat cup one",
    "NUM": "two",
    "SCONJ": "because",
    "ADV": "too",
    "PUNCT": ".",
}


def make_story(first, second, thing):
    """A parsed text with every kind of anaphor. Each word is form/head/relation."""
    lines = [
        f"{first}/2/nsubj met/0/root {second}/2/obj ./2/punct",
        f"{PEOPLE[first]}/2/nsubj bought/0/root a/4/det {thing}/2/obj ./2/punct",
        f"{second}/2/nsubj did/0/root too/2/advmod ./2/punct",
        f"{first}/2/nsubj left/0/root because/5/mark {second}/5/nsubj bought/2/advcl one/5/obj",
        "two/2/nummod cup/4/nsubj did/4/aux stayed/0/root too/4/advmod",
    ]
    rows = [[word.split("/") for word in line.split()] for line in lines]
    document = Document.from_words([[w[0] for w in row] for row in rows], id=first + second + thing)
    document.language = "en"
    for sentence, row in zip(document.sentences, rows, strict=True):
        for word, (form, head, relation) in zip(
            document.words[sentence.start :], row, strict=False
        ):
            word.upos = next(tag for tag, forms in TAGS.items() if form in forms.split())
            word.lemma, word.deprel = {"did": "do"}.get(form, form), relation
            word.head = sentence.start + int(head) - 1 if int(head) else -1
            if form in PEOPLE:
                word.feats = f"Gender={'Fem' if PEOPLE[form] == 'she' else 'Masc'}|Number=Sing"
    mention = document.mention
    bought, one = mention([6, 7]), mention([18])
    people = [[mention([i]) for i in indices] for indices in ([0, 4, 13], [2, 9, 16])]
    parts = [mention(words, form="segment") for words in ([15], [13, 14], [16, 17, 18])]
    verbs = [mention(words, form="verbal") for words in ([10], [5, 6, 7])]
    links = [
        Link("sense", one, [bought]),
        Link("ellipsis", verbs[0], verbs[1:]),
        Link("connective", parts[0], parts[1:2], host=parts[2]),
    ]
    document.annotate(map(Entity, [*people, [bought], [one]]), [*parts, *verbs], links)
    return document


@pytest.fixture
def run_experiment(run):
    """Write a corpus, and return a function that runs an experiment on it."""
    pairs = [(a, b) for a, b in permutations(PEOPLE, 2) if PEOPLE[a] != PEOPLE[b]]
    antecede.write([make_story(*pair, "hat") for pair in pairs], "train.jsonl")
    antecede.write([make_story(*pair, "cup") for pair in pairs[:2]], "test.jsonl")

    def run_with_config(text, *arguments):
        Path("x.toml").write_text(f'train = "train.jsonl"\ntest = "test.jsonl"\n{text}')
        return run("experiment", "x.toml", *arguments)

    return run_with_config
