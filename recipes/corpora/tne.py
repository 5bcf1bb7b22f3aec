"""Read TNE, for its chains and as a source of bridging."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from antecede.document import Document, Entity, Link, Mention
from antecede.formats.from_spans import words_in
from corpora.common.english import from_spans

PRONOUN = re.compile(
    "i|me|my|we|us|our|your?|he|him|his|she|her|its?|the(y|m|ir|se)|this|that|those|who(m|se)?|which"
)
PART_OF = ("of", "member(s) of")


def _needs_anchor(mention: Mention) -> bool:
    """Whether it is a new common noun phrase that does not say itself what it belongs to."""
    document, (start, end) = mention.document, mention.spans[0]
    head = document.words[mention.head].form
    return (
        document.entities[mention.entity or 0].mentions[0] is mention
        and head.islower()
        and not PRONOUN.fullmatch(head)
        and not PRONOUN.fullmatch(document.words[mention.words[0]].form.lower())
        and not re.search(r"['’]s\b|s['’] | of ", document.text[max(start - 4, 0) : end + 4])
    )


def _stated(anaphor: Mention, entity: Entity) -> bool:
    """Whether the entity is named within the anaphor or right beside it."""
    text = anaphor.document.text
    for mention in entity.mentions:
        (_, end), (start, _) = sorted([anaphor.spans[0], mention.spans[0]])
        named = mention.document.words[mention.head].form in anaphor.text.split()[:-1]
        if named or re.fullmatch(r",? ?(\w+ )?", text[end:start]):
            return True
    return False


def tne(root: Path) -> Iterator[Document]:
    """Base noun phrases, their chains, and as bridging the links by "of" that the text implies.

    Any one of a link's antecedents is right. Records are upstream's, keyed by id, or plain lists.
    """
    for path in sorted((root / "tne/data").glob("*.jsonl")):
        part = path.stem.partition("-")[0]
        for record in map(json.loads, path.read_text("utf-8").strip().split("\n")):
            phrases, groups, relations = record["nps"], record["coref"], record["np_relations"]
            if isinstance(phrases, dict):
                phrases = [(id, np["first_char"], np["last_char"]) for id, np in phrases.items()]
                groups = [group["members"] for group in groups]
                relations = [(r["anchor"], r["complement"], r["preposition"]) for r in relations]
            spans = {id: ((start, end), None) for id, start, end, *_ in phrases}
            left = dict(spans)
            chains = [[left.pop(id) for id in ids if id in left] for ids in groups]
            chains += [[span] for span in left.values()]
            document = from_spans(f"{part}-{record['id']}", record["text"], chains)
            for mention in document.mentions:
                worded = [i for i in mention.words if document.words[i].form[0].isalnum()]
                mention.head, mention.head_stated = (worded or mention.words)[-1], True
            placed = {mention.words: mention for mention in document.mentions}
            named = {id: placed.get((*words_in(document, [s]),)) for id, (s, _) in spans.items()}
            owners = defaultdict(set)
            for anchor, complement, preposition in relations:
                anaphor, owner = named.get(anchor), named.get(complement)
                if preposition in PART_OF and anaphor and owner and owner.entity != anaphor.entity:
                    owners[anaphor].add(document.entities[owner.entity or 0])
            links = []
            for anaphor, entities in owners.items():
                earlier = [m for e in entities for m in e.mentions if m.head < anaphor.words[0]]
                stated = any(_stated(anaphor, entity) for entity in entities)
                if earlier and not stated and _needs_anchor(anaphor):
                    links.append(Link("bridging", anaphor, sorted(earlier, key=lambda m: m.id)))
            document.annotate(document.entities, links=links)
            kinds = "split", "deixis", "sense", "ellipsis", "connective", "expletive"
            document.metadata["judged"] = {kind: [] for kind in kinds}
            yield document


READERS = {"tne": tne}
