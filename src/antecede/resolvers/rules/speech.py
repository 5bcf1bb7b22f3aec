"""Who speaks and who is spoken to, in turns and in quotations."""

from collections.abc import Iterator, Sequence

from antecede.resolvers.inputs import Prepared
from antecede.resolvers.rules.markables import Markable
from antecede.resolvers.rules.nodes import Node
from antecede.resolvers.rules.settings import Speech

_LONGEST = 400  # words, after which a quotation is taken to lack its closing mark
_NEAR = 25  # words between a quotation and the verb that reports it


def add_voices(
    prepared: Prepared, nodes: Sequence[Node], markables: Sequence[Markable], speech: Speech
) -> None:
    """Give the same `voice` to the *I*, *you* and names of one person, and another to *we*."""
    sentences = prepared.document.sentences
    speakers = {_key(sentence.speaker) for sentence in sentences if sentence.speaker}
    quoted, sources = _voices_in_quotations(prepared, nodes, speech)
    for markable in markables:
        head = markable.head
        speaker = _key(sentences[head.sentence].speaker or "the writer")
        hearer = _key(prepared.addressees[head.sentence] or "the reader")
        if head.index in quoted:
            markable.quoted, (speaker, hearer) = "yes", quoted[head.index]
        if markable.coordinated == "yes":
            continue
        if markable.person == "per1" and markable.number == "plur":
            markable.voice = f"with {speaker}"
        elif head in sources and markable.person == "per3":
            markable.voice = sources[head]
        elif markable.person == "per1":
            markable.voice = speaker
        elif markable.person == "per2" or head.relation == "vocative":
            markable.voice = hearer
        elif markable.form == "proper" and _key(markable.string) in speakers:
            markable.voice = _key(markable.string)


def _key(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def _voices_in_quotations(
    prepared: Prepared, nodes: Sequence[Node], speech: Speech
) -> tuple[dict[int, tuple[str, str]], dict[Node, str]]:
    """The speaker and hearer of each quoted word, and the subjects that name the speakers."""
    words, text = prepared.document.words, prepared.document.text
    quotations = list(_quotations(prepared, nodes, speech.quotes))
    inside = {index for quotation in quotations for index in quotation}
    voices: dict[int, tuple[str, str]] = {}
    sources: dict[Node, str] = {}
    speaker, hearer, end = "#first", "#second", 0
    for quotation in quotations:
        own = nodes[quotation.start : quotation.stop]
        source = _source(nodes, quotation, inside, speech)
        if not source and not any(node.relation == "nsubj" or not node.parent for node in own):
            continue  # a title or a term
        if source and "Person=1" in source.feats:
            narrator = prepared.document.sentences[source.sentence].speaker
            named = _key(narrator or "the writer")
        elif source:
            named = sources.setdefault(source, f"#{source.index}")
        else:  # a new paragraph is a reply
            named = hearer if "\n\n" in text[end : words[quotation.start].start] else speaker
        if named != speaker:
            speaker, hearer = named, speaker
        voices |= dict.fromkeys(quotation, (speaker, hearer))
        end = words[quotation.stop - 1].end
    return voices, sources


def _quotations(prepared: Prepared, nodes: Sequence[Node], marks: list[str]) -> Iterator[range]:
    words, text = prepared.document.words, prepared.document.text
    closers = {pair[:1]: pair[-1:] for pair in marks}
    start, awaited = 0, ""
    for node in nodes:
        if node.upos != "PUNCT":
            continue
        word = words[node.index]
        spaced_before = not text[word.start - 1 : word.start].strip()
        spaced_after = not text[word.end : word.end + 1].strip()
        if node.text == awaited and (spaced_after or not spaced_before):
            if node.index - start <= _LONGEST:
                yield range(start, node.index + 1)
            awaited = ""
        elif node.text in closers and (spaced_before or not spaced_after):
            if awaited == closers[node.text] and node.index - start <= _LONGEST:
                yield range(start, node.index)  # it goes on in the next paragraph
            if awaited in ("", closers[node.text]) or node.index - start > _LONGEST:
                start, awaited = node.index, closers[node.text]


def _source(
    nodes: Sequence[Node], quotation: range, quoted: set[int], speech: Speech
) -> Node | None:
    """The subject of the nearest verb of speech in the quotation's first or last sentence."""
    ends = nodes[quotation.start].sentence, nodes[quotation.stop - 1].sentence
    after = nodes[quotation.stop : quotation.stop + _NEAR]
    before = nodes[max(quotation.start - _NEAR, 0) : quotation.start]
    near = [(n.index - quotation.stop, n) for n in after]
    near += [(quotation.start - n.index, n) for n in before]
    for _, verb in sorted(near, key=lambda pair: pair[0]):
        if verb.sentence in ends and verb.index not in quoted and speech.verbs(verb):
            subject = verb.child("nsubj") or (verb.parent and verb.parent.child("nsubj"))
            if subject and subject.index not in quoted:
                return subject
    return None
