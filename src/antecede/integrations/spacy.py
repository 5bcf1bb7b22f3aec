"""A spaCy component. It reads a `Doc`'s text, and puts what it finds on that `Doc`'s tokens."""

from collections import Counter
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from antecede import rewriting
from antecede.api.resolving import make_options
from antecede.document import Document, Mention
from antecede.errors import LanguageError
from antecede.pipeline.batches import get_shared_resolver
from antecede.pipeline.tasks import ResolveTask

_DEFAULTS = {
    "model": "auto",
    "lang": None,
    "scheme": None,
    "kinds": None,
    "threshold": None,
    "known_entities": None,
    "rewrite": True,
}
Doc.set_extension("rewritten_text", default=None, force=True)


@Language.factory(
    "antecede", default_config=_DEFAULTS, assigns=["doc.spans", "doc._.rewritten_text"]
)
class Antecede:
    """It holds settings only, so a pipeline can be saved, or sent to other processes."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: str,
        lang: str | None,
        scheme: str | None,
        kinds: list[str] | str | None,
        threshold: float | None,
        known_entities: list[dict[str, Any]] | str | None,
        rewrite: dict[str, Any] | bool,
    ) -> None:
        own = {"xx": None, "nb": "no", "nn": "no"}.get(nlp.lang or "xx", nlp.lang)
        options = make_options(
            lang=lang or own,
            scheme=scheme,
            kinds=kinds,
            threshold=threshold,
            known_entities=known_entities,
        )
        rewrite_options = rewrite if isinstance(rewrite, dict) else {}
        self._rewrite_config = (
            None if rewrite is False else rewriting.RewriteConfig(**rewrite_options)
        )
        self._task = ResolveTask(model, options)
        get_shared_resolver(self._task)

    def __call__(self, doc: Doc) -> Doc:
        document = get_shared_resolver(self._task)(doc.text)
        for key in [key for key, group in doc.spans.items() if group.attrs.get("antecede")]:
            del doc.spans[key]

        def add(key: str, mentions: list[Mention], **attributes: Any) -> None:
            attributes["antecede"] = True
            spans = [_span(doc, mention) for mention in mentions]
            doc.spans[key] = SpanGroup(doc, name=key, attrs=attributes, spans=spans)

        add("mentions", [m for m in document.mentions if m.entity is not None])
        add("non_referring", [m for m in document.mentions if m.non_referring])
        chains = (entity for entity in document.entities if len(entity.mentions) > 1)
        for number, entity in enumerate(chains, 1):
            confidences = [mention.confidence for mention in entity.mentions]
            facts: dict[str, Any] = {
                "name": entity.name,
                "aliases": entity.aliases,
                "type": entity.type,
                "confidences": confidences,
            }
            add(f"coref_clusters_{number}", entity.mentions, **facts)
        counts: Counter[str] = Counter()
        for link in document.links:
            counts[link.kind] += 1
            ends = [link.anaphor, *link.antecedents, *filter(None, [link.host])]
            facts = {"kind": link.kind, "relations": link.relations, "confidence": link.confidence}
            add(f"{link.kind}_{counts[link.kind]}", ends, **facts)
        doc._.rewritten_text = self._rewrite_text(document)
        return doc

    def _rewrite_text(self, document: Document) -> str | None:
        """Return None if rewriting is off, or does not support the document's language."""
        if self._rewrite_config is None:
            return None
        try:
            rewriting.find_rewriting_language(document, document.language)
        except LanguageError:
            return None
        return rewriting.rewrite(document, self._rewrite_config, document.language).text


def _span(doc: Doc, mention: Mention) -> Span:
    """The tokens that cover it, with any gaps."""
    label = mention.non_referring or mention.attributes.get("type", "")
    span = doc.char_span(mention.start, mention.end, label, alignment_mode="expand")
    assert span is not None  # "expand" finds tokens for any characters
    return span
