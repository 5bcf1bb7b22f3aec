"""Read the inputs of a report, and resolve or parse those that lack annotation or trees."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from antecede import formats
from antecede.document import Document
from antecede.errors import AntecedeError, warn
from antecede.formats.source import STDIN, Source
from antecede.languages.detection import find_language, language_name
from antecede.reports.study_document import StudyDocument, is_parsed
from antecede.resolvers.base import Resolver

Input = str | os.PathLike[str] | Document
Corpus = Input | Iterable[Input]
DirectoriesByDocument = dict[Document, tuple[str, ...]]
"""The names of each document's ancestor directories, from the root."""


@dataclass
class CorpusReader:
    format: str | None = None
    lang: str | None = None
    parse: bool | None = None
    """Whether to parse documents without trees. None parses English only, with no download."""
    load: Callable[..., Resolver] | None = None
    """A resolver factory that takes the options of `antecede.load`."""
    progress: Callable[[float, str], None] = lambda fraction, label: None
    read_options: dict[str, Any] = field(default_factory=dict)
    """The options of `antecede.read`."""
    notes: list[str] = field(default_factory=list)
    """Messages for the top of the report."""
    input_paths: list[Path] = field(default_factory=list)

    def _report_skipped(self, error: AntecedeError) -> None:
        warn(f"{error}; left out of the report")
        self.notes.append(f"Left out: {error}.")

    def find_sources(self, corpus: Corpus) -> list[Source | Document]:
        sources: list[Source | Document] = []
        for item in [corpus] if isinstance(corpus, str | os.PathLike | Document) else corpus:
            if isinstance(item, Document):
                sources.append(item)
                continue
            if (path := Path(item)) != STDIN and not path.exists():
                raise AntecedeError("there is no such file or folder", path)
            sources += formats.find_sources(path, self.format, True, **self.read_options)
        self.input_paths += [source.path for source in sources if isinstance(source, Source)]
        return sources

    def read_sources(self, sources: Iterable[Source | Document]) -> DirectoriesByDocument:
        """Skip invalid files and records with a warning; raise only if nothing can be read."""
        documents: DirectoriesByDocument = {}
        errors: list[AntecedeError] = []
        for source in sources:
            if isinstance(source, Document):
                documents[source] = tuple(source.id.split("/")[:-1])
                continue
            source.on_fault = errors.append
            with source.record():
                for document in formats.read_source(source, self.format):
                    documents[document] = Path(os.path.abspath(source.path)).parent.parts
        if errors and not documents:
            raise errors[0]
        for error in errors:
            self._report_skipped(error)
        return documents

    def read_corpus(self, corpus: Corpus) -> list[Document]:
        return list(self.read_sources(self.find_sources(corpus)))

    def detect_language(self, document: Document, default: str | None = None) -> str:
        return find_language(self.lang or document.language or default, document.text).code

    def resolve_unannotated(self, documents: Sequence[Document]) -> dict[Document, Document]:
        """Map each usable document to its annotated version.

        In a corpus with annotation, a tokenised document without mentions is not resolved.
        """
        is_annotated = any(document.mentions for document in documents)
        pending = [d for d in documents if not d.mentions and not (is_annotated and d.words)]
        results = {document: document for document in documents}
        if not pending:
            return results
        if self.load is None:
            raise AntecedeError("the document has no annotation; resolve it first", pending[0].id)
        resolver, errors = self.load(lang=self.lang, **self._size_limit), []
        for document in pending:
            try:
                resolver.check(document)
            except AntecedeError as error:
                del results[document]
                errors.append(error)
        if not results:
            raise errors[0]
        for skipped in errors:
            self._report_skipped(skipped)
        pending = [document for document in pending if document in results]
        pairs = zip(pending, resolver.pipe(pending), strict=True)
        for done_count, (document, resolved) in enumerate(pairs, 1):
            results[document] = resolved
            self.progress(done_count / len(pending), "resolving")
        if pending:
            subject = _format_document_count(len(pending))
            self.notes.append(f"{subject} had no annotation, and a model supplied it.")
        return results

    def build_study_documents(self, languages: dict[Document, str]) -> list[StudyDocument]:
        """Wrap each document, and parse it if it has no trees and `self.parse` allows."""
        results, failed_languages = [], set()
        unparsed_counts: Counter[tuple[str, bool]] = Counter()
        for done_count, (document, code) in enumerate(languages.items(), 1):
            parsed, should_parse = None, code == "en" if self.parse is None else self.parse
            if document.words and not is_parsed(document.words):
                if should_parse and self.load and code not in failed_languages:
                    try:
                        parsed = self._parse_document(document, code)
                    except AntecedeError as error:
                        failed_languages.add(code)
                        warn(f"{language_name(code)} is not parsed: {error}")
                    self.progress(done_count / len(languages), "parsing")
                unparsed_counts[language_name(code), parsed is not None] += 1
            results.append(StudyDocument(document, code, parsed))
        for (language, was_parsed), count in sorted(unparsed_counts.items()):
            consequence = (
                "tags and heads are a model's"
                if was_parsed
                else "nouns, heads and pronouns are guessed from spelling; --parse asks a model"
            )
            subject = f"{_format_document_count(count)} in {language}"
            self.notes.append(f"{subject} had no trees, so {consequence}.")
        return results

    @property
    def _size_limit(self) -> dict[str, Any]:
        return {k: value for k, value in self.read_options.items() if k == "max_characters"}

    @cached_property
    def _parser(self) -> Resolver:
        assert self.load
        return self.load(parse_only=True, keep_zeros=True, kinds="identity", **self._size_limit)

    def _parse_document(self, document: Document, code: str) -> Document | None:
        """Return a parsed copy, or None if parsing changed the tokenisation."""
        copy = Document(document.text, document.id, code, words=document.words)
        copy.sentences, copy.multiword_tokens = document.sentences, document.multiword_tokens
        parsed = self._parser(copy)
        return parsed if len(parsed.words) == len(document.words) else None


def _format_document_count(count: int) -> str:
    return f"{count:,} document{'s' * (count != 1)}"
