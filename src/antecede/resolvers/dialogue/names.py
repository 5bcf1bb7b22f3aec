"""Parse personal names into a title and tokens."""

from collections import defaultdict
from typing import NamedTuple

from antecede.document import Document, Mention
from antecede.document.names import find_name_words, normalize_word, starts_with_common_word
from antecede.resolvers.dialogue.lexicon import Lexicon


class Name(NamedTuple):
    title: str
    tokens: tuple[str, ...]


def parse_name(mention: Mention, lexicon: Lexicon) -> Name | None:
    """Return the title and the lower-case tokens of the singular name that heads `mention`."""
    words = mention.document.words
    head = words[mention.head]
    if mention.form != "nominal" or head.upos == "PRON" or "Number=Plur" in (head.feats or ""):
        return None
    is_title = normalize_word(head) in lexicon.titles
    if not is_title and not head.form[:1].isupper():
        return None
    indices = find_name_words(mention)
    if indices is None and is_title:  # a title that the parser took for a common noun
        following = (i for i in mention.words[:6] if i > mention.head)
        names = [i for i in following if words[i].upos == "PROPN" and words[i].deprel == "flat"]
        indices = range(names[0], names[-1] + 1) if names else None
    if indices is None:
        return None
    start = indices.start
    if start > mention.words[0] and words[start - 1].form == ".":
        start -= 1
    if start > mention.words[0] and normalize_word(words[start - 1]) in lexicon.titles:
        start -= 1
    if any(words[i].upos == "CCONJ" for i in range(mention.words[0], indices.stop)):
        return None  # Mr. and Mrs. Bennet
    forms = [normalize_word(word).strip("_*") for word in words[start : indices.stop]]
    forms = [form for form in forms if form[:1].isalpha()]
    titles = [index for index, form in enumerate(forms[:-1]) if form in lexicon.titles]
    title, tokens = (forms[titles[-1]], forms[titles[-1] + 1 :]) if titles else ("", forms)
    return Name(title, tuple(tokens)) if tokens else None


def collect_person_names(document: Document, lexicon: Lexicon) -> dict[Name, list[Mention]]:
    """Return the mentions of each name that has a title or is mostly typed as a person."""
    mentions: dict[Name, list[Mention]] = defaultdict(list)
    for mention in document.mentions:
        if mention.entity is not None and (name := parse_name(mention, lexicon)):
            mentions[name].append(mention)
    for name, group in list(mentions.items()):
        remainder = Name("", name.tokens[1:])
        if not name.title and remainder in mentions and all(map(starts_with_common_word, group)):
            mentions[remainder] += mentions.pop(name)
    return {
        name: group
        for name, group in mentions.items()
        if name.title or 2 * sum(m.attributes.get("type") == "person" for m in group) >= len(group)
    }
