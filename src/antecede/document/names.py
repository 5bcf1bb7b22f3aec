"""Extract proper names from mentions, and choose an entity's name and aliases.

Parse trees are unreliable inside names, so a name is the run of capitalised words around the
mention's head. The tree only decides what is a title or a coordination.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from antecede.document.words import Span, Word

if TYPE_CHECKING:
    from antecede.document.annotation import Mention

MAX_ALIAS_DISTANCE = 7  # words, as in "Clemens, known as Mark Twain"
LEGAL_SUFFIXES = frozenset([
    "ab", "ag", "as", "asa", "bv", "co", "corp", "gmbh", "inc", "kg", "llc", "llp", "lp", "ltd",
    "na", "nv", "oy", "plc", "pty", "sa", "sarl", "spa", "srl",
])  # fmt: skip
COURTESY_TITLES = frozenset([
    "mr", "mrs", "ms", "miss", "sir", "lady", "lord", "madame", "mme", "frau", "herr",
    "monsieur", "mademoiselle",
])  # fmt: skip
_OFFICES = frozenset([
    "doctor", "professor", "president", "senator", "governor", "mayor", "minister", "chancellor",
    "justice", "general", "captain", "colonel", "queen", "emperor", "princess", "countess", "ceo",
    "executive", "director", "secretary", "chairman",
])  # fmt: skip
_TITLES = {*COURTESY_TITLES, *_OFFICES}
_TITLES.update([
    "dr", "prof", "sen", "rep", "gov", "gen", "capt", "col", "rev", "judge", "king", "prince",
    "count", "pope",
])  # fmt: skip
_PREPOSITIONS = frozenset(["of", "for", "upon", "für"])
_PARTICLES = frozenset([
    "&", "-", "de", "del", "della", "der", "den", "di", "da", "do", "dos", "du", "la", "le", "van",
    "von", "y", "bin", "al",
])  # fmt: skip
_CLOSED_CLASSES = "DET", "PRON", "ADP", "CCONJ", "SCONJ", "AUX", "PUNCT", "PART"
_LANGUAGES_WITH_CAPITALISED_NOUNS = ("de",)
_MAX_NAME_WORDS = 14
_MAX_NAME_CANDIDATES = 20
_RARE_NAME_RATIO = 10
_MIN_ALIAS_CONFIDENCE = 0.8
_NAME_TOKEN = re.compile(r"\w+")
_SENTENCE_OPENING = re.compile(r"""(?:["“‘'„«]|[.!?]\s+|\n\n)\Z""")
_ALIAS_OPENING = re.compile(r"""\((?:[^()"“„«]{0,60}["“„«‘'][*_]{0,2})?\Z""")
_ALIAS_CLOSING = re.compile(r"""[,.]?[*_]{0,2}["”“»’']|\)""")


def normalize_word(word: Word) -> str:
    return word.form.lower().replace(".", "")


def find_name_words(mention: Mention) -> range | None:
    """Return the indices of the proper name in `mention`, without articles, titles or clauses."""
    words, head = mention.document.words, mention.head
    if not _is_name_word(mention, head) or mention.attributes.get("type") == "time":
        return None
    lower = max(mention.words[0], head - _MAX_NAME_WORDS)
    upper = min(mention.words[-1], head + _MAX_NAME_WORDS)
    last = head
    while (index := _find_next_name_word(mention, last, upper)) is not None:
        last = index
    first = head
    while (index := _find_previous_name_word(mention, first, last, lower)) is not None:
        first = index
    if first == last and words[head].upos != "PROPN":
        return None
    if _has_conjunct(mention, last):
        return None
    first = _skip_titles(mention, first, last)
    is_office = head == last or words[head + 1].upos == "ADP"  # the President of Peru
    if _is_person(mention) and is_office and normalize_word(words[head]) in _OFFICES:
        return None
    return range(first, last + 1)


def find_name_span(mention: Mention) -> Span | None:
    """Return the character offsets of the proper name in `mention`."""
    words, indices = mention.document.words, find_name_words(mention)
    return None if indices is None else (words[indices[0]].start, words[indices[-1]].end)


def starts_with_common_word(mention: Mention) -> bool:
    """Return whether the name's first word may owe its capital to starting a sentence or quotation.

    That is taken to be so if the text also has the word in lower case, as in `Dearest Meg`.
    """
    document, indices = mention.document, find_name_words(mention)
    if not indices or len(indices) < 2:
        return False
    word = document.words[indices[0]]
    is_initial = _SENTENCE_OPENING.search(document.text, max(word.start - 4, 0), word.start)
    return bool(is_initial) and f" {word.form.lower()} " in document.text


def _is_name_word(mention: Mention, index: int) -> bool:
    document = mention.document
    word = document.words[index]
    if word.empty or word.upos is None or not any(map(str.isalnum, word.form[:3])):
        return False
    sentence_start = document.sentences[mention.sentence].start if document.sentences else 0
    if word.upos == "PROPN":
        # In text that uses capitals, a lower-case proper noun is a path, URL or identifier.
        is_identifier = word.form.islower() and document.words[sentence_start].form.istitle()
        return "://" not in word.form and not (is_identifier and "@" not in word.form)
    if word.upos in _CLOSED_CLASSES or document.language in _LANGUAGES_WITH_CAPITALISED_NOUNS:
        return False
    if not word.form[0].isupper():
        return False
    neighbours = document.words[max(index - 1, 0) : index + 2]
    if sum(item.form.isupper() for item in neighbours) > 1 and word.form.isupper():
        return False  # in an all-caps passage, capitals say nothing
    if index != sentence_start:
        return True
    precedes_capital = neighbours[-1].form[:1].isupper()
    return precedes_capital and (word.upos == "NOUN" or (word.lemma or "")[:1].isupper())


def _is_person(mention: Mention) -> bool:
    return mention.attributes.get("type") == "person"


def _find_next_name_word(mention: Mention, last: int, upper: int) -> int | None:
    words = mention.document.words
    for index in range(last + 1, min(last + 3, upper) + 1):
        word, gap = words[index], [normalize_word(item) for item in words[last + 1 : index]]
        if gap == [","] and normalize_word(word) in LEGAL_SUFFIXES and word.form[0].isupper():
            return index
        if not gap and word.form in ("+", "#") and word.start == words[last].end:
            return index  # C++
        is_attached = word.head is not None and word.head <= last
        if gap in ([], ["-"]) and word.upos == "NUM" and is_attached:
            return index  # Apollo 11
        if not _is_name_word(mention, index):
            continue
        if gap == ["-"]:
            return index if words[last].end + 1 == word.start else None
        if _PARTICLES.issuperset(gap):
            return index
        if gap[0] in _PREPOSITIONS and gap[1:] in ([], ["the"]):
            has_surname = _is_person(mention) and words[last].deprel == "flat"
            return None if has_surname else index
        if gap == ["and"] and word.head is not None and word.head > mention.head:
            return index  # Centers for Disease Control and Prevention
        return None
    return None


def _find_previous_name_word(mention: Mention, first: int, last: int, lower: int) -> int | None:
    words = mention.document.words
    if first > lower and _is_name_word(mention, first - 1):
        return first - 1
    if first - 1 <= lower or not _is_name_word(mention, first - 2):
        return None
    connector = words[first - 1]
    if connector.form == "-":
        return first - 2 if connector.end == words[first].start else None
    is_possessive = connector.xpos == "POS" and first == last and not _is_person(mention)
    is_connector = connector.form in _PARTICLES or connector.form in ("and", "of")
    return first - 2 if is_possessive or is_connector else None


def _has_conjunct(mention: Mention, last: int) -> bool:
    words = mention.document.words
    following = [words[index] for index in mention.words if index > last]
    conjuncts = (word.head for word in following if word.deprel == "cc")
    return any(index is not None and words[index].head == mention.head for index in conjuncts)


def _skip_titles(mention: Mention, first: int, last: int) -> int:
    words = mention.document.words
    if mention.attributes.get("type", "person") != "person":
        return first
    has_flat = any(words[index].deprel == "flat" for index in range(mention.head, last + 1))
    start = first
    for index in range(first, last):
        word = words[index]
        if normalize_word(word) in _PREPOSITIONS or words[index + 1].upos != "PROPN":
            continue
        is_modifier = index < mention.head and has_flat and word.deprel == "compound"
        is_noun = word.upos == "NOUN" and words[index + 1].deprel == "flat"
        if word.deprel == "nmod:desc" or normalize_word(word) in _TITLES or is_modifier or is_noun:
            start = index + 1
        if index >= mention.head and start <= index:
            break
    if start == last > first and normalize_word(words[start - 1]) in COURTESY_TITLES:
        return start - 1  # only the title tells Mr. Bennet from Mrs. Bennet
    return start


def find_defined_alias(mention: Mention) -> str | None:
    """Return the term or acronym that `mention` introduces, as in `("Provider")` or `(WHO)`."""
    document = mention.document
    indices = find_name_words(mention) or range(mention.head, mention.head + 1)
    start, end = document.words[indices[0]].start, document.words[indices[-1]].end
    alias = document.text[start:end]
    opening = _ALIAS_CLOSING.match(document.text, end) and _ALIAS_OPENING.search(
        document.text, max(start - 64, 0), start
    )
    if not opening or alias.islower():
        return None
    return " ".join(alias.split()) if opening[0] != "(" or is_acronym(alias) else None


def _is_name_fragment(mention: Mention) -> bool:
    """Return whether `mention` only begins a longer name, as `Acme` does in `Acme Analytics`."""
    words, next_index = mention.document.words, mention.words[-1] + 1
    if words[mention.head].deprel != "compound" or next_index == len(words):
        return False
    if mention.attributes.get("type") == "place":
        return False  # the U.S. Senate
    following = words[next_index]
    return following.upos == "PROPN" and normalize_word(following) not in (*_TITLES, "chief")


def is_acronym(text: str) -> bool:
    return " " not in text and sum(map(str.isupper, text)) >= 2


def split_name(name: str) -> list[str]:
    """Return the case-folded tokens of `name`, without courtesy titles and legal suffixes."""
    tokens = _NAME_TOKEN.findall(name.casefold().replace(".", ""))
    core = [token for token in tokens if token not in COURTESY_TITLES]
    while len(core) > 1 and core[-1] in LEGAL_SUFFIXES:
        core.pop()
    return core or tokens


def list_names(mentions: Sequence[Mention]) -> tuple[str | None, list[str]]:
    """Return the proper name of the entity with these `mentions`, if any, and its aliases.

    The name is the longest one that most mentions agree with, so that neither a frequent short
    form nor one wrongly linked mention names the entity. A name that shares no word with it
    is an alias only if its link is confident.
    """
    counts: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    latest_mentions: dict[str, Mention] = {}
    defined_aliases, confident_names = set(), set()
    for mention in mentions:
        if mention is not mentions[0] and (alias := find_defined_alias(mention)):
            defined_aliases.add(alias.casefold())
            spellings.setdefault(alias.casefold(), alias)
        elif not _is_name_fragment(mention) and (span := find_name_span(mention)):
            name = " ".join(mention.document.text[slice(*span)].split())
            counts[name.casefold()] += 1
            latest_mentions[name.casefold()] = mention
            if mention.confidence is None or mention.confidence >= _MIN_ALIAS_CONFIDENCE:
                confident_names.add(name.casefold())
            if spellings.setdefault(name.casefold(), name).isupper():
                spellings[name.casefold()] = name
    if counts.total() > _RARE_NAME_RATIO:
        for key, mention in latest_mentions.items():
            if counts[key] == 1 and starts_with_common_word(mention):
                del counts[key], spellings[key]
    candidates = {
        key: set(split_name(key))
        for key, _ in counts.most_common(_MAX_NAME_CANDIDATES)
        if key not in defined_aliases
    }

    def rank_name(key: str) -> tuple[bool, int, int, bool, int]:
        tokens = candidates[key]
        support = sum(counts[other] for other in candidates if candidates[other] <= tokens)
        is_frequent = _RARE_NAME_RATIO * counts[key] >= support  # Alice, and once Miss Alice
        return not is_acronym(spellings[key]), support, len(tokens), is_frequent, len(key)

    terms = (key for key in spellings if key in defined_aliases and not is_acronym(spellings[key]))
    best = max(candidates, key=rank_name, default=next(terms, None))
    aliases = [
        name
        for key, name in spellings.items()
        if key != best
        and (
            key in defined_aliases
            or key in confident_names
            or is_acronym(name)
            or not set(split_name(best or "")).isdisjoint(split_name(key))
        )
    ]
    return best and spellings[best], aliases
