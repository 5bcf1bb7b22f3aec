"""Score words, sentences, tags and trees, as the CoNLL 2018 shared task does."""

from collections.abc import Hashable, Sequence

from antecede.document import ROOT, Document
from antecede.evaluation.alignment import Units, align_words, pair_documents
from antecede.evaluation.counts import Counts


def _items(document: Document, units: Units) -> dict[str, set[Hashable]]:
    words = [(units[i], word) for i, word in enumerate(document.words) if not word.empty]
    arcs = [
        (place, None if word.head in (ROOT, None) else units[word.head or 0], word.deprel or "")
        for place, word in words
    ]
    written = [[units[i] for i in range(s.start, s.end)] for s in document.sentences]
    return {
        "words": {place for place, _ in words},
        "sentences": {(int(places[0][0] + 0.9), int(places[-1][-1])) for places in written},
        "upos": {(place, word.upos) for place, word in words},
        "feats": {(place, word.feats) for place, word in words},
        "lemmas": {(place, word.lemma) for place, word in words},
        "uas": {arc[:2] for arc in arcs},
        "las": {(place, head, label.partition(":")[0]) for place, head, label in arcs},
    }


def score_syntax(key: Sequence[Document], response: Sequence[Document]) -> dict[str, Counts]:
    """A word that was split otherwise counts as wrong in every layer."""
    counts: dict[str, list[Counts]] = {}
    for pair in pair_documents(key, response):
        gold, found = map(_items, pair, align_words(*pair), strict=True)
        for layer in gold:
            right = len(gold[layer] & found[layer])
            own = Counts.of(right, len(gold[layer]), len(found[layer]))
            counts.setdefault(layer, []).append(own)
    return {layer: Counts.total(own) for layer, own in counts.items()}
