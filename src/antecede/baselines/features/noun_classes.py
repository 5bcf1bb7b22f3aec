"""The semantic class of an English noun, from its most frequent WordNet sense."""

from functools import cache, lru_cache

from antecede.errors import warn
from antecede.languages.wordnet import PrincetonWordnet, find_princeton_wordnet

_CLASS_BY_LEXICOGRAPHER_FILE = {18: "person", 14: "organization", 15: "place", 28: "time"}


@cache
def _load_wordnet() -> PrincetonWordnet | None:
    if (wordnet := find_princeton_wordnet()) is None:
        warn(
            "WordNet is missing, so common nouns have no semantic class; "
            "install wordnet-base, or set WNSEARCHDIR to its directory"
        )
    return wordnet


@lru_cache(maxsize=50_000)
def get_noun_class(lemma: str) -> str | None:
    wordnet = _load_wordnet()
    # Saved models were trained without classes for lemmas that contain spaces.
    if wordnet is None or " " in lemma or not (synsets := wordnet.get_synsets(lemma)):
        return None
    return _CLASS_BY_LEXICOGRAPHER_FILE.get(wordnet.get_lexicographer_file(synsets[0]), "thing")
