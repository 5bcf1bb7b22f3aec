"""The object that `antecede.load` returns: a resolver that can also rewrite."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

from antecede import rewriting
from antecede.document import Document
from antecede.resolvers.base import Progress, Resolver
from antecede.resolvers.inputs import Input


class LoadedResolver(Resolver):
    """Adds `rewrite` to any resolver; the resolvers' own layer cannot import rewriting."""

    def __init__(self, create_resolver: Callable[[dict[str, Any]], Resolver]) -> None:
        """`create_resolver` takes defaults for the options that the user has not set."""
        self._create_resolver = create_resolver
        self._resolver = create_resolver({})
        self.options = self._resolver.options

    def check(self, document: Document) -> None:
        self._resolver.check(document)

    def _resolve(self, texts: Iterable[Input], progress: Progress | None) -> Iterator[Document]:
        return self._resolver.resolve_each(texts, progress)

    def rewrite(self, text: Input, **options: Any) -> rewriting.Rewritten:
        """Rewrite with this resolver. `options` are the fields of `RewriteConfig`."""
        config = rewriting.RewriteConfig(**options)
        return rewrite_input(text, self._rewriting_resolver.resolve_each, config, self.options.lang)

    @cached_property
    def _rewriting_resolver(self) -> Resolver:
        return self._create_resolver(rewriting.RESOLVER_OPTIONS)

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_resolver"), name)


def rewrite_input(
    text: Input,
    pipe: Callable[[Iterable[Input]], Iterator[Document]],
    config: rewriting.RewriteConfig,
    lang: str | None,
) -> rewriting.Rewritten:
    text = Document(text) if isinstance(text, str) else text
    if isinstance(text, Document):  # so that no model is fetched in vain
        rewriting.find_rewriting_language(rewriting.mask_code(text), lang)
        (document,) = rewriting.ensure_annotated([text], pipe)
    else:
        (document,) = pipe([text])
    return rewriting.rewrite(document, config, lang)
