"""Documents with trees, written compactly."""

from antecede import Document
from antecede.document import ROOT

_FEATS = {
    "sg": "Number=Sing", "pl": "Number=Plur", "m": "Gender=Masc", "f": "Gender=Fem",
    "1": "Person=1", "3": "Person=3", "fin": "VerbForm=Fin", "inf": "VerbForm=Inf",
    "prs": "PronType=Prs", "rel": "PronType=Rel", "poss": "Poss=Yes", "refl": "Reflex=Yes",
    "gen": "Case=Gen",
}  # fmt: skip


def parsed(*sentences, language="en"):
    """Each word is form/UPOS/head/relation, and then perhaps /features,with,commas and /lemma."""
    rows = [[[*word.split("/"), "", ""] for word in sentence.split()] for sentence in sentences]
    document = Document.from_words([[row[0] for row in own] for own in rows])
    document.language = language
    for sentence, own in zip(document.sentences, rows, strict=True):
        for word, row in zip(document.words[sentence.start :], own, strict=False):
            form, word.upos, head, word.deprel, feats, lemma = row[:6]
            word.head = sentence.start + int(head) - 1 if int(head) else ROOT
            word.feats = "|".join(_FEATS[name] for name in feats.split(",") if name) or None
            word.lemma = lemma or form.lower()
    return document
