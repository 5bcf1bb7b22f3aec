"""Load a resolver, and resolve, rewrite or project with it."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache, partial
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from antecede import rewriting
from antecede.api.corpora import Corpus, documents_of, load_scheme
from antecede.document import Document, Scheme
from antecede.errors import AntecedeError
from antecede.resolvers.options import Options, default_threads

if TYPE_CHECKING:
    from antecede.api.loaded_resolver import LoadedResolver
    from antecede.projection import Projection
    from antecede.projection.projector import Projector
    from antecede.resolvers.base import Resolver
    from antecede.resolvers.inputs import Input
    from antecede.resolvers.neural.model import Model


def load_model(model: str | Path) -> Model:
    from concurrent.futures import ThreadPoolExecutor

    from antecede.resolvers.neural.model import Model

    # ONNX Runtime loads without the GIL, so Python's share of the start-up runs meanwhile.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(_preload_resolver)  # an exception there is raised again on first use
        return Model.load(model)


def _preload_resolver() -> None:
    """Import the decoders, and build the tokenizer of the default language."""
    from antecede.languages import load_language
    from antecede.languages.tokenizer import tokenizer_for

    import_module("antecede.resolvers.neural.resolver")
    import_module("antecede.resolvers.dialogue.attribution")
    tokenizer_for(load_language("en"))


_cached_model = lru_cache(maxsize=2)(load_model)


def make_options(scheme: Scheme | str | PathLike[str] | None = None, **options: Any) -> Options:
    loaded = scheme if scheme is None or isinstance(scheme, Scheme) else load_scheme(scheme)
    return Options(scheme=loaded, **options)


def _is_shipped(model: str | Path) -> bool:
    from antecede.resolvers.neural.config import list_shipped_models

    return model in ("auto", *list_shipped_models())


def make_resolver(
    model: str | Path, options: Options, load: Callable[[str | Path], Model] = _cached_model
) -> Resolver:
    def parser() -> Resolver:
        settings = replace(options, parse_only=True, explain=False, scheme=None, singletons=True)
        return make_resolver("auto", replace(settings, kinds=frozenset(["identity"])))

    if model == "rules" or Path(model).suffix == ".toml" or str(model).startswith("rules:"):
        from antecede.resolvers.rules import load_rules

        return load_rules(model, options, parser)
    if (Path(model) / "features.json").is_file() and not _is_shipped(model):
        from antecede.baselines.features.resolver import load_feature_resolver

        return load_feature_resolver(Path(model), options, parser)
    if options.explain:
        raise AntecedeError("a neural model has no rules to explain; try --model rules --explain")
    loaded = load("fast" if model == "auto" else model)  # imports the resolver meanwhile
    from antecede.resolvers.neural.resolver import NeuralResolver

    return NeuralResolver(
        loaded, options, partial(load, "multilingual") if model == "auto" else None
    )


def load(model: str | Path = "auto", **options: Any) -> LoadedResolver:
    """Load a model by name or folder. Call the result on a text, or `pipe` many through it.

    `auto` takes `fast` for English, and `multilingual` for other languages.
    The options are `lang`, `threshold`, `kinds`, `scheme`, `singletons`, `gold_mentions`,
    `keep_zeros`, `explain`, `known_entities`, `threads` and `max_characters`.
    """
    from antecede.api.loaded_resolver import LoadedResolver

    load_once = cache(load_model)
    return LoadedResolver(
        lambda defaults: make_resolver(model, make_options(**defaults | options), load_once)
    )


def resolve(text: Input, model: str | Path = "auto", **options: Any) -> Document:
    """Resolve one text, with the options of `load`. The model stays loaded for the next call."""
    return make_resolver(model, make_options(**options))(text)


def rewrite(
    text: Input,
    model: str | Path = "auto",
    *,
    threshold: float = rewriting.THRESHOLD,
    speakers: bool = False,
    edit_kinds: Collection[str] | str = rewriting.EDIT_KINDS,
    names: rewriting.NameStyle = "nearest",
    repeat: rewriting.Repetition = "always",
    chunk_words: int | None = None,
    chunk_tokens: int | None = None,
    tokenizer: str | None = None,
    chunk_overlap: int = 0,
    **options: Any,
) -> rewriting.Rewritten:
    """Replace anaphors with what they stand for. See `RewriteConfig`, and `load` for `options`.

    A document that has mentions is rewritten from its annotation, and anything else is resolved.
    """
    from antecede.api.loaded_resolver import rewrite_input

    config = rewriting.RewriteConfig(
        threshold=threshold,
        speakers=speakers,
        edit_kinds=edit_kinds,
        names=names,
        repeat=repeat,
        chunk_words=chunk_words,
        chunk_tokens=chunk_tokens,
        tokenizer=tokenizer,
        chunk_overlap=chunk_overlap,
    )
    resolving = make_options(**rewriting.RESOLVER_OPTIONS | options)

    def pipe(texts: Iterable[Input]) -> Iterator[Document]:
        return make_resolver(model, resolving).resolve_each(texts)

    return rewrite_input(text, pipe, config, resolving.lang)


def projector(
    model: str | Path = "auto", source_lang: str | None = None, **options: Any
) -> Projector:
    from antecede.projection.projector import Projector

    settings = Options(**options)
    other = (lambda: _cached_model("multilingual")) if model == "auto" else None
    return Projector(_cached_model("fast" if other else model), settings, source_lang, other)


def project(
    source: Corpus,
    target: Corpus,
    model: str | Path = "auto",
    *,
    lang: str | None = None,
    source_lang: str | None = None,
    complete: bool = False,
    threads: int | None = None,
) -> list[Projection]:
    """Carry annotation to translations, and return a result for each of the target's documents.

    Each side is a path, a document or several documents; for a string, pass `Document(text)`.
    With `complete`, the model resolves the pronouns that only the translation has.
    """
    sources, targets = documents_of(source), documents_of(target)
    threads = default_threads() if threads is None else threads
    loaded = projector(model, source_lang, lang=lang, threads=threads)
    return list(loaded.pipe(sources, targets, complete))
