"""The measures of an experiment: the scorer's metrics, and those specific to the papers."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from antecede import evaluation
from antecede.document import Document, Link, Mention
from antecede.document.tree import Tree
from antecede.evaluation.anaphors import Results, link_based
from antecede.evaluation.comparison import Comparison
from antecede.evaluation.counts import Counts
from antecede.evaluation.links import by_anaphor, kind_scores, paired
from antecede.evaluation.metrics import METRICS
from antecede.evaluation.results import conll, summarise
from antecede.languages import load_language
from antecede.resolvers.phrases.sense import sense_class

_SENSE_CLASSES = "one", "indefinite", "numeral", "demonstrative", "other"
MEASURES = {
    "identity": [
        "conll", *dict.fromkeys(name.partition("/")[0] for name in METRICS), "mentions", "link",
        "link:pronouns", "link:nominals", "link:names", "rueval", "accuracy", "accuracy:head-match",
        "accuracy:no-head-match", "accuracy:pronoun", "pair",
    ],
    "sense": ["recognition", "resolution", "listed", "listed-words", *_SENSE_CLASSES],
    "ellipsis": ["tokens", "recognition", "head", "exact"],
    "connective": ["recognition", "resolution", "arguments", "ambiguous", "first-argument"],
}  # fmt: skip
CountsByMeasure = dict[str, Counts]


def compute_counts(
    task: str, key: Document, response: Document, settings: evaluation.Settings
) -> CountsByMeasure:
    if task == "identity":
        return dict(_count_identity(Comparison(key, response, settings)))
    comparison = Comparison(
        _filter_links(key, key, task), _filter_links(response, key, task), settings
    )
    by_measure = {name.partition(":")[2]: counts for name, counts in kind_scores(comparison, task)}
    count_extra = {
        "sense": _count_sense,
        "ellipsis": _count_ellipsis,
        "connective": _count_connectives,
    }[task]
    return by_measure | dict(count_extra(comparison))


def compute_scores(
    counts_by_document: list[CountsByMeasure], measures: list[str]
) -> dict[str, float | None]:
    """Return percentages, which are F1 unless a name endpoints in `.precision` or `.recall`."""
    names = {name for counts in counts_by_document for name in counts}
    scores = summarise(
        {n: Counts.total(c.get(n, Counts()) for c in counts_by_document) for n in names}
    )

    def get_score(name: str, _: str, component: str) -> float | None:
        if name == "conll":
            return conll(scores)
        score = scores.get(name)
        return getattr(score, component or "f1") if score and score.defined else None

    return {measure: get_score(*measure.partition(".")) for measure in measures}


def _count_accuracy(results: list[bool]) -> Counts:
    return Counts.of(sum(results), len(results), len(results))


def _count_identity(comparison: Comparison) -> Results:
    overlaps, matched = comparison.overlaps(), comparison.matched
    yield from ((name, metric(overlaps)) for name, metric in METRICS.items())
    key, response = comparison.key.owner, comparison.response.owner
    yield "mentions", Counts.of(len(matched), len(key), len(response))
    links = dict(link_based(comparison))
    yield from links.items()
    yield "link", Counts.total(counts for name, counts in links.items() if name.startswith("link:"))
    if len(key) == 2:  # a corpus of pairs
        first, second = (response.get(matched.get(mention, mention)) for mention in key)
        same = len(set(key.values())) == 1
        yield "pair", _count_accuracy([same == (first is not None and first == second)])
    yield from _count_antecedent_accuracy(comparison)


def _count_antecedent_accuracy(comparison: Comparison) -> Results:
    """As in Wiseman et al.: the antecedent accuracy over the key's anaphoric mentions."""
    document, matched = comparison.key.document, comparison.matched
    response_to_key = {response: key for key, response in matched.items()}
    results: dict[str, list[bool]] = {"head-match": [], "no-head-match": [], "pronoun": []}
    heads = set()
    for mention in (m for m in document.mentions if m.entity is not None):
        head = document.words[mention.head]
        kind = "head-match" if head.form.lower() in heads else "no-head-match"
        heads.add(head.form.lower())
        if mention is not document.entities[mention.entity or 0].mentions[0]:
            predicted = matched[mention].antecedent if mention in matched else None
            is_correct = (
                predicted is not None
                and predicted in response_to_key
                and response_to_key[predicted].entity == mention.entity
            )
            results["pronoun" if head.upos in ("PRON", "DET") else kind].append(is_correct)
    yield (
        "accuracy",
        _count_accuracy([outcome for outcomes in results.values() for outcome in outcomes]),
    )
    yield from (
        (f"accuracy:{kind}", _count_accuracy(outcomes)) for kind, outcomes in results.items()
    )


def get_judged_words(key: Document, kind: str) -> set[int] | None:
    """Return the words that a partial key annotates for `kind`, or None if it is complete."""
    words = key.metadata.get("judged", {}).get(kind)
    return None if words is None else set(words)


def _filter_links(document: Document, key: Document, kind: str) -> Document:
    """Keep the links of `kind` whose anaphor the key annotates, and their endpoints."""
    words = get_judged_words(key, kind)
    starts = None if words is None else {key.words[i].start for i in words}
    links = [
        link
        for link in document.links
        if link.kind == kind and (starts is None or link.anaphor.head_span[0] in starts)
    ]
    endpoints = {
        end for link in links for end in (link.anaphor, *link.antecedents, link.host) if end
    }
    mentions = [mention for mention in document.mentions if mention in endpoints]
    return replace(document, mentions=mentions, entities=[], links=links)


def _count_recognition(
    comparison: Comparison, kind: str, predicate: Callable[[int], bool]
) -> Counts:
    """Count recognition over the anaphors whose head index in the key satisfies `predicate`."""
    index_by_offset = {
        word.start: i for i, word in enumerate(comparison.key.document.words) if not word.empty
    }

    def is_included(anaphor: Mention) -> bool:
        return predicate(index_by_offset.get(anaphor.head_span[0], 0))

    sides = comparison.key, comparison.response
    correct_count = sum(is_included(key[0].anaphor) for key, _ in paired(comparison, kind))
    return Counts.of(
        correct_count, *(sum(map(is_included, by_anaphor(side, kind))) for side in sides)
    )


def _count_sense(comparison: Comparison) -> Results:
    tree = Tree(comparison.key.document.words)

    def has_class(classes: tuple[str, ...], index: int) -> bool:
        return sense_class(tree, index) in classes

    groups = {
        "listed": _SENSE_CLASSES,
        "listed-words": tuple(c for c in _SENSE_CLASSES if c != "numeral"),
    }
    for name, classes in (groups | {name: (name,) for name in _SENSE_CLASSES}).items():
        yield name, _count_recognition(comparison, "sense", partial(has_class, classes))


def _is_head_inside(
    comparison: Comparison, key_links: list[Link], response_links: list[Link]
) -> bool:
    units = {
        u for link in key_links for m in link.antecedents for u in comparison.key.placed[m].units
    }
    heads = (
        comparison.response.placed[m].head for link in response_links for m in link.antecedents
    )
    return any(head in units for head in heads)


def _count_ellipsis(comparison: Comparison) -> Results:
    """As in Liu et al.: a head is correct if it lies inside the key's antecedent."""
    sizes = (len(by_anaphor(side, "ellipsis")) for side in (comparison.key, comparison.response))
    correct_count = sum(
        _is_head_inside(comparison, *pair) for pair in paired(comparison, "ellipsis")
    )
    yield "head", Counts.of(correct_count, *sizes)


def _count_connectives(comparison: Comparison) -> Results:
    key = comparison.key.document
    language = load_language(key.language or "en")
    nominal = {form.split()[0] for form in language.nominal_connectives}
    yield (
        "ambiguous",
        _count_recognition(
            comparison, "connective", lambda i: key.words[i].form.lower() in nominal
        ),
    )
    pairs = paired(comparison, "connective")
    yield "first-argument", _count_accuracy([_is_head_inside(comparison, *pair) for pair in pairs])
