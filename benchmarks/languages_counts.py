"""Count, in one document, what languages.py reports beyond the scorer's own metrics."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import accumulate, pairwise

from anaphora_counts import Tally

from antecede import Document, Mention
from antecede.document import Span
from antecede.evaluation import Settings
from antecede.evaluation.comparison import Comparison
from antecede.evaluation.counts import Counts
from antecede.evaluation.links import kind_scores
from antecede.evaluation.syntax import score_syntax
from antecede.languages import load_language

RU_EVAL = re.compile(
    "он[аои]?|н?(его|е[её]|ему|ей|ею|им|ими|их)|н[её]м|себ[яе]|собо[йю]"
    "|сво(й|я|[её]|и|ю|его|ему|ей|ею|им|ими|их|[её]м)"
    "|котор(ый|ая|ое|ые|ого|ому|ой|ою|ую|ым|ыми|ых|ом)"
)


def _accuracy(results: dict[str, list[bool]]) -> dict[str, Counts]:
    return {f"accuracy:{n}": Counts.of(sum(own), len(own), len(own)) for n, own in results.items()}


def _previous(document: Document) -> dict[Mention, Mention]:
    """For each mention, the one of its entity whose head is the nearest before its own."""
    chains = (sorted(entity.mentions, key=lambda m: m.head) for entity in document.entities)
    return {later: earlier for chain in chains for earlier, later in pairwise(chain)}


def _overlap(a: Span, b: Span) -> bool:
    return a[0] < b[1] and b[0] < a[1]


def state_dependencies(document: Document) -> None:
    """The scorer matches zeros by DEPS. Number their governors among the written words."""
    numbers = list(accumulate(not word.empty for word in document.words))
    for word in document.words:
        if word.empty and word.head is not None:
            word.deps = f"{numbers[word.head]}:{word.deprel}"


def zeros(key: Document, response: Document) -> dict[str, Counts]:
    """Both documents have the same written words, and have had their dependencies stated."""
    gold, found = ({word.deps for word in d.words if word.empty} for d in (key, response))
    return {"zeros": Counts.of(len(gold & found), len(gold), len(found))}


def syntax(key: Document, response: Document) -> dict[str, Counts]:
    return score_syntax([key], [response])


def judged_links(key: Document, response: Document) -> dict[str, Counts]:
    return Tally(key, response).counts()


def backward_splits(key: Document, response: Document) -> dict[str, Counts]:
    """Leave out RuCoCo's links from a coordination to its conjuncts, and to parts named later."""

    def backward(document: Document) -> Document:
        links = [
            link
            for link in document.links
            if link.antecedents[1:]
            and all(end.words[-1] < link.anaphor.words[0] for end in link.antecedents)
        ]
        return replace(document, links=links)

    comparison = Comparison(backward(key), backward(response), Settings("exact"))
    return {n.replace("split", "backward"): own for n, own in kind_scores(comparison, "split")}


def _resolves(comparison: Comparison, anaphor: Mention, antecedent: Mention) -> bool:
    """Whether the antecedent and a mention of the key anaphor's entity hold each other's heads.

    So the two may disagree on the head of a title and a name, but "mum's bag" is not "mum".
    """
    theirs = comparison.response.placed[antecedent]
    others = (m for m in anaphor.document.entities[anaphor.entity].mentions if m is not anaphor)
    placed = (comparison.key.placed[mention] for mention in others)
    return any(ours.head in theirs.units and theirs.head in ours.units for ours in placed)


def _anaphors(document: Document, forms: re.Pattern[str]) -> dict[Span, tuple[Mention, Mention]]:
    """The one-word mentions with such a form, each with the mention before it."""
    return {
        mention.head_span: (mention, earlier)
        for mention, earlier in _previous(document).items()
        if forms.fullmatch(mention.text.lower())
    }


def ru_eval(key: Document, response: Document) -> dict[str, Counts]:
    """Toldova et al. 2016, section 3.4: third-person, reflexive and relative pronouns."""
    comparison = Comparison(key, response, Settings())
    gold, found = _anaphors(key, RU_EVAL), _anaphors(response, RU_EVAL)
    right = sum(_resolves(comparison, gold[at][0], found[at][1]) for at in gold.keys() & found)
    return {"pronouns": Counts.of(right, len(gold), len(found))}


def ambiguous_adverbs(key: Document, response: Document) -> dict[str, Counts]:
    """Score the words like "damit" that the key gives exactly one of the two readings."""
    forms = re.compile("|".join(map(re.escape, load_language("de").nominal_connectives)))
    comparison = Comparison(key, response, Settings())
    gold, found = _anaphors(key, forms), _anaphors(response, forms)
    marked, guessed = (
        {
            link.anaphor.spans[0]
            for link in document.links
            if link.kind == "connective" and forms.fullmatch(link.anaphor.text.lower())
        }
        for document in (key, response)
    )
    connective = [at in guessed and at not in found for at in marked - gold.keys()]
    nominal = {at: at in found and at not in guessed for at in gold.keys() - marked}
    resolved = [
        right and _resolves(comparison, gold[at][0], found[at][1]) for at, right in nominal.items()
    ]
    return _accuracy(
        {
            "reading": [*connective, *nominal.values()],
            "reading:connective": connective,
            "reading:nominal": [*nominal.values()],
            "nominal": resolved,
        }
    )


def pair(key: Document, response: Document) -> dict[str, Counts]:
    """Whether EPEC's two mentions are in one entity just if they should be."""
    entities = {mention.spans[0]: mention.entity for mention in response.mentions}
    first, second = (entities.get(tuple(span)) for span in key.metadata["pair"])
    return _accuracy({"pair": [(first is not None and first == second) == key.metadata["same"]]})


def labelled(key: Document, response: Document) -> dict[str, Counts]:
    """An anaphor is right if it is found, and the mention before it is headed in a labelled one.

    The key's mentions are head words and names, and a zero stands on its governor.
    """
    previous, results = _previous(response), defaultdict(list)
    referring = [mention for mention in response.mentions if mention.entity is not None]
    for entity in key.entities:
        for anaphor in entity.mentions:
            if not (kind := anaphor.attributes.get("anaphor")):
                continue
            twins = (
                mention
                for mention in referring
                if (mention.form == "zero") == (kind == "zero")
                and _overlap(mention.head_span, anaphor.spans[0])
            )
            twin = min(twins, key=lambda mention: len(mention.words), default=None)
            places = (other.spans[0] for other in entity.mentions if other is not anaphor)
            right = twin in previous and any(_overlap(previous[twin].head_span, p) for p in places)
            results["found"].append(twin is not None)
            results["all"].append(right)
            results[kind].append(right)
    return _accuracy(results)
