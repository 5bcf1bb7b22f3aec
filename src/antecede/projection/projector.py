"""Project the annotation of documents onto their translations."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from antecede.document import Document
from antecede.errors import AntecedeError, LanguageError, warn
from antecede.evaluation.alignment import pair_documents
from antecede.formats.source import check_length
from antecede.languages import Language
from antecede.projection.encoded_document import EncodedDocument, encode_document
from antecede.projection.pronoun_completion import complete_pronouns
from antecede.projection.results import Projection
from antecede.projection.span_alignment import SpanAlignment
from antecede.projection.transfer import transfer_annotation
from antecede.projection.word_alignment import WordAlignment, align_words
from antecede.resolvers.empty_nodes import place_zeros
from antecede.resolvers.neural.model import Model
from antecede.resolvers.neural.routing import Router
from antecede.resolvers.options import Options

_NOT_A_TRANSLATION = "the target is no translation of this text"
ProgressCallback = Callable[[float], None]


def pair_translations(
    sources: Sequence[Document], targets: Sequence[Document]
) -> list[tuple[Document, Document]]:
    """Pair each target with a source: by id, or in order if the counts match and no id clashes."""
    sources_by_id = {document.id: document for document in sources}
    unknown_ids = [document.id for document in targets if document.id not in sources_by_id]
    if targets and len(sources_by_id) == len(sources) and not unknown_ids:
        target_ids = {document.id for document in targets}
        if unpaired := [id for id in sources_by_id if id not in target_ids]:
            count, example = len(unpaired), unpaired[0]
            warn(f"no translation for {count} of the source's documents, such as {example!r}")
        return [(sources_by_id[document.id], document) for document in targets]
    if targets and len(sources) == len(targets):
        pairs = [(source, target) for target, source in pair_documents(targets, sources)]
        if all(s.id == t.id or t.id not in sources_by_id for s, t in pairs):
            return pairs
    message = f"the source has {len(sources)} documents and the target {len(targets)}"
    message += f", and the source lacks the id {unknown_ids[0]!r}" if unknown_ids else ""
    raise AntecedeError(f"{message}; give each translation the id or file name of its source")


def project_annotation(
    annotated: Document,
    source: EncodedDocument,
    target: EncodedDocument,
    alignment: WordAlignment | None = None,
    complete: bool = False,
) -> Projection:
    """Annotate `target.document` in place. `source` is the encoding of `annotated`."""
    alignment = alignment or align_words(source, target)
    if not alignment.is_translation and annotated.text.strip():
        message = f"this is no translation of {annotated.id!r}, so no annotation is projected"
        warn(message, target.document.id)
        unaligned = dict.fromkeys(annotated.mentions, _NOT_A_TRANSLATION)
        omissions = transfer_annotation(annotated, target.document, {}, unaligned)
        return Projection(target.document, annotated, {}, omissions, related=False)
    spans = SpanAlignment(annotated, source, target, alignment)
    predicted_mentions = target.document.mentions
    omissions = transfer_annotation(annotated, target.document, spans.aligned, spans.unaligned)
    added = complete_pronouns(spans, predicted_mentions) if complete else []
    if spans.zero_roles:
        place_zeros(target.document, spans.zero_roles)
    return Projection(target.document, annotated, spans.aligned, omissions, True, added)


class Projector:
    """`load_fallback` loads the model for pairs with a language that `model` does not support."""

    def __init__(
        self,
        model: Model,
        options: Options,
        source_lang: str | None = None,
        load_fallback: Callable[[], Model] | None = None,
    ) -> None:
        self._model, self._options = model, replace(options, lang=None)
        load_fallback = load_fallback and cache(load_fallback)
        self._source_router = Router(model, load_fallback, source_lang)
        self._target_router = Router(model, load_fallback, options.lang)

    def _select_model(self, source: Document, target: Document) -> tuple[Model, Language, Language]:
        """Select one model for both documents, since two models' vectors are not comparable."""
        for document in source, target:
            check_length(len(document.text), self._options.max_characters, document.id)
        try:
            source_model, source_language = self._source_router(source)
        except LanguageError as error:
            reason = error.reason.replace("--lang", "--source-lang")
            raise LanguageError(reason.replace(" lang=", " source_lang="), source.id) from None
        target_model, target_language = self._target_router(target)
        model = target_model if source_model is self._model else source_model
        return model, source_language, target_language

    def encode_pair(
        self, source: Document, target: Document, on_progress: ProgressCallback | None = None
    ) -> tuple[EncodedDocument, EncodedDocument]:
        model, source_language, target_language = self._select_model(source, target)
        options, report = self._options, on_progress or (lambda _: None)
        return (
            encode_document(
                source, model, source_language, options, False, lambda x: report(x / 2)
            ),
            encode_document(
                target, model, target_language, options, True, lambda x: report((1 + x) / 2)
            ),
        )

    def pipe(
        self,
        sources: Sequence[Document],
        targets: Sequence[Document],
        complete: bool = False,
        on_progress: ProgressCallback | None = None,
    ) -> Iterator[Projection]:
        """Yield a result for each target, in order, without modifying the inputs."""
        if not any(document.mentions for document in sources):
            raise AntecedeError("the source has no mentions; the annotated text comes first")
        pairs = pair_translations(sources, targets)
        for source, target in pairs:  # validate every pair before any encoding starts
            self._select_model(source, target)
        for source, target in pairs:
            encoded = self.encode_pair(source, target, on_progress)
            yield project_annotation(source, *encoded, complete=complete)
