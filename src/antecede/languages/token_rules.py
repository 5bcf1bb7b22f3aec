"""The `[tokens]` section of a language pack, and how it divides a written token into words."""

import re
import unicodedata

from msgspec import Struct

APOSTROPHES = "'’ʼ´"
_STRAIGHT = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))
_LONGEST = 60  # no longer token is matched against a pack's patterns, which bounds their time
_MOST_SPLITS = 3


def folded(form: str) -> str:
    """A form as packs list it: in lower case, and with a straight apostrophe."""
    return form.lower().translate(_STRAIGHT)


class Split(Struct, frozen=True, forbid_unknown_fields=True):
    match: str
    words: str
    drop_accent: bool = False

    def __post_init__(self) -> None:
        pattern = _compile("match", self.match)
        try:
            pattern.sub(self.words, "")
        except (re.error, IndexError) as error:
            raise ValueError(f"words: {error} in {self.words!r}") from None


class TokenRules(Struct, frozen=True, forbid_unknown_fields=True):
    abbreviations: frozenset[str] = frozenset()
    capitalised_abbreviations: frozenset[str] = frozenset()
    number_abbreviations: frozenset[str] = frozenset()
    stops_apart: bool = False
    ordinals: bool = False
    before_ordinals: frozenset[str] = frozenset()
    after_ordinals: frozenset[str] = frozenset()
    compounds: bool = False
    prefixes: frozenset[str] = frozenset()
    whole: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    units: tuple[str, ...] = ()
    clitics: tuple[str, ...] = ()
    contractions: tuple[str, ...] = ()
    fused: dict[str, str] = {}
    unfused_after: dict[str, frozenset[str]] = {}
    splits: tuple[Split, ...] = ()
    unsplit: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for key, patterns in ("patterns", self.patterns), ("unsplit", self.unsplit):
            for pattern in patterns:
                _compile(key, pattern)
                if _compile(key, any_pattern((pattern,))).groups:
                    raise ValueError(f"{key}: write groups as (?:...) in {pattern!r}")


def _compile(key: str, pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except (re.error, OverflowError) as error:
        raise ValueError(f"{key}: {error} in {pattern!r}") from None


def any_of(forms: frozenset[str] | tuple[str, ...]) -> str:
    ordered = sorted(forms, key=lambda form: (-len(form), form))
    return any_pattern(tuple(map(re.escape, ordered)))


def any_pattern(patterns: tuple[str, ...]) -> str:
    """An apostrophe stands for every kind of apostrophe."""
    either = "|".join(patterns).replace("'", f"[{APOSTROPHES}]")
    return f"(?-x:{either})" if patterns else "(?!)"


class Divider:
    def __init__(self, rules: TokenRules) -> None:
        self._fused = {c.replace("|", ""): c.split("|") for c in rules.contractions}
        self._fused |= {form: words.split() for form, words in rules.fused.items()}
        self._clitic = re.compile(rf"(?<=.){any_of(rules.clitics)}$", re.IGNORECASE)
        self._splits = [(re.compile(split.match), split) for split in rules.splits]
        self._unsplit = re.compile(any_pattern(rules.unsplit))

    def __call__(self, token: str) -> list[str]:
        plain = folded(token)
        words = self._fused.get(plain) or self._split(plain)
        if len(words) > 1:
            return _written_like(token, words)
        clitics: list[str] = []
        while len(clitics) < _MOST_SPLITS and (clitic := self._clitic.search(token)):
            clitics.insert(0, clitic.group())
            token = token[: clitic.start()]
        return [token, *clitics]

    def _split(self, token: str) -> list[str]:
        """Split a token, and then its first word again, as long as a rule fits."""
        words = [token]
        if not self._splits or len(token) > _LONGEST or self._unsplit.fullmatch(token):
            return words
        for _ in range(_MOST_SPLITS):
            fits = ((pattern.fullmatch(words[0]), split) for pattern, split in self._splits)
            match, split = next((fit for fit in fits if fit[0]), (None, None))
            if not (match and split and (parts := match.expand(split.words).split())):
                break
            if split.drop_accent:
                bare = unicodedata.normalize("NFD", parts[0]).replace("\u0301", "")
                parts[0] = unicodedata.normalize("NFC", bare) or parts[0]
            words[:1] = parts
        return words


def _written_like(token: str, words: list[str]) -> list[str]:
    if "".join(words) == folded(token) and len(token) == len(folded(token)):
        letters = iter(token)
        return ["".join(next(letters) for _ in word) for word in words]
    if token.isupper():
        return [word.upper() for word in words]
    return [words[0].capitalize() if token[0].isupper() else words[0], *words[1:]]
