"""What all resolvers share, and the frame of those that work on trees."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from functools import cache, partial
from typing import Literal, get_args, overload

from antecede.document import Document
from antecede.errors import AntecedeError
from antecede.formats.source import check_length
from antecede.languages import Language
from antecede.languages.detection import (
    find_language,
)
from antecede.languages.hints import add_language_hints
from antecede.resolvers.aliases import apply_known_entities
from antecede.resolvers.dialogue import resolve_dialogue
from antecede.resolvers.inputs import Input, Prepared, as_document, prepare
from antecede.resolvers.options import Options
from antecede.resolvers.streaming import OnError, resolve_stream

Progress = Callable[[float], None]
"""Gets the share of a document that is done."""


class Resolver(ABC):
    """Keeps nothing between documents, so threads can share it."""

    options: Options

    def __call__(self, text: Input) -> Document:
        """Return a new, resolved document; one that is passed in stays as it was."""
        (document,) = self.resolve_each([text])
        return document

    def check(self, document: Document) -> None:
        """Raise the error that resolving this document would."""
        check_length(len(document.text), self.options.max_characters, document.id)
        if self.options.gold_mentions and not document.words and document.text.strip():
            raise AntecedeError("--gold-mentions needs a format that holds mentions", document.id)

    @overload
    def pipe(
        self,
        texts: Iterable[Input],
        progress: Progress | None = None,
        *,
        on_error: Literal["raise", "skip"] = "raise",
    ) -> Iterator[Document]: ...

    @overload
    def pipe(
        self, texts: Iterable[Input], progress: Progress | None = None, *, on_error: OnError
    ) -> Iterator[Document | Exception]: ...

    def pipe(
        self,
        texts: Iterable[Input],
        progress: Progress | None = None,
        *,
        on_error: OnError = "raise",
    ) -> Iterator[Document | Exception]:
        """Resolve a stream lazily and in order. A short text takes the stream's language.

        If an item fails, `on_error` says whether to raise its exception, to skip the item with a
        warning, or to yield the exception in its place. The message names the item's index.
        """
        if isinstance(texts, str):
            raise TypeError("pipe takes many texts; for one, call the resolver itself")
        if on_error not in get_args(OnError):
            raise AntecedeError(f"on_error must be one of {get_args(OnError)}, not {on_error!r}")
        if not self.options.lang:
            texts = add_language_hints(map(_copy_as_document, texts))
        return resolve_stream(partial(self._resolve, progress=progress), texts, on_error)

    def resolve_each(
        self, texts: Iterable[Input], progress: Progress | None = None
    ) -> Iterator[Document]:
        """Like `pipe`, but each result is independent of the other texts, and errors are raised."""
        return self._resolve(texts, progress)

    @abstractmethod
    def _resolve(self, texts: Iterable[Input], progress: Progress | None) -> Iterator[Document]: ...


def _copy_as_document(text: Input) -> Input:
    """Return a document on which a language hint can be set, where the input can take one."""
    if isinstance(text, Document):
        return copy(text)
    return Document(text) if isinstance(text, str) else text


class TreeResolver(Resolver):
    """Works from the user's trees or, where there are none, from those of a `parser`."""

    def __init__(self, options: Options, parser: Callable[[], Resolver]) -> None:
        self.options, self._parser = options, cache(parser)

    @abstractmethod
    def annotate(self, prepared: Prepared, language: Language) -> None:
        """Add mentions, entities and links to a document that has sentences, tags and trees."""

    def check(self, document: Document) -> None:
        super().check(document)
        if not is_parsed(document):
            self._parser().check(document)

    def _resolve(self, texts: Iterable[Input], progress: Progress | None) -> Iterator[Document]:
        for text in texts:
            source = as_document(text)[0]
            self.check(source)
            parsed = (
                source if is_parsed(source) else next(self._parser().resolve_each([text], progress))
            )
            stated = self.options.lang or parsed.language
            language = find_language(stated, parsed.text, source.language_hint)
            prepared = prepare(parsed, None, language)
            self.annotate(prepared, language)
            apply_known_entities(prepared.document, self.options)
            if self.options.refine:  # the entities stay those of the rules or the learner
                resolve_dialogue(prepared.document, language, None)
            yield prepared.document


def is_parsed(document: Document) -> bool:
    words = (word for word in document.words if not word.empty)
    return bool(document.sentences) and all(w.head is not None and w.upos for w in words)
