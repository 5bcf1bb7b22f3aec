"""Language packs: one TOML file holds what is particular to a language."""

import os
import tomllib
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import msgspec

from antecede.errors import AntecedeError, LanguageError
from antecede.languages import pronouns as pronoun_tables
from antecede.languages.connectives import Connectives, Entry
from antecede.languages.inflection import Inflection
from antecede.languages.pronouns import PRONOUNS as PRONOUNS
from antecede.languages.substitution import Substitution
from antecede.languages.token_rules import TokenRules, folded
from antecede.languages.tokenizer import tokenizer_for

_PACK_DIRECTORY_VARIABLE = "ANTECEDE_LANGUAGES"


class Wording(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The words that rewriting treats specially; the pack says what each list is."""

    third_person: frozenset[str]
    participants: frozenset[str]
    possessives: frozenset[str]
    quantifiers: frozenset[str]
    indefinites: frozenset[str]
    amounts: frozenset[str]
    vague_nouns: frozenset[str]
    floating: frozenset[str]
    polar: frozenset[str]
    additive: frozenset[str]
    singular_heads: frozenset[str]
    plural_heads: frozenset[str]
    amount_heads: frozenset[str]
    closed_heads: frozenset[str]
    idioms: frozenset[str]
    before_noun: dict[str, str]
    contracted: dict[str, str]
    contracted_perfect: dict[str, str]


class Language(msgspec.Struct, frozen=True, eq=False, forbid_unknown_fields=True, dict=True):
    code: str
    name: str
    drops_subjects: bool = False
    natural_gender: bool = False
    """Whether pronouns of the classes he, she and they never stand for the same thing."""
    tokens: TokenRules = msgspec.field(default_factory=TokenRules)
    inflection: Inflection | None = None
    wording: Wording | None = None
    substitution: Substitution | None = None
    pronouns: dict[str, frozenset[str]] = {}
    """Forms by class. Once loaded, it has every class of `PRONOUNS`, in that order."""
    pronoun_features: dict[str, frozenset[str]] = {}
    """The forms whose features are not those of their class, under keys like `per3 fem plur`."""
    clitics: frozenset[str] = frozenset()
    definite_articles: frozenset[str] = frozenset()
    indefinite_articles: frozenset[str] = frozenset()
    titles: frozenset[str] = frozenset()
    """Without a final full stop, as are the company suffixes."""
    company_suffixes: frozenset[str] = frozenset()
    connectives_by_sense: dict[str, tuple[str, ...]] = msgspec.field(default={}, name="connectives")
    nominal_connectives: tuple[str, ...] = ()
    connective_lexicon: str | None = None
    function_words: frozenset[str] = frozenset()
    telltale_words: frozenset[str] = frozenset()
    field_labels: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        pronoun_tables.check(self.pronouns, self.pronoun_features)
        for name in PRONOUNS:
            self.pronouns[name] = self.pronouns.pop(name, frozenset())

    def pronoun_class(self, form: str) -> int:
        """The number of a form's class in `PRONOUNS`, from 1; 0 if it is no pronoun."""
        return self._classes.get(folded(form), 0)

    def features_of(self, form: str) -> dict[str, str]:
        """The person, gender and number of a pronoun, as far as its form settles them."""
        return dict(self._features.get(folded(form), ()))

    @cached_property
    def connectives(self) -> Connectives:
        listed = self.connectives_by_sense.items()
        entries = [Entry(form, (sense,), False) for sense, forms in listed for form in forms]
        entries += [Entry(form, (), True) for form in self.nominal_connectives]
        if self.connective_lexicon:
            from antecede.languages.dimlex import read_lexicon  # it imports the XML parser

            entries += read_lexicon(Path(self.connective_lexicon))
        tokenize = tokenizer_for(self)
        return Connectives(entries, lambda text: [word.form for word in tokenize(text).words])

    @cached_property
    def _classes(self) -> dict[str, int]:
        return pronoun_tables.numbers(self.pronouns)

    @cached_property
    def _features(self) -> dict[str, dict[str, str]]:
        return pronoun_tables.features(self.pronouns, self.pronoun_features)


def language_codes() -> list[str]:
    """The languages that have a pack, ours or the user's."""
    return sorted(_packs(os.environ.get(_PACK_DIRECTORY_VARIABLE)))


def load_language(code: str) -> Language:
    packs = _packs(os.environ.get(_PACK_DIRECTORY_VARIABLE))
    if code not in packs:
        raise LanguageError(
            f"no language pack for {code!r}; there is: {', '.join(sorted(packs))}; "
            f"name a directory with your own in {_PACK_DIRECTORY_VARIABLE}"
        )
    return _load(packs[code])


@cache
def _packs(user_directory: str | None) -> dict[str, tuple[Path, ...]]:
    """The files of each language: ours first, then the user's."""
    directories = [Path(__file__).parent]
    if user_directory:
        if not os.path.isdir(user_directory):
            raise AntecedeError(f"{_PACK_DIRECTORY_VARIABLE} must name a directory", user_directory)
        directories.append(Path(user_directory).absolute())
    packs: dict[str, tuple[Path, ...]] = {}
    for path in (path for directory in directories for path in directory.glob("[!.]*.toml")):
        packs[path.stem] = (*packs.get(path.stem, ()), path)
    return packs


@cache
def _load(paths: tuple[Path, ...]) -> Language:
    table: dict[str, Any] = {}
    try:
        for path in paths:
            _overlay(table, tomllib.loads(path.read_text("utf-8-sig")))
        if isinstance(lexicon := table.get("connective_lexicon"), str) and lexicon:
            table["connective_lexicon"] = str(path.parent / lexicon)
        language = msgspec.convert(table, Language)
    except UnicodeError:
        raise AntecedeError("save this as UTF-8", path) from None
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, RecursionError) as error:
        raise AntecedeError(str(error), path) from None
    except OSError as error:
        raise AntecedeError(error.strerror or str(error), path) from None
    if language.code != path.stem:
        raise AntecedeError(f"code must be {path.stem!r}, as in the file's name", path)
    if language.connective_lexicon:
        _ = language.connectives  # so that a faulty lexicon is reported now
    return language


def _overlay(table: dict[str, Any], changes: dict[str, Any]) -> None:
    for key, value in changes.items():
        if isinstance(value, dict) and isinstance(table.get(key), dict):
            _overlay(table[key], value)
        else:
            table[key] = value
