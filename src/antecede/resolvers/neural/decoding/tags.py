"""Decode the parts of speech, morphological features and lemmas that the input lacks."""

from functools import lru_cache
from itertools import compress

import numpy as np

from antecede.resolvers.neural.config import TAG_COLUMNS
from antecede.resolvers.neural.decoding.block import Block
from antecede.resolvers.neural.decoding.lemmas import apply_lemma_rule
from antecede.resolvers.neural.inputs.sequence import Array, normalize_form


def decode_tags(block: Block) -> None:
    """Tag the block's words. A word that has a `upos` keeps `xpos` and `feats`, even if None."""
    config = block.model.config
    is_untagged = [word.upos is None for word in block.words]
    if not any(is_untagged) and all(word.lemma for word in block.words):
        return
    language_label_ids = config.own_labels.get(block.document.language or "", {})
    for column, logits in zip(TAG_COLUMNS, block.model.run("tags", block.vectors), strict=True):
        if column not in config.layers:
            continue
        labels = config.labels[column]
        if label_ids := language_label_ids.get(column):
            labels, logits = [labels[label_id] for label_id in label_ids], logits[:, label_ids]
        best_labels = [labels[label_id] for label_id in logits.argmax(1).tolist()]
        if column == "lemma":
            for position, (word, rule) in enumerate(zip(block.words, best_labels, strict=True)):
                word.lemma = (
                    word.lemma
                    or _lemmatize(word.form, rule)
                    or _lemmatize_by_next_best(word.form, labels, logits[position])
                )
            continue
        for word, label in compress(zip(block.words, best_labels, strict=True), is_untagged):
            if label != "_" and getattr(word, column) is None:
                setattr(word, column, label)


@lru_cache(50_000)
def _lemmatize(form: str, rule: str) -> str | None:
    """Return None if `rule` is not applicable. An unchanged word keeps its typography."""
    normalized = normalize_form(form)
    lemma = apply_lemma_rule(normalized, rule)
    return form if lemma == normalized and form[:1].isalnum() else lemma


def _lemmatize_by_next_best(form: str, rules: list[str], logits: Array) -> str:
    lemmas = (_lemmatize(form, rules[rule_id]) for rule_id in np.argsort(-logits)[1:5])
    return next(filter(None, lemmas), form if form[:1].isalnum() else normalize_form(form))
