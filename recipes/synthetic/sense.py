"""Generated sense anaphors: a repeated noun is dropped, or a made-up sentence leaves one out."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from corpora.common.senses import ARGUMENTS, add_senses, is_candidate, is_noun

from antecede.document import Document, Span
from antecede.document.tree import Tree
from antecede.formats.from_spans import split_words, with_sentences, words_in
from antecede.resolvers.phrases.sense import is_genitive
from synthetic.sense_templates import made_up, sequel

REPLACED, CONTINUED, MADE_UP = 750, 350, 600
MOST_WORDS = 75
VAGUE = ("people", "guy", "thing", "time")
ALONE = {"another", "some", "any", "both", "each", "these", "those", "either", "neither"}
ALONE |= {"many", "few", "several", "more", "most", "fewer", "own"}
OWNERS = {"my": "mine", "your": "yours", "his": "his", "her": "hers", "our": "ours"}
OWNERS["their"] = "theirs"


class Case(NamedTuple):
    text: str
    anaphor: Span | None
    noun: Span
    unjudged: list[Span]


def _count_nouns(documents: list[Document]) -> dict[str, str]:
    """Lemmas that are often plural or follow "a", each with its clear semantic type or with ""."""
    seen, counted = Counter[str](), Counter[str]()
    types: dict[str, Counter[str]] = defaultdict(Counter)
    for document in documents:
        words, tree = document.words, Tree(document.words)
        for index, word in enumerate(words):
            if word.upos == "NOUN" and word.lemma and is_noun(tree, index):
                article = any(words[i].lemma == "a" for i in tree.children(index, "det"))
                seen[word.lemma] += 1
                counted[word.lemma] += article or tree.has(index, "Number=Plur")
        for mention in document.mentions:
            if kind := mention.attributes.get("type"):
                types[words[mention.head].lemma or ""][kind] += 1
    return {
        lemma: next((k for k, n in types[lemma].items() if n > 0.75 * types[lemma].total()), "")
        for lemma in seen
        if counted[lemma] >= max(2, 0.3 * seen[lemma]) and lemma not in VAGUE
    }


def _shortened(tree: Tree, noun: int, count: bool, rng: random.Random) -> tuple[int, str] | None:
    """The first word to rewrite, and what stands for it and the noun; "" just drops the noun."""
    words, last = tree.words, noun - 1
    plural = tree.has(noun, "Number=Plur")
    one, form = "ones" if plural else "one", words[last].form.lower()
    after = [i for i in tree.children(noun, "nmod", "acl") if tree.subtree(i)[0] == noun + 1]
    after = [] if after and words[noun + 1].upos == "PUNCT" else after
    of = bool(after) and words[noun + 1].lemma == "of"
    owner = words[last].xpos == "POS" and tree.parent(tree.parent(last) or 0) == noun
    if tree.children(noun, "compound", "flat", "appos") or (of and form != "the"):
        return None
    if is_genitive(tree, noun) or form == "half":
        return None
    if owner:
        return noun, ""
    if words[last].head != noun or tree.relation(last) not in ("det", "amod", "nummod", "nmod"):
        return None
    if form in ALONE or tree.relation(last) == "nummod":
        return noun, ""
    if form in OWNERS or form == "no":
        return last, OWNERS.get(form, "none")
    if form == "other":
        return last, "others" if plural else rng.choice(["other", "other one"])
    if form == "the" and after and (of or (plural and rng.random() < 0.5)):
        return last, "those" if plural else "that"
    if not count or (form == "the" and not after):
        return None
    if form in ("a", "an"):
        return last, "one"
    ranked = tree.has(last, "Degree=Sup") or tree.has(last, "NumType=Ord")
    if ranked and tree.children(noun, "det") and rng.random() < 0.6:
        return noun, ""
    return (noun, one) if words[last].upos in ("ADJ", "DET") and form != "all" else None


def _excerpt(document: Document, tree: Tree, start: int, end: int, noun: int) -> Case:
    words, offset = document.words, document.words[start].start
    spans = {i: (words[i].start - offset, words[i].end - offset) for i in range(start, end)}
    unjudged = [span for index, span in spans.items() if is_candidate(tree, index)]
    return Case(document.text[offset : words[end - 1].end], None, spans[noun], unjudged)


def _replaced(document: Document, counts: dict[str, str], rng: random.Random) -> Iterator[Case]:
    words, tree = document.words, Tree(document.words)
    entities = {m.head: m.entity for m in sorted(document.mentions, key=lambda m: -len(m.words))}
    latest: dict[str | None, tuple[int, int]] = {}
    for number, sentence in enumerate(document.sentences):
        for index in range(sentence.start + 1, sentence.end):
            word = words[index]
            if word.upos != "NOUN" or word.empty or not is_noun(tree, index):
                continue
            noun, first = latest.get(word.lemma, (None, 0))
            latest[word.lemma] = index, number
            if noun is None or "compound" in (tree.relation(noun), tree.relation(index)):
                continue
            start = document.sentences[max(0, first - (rng.random() < 0.3))].start
            if number - first > 2 or sentence.end - start > MOST_WORDS or index - noun > 35:
                continue
            same = words[noun - 1].lemma == words[index - 1].lemma or (
                entities[noun] == entities.get(index)
                if entities.get(noun) is not None
                else words[index - 1].lemma in ("this", "that")
            )
            if same or not (edit := _shortened(tree, index, word.lemma in counts, rng)):
                continue
            case, offset = _excerpt(document, tree, start, sentence.end, noun), words[start].start
            begin, new = edit
            left = words[begin].start if new else words[index - 1].end
            new = new.capitalize() if words[begin].form.istitle() else new
            left, right = left - offset, word.end - offset
            shift = left + len(new) - right
            head = words[index - 2 if words[index - 1].xpos == "POS" else index - 1]
            anaphor = (head.start - offset, head.end - offset)
            yield Case(
                case.text[:left] + new + case.text[right:],
                (left + new.rfind(" ") + 1, left + len(new)) if new else anaphor,
                case.noun,
                [(a + shift, b + shift) if a >= right else (a, b) for a, b in case.unjudged],
            )


def _continued(document: Document, counts: dict[str, str], rng: random.Random) -> Iterator[Case]:
    """The sequel fits one type of noun, and the excerpt has one noun of that type."""
    words, tree = document.words, Tree(document.words)
    for number, sentence in enumerate(document.sentences):
        start = document.sentences[max(0, number - rng.randrange(2))].start
        if sentence.end - start > MOST_WORDS // 2 or words[sentence.end - 1].form not in ".!":
            continue
        nouns = [i for i in range(start, sentence.end) if words[i].upos == "NOUN"]
        kinds = Counter(counts.get(words[i].lemma or "") for i in nouns)
        for noun in nouns:
            kind, plural = counts.get(words[noun].lemma or ""), tree.has(noun, "Number=Plur")
            salient = noun >= sentence.start and tree.relation(noun) in ARGUMENTS - {"nmod"}
            if not (kind and kinds[kind] == 1 and salient and is_noun(tree, noun)):
                continue
            if made := sequel(kind, plural, rng):
                case = _excerpt(document, tree, start, sentence.end, noun)
                text, (a, b), shift = *made, len(case.text) + 1
                yield case._replace(text=f"{case.text} {text}", anaphor=(a + shift, b + shift))


def generate(train_documents: Iterable[Document]) -> Iterator[Document]:
    """Short excerpts of documents with gold trees, and made-up texts. The choice is seeded."""
    documents, rng = list(train_documents), random.Random(0)
    counts = _count_nouns(documents)
    cases = [Case(*made_up(rng), []) for _ in range(MADE_UP)]
    for make, most in ((_replaced, REPLACED), (_continued, CONTINUED)):
        found = [case for document in documents for case in make(document, counts, rng)]
        cases += rng.sample(found, min(most, len(found)))
    for number, case in enumerate(cases):
        document = Document(case.text, f"sense-{number}", "en")
        split_words(document)
        document = with_sentences(document)
        noun = words_in(document, [case.noun])[-1]
        anaphors = words_in(document, [case.anaphor])[-1:] if case.anaphor else []
        add_senses(document, dict.fromkeys(anaphors, noun), words_in(document, case.unjudged))
        yield document


DERIVED = {"sense": generate}
