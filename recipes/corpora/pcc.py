"""Read the Potsdam Commentary Corpus: coreference, connectives, and heads from its syntax."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

import antecede
from antecede.document import ROOT, Document, Link, Mention
from antecede.document.words import tree_head
from corpora.common.german import drop_prepositions, without_groups
from corpora.common.links import connectives, keep
from corpora.common.retokenising import retyped
from corpora.common.words import aligned, trimmed

NOUNS = ("NN", "NE", "PN", "MPN", "NP", "CNP", "PPER", "PDS", "PIS", "PRELS", "PWS", "PRF", "PROAV")
VERBAL = ("VP", "CVP", "VZ", "VV", "VA", "VM")
BEFORE, AFTER = ("APPR", "KOKOM"), ("APPO", "APZR")


def _head_child(category: str, children: list[tuple[str, str, str]]) -> str:
    """Choose among (edge label, category, id) as Universal Dependencies does: the content word."""

    def having(label: str, *tags: str) -> list[str]:
        return [id for own, tag, id in children if own == label and tag.startswith(tags or "")]

    choices = having("OC", *VERBAL) if having("HD", "VA", "VM") or not having("HD") else []
    if category in ("NP", "PP"):
        choices = having("NK", *NOUNS) or having("PH") or having("NK")[::-1]
    elif having("HD", "VA") or not having("HD"):
        choices += having("PD")
    return (choices or having("HD") or having("CJ") or [children[0][2]])[0]


def _add_syntax(document: Document, path: Path) -> None:
    """Give the words their TIGER tags, and the heads that follow from the phrases."""
    tree = ElementTree.parse(path)
    terminals = list(tree.iter("t"))
    forms = [terminal.attrib["word"] for terminal in terminals]
    place = aligned(forms, [word.form for word in document.words])
    words = {terminals[number].attrib["id"]: index for number, index in place.items()}
    nodes = {node.attrib["id"]: node for node in (*terminals, *tree.iter("nt"))}
    tags = {id: node.get("pos") or node.get("cat", "") for id, node in nodes.items()}
    for id, index in words.items():
        document.words[index].xpos, document.words[index].head = tags[id], ROOT
        document.words[index].upos = "PUNCT" if tags[id].startswith("$") else None

    def head(id: str) -> int | None:
        edges = [(edge.attrib["label"], edge.attrib["idref"]) for edge in nodes[id].findall("edge")]
        if not edges:
            return words.get(id)
        heads = {child: head(child) for _, child in edges}
        top = heads[_head_child(tags[id], [(label, tags[child], child) for label, child in edges])]
        for index in heads.values():
            if index is not None and index != top:
                document.words[index].head = top
        return top

    for id in nodes.keys() - {edge.attrib["idref"] for edge in tree.iter("edge")}:
        head(id)


def _state_head(mention: Mention, near: int) -> None:
    """Take the word with most of the mention below it, in its sentence nearest to a word."""
    document = mention.document
    own = min(
        (s for s in document.sentences if any(s.start <= i < s.end for i in mention.words)),
        key=lambda s: max(s.start - near, near - s.end + 1),
    )
    inside = {i for i in mention.words if own.start <= i < own.end}
    tops = []
    for index in trimmed(document.words, inside):
        for _ in inside:
            index = above if (above := document.words[index].head) in inside else index
        if document.words[index].upos != "PUNCT":
            tops.append(index)
    if mention.form == "nominal":  # a phrase's words may all hang from a word outside it
        tops = [i for i in tops if document.words[i].xpos in NOUNS] or tops[::-1]
    mention.head = max(tops, key=tops.count, default=tree_head(document.words, mention.words))
    mention.head_stated = True


def _connectives(document: Document, path: Path) -> list[Link]:
    tree = ElementTree.parse(path)
    tokens = list(tree.iter("token"))
    place = aligned([token.text or "" for token in tokens], [word.form for word in document.words])
    words = {tokens[number].get("id"): index for number, index in place.items()}

    def listed(elements: Iterable[ElementTree.Element]) -> list[int]:
        return [words[id] for element in elements if (id := element.get("id")) in words]

    relations = (
        (
            listed(relation.iter("connective_token")),
            listed(relation.iter("ext_arg_token")),
            listed(relation.iter("int_arg_token")),
            [relation.get("pdtb3_sense", "")],
        )
        for relation in tree.iter("relation")
        if relation.get("type") == "explicit"
    )
    return connectives(document, relations)


def pcc(root: Path) -> Iterator[Document]:
    """The MMAX2 chains with their singletons, groups as split links, and explicit connectives.

    A mention loses the adpositions that the treebank tags at its edges. Heads follow from the
    treebank's phrases. A pronominal adverb stays what each layer calls it: connective, mention or
    both. A connective's external argument is its first, and the internal one its second.
    """
    for path in sorted((root / "de-pcc/coreference-mmax").glob("*.mmax")):
        source = antecede.read(path)[0]
        _add_syntax(source, root / "de-pcc/syntax" / f"{path.stem}.xml")
        for mention in source.mentions:
            words = list(mention.words)
            while words[1:] and source.words[words[0]].xpos in BEFORE:
                del words[0]
            while words[1:] and source.words[words[-1]].xpos in AFTER:
                del words[-1]
            mention.words = tuple(words)
        chains, links = without_groups(source)
        links += _connectives(source, root / "de-pcc/connectives" / f"{path.stem}.xml")
        keep(source, chains, links)
        near = {end: link.anaphor.words[0] for link in links for end in link.antecedents}
        near |= {link.host: link.anaphor.words[0] for link in links if link.host}
        for mention in source.mentions:
            segment = mention.form == "segment"
            _state_head(mention, near.get(mention, 0) if segment else mention.words[0])
        for word in source.words:
            word.form = word.form.replace("_", " ")
        yield drop_prepositions(retyped(source, path.stem, "de"))


READERS = {"pcc": pcc}
