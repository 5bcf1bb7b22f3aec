"""Import the files of a project's directory, each with its initial annotation."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal
from unicodedata import normalize

import msgspec

import antecede
from antecede import formats
from antecede.document import Document, Entity, Scheme
from antecede.errors import AntecedeError, warn
from antecede.formats.from_spans import with_sentences
from antecede.formats.source import MAX_CHARACTERS
from antecede.languages.detection import find_language, language_code
from antecede.schemes import default_scheme, shipped_names, shipped_scheme
from antecede.schemes.mapping import guess_scheme
from antecede.workbench.project.training_runs import MODELS_DIRECTORY, find_adopted_run
from antecede.workbench.storage.store import Store

Suggest = Literal["all", "markables", "none"]
Resolve = Callable[[Document], Document]
IGNORED_FILES = re.compile(r"(?i)(?:readme|licen[cs]e)(?:\..*)?|.*\.(?:toml|zip|sqlite)")


def load_resolver(store: Store, model: str | Path | None, **options: Any) -> Resolve:
    """Load `model` with the conventions of the project's scheme."""
    scheme = store.get_scheme()
    scheme = None if scheme == default_scheme() else scheme
    if scheme and MODELS_DIRECTORY in Path(model or "").parts:
        # Fine-tuning trains the model's default convention, not the one that the scheme names.
        conventions = msgspec.structs.replace(scheme.conventions, learned=None)
        scheme = msgspec.structs.replace(scheme, conventions=conventions)
    return antecede.load(model or "auto", scheme=scheme, **options)


class _PendingImport(msgspec.Struct):
    suggest: Suggest
    model: str | None
    lang: str | None


@dataclass
class Importer:
    store: Store
    suggest: Suggest = "all"
    model: str | None = None
    """If set, resolve even the documents that come with annotation."""
    lang: str | None = None
    format: str | None = None
    source_options: dict[str, Any] = field(default_factory=dict)
    resolve: Resolve | None = None
    """Loaded on first use, because it depends on the scheme of the first document."""

    def record_options(self, resume: bool) -> None:
        """Store the options until the import is complete. With `resume`, those of an interrupted
        import apply, so that a restart gives a blind study no suggestions."""
        if resume and (pending := self.store.get_setting("pending_import", _PendingImport)):
            self.suggest, self.model, self.lang = (
                pending.suggest,
                pending.model,
                self.lang or pending.lang,
            )
        if self.model and Path(self.model).exists():
            self.model = str(Path(self.model).resolve())
        self.store.set_setting(
            "pending_import", _PendingImport(self.suggest, self.model, self.lang)
        )

    def import_files(
        self,
        on_error: Callable[[AntecedeError], None] | None = None,
        paths: Collection[Path] | None = None,
    ) -> Iterator[float]:
        """Add the new documents of `paths`, or of all files. Yield the fraction of files done."""
        directory = self.store.path.parent
        try:
            options: dict[str, Any] = self.source_options | {"on_fault": on_error}
            sources = formats.find_sources(directory, self.format, **options)
        except AntecedeError:
            if not self.store.list_documents():
                raise
            sources = []  # a project does not depend on its source files
        sources = [source for source in sources if not IGNORED_FILES.fullmatch(source.path.name)]
        sources = [source for source in sources if paths is None or source.path in paths]
        for source_index, source in enumerate(sources):
            path, occurrences = source.path.relative_to(directory).as_posix(), Counter[str]()
            path = path.encode(errors="replace").decode()
            with source.record():
                for document in formats.read_source(source, self.format):
                    occurrences[document.id] += 1
                    if (count := occurrences[document.id]) > 1:
                        document.id += f" ({count})"
                    with source.record():
                        self._import_document(document, path)
                    yield source_index / len(sources)
        if paths is None:
            self.store.set_setting("pending_import", None)

    def _import_document(self, document: Document, path: str) -> None:
        for name in document.id, f"{document.id} ({path})":
            if not (existing := self.store.find_source(name)):
                break
            if "".join(existing[1].split()) == "".join(document.text.split()):
                return
            if normalize("NFC", existing[0]) == normalize("NFC", path):
                return warn(f"{name} has changed; the project keeps the imported text", path)
        if not document.text.strip():
            return warn(f"{name} has no text; left out", path)
        document.id = name
        if not self.store.get_scheme():
            self.store.set_scheme(_detect_scheme(document))
        is_predicted = self.suggest != "none" and bool(self.model or not document.mentions)
        if is_predicted:
            limit = self.source_options.get("max_characters", MAX_CHARACTERS)
            self.resolve = self.resolve or load_resolver(
                self.store, self.model, lang=self.lang, max_characters=limit
            )
            document = self.resolve(document)
            if self.model:
                self.store.set_setting("base_model", self.model)
        elif self.suggest == "none":
            document = self._tokenize_document(document)
        if self.suggest == "markables":
            keep_markables(document)
        if not (document := with_sentences(document)).words:
            return warn(f"{name} has no words; left out", path)
        document.language = language_code(self.lang) if self.lang else document.language
        # The suggestions of an explicitly named model stay until the next retraining.
        run = find_adopted_run(self.store) if self.model else None
        self.store.add_document(
            document,
            path,
            suggested=is_predicted or self.suggest == "markables",
            blank=self.suggest == "none",
            suggest=self.suggest if is_predicted else None,
            training_run=run.id if run else 0,
        )
        return None

    def _tokenize_document(self, source: Document) -> Document:
        """Find words, sentences and speakers without a model."""
        from antecede.resolvers.inputs import prepare

        language = find_language(self.lang or source.language, source.text)
        prepared = prepare(source, None, language)
        document = prepared.document
        if not prepared.has_sentences:
            turns = document.sentences
            guessed = with_sentences(replace(document, sentences=[])).sentences
            starts = sorted({sentence.start for sentence in (*turns, *guessed)})
            document.sentences = [
                msgspec.structs.replace(
                    turns[bisect_right(turns, start, key=lambda turn: turn.start) - 1],
                    start=start,
                    end=end,
                )
                for start, end in zip(starts, [*starts[1:], len(document.words)], strict=False)
            ]
        # Zeros stay mentions here, so that `to_rows` removes their empty nodes from the text.
        zeros = (m.words for m in source.mentions if source.words[m.head].empty and not m.words[1:])
        document.annotate([], map(document.mention, zeros))
        return document


def _detect_scheme(document: Document) -> Scheme:
    attributes = guess_scheme(document, default_scheme()).attributes
    schemes = [default_scheme(), *map(shipped_scheme, shipped_names())]
    return next(scheme for scheme in schemes if scheme.attributes == attributes)


def keep_markables(document: Document) -> None:
    """Reduce the annotation to mention spans, each in an entity of its own."""
    mentions = [m for m in document.mentions if m.entity is not None or m.non_referring]
    for mention in mentions:
        mention.non_referring = mention.antecedent = mention.alternative = None
        mention.attributes, mention.extra, mention.confidence = {}, {}, None
    document.quotations = []
    document.annotate(Entity([mention]) for mention in mentions)
