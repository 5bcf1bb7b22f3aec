"""Make a folder of tables, with a configuration that uses them, from a user's corpus."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path

from antecede.document import Document
from antecede.errors import AntecedeError, warn
from antecede.formats.atomic import replacing
from antecede.languages import Language
from antecede.resolvers.base import Resolver, TreeResolver
from antecede.resolvers.inputs import Prepared
from antecede.resolvers.options import Options
from antecede.resolvers.rules.counting import Counts
from antecede.resolvers.rules.lexicon import table_text
from antecede.resolvers.rules.loading import load_settings
from antecede.resolvers.rules.resolver import configuration_for
from antecede.schemes import default_scheme


class Harvester(TreeResolver):
    """It takes a corpus the way a resolver takes its input, so one without trees is parsed."""

    def __init__(self, options: Options, parser: Callable[[], Resolver]) -> None:
        super().__init__(options, parser)
        self._counts, self._settings = Counts(), cache(load_settings)
        self._bases: Counter[str] = Counter()

    def add(self, document: Document) -> None:
        self._gold = document
        self(document)

    def annotate(self, prepared: Prepared, language: Language) -> None:
        base = configuration_for(language.code)
        self._bases[base] += 1
        self._counts.add(self._gold, prepared, language, self._settings(base))

    def save(self, folder: Path) -> dict[str, int]:
        """Return the number of rows in each file. A rules.toml that is there already is kept."""
        lexicon = self._counts.tables()
        if not any(lexicon.values()):
            raise AntecedeError("found nothing to harvest: the corpus needs mentions, or genitives")
        if folder.exists() and not folder.is_dir():
            raise AntecedeError("this is a file; name a folder", folder)
        types = {sense.split("/")[0] for senses in lexicon["heads"].values() for sense in senses}
        foreign = sorted(types.difference(default_scheme().attributes["type"].values))
        if foreign:
            warn(f"the shipped rules know no type {', '.join(foreign)}; see [features.type]")
        texts = {f"{name}.tsv": table_text(table) for name, table in lexicon.items()}
        rows = {name: text.count("\n") for name, text in texts.items()}
        if not (folder / "rules.toml").exists():
            # The shipped tables' types would clash with labels that have no counterpart there.
            tables = '["."]' if foreign else '[".", "..."]'
            base = self._bases.most_common(1)[0][0]
            texts["rules.toml"] = f'extends = "{base}"\ntables = {tables}\n'
        for name, text in texts.items():
            with replacing(folder / name) as path:
                path.write_text(text, "utf-8")
        return rows
