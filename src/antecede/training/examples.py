"""Convert annotated documents to training examples."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import pairwise
from math import ceil

import msgspec
import numpy as np

from antecede.document import ROOT, Document
from antecede.languages import Language
from antecede.resolvers.neural.config import (
    ASSOCIATED,
    ATTRIBUTES,
    MARKS,
    POINTED,
    TAG_COLUMNS,
    USES,
)
from antecede.resolvers.neural.decoding.lemmas import derive_lemma_rule
from antecede.resolvers.neural.decoding.sentences import MAX_SENTENCE_WORDS
from antecede.resolvers.neural.decoding.zeros import get_mention_row
from antecede.resolvers.neural.inputs.sequence import Array, WordSequence, build_word_sequence
from antecede.resolvers.neural.inputs.windows import guess_sentence_starts
from antecede.training.links import (
    GoldLink,
    MentionKey,
    build_mark_labels,
    get_mention_use,
    iter_gold_links,
)

_MIN_LABEL_COUNT = {"feats": 3, "lemma": 3}  # rarer labels are left out of the label set


@dataclass(slots=True)
class Example:
    """A document, or a chunk of a long one. Word indices are relative to the chunk."""

    words: WordSequence
    bounds: Array
    """The start of each sentence, and the end of the last."""
    layers: frozenset[str]
    columns: dict[str, list[str | None]]
    """Each word's tags, lemma and dependency label."""
    heads: Array
    """Dependency heads. A root points to itself; -1 is unannotated."""
    mentions: dict[MentionKey, tuple[int, dict[str, str]]]
    """The entity id and the attributes of each mention."""
    marks: dict[str, Array]
    links: list[GoldLink]
    convention: str
    language: str


def detect_layers(documents: list[Document]) -> set[str]:
    """Return the layers that are annotated in `documents`."""
    words = [word for document in documents for word in document.words]
    entities = [entity for document in documents for entity in document.entities]
    is_present = {name: any(getattr(word, name) for word in words) for name in TAG_COLUMNS}
    is_present["sentences"] = any(document.sentences for document in documents)
    is_present["tree"] = any(word.head is not None for word in words)
    is_present["mentions"] = bool(entities)
    is_present["type"] = any(entity.type for entity in entities)
    is_present["links"] = is_present["agreement"] = any(
        len(entity.mentions) > 1 for entity in entities
    )
    mentions = [mention for document in documents for mention in document.mentions]
    is_present["attributes"] = any(name in m.attributes for m in mentions for name in ATTRIBUTES)
    is_present["zeros"] = any(get_mention_row(mention)[3] for mention in mentions)
    uses = {MARKS[use] for use in map(get_mention_use, mentions) if use in USES}
    kinds = {link.kind for document in documents for link in document.links}
    kinds &= {*ASSOCIATED, *POINTED}
    return {name for name, present in is_present.items() if present} | uses | kinds


def build_examples(
    document: Document, language: Language, layers: Collection[str], convention: str, max_words: int
) -> Iterator[Example]:
    sequence = build_word_sequence(document, language)
    if not len(sequence):
        return
    positions = sequence.indices.searchsorted(np.arange(len(document.words)))
    words = [document.words[index] for index in sequence.indices]
    heads = np.array(
        [
            -1 if word.head is None else index if word.head == ROOT else positions[word.head]
            for index, word in enumerate(words)
        ]
    )
    columns = {name: [getattr(word, name) for word in words] for name in (*TAG_COLUMNS, "deprel")}
    columns["feats"] = [word.feats or ("_" if word.upos else None) for word in words]
    mentions = {}
    for mention in document.mentions:
        *_, governor, role = get_mention_row(mention)
        overt = [governor] if role else [i for i in mention.words if not document.words[i].empty]
        if overt and mention.entity is not None and (not role or "zeros" in layers):
            key = int(positions[overt[0]]), int(positions[overt[-1]]), role
            mentions[key] = mention.entity, mention.attributes
    marks = {
        mark: labels[sequence.indices]
        for mark, labels in build_mark_labels(document, layers).items()
    }

    starts = positions[[sentence.start for sentence in document.sentences]]
    if len(starts) == 1 and len(words) > MAX_SENTENCE_WORDS:  # a file that marks no sentences
        starts = starts[:0]
    bounds = _get_sentence_bounds(
        starts if len(starts) else np.flatnonzero(guess_sentence_starts(sequence)), len(words)
    )
    cut_points = np.linspace(0, len(words), ceil(len(words) / max_words) + 1)
    for start, end in pairwise(np.unique(bounds[bounds.searchsorted(cut_points)]).tolist()):
        yield Example(
            sequence[start:end],
            bounds[(bounds >= start) & (bounds <= end)] - start,
            frozenset(layers) - (set() if len(starts) else {"sentences"}),
            {name: values[start:end] for name, values in columns.items()},
            np.where((heads >= start) & (heads < end), heads - start, -1)[start:end],
            {
                (a - start, b - start, role): v
                for (a, b, role), v in mentions.items()
                if start <= a <= b < end
            },
            {mark: labels[start:end] for mark, labels in marks.items()},
            list(iter_gold_links(document, layers, positions - start, end - start)),
            convention,
            language.code,
        )


def _get_sentence_bounds(starts: Array, word_count: int) -> Array:
    edges = np.unique([0, *starts, word_count]).tolist()
    return np.array(
        [*(i for a, b in pairwise(edges) for i in range(a, b, MAX_SENTENCE_WORDS)), word_count]
    )


def get_column_targets(example: Example, column: str) -> list[str | None]:
    """Return each word's label, or None where it is not annotated."""
    values = example.columns[column]
    if ("tree" if column == "deprel" else column) not in example.layers:
        return [None] * len(values)
    if column == "lemma":
        pairs = zip(example.words.forms, values, strict=True)
        return [lemma and derive_lemma_rule(form, lemma) for form, lemma in pairs]
    return values


def collect_labels(examples: list[Example]) -> dict[str, list[str]]:
    counts = {
        column: Counter(
            label for example in examples for label in get_column_targets(example, column)
        )
        for column in (*TAG_COLUMNS, "deprel")
    }
    for name in ("type", *ATTRIBUTES):
        annotated = (e for e in examples if (name if name == "type" else "attributes") in e.layers)
        counts[name] = Counter(
            values.get(name) for e in annotated for _, values in e.mentions.values()
        )
    for kind in ("bridging", "connective"):
        links = (link for example in examples for link in example.links if link.kind == kind)
        counts[kind] = Counter(label for link in links for label in link.relations)
    return {
        name: sorted(
            label
            for label, n in label_counts.items()
            if label and n >= _MIN_LABEL_COUNT.get(name, 1)
        )
        or ["_"]
        for name, label_counts in counts.items()
    }


def hash_examples(examples: list[Example]) -> str:
    """Return a SHA-256 of all the inputs and targets in `examples`."""
    digest = sha256()
    encoder = msgspec.msgpack.Encoder(enc_hook=lambda value: value.tolist(), order="deterministic")
    for example in examples:
        without_mentions = replace(example, mentions={})  # its tuple keys cannot be ordered
        digest.update(encoder.encode([without_mentions, list(example.mentions.items())]))
    return digest.hexdigest()
