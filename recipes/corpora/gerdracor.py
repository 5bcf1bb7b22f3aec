"""Read acts of GerDraCor-Coref from its UIMA XMI files."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from antecede.document import Document, Entity, Link, Mention, Sentence, Span
from antecede.formats.chains import nearest_earlier
from antecede.formats.from_spans import with_sentences, words_in
from corpora.common.german import deixis, drop_prepositions
from corpora.common.links import keep, points_back
from corpora.common.retokenising import tokenise

ID = "{http://www.omg.org/XMI}id"
LEAST_ABSTRACT = 5  # non-nominal mentions in an act that was annotated for them
LONGEST = 24_000  # characters of an act
WIDEST_GAP = 3000  # characters between the mentions of an annotated passage


def _span(element: Element) -> Span:
    return int(element.attrib["begin"]), int(element.attrib["end"])


def _abstract(mention: Element) -> bool:
    return bool(re.search(r"(?i)non.?nominal", " ".join(mention.itertext())))


def _annotated(elements: dict[str, list[Element]]) -> list[Element]:
    """The longest run of mentions in speeches. The file holds the whole play, with stray marks."""
    unspoken = _unspoken(elements)
    runs: list[list[Element]] = []
    for mention in sorted(elements["Mention"], key=_span):
        if (start := _span(mention)[0]) not in unspoken:
            if not runs or start - _span(runs[-1][-1])[0] > WIDEST_GAP:
                runs.append([])
            runs[-1].append(mention)
    return max(runs, key=len)


def _unspoken(elements: dict[str, list[Element]]) -> set[int]:
    parts = (own for own in elements["XMLElement"] if own.get("Tag") in ("speaker", "stage"))
    return {index for part in parts for index in range(*_span(part))}


def _speeches(
    elements: dict[str, list[Element]], span: Span
) -> tuple[str, dict[int, int], dict[int, str | None]]:
    """The spoken text in the span, each character's new offset, and who speaks from where on."""
    play = elements["Sofa"][0].attrib["sofaString"]
    speeches = (own for own in elements["XMLElement"] if own.get("Tag") == "sp")
    inside = (own for own in speeches if _span(own)[1] > span[0] and _span(own)[0] < span[1])
    unspoken = _unspoken(elements)
    text, place, speakers = "", {}, {}
    for speech in sorted(inside, key=_span):
        if len(text) > LONGEST:
            break
        who = re.search(r'who="#?([^"]*)', speech.get("Attributes", ""))
        speakers[len(text)] = who[1] if who else None
        for index in range(*_span(speech)):
            if index not in unspoken and not play[index].isspace():
                place[index] = len(text)
                text += play[index]
            elif text[-1:].strip():
                text += " "
        text = text.rstrip() + "\n"
    return text, place, speakers


def _add_sentences(document: Document, speakers: dict[int, str | None]) -> None:
    turns = {(words_in(document, [(i, i + 1)]) or [-1])[0]: who for i, who in speakers.items()}
    starts = {s.start for s in with_sentences(document).sentences} | turns.keys() - {-1}
    speaker = None
    for start, end in pairwise(sorted({*starts, len(document.words)})):
        speaker = turns.get(start, speaker)
        document.sentences.append(Sentence(start, end, speaker=speaker))


def _act(id: str, elements: dict[str, list[Element]]) -> Document:
    marked = _annotated(elements)
    text, place, speakers = _speeches(elements, (_span(marked[0])[0], _span(marked[-1])[1]))
    document = Document(text, id, "de")
    spans: dict[Span, Element] = {}
    for element in marked:
        if own := [place[i] for i in range(*_span(element)) if i in place]:
            spans.setdefault((own[0], own[-1] + 1), element)
    tokenise(document, (i for span in spans for i in span))
    entities: dict[str, Entity] = defaultdict(lambda: Entity([]))
    segments: dict[str, list[Mention]] = defaultdict(list)
    for span, element in spans.items():
        if words := words_in(document, [span]):
            key = element.attrib["Entity"]
            own_list = segments[key] if _abstract(element) else entities[key].mentions
            own_list.append(document.mention(words))
    document.annotate(entities.values())
    links = []
    for key, clauses in segments.items():
        if later := [m for m in entities[key].mentions if m.words[0] > clauses[0].words[-1]]:
            links.append(deixis(later[0], clauses))
    arrays = {array.get(ID): array.get("elements", "") for array in elements["FSArray"]}
    for group in elements["EntityGroup"]:
        members = group.get("Members", "")
        parts = [entities[key] for key in dict.fromkeys(arrays.get(members, members).split())]
        if (plural := entities[group.attrib[ID]].mentions) and all(p.mentions for p in parts):
            link = Link("split", plural[0], [nearest_earlier(part, plural[0]) for part in parts])
            links += [link] if points_back(link) else []
    keep(document, (entity.mentions for entity in entities.values()), links)
    _add_sentences(document, speakers)
    return drop_prepositions(document)


def gerdracor(root: Path) -> Iterator[Document]:
    """The start of each single act that marks abstract anaphora. The full plays are left out.

    A speech is a line of text with a speaker; speakers' labels and stage directions are dropped,
    and sentence breaks are guessed. A group whose members were all named before it is a split
    link, and the first noun phrase after a non-nominal mention of its entity is discourse deixis.
    """
    for path in sorted((root / "de-gerdracor-coref/xmi").glob("*_Act*.xmi")):
        elements = defaultdict(list)
        for element in ElementTree.parse(path).getroot():
            elements[element.tag.rpartition("}")[2]].append(element)
        if sum(map(_abstract, elements["Mention"])) >= LEAST_ABSTRACT:
            yield _act(path.stem, elements)


READERS = {"gerdracor": gerdracor}
