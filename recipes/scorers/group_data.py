"""Resolved documents with their gold groups, from GUM, RuCoCo and PDNC."""

import os
from dataclasses import dataclass
from pathlib import Path

import antecede
from antecede import Document, Mention
from antecede.languages import Language, load_language
from antecede.resolvers.dialogue import resolve_dialogue
from antecede.resolvers.options import THRESHOLD
from scorers import pdnc
from scorers.cache import WORK_DIRECTORY, load_unrefined, strip_annotation

RUCOCO_TRAIN_DOCUMENTS = 130


@dataclass
class GroupExample:
    document: Document
    language: Language
    groups: dict[Mention, set[object]]
    """The gold members of each anaphor."""
    referents: dict[Mention, object]
    """The gold entity of each mention that has one."""
    only_quotations: bool = False
    """Whether only the mentions inside quotations are annotated."""

    @property
    def weight(self) -> int:
        """PDNC has most of the groups, but only those in dialogue, so other data is repeated."""
        return 1 if self.only_quotations else 3

    def is_member(self, anaphor: Mention, mention: Mention) -> bool:
        return self.referents.get(mention) in self.groups.get(anaphor, ())

    def is_group(self, anaphor: Mention, members: tuple[Mention, ...]) -> bool:
        referents = [self.referents.get(member) for member in members]
        expected = self.groups.get(anaphor, set())
        return len(referents) == len(expected) and set(referents) == expected


def resolve_corpus(name: str, model: str) -> list[tuple[Document, Document]]:
    """Return pairs of key and response. Of training data, only documents with a group are kept."""
    keys = antecede.read(WORK_DIRECTORY / "data" / f"{name}.jsonl")
    if name.endswith(("-train", "-open")):
        keys = [key for key in keys if any(link.kind == "split" for link in key.links)]
    if name.startswith("rucoco"):
        keys = [_read_rucoco(key.id) for key in keys[:RUCOCO_TRAIN_DOCUMENTS]]
        code, inputs = "ru", [Document(key.text, key.id) for key in keys]
    else:
        code, inputs = "en", list(map(strip_annotation, keys))
    responses = load_unrefined(name, model, code, lambda: inputs)
    for response in responses:
        resolve_dialogue(response, load_language(code), THRESHOLD)
    return list(zip(keys, responses, strict=True))


def _read_rucoco(document_id: str) -> Document:
    """Read the original file, which also has the groups that precede their members."""
    part, _, stem = document_id.partition("-")
    path = Path(os.environ["ANTECEDE_CORPORA"]) / "ru-rucoco" / part / f"{stem}.json"
    (key,) = antecede.read(path, format="rucoco")
    key.id = document_id
    return key


def load_corpus_examples(name: str, model: str) -> list[GroupExample]:
    examples = []
    for key, response in resolve_corpus(name, model):
        index = pdnc.MentionIndex(response)
        by_span = {(mention.start, mention.end): mention for mention in response.mentions}
        matches = {
            mention: by_span.get((mention.start, mention.end))
            or index.find_mention(mention.head_span)
            for mention in key.mentions
        }
        groups = {
            matches[link.anaphor]: {end.entity for end in link.antecedents}
            for link in key.links
            if link.kind == "split" and link.antecedents[1:]
        }
        referents = {found: gold.entity for gold, found in matches.items() if found}
        examples.append(GroupExample(response, load_language(response.language), groups, referents))
    return examples


def load_novel_example(name: str, model: str) -> GroupExample:
    """A plural mention is an anaphor unless its antecedent denotes the same characters."""
    novel, language = pdnc.read_novel(name), load_language("en")
    document = pdnc.resolve_novel(novel, model)
    resolve_dialogue(document, language, THRESHOLD)
    index, characters = pdnc.MentionIndex(document), pdnc.map_entities(novel, document)
    plurals = {
        mention: set(referents)
        for quotation in novel.quotations
        for span, referents in quotation.mentions.items()
        if len(set(referents)) > 1 and (mention := index.find_mention(span))
    }
    groups = {m: members for m, members in plurals.items() if plurals.get(m.antecedent) != members}
    referents = {m: character for entity, character in characters.items() for m in entity.mentions}
    return GroupExample(document, language, groups, referents, only_quotations=True)
