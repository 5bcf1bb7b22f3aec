"""Noun synsets and their relations, from the `wn` package or Princeton WordNet's database files."""

import os
import sqlite3
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path
from typing import Any, Protocol

from antecede.errors import AntecedeError
from antecede.languages.detection import language_code

HYPERNYM, INSTANCE_HYPERNYM, ANTONYM = ("hypernym",), ("instance_hypernym",), ("antonym",)
HOLONYM = "holo_part", "holo_member", "holo_substance"
_POINTER_SYMBOLS = {
    "hypernym": "@", "instance_hypernym": "@i", "antonym": "!",
    "holo_part": "#p", "holo_member": "#m", "holo_substance": "#s",
}  # fmt: skip
_DEBIAN_DIRECTORY = "/usr/share/wordnet"


class Wordnet(Protocol):
    name: str
    language: str

    def get_synsets(self, lemma: str) -> Sequence[Hashable]:
        """Return the noun synsets of `lemma`, by descending frequency."""

    def get_related(self, synset: Any, relations: Sequence[str]) -> Iterable[Hashable]: ...


class PrincetonWordnet:
    """Reads `index.noun` and `data.noun`, in the wndb(5) format, which `wn` does not support.

    Saved feature models were trained on these files, and run on the base install, without `wn`.
    A synset is represented by its byte offset in `data.noun`, as eight digits.
    """

    language = "en"

    def __init__(self, directory: Path) -> None:
        self.name = str(directory)
        try:
            self._data = (directory / "data.noun").read_bytes()
            lines = (directory / "index.noun").read_text("utf-8", "replace").splitlines()
        except OSError as error:
            raise AntecedeError(f"cannot read the WordNet database: {error}", directory) from None
        self._index = dict(line.partition(" ")[::2] for line in lines)

    def get_synsets(self, lemma: str) -> list[str]:
        fields = self._index.get(lemma.replace(" ", "_"), "").split()
        return [field for field in fields if len(field) == 8 and field.isdecimal()]

    def _read_fields(self, synset: str) -> list[str]:
        start = int(synset)
        fields = self._data[start : self._data.find(b"|", start)].decode("latin-1").split()
        if fields[:1] != [synset]:
            message = f"index.noun lists the synset {synset}, but data.noun lacks it"
            raise AntecedeError(message, self.name)
        return fields

    def get_related(self, synset: str, relations: Sequence[str]) -> list[str]:
        fields, symbols = self._read_fields(synset), [_POINTER_SYMBOLS[name] for name in relations]
        pointers = zip(fields, fields[1:], fields[2:], strict=False)
        return [target for symbol, target, pos in pointers if symbol in symbols and pos == "n"]

    def get_lexicographer_file(self, synset: str) -> int:
        """Return the number of the synset's semantic field, as listed in lexnames(5)."""
        return int(self._read_fields(synset)[1])


class WnLexicon:
    """A lexicon in `wn`'s database. `wn` fills in missing relations from its expand lexicon."""

    def __init__(self, specifier: str) -> None:
        import wn

        self.name, self._wordnet = specifier, wn.Wordnet(specifier)
        self.language = language_code(self._wordnet.lexicons()[0].language)

    def get_synsets(self, lemma: str) -> list[Any]:
        return [sense.synset() for sense in self._wordnet.senses(lemma, "n")]

    def get_related(self, synset: Any, relations: Sequence[str]) -> list[Any]:
        related: list[Any] = synset.get_related(*relations)
        if relations == ANTONYM:  # most wordnets define antonymy between senses
            antonyms = (a for sense in synset.senses() for a in sense.get_related(*ANTONYM))
            related += [antonym.synset() for antonym in antonyms]
        return related


def open_wordnet(name: str) -> Wordnet:
    """Open a directory with `index.noun`, a lexicon of `wn`, or a WN-LMF file to add to `wn`."""
    if (Path(name) / "index.noun").exists():
        return PrincetonWordnet(Path(name))
    import wn

    try:
        if Path(name).exists():
            wn.add(name, progress_handler=None)
            paths = (package.resource_file() for package in wn.project.iterpackages(name))
            first, *_ = (lexicon for path in paths for lexicon in wn.lmf.scan_lexicons(path))
            return WnLexicon(f"{first['id']}:{first['version']}")
        return WnLexicon(name)
    except (wn.Error, sqlite3.Error, ValueError, AssertionError, KeyError) as error:
        advice = "name a WN-LMF file, a directory with index.noun, or a lexicon installed in wn"
        raise AntecedeError(f"cannot use this wordnet ({error}); {advice}", name) from None


def find_princeton_wordnet() -> PrincetonWordnet | None:
    """Open the database in `$WNSEARCHDIR` or else Debian's directory, if it exists."""
    directory = Path(os.environ.get("WNSEARCHDIR", _DEBIAN_DIRECTORY))
    is_installed = all((directory / name).exists() for name in ("index.noun", "data.noun"))
    return PrincetonWordnet(directory) if is_installed else None


def find_installed_wordnet(language: str) -> Wordnet | None:
    """Prefer a lexicon of `wn`; for English, fall back to Princeton's database files."""
    import wn

    if wn.config.database_path.exists():  # type: ignore[attr-defined]
        for lexicon in wn.lexicons():
            if language_code(lexicon.language) == language:
                return open_wordnet(lexicon.specifier())
    return find_princeton_wordnet() if language == "en" else None
