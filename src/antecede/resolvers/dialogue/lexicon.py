"""Speech verbs, titles and nicknames, by language."""

import re
import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from antecede.languages import Language


class Title(NamedTuple):
    gender: str | None = None
    title_class: str | None = None
    precedes_given_name: bool = False


class Lexicon:
    def __init__(self, table: dict[str, Any], language: Language) -> None:
        verbs = (
            re.escape(verb).replace(r"\*", ".*") for verb in table.get("speech_verbs", "").split()
        )
        self._speech_verbs = re.compile("|".join(verbs) or "(?!)", re.IGNORECASE)
        self.titles = dict.fromkeys(language.titles, Title())
        given_titles = table.get("given_titles", "").split()
        for key, forms in table.get("titles", {}).items():
            gender, title_class = (None if value == "any" else value for value in key.split())
            for form in forms.split():
                self.titles[form] = Title(gender, title_class, form in given_titles)
        self.full_names: dict[str, set[str]] = defaultdict(set)
        """The given names that each nickname may stand for."""
        for full_name, *nicknames in map(str.split, table.get("nicknames", ())):
            for nickname in nicknames:
                self.full_names[nickname].add(full_name)

    def is_speech_verb(self, form: str) -> bool:
        return self._speech_verbs.fullmatch(form) is not None


@cache
def load_lexicon(language: Language) -> Lexicon:
    tables = tomllib.loads(Path(__file__).with_name("lexicon.toml").read_text("utf-8"))
    return Lexicon(tables.get(language.code, {}), language)
