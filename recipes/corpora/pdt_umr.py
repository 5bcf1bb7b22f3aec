"""Czech PDT-UMR, whose mentions are nodes of meaning graphs, as one-word mentions and zeros."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from unicodedata import normalize
from zlib import crc32

from antecede.document import Document, Entity
from corpora.common.links import groups
from corpora.common.retokenising import retokenised
from corpora.common.zeros import add_zeros

_TRAINING_WORDS = 250_000
_NOMINATIVE = re.compile("já|ty|on[aoiy]?|my|vy")
_PRONOUN = re.compile(
    _NOMINATIVE.pattern + "|m[ně]?[eěi]|mě|mnou|t[ěi]|teb[eě]|tobě|tebou|[nv]á(s|m|mi)|ho|mu"
    "|je(ho|mu|j|jich)?|j[ií](ch|m|mi)?|n[ěií](ho|mu|j|m|ch|mi)?|její(ho|mu|m|ch|mi)?"
    "|s[ei]|sebe|sobě|sebou|(m|tv|sv)(ůj|oj[eií]\\w{0,2}|[áéý](ho|mu|m|ch|mi)?|ou)"
    "|[nv]aš(e|i|í|eho|emu|em|ím|ich|im|imi)|[nv]áš"
)
_RELATIVE = re.compile(r"kter\w+|(je|ji|jí|ně|ni|ní)\w{0,4}ž|což|č\w{2,3}ž")
_MODAL = re.compile(
    r"(ne)?(mus[íe]\w*|m[ůo][žh]\w+|ch[ct]\w+|sm[íě]\w*|m[áa](m|š|me|te|jí)?|měl\w?)"
)
_FUNCTION = re.compile(
    r"\W+|[ksvz]e?|[aiou]|na|do|od|po|pro|při|za|před|nad|pod|bez|mezi|přes|proti|podle|než|jako"
    r"|že|aby\w*|kdy\w+|by|bych\w*|byste|js[emiot]+u?|li"
)
_PASSIVE = re.compile(r"\w+([áeě]n|[iyu]t|at)[aoiy]?")


@dataclass(eq=False)
class _Node:
    concept: str
    values: dict[str, str] = field(default_factory=dict)
    below: list[tuple[str, _Node]] = field(default_factory=list)
    above: list[tuple[str, _Node]] = field(default_factory=list)
    tokens: list[int] = field(default_factory=list)

    def child(self, role: str) -> _Node | None:
        return next((node for own, node in self.below if own == role), None)


def _graph(block: str, offset: int) -> dict[str, _Node]:
    graph = block.partition("# sentence level graph:")[2].partition("# alignment:")[0]
    nodes = {name: _Node(concept) for name, concept in re.findall(r"\((\w+) / ([^\s)]+)", graph)}
    stack: list[_Node] = []
    pieces = r'(?::(\S+)\s+)?\((\w+) / [^\s)]+|:(\S+)\s+("[^\n]*"|[^\s)]+)|\)'
    for role, name, attribute, value in re.findall(pieces, graph):
        node = nodes.get(name or value)
        if node and stack:
            stack[-1].below.append((role or attribute, node))
            node.above.append((role or attribute, stack[-1]))
        if name:
            stack.append(nodes[name])
        elif not attribute:
            del stack[-1:]
        elif not node and stack:
            stack[-1].values[attribute] = value
    for name, ranges in re.findall(r"(?m)^(\w+): (\d+-\d+.*)$", block):
        for first, last in re.findall(r"(\d+)-(\d+)", ranges):
            if name in nodes and first != "0":
                nodes[name].tokens += range(offset + int(first) - 1, offset + int(last))
    return nodes


def _plain(form: str) -> str:
    return re.sub("[\u0300-\u036f]", "", normalize("NFD", form.lower()))


def _shared_start(a: str, b: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, a, b, strict=False)))


def _content(node: _Node, forms: list[str]) -> int | None:
    """The aligned token most like the concept. Ties go to the last that is no function word."""
    if node.concept == "identity-91" and (first := node.child("ARG1")):
        return _content(first, forms)
    lemma = _plain(node.concept)

    def rank(index: int) -> tuple[int, bool, bool, int]:
        form, plain = forms[index], _plain(forms[index])
        stem = max(_shared_start(lemma, own) for own in (plain, plain.removeprefix("ne")))
        pronoun = bool(_PRONOUN.fullmatch(form) or _RELATIVE.fullmatch(form))
        if node.concept == "entity":
            return pronoun, not _FUNCTION.fullmatch(form), True, -index
        function = bool(_FUNCTION.fullmatch(form)) or pronoun
        return stem if stem > 1 and not function else 0, not function, form.isalnum(), index

    if not node.tokens and (name := node.child("name")):
        return _content(name, forms)
    best = max(node.tokens, key=rank, default=None)
    return (
        None if node.concept == "entity" and best is not None and not any(rank(best)[:2]) else best
    )


def _pronouns(node: _Node, forms: list[str], word: int | None) -> list[int]:
    """Further pronouns, which the graph has folded into their antecedent's node."""
    if "aspect" in node.values or word is None:
        return []
    return [
        index
        for index in node.tokens
        if index != word
        and (_PRONOUN.fullmatch(forms[index]) or _RELATIVE.fullmatch(forms[index]))
        and not (forms[index] == "se" and forms[index + 1][0] in "szšžvm" and index < word)
    ]


def _is_finite(node: _Node) -> bool:
    return bool(node.tokens) and {"aspect", "refer-number"} <= node.values.keys()


def _subject(verb: _Node, forms: list[str]) -> _Node | None:
    """The actor, or a passive's patient, unless it disagrees with the verb."""
    own = [forms[index] for index in verb.tokens]
    word = forms[_content(verb, forms)]
    copula = any(re.fullmatch(r"(ne)?(je|ní|js\w+|byl\w?|bud\w+|být)", form) for form in own)
    passive = copula and _PASSIVE.fullmatch(word) and not verb.concept.startswith(word + "-")
    node = verb.child("ARG1" if passive else "ARG0")
    if node is None or (word.endswith("lo") and "se" in own):
        return None
    if node.concept == "entity" and not node.tokens and not node.values:
        return None  # a generic actor
    names = ("refer-number", "refer-person")
    clash = any(node.values.get(n, v) != v for n in names if (v := verb.values.get(n)))
    return None if clash else node


def _clause_head(verb: _Node, forms: list[str]) -> int:
    """As in UD, a modal heads its clause and a copula does not."""
    word = _content(verb, forms)
    if modals := [i for i in verb.tokens if i != word and _MODAL.fullmatch(forms[i])]:
        return modals[0]
    predicate = verb.child("ARG1") if verb.concept.startswith("být-") else None
    while predicate and predicate.child("op1") and predicate.concept in ("and", "or", "but-91"):
        predicate = predicate.child("op1")
    found = predicate and "aspect" not in predicate.values and _content(predicate, forms)
    return found or word


def _zero_governors(node: _Node, forms: list[str], overt: list[int]) -> list[int]:
    """The finite clauses whose subject it is, less those where it is written or shared."""
    verbs = {verb: _content(verb, forms) for _, verb in node.above if _is_finite(verb)}
    written = set()
    for index in overt:
        form = forms[index]
        if verbs and (_NOMINATIVE.fullmatch(form) or not _PRONOUN.fullmatch(form)):
            between = {v: forms[min(index, at) : max(index, at)] for v, at in verbs.items()}
            written.add(min(verbs, key=lambda v: (between[v].count(","), len(between[v]))))
    if node.concept != "entity" and not overt:
        return []
    own = sorted((v for v in verbs if _subject(v, forms) is node), key=verbs.__getitem__)
    found, joined = [], set()
    for verb in sorted(own, key=lambda verb: verb not in written):
        coordinations = {above for role, above in verb.above if role.startswith("op")}
        if verb not in written and not coordinations & joined:
            found.append(_clause_head(verb, forms))
        joined |= coordinations
    return found


def _document(path: Path) -> Document:
    content = path.read_text("utf-8")
    sentences, forms, nodes = [], [], {}
    for block in content.split("# :: snt")[1:]:
        if tokens := re.search(r"(?m)^Words:(.*)", block)[1].split():
            nodes.update(_graph(block, len(forms)))
            sentences.append(tokens)
            forms += [token.lower() for token in tokens]
    forms.append(".")
    id = f"{path.parent.name}-{path.stem.removeprefix('czech_')}"
    document, place = retokenised(id, "cs", sentences)
    same: list[tuple[_Node | int, _Node | int]] = [
        (nodes[a], nodes[b])
        for a, b in re.findall(r"\((\w+) :same-entity (\w+)\)", content)
        if a in nodes and b in nodes
    ]
    zeros = defaultdict(list)
    for node in nodes.values():
        word = _content(node, forms)
        overt = [] if word is None else [word, *_pronouns(node, forms, word)]
        same += [(node, node), *((node, place[index][0]) for index in overt)]
        if "aspect" not in node.values:
            zeros[node] = [(place[i][0], "nsubj") for i in _zero_governors(node, forms, overt)]
    entities, pending = [], []
    for group in groups(same):
        words = [item for item in group if isinstance(item, int)]
        own = [zero for item in group for zero in zeros.get(item, ())]
        if own or len(words) > 1:
            entities.append(entity := Entity([document.mention([i], i) for i in words]))
            pending += [(zero, entity) for zero in own]
    document.annotate(entities)
    add_zeros(document, pending)
    return document


def pdt_umr(root: Path) -> Iterator[Document]:
    """Chains of one-word mentions from `:same-entity`; training stops at 250,000 words.

    A node's mention is the aligned word most like its concept: an apposition's is that of its
    first part, and a coordination's is its conjunction. Personal, possessive, reflexive and
    relative pronouns aligned to the same node are further mentions of it. A node that is the
    subject of a finite clause without being written there is a zero on that clause's head;
    conjuncts share one. Other unaligned nodes leave their chains. Only zeros can be singletons.
    """
    for part in ("train", "dev", "test"):
        words, paths = 0, (root / "cs-pdt-umr" / part).glob("*.umr")
        for path in sorted(paths, key=lambda path: crc32(path.name.encode())):
            if words < _TRAINING_WORDS:
                yield (document := _document(path))
                words += len(document.words)


READERS = {"pdt_umr": pdt_umr}
