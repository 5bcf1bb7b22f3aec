"""Samples and generators that several test files use."""

import json
import re
import time
from itertools import pairwise
from pathlib import Path
from typing import get_args

from hypothesis import strategies as st

from antecede import Document, Entity, Link
from antecede.document import LinkKind, Reading
from antecede.formats.from_spans import with_sentences, words_in

ROOT = Path(__file__).parents[1]
STORY = (ROOT / "examples" / "lighthouse.txt").read_text("utf-8")

CONLLU = """\
# newdoc id = market
# global.Entity = eid-etype-head-other
# sent_id = market-1
# speaker = Eva
# text = Ana met Omar's son.
1 Ana Ana PROPN _ Number=Sing 2 nsubj _ Entity=(e1-person-1)
2 met meet VERB _ _ 0 root _ _
3-4 Omar's _ _ _ _ _ _ _ _
3 Omar Omar PROPN _ _ 5 nmod:poss _ Entity=(e2-person-3-mood:calm(e3-person-1
4 's 's PART _ _ 3 case _ Entity=e3)
5 son son NOUN _ _ 2 obj _ Entity=e2)|SpaceAfter=No
6 . . PUNCT _ _ 2 punct _ _

# sent_id = market-2
# text = They fixed the roof yesterday of slate and left
1 They they PRON _ _ 2 nsubj _ Entity=(e4-person-1)|SplitAnte=e1<e4,e2<e4
2 fixed fix VERB _ _ 0 root _ _
3 the the DET _ _ 4 det _ Bridge=e3<e5:part|Entity=(e5[1/2]-object-2
4 roof roof NOUN _ _ 2 obj _ Entity=e5[1/2])
5 yesterday yesterday NOUN _ _ 2 obl _ Colour=red
6 of of ADP _ _ 7 case _ Entity=(e5[2/2]-object-2
7 slate slate NOUN _ _ 4 nmod _ Entity=e5[2/2])
8 and and CCONJ _ _ 9 cc _ _
8.1 _ _ PRON _ _ _ _ 9:nsubj Entity=(e4-person-1)
9 left leave VERB _ _ 2 conj _ _

"""
CONLLU = "".join(
    line if line[0] == "#" else line.replace(" ", "\t") for line in CONLLU.splitlines(keepends=True)
)


def chains(document):
    """The mention texts of each entity that has several, with spaces made single."""
    return [
        [" ".join(mention.text.split()) for mention in entity.mentions]
        for entity in document.entities
        if len(entity.mentions) > 1
    ]


def extents(document):
    return sorted([mention.words for mention in entity.mentions] for entity in document.entities)


def annotated(entities, size=None):
    """A document of numbered words, from each entity's mentions as tuples of word indices."""
    size = size or 1 + max((i for entity in entities for m in entity for i in m), default=0)
    document = Document.from_words([[f"w{i}" for i in range(size)]])
    document.annotate(Entity([document.mention(words) for words in own]) for own in entities)
    return document


def every_kind():
    """Every kind of link, with ends that cross mentions, share their words and have gaps."""
    document = with_sentences(
        Document((ROOT / "examples" / "kinds.txt").read_text("utf-8"), "kinds")
    )

    def at(*places, **fields):
        """Each place is some text, with the part that is meant in brackets."""
        spans = []
        for place in places:
            before, meant, after = re.split(r"[][]", place if "[" in place else f"[{place}]")
            start = document.text.index(before + meant + after) + len(before)
            spans.append((start, start + len(meant)))
        words = words_in(document, spans)
        return document.mention(words, words[-1], **fields)

    def person(place):
        return at(place, attributes={"type": "person", "number": "sing"}, confidence=0.9)

    ana = [person(x) for x in ("Ana", "[Ana] wanted", "[her] brother", "[she] should", "[Ana] did")]
    omar = [person(x) for x in ("Omar", "annoyed [Omar]", "[he] had", "[his] flat", "[Omar] liked")]
    both = [at(x) for x in ("They", "[they] asked", "[they] would", "[they] bought")]
    house = [at("a house near the river", minimal=at("house").words), at("the house")]
    for chain in ana, omar, both, house:
        for antecedent, mention in pairwise(chain):
            mention.antecedent = antecedent
    alone = "the roof", "That", "a new one", "The old stove", "the kitchen", "The owner", "his flat"
    roof, that, one, stove, kitchen, owner, flat = map(at, alone)
    omar[2].alternative = Reading([owner], confidence=0.4)
    refusal = at("The owner refused to lower the price", form="segment")
    noun = at("old [stove]")

    def connective(word, first, second, sense):
        ends = [at(*x.split("|"), form="segment") for x in (word, first, second)]
        return Link("connective", ends[0], ends[1:2], [sense], 0.75, ends[2])

    def ellipsis(word, phrase):
        return Link("ellipsis", at(word, form="verbal"), [at(phrase, form="verbal")], [], 0.5)

    links = [
        Link("split", both[0], [ana[0], omar[0]], [], 0.91),
        Link("bridging", roof, [house[0]], ["entity-meronomy"], 0.82),
        Link("bridging", stove, [kitchen], ["entity-meronomy", "other"], 0.6),
        Link("bridging", owner, [at("a [house] near")], ["entity-associative"], 0.55),
        Link("near-identity", house[1], [flat], ["a: b, (c)|d"]),
        Link("deixis", that, [refusal], [], 0.7),
        Link("sense", one, [noun], ["one"], 0.88),
        ellipsis("should", "walk away"),
        ellipsis("did", "liked the garden"),
        connective("because", "That annoyed Omar", "he had already sold his", "Contingency/Cause"),
        connective(
            "Instead",
            "flat. Ana wanted|walk away",
            "they asked a builder",
            "Expansion/Substitution",
        ),
    ]
    ends = [end for x in links for end in (x.anaphor, *x.antecedents, x.host) if end]
    groups = [
        ana,
        omar,
        both,
        house,
        *([m] for m in (roof, that, one, stove, kitchen, owner, flat)),
    ]
    others = [end for end in ends if not any(end in group for group in groups)]
    others += [at("It", non_referring="expletive"), at("In [the end]", non_referring="idiom")]
    document.annotate(map(Entity, groups), others, links)
    return document


@st.composite
def linked_documents(draw, gaps=True):
    """Any links on top of `documents`; an anaphor has one link of a kind at most."""
    document = draw(documents(gaps))
    others = []
    for number in range(draw(st.integers(1, 5))):
        words = draw(st.sets(st.integers(0, len(document.words) - 1), min_size=1))
        others.append(
            document.mention(
                words if gaps else range(min(words), max(words) + 1),
                form=draw(st.sampled_from(["nominal", "verbal", "segment"])),
                non_referring=None if number else draw(st.sampled_from([None, "idiom"])),
            )
        )
    mentions, links = document.mentions + others, []
    for kind in draw(st.sets(st.sampled_from(get_args(LinkKind)))):
        if len(mentions) >= 3:
            a, b, c = draw(st.permutations(mentions))[:3]
            labels = [] if kind == "split" else draw(st.sampled_from([[], ["a/b-c", "é +:,(%|"]]))
            links.append(link := Link(kind, a, [b, c] if kind == "split" else [b], labels))
            link.host = c if kind == "connective" else None
            # Without a confidence, these are written as links between entities, not mentions.
            by_entity = kind in ("bridging", "split") and a.entity is not None
            link.confidence = 0.5 if by_entity or draw(st.booleans()) else None
    document.annotate(document.entities, others, links)
    return document


@st.composite
def documents(draw, gaps=True):
    """Mentions nest, cross and have gaps, but those of one entity do not interleave."""
    forms = st.sampled_from(["Ana", "é", "😀", "&", "<b>", "'s", "(", "1", "a-b", "x_y", "=", "#"])
    sentences = draw(st.lists(st.lists(forms, min_size=1, max_size=7), min_size=1, max_size=3))
    document = Document.from_words(sentences, id="sample")
    entities, seen = {}, set()
    for _ in range(draw(st.integers(0, 7))):
        sentence = draw(st.sampled_from(document.sentences))
        words = draw(st.sets(st.integers(sentence.start, sentence.end - 1), min_size=1))
        words = tuple(sorted(words) if gaps else range(min(words), max(words) + 1))
        own = entities.setdefault(draw(st.integers(0, 3)), [])
        if words not in seen and all(m.words[-1] < words[0] or words[-1] < m.words[0] for m in own):
            seen.add(words)
            own.append(document.mention(words, draw(st.sampled_from(words))))
    document.annotate(map(Entity, entities.values()))
    return document


def make_corpus_lines(count):
    """JSON records that are large enough to start workers, but quick: they are mostly spaces."""
    names = "Ana", "Omar", "Eva"
    texts = (f"{names[n % 3]} bought {n} bikes. They broke." + " " * 2500 for n in range(count))
    return [json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate(texts)]


def wait_until(condition, timeout=120):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def count_journal_entries(directory):
    """Count the results in the journal of the job that writes to `directory`."""
    return sum(path.read_bytes().count(b"\n") for path in directory.glob(".*.journal"))
