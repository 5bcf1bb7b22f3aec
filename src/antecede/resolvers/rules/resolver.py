"""The rule engine's interface, and the choice of a configuration."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path

from antecede.languages import Language
from antecede.resolvers.assembly import remove_singletons
from antecede.resolvers.base import Resolver, TreeResolver
from antecede.resolvers.inputs import Prepared
from antecede.resolvers.options import Options
from antecede.resolvers.rules.lexicon import load_lexicon
from antecede.resolvers.rules.loading import load_settings
from antecede.resolvers.rules.matching import Match, Matcher
from antecede.resolvers.rules.reading import find_markables
from antecede.resolvers.rules.relations import Knowledge
from antecede.resolvers.rules.settings import Rule
from antecede.resolvers.rules.splits import find_split
from antecede.resolvers.rules.writing import Writer
from antecede.schemes import shipped_scheme
from antecede.schemes.conventions import apply_scheme

_BY_LANGUAGE = {"en": "gum", "ru": "russian", "ta": "tamil"}
_BY_SCHEME = {
    ("gum", "ontonotes"): "ontonotes",
    ("gum", "arrau"): "arrau",
    ("ud", "arrau"): "rodriguez",
    ("russian", "genitive"): "genitive",
}


def configuration_for(language: str | None, scheme: str = "") -> str:
    name = _BY_LANGUAGE.get(language or "", "ud")
    return _BY_SCHEME.get((name, scheme), name)


def load_knowledge(name: str) -> Knowledge:
    """Load a shipped configuration or a file, with its tables."""
    settings = load_settings(name)
    return Knowledge(settings, load_lexicon(settings.tables, settings.entries))


_shipped = cache(load_knowledge)
_scheme = cache(shipped_scheme)


class RuleResolver(TreeResolver):
    """Without a configuration, it takes the shipped one for each document's language."""

    def __init__(
        self, known: Knowledge | None, options: Options, parser: Callable[[], Resolver]
    ) -> None:
        super().__init__(options, parser)
        self._known = known

    def annotate(self, prepared: Prepared, language: Language) -> None:
        options, scheme = self.options, self.options.scheme
        known = self._known or _shipped(
            configuration_for(language.code, scheme.name if scheme else "")
        )
        settings = known.settings
        rules: dict[str, dict[str, Rule]] = defaultdict(dict)
        for name, rule in settings.rules.items():
            if rule.kind != "identity" or rule.confidence >= options.get_threshold():
                rules[rule.kind][name] = rule
        nodes, mentions, clauses = find_markables(prepared, language, known, options)
        matcher = Matcher(mentions, clauses, known, options.explain)
        identity = rules.pop("identity", {})
        matches: list[Match] = []
        for index, mention in enumerate(mentions):
            matcher.corefer(mention, identity)
            is_open = mention.linked == "no" and settings.split.anaphor(mention)
            if is_open and "split" in options.kinds:
                matches += filter(None, [find_split(mentions, index, known, matcher)])
        for kind in filter(options.kinds.__contains__, rules):
            matches += matcher.link(kind, rules[kind])
        writer = Writer(prepared.document, nodes, options)
        writer.write([*mentions, *clauses], matches, settings.output, language)
        if not options.singletons:
            remove_singletons(prepared.document)
        if scheme := scheme or (_scheme(own) if (own := settings.output.scheme) else None):
            apply_scheme(prepared.document, scheme, options.singletons)


def load_rules(model: str | Path, options: Options, parser: Callable[[], Resolver]) -> TreeResolver:
    """`model` is `rules`, `rules:NAME` for a shipped configuration, or a TOML file."""
    name = str(model).removeprefix("rules:")
    load = load_knowledge if name.endswith(".toml") else _shipped
    return RuleResolver(None if model == "rules" else load(name), options, parser)
