"""Read ParCorFull's English and German."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import antecede
from antecede.document import Document, Link, Mention
from antecede.document.tree import Tree
from corpora.common.english import clauses, parsed
from corpora.common.german import deixis, drop_prepositions, guessed_head
from corpora.common.links import keep
from corpora.common.retokenising import retyped

BROKEN = "news-07"  # its markables hold the markers of a merge conflict
COORDINATORS = ("und", "oder", "sowie")


def _parts(document: Document, mentions: list[Mention]) -> list[Mention]:
    """The antecedents of a plural: the pieces of the mentions, or their one coordination."""
    runs = sorted({run for mention in mentions for run in mention.runs})
    gaps = (document.words[a + 1 : b] for (_, a), (b, _) in pairwise(runs))
    if runs and all(word.upos in ("PUNCT", "CCONJ") for gap in gaps for word in gap):
        whole = document.mention(range(runs[0][0], max(last for _, last in runs) + 1))
        if whole.sentence == mentions[-1].sentence:
            return [whole]
    return [document.mention(range(first, last + 1)) for first, last in runs]


def _plural(document: Document, chain: list[Mention]) -> tuple[list[Mention], list[Mention]]:
    """Cut a chain at its first plural with split antecedents: the parts, and the rest."""
    for at, mention in enumerate(chain):
        if mention.attributes.get("split") == "split reference":
            return _parts(document, chain[:at]), chain[at:]
    return [], chain


def parcorfull(root: Path) -> Iterator[Document]:
    """The English part. Its chains hold clauses and the parts of plurals, which become links.

    It marks only anaphors and their antecedents, so only their heads are judged. A plural whose
    parts are the conjuncts of one coordination corefers with that, as in GUM.
    """
    for path in sorted((root / "parcorfull/corpus").glob("*/EN/*.mmax")):
        source = antecede.read(path)[0]
        starts = (sentence.start for sentence in source.sentences)
        document = parsed(source, f"{path.parts[-3]}-{path.stem}", starts)
        tree, links, chains, pieces = Tree(document.words), [], [], []
        marked = sorted({m.head for m in document.mentions if m.form == "nominal"})
        judged = set(marked)
        for entity in document.entities:
            chain = [mention for mention in entity.mentions if mention.form == "nominal"]
            parts, chain = _plural(document, chain)
            if len(parts) > 1:
                links.append(Link("split", chain[0], parts))
                pieces += parts
            else:
                chain = parts + chain
            segments = [mention for mention in entity.mentions if mention.form != "nominal"]
            later = [m for m in chain if segments and m.words[0] > segments[0].words[0]]
            if later and (found := clauses(tree, segments, later[0])):
                links.append(Link("deixis", later[0], found))
                judged -= {mention.head for mention in chain if mention not in later}
            elif segments or (chain and chain[0].attributes.get("antetype") == "event"):
                judged -= {m.head for m in chain[:1]}  # it points forward, or to nothing marked
            chains.append(chain)
        known = {mention.words: mention for chain in chains for mention in chain}
        chains += [[piece] for piece in pieces if known.setdefault(piece.words, piece) is piece]
        for link in links:
            if link.kind == "split":
                link.antecedents = [known[part.words] for part in link.antecedents]
        for mention in document.mentions:
            mention.attributes = {}
        keep(document, chains, links)
        document.metadata["judged"] |= {
            "bridging": [],
            "split": sorted(judged),
            "deixis": sorted(judged),
            "expletive": [i for i in marked if document.words[i].form.lower() == "it"],
        }
        yield document


def _german_links(source: Document) -> None:
    """Take the clauses and the parts of plurals out of the chains, and say which words teach."""
    for word in source.words:
        joins = word.form in COORDINATORS or not any(map(str.isalnum, word.form))
        word.upos = "CCONJ" if joins else None
    marked = {guessed_head(m) for m in source.mentions if m.form == "nominal"}
    judged, links, chains = set(marked), [], []
    for entity in source.entities:
        chain = [mention for mention in entity.mentions if mention.form == "nominal"]
        parts, rest = _plural(source, chain)
        if len(parts) < 2:
            chain = parts + rest
        elif len({part.text for part in parts}) == len(parts):  # else a whole chain, not its parts
            links.append(Link("split", rest[0], parts))
            chains += [[part] for part in parts]
            chain = rest
        segments = [mention for mention in entity.mentions if mention.form != "nominal"]
        if later := [m for m in chain if segments and m.words[0] > segments[0].words[0]]:
            links.append(deixis(later[0], segments))
            judged -= {guessed_head(m) for m in chain if m not in later}
        elif segments or (chain and chain[0].attributes.get("antetype") == "event"):
            judged -= {*map(guessed_head, chain[:1])}
        chains.append(chain)
    keep(source, chains, links)
    source.metadata["judged"] = {
        "split": judged,
        "deixis": judged,
        "expletive": [i for i in marked if source.words[i].form.lower() == "es"],
    }


def parcorfull_de(root: Path) -> Iterator[Document]:
    """The German part, converted as the English one is, and with the same ids.

    Only marked noun phrases are judged, each at its first noun. One news text cannot be read.
    """
    for path in sorted((root / "parcorfull/corpus").glob("*/DE/*.mmax")):
        if (id := f"{path.parts[-3]}-{path.stem}") != BROKEN:
            source = antecede.read(path)[0]
            _german_links(source)
            yield drop_prepositions(retyped(source, id, "de"))


READERS = {"parcorfull": parcorfull, "parcorfull_de": parcorfull_de}
