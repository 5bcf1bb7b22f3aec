"""Collect the edits of a document, and split it into chunks."""

from antecede.document import Document
from antecede.rewriting.chunking.chunker import Chunker, EditSite
from antecede.rewriting.config import RewriteConfig
from antecede.rewriting.context import RewriteContext
from antecede.rewriting.english.context import EnglishContext
from antecede.rewriting.english.rewriter import EnglishRewriter
from antecede.rewriting.inputs import find_rewriting_language
from antecede.rewriting.result import Rewritten
from antecede.rewriting.selection import select_edits
from antecede.rewriting.substitution.substituter import PronounSubstituter


def rewrite(document: Document, config: RewriteConfig, lang: str | None = None) -> Rewritten:
    """Rewrite a document that has mentions, tags and trees. `document` is not modified."""
    language = find_rewriting_language(document, lang)
    context: RewriteContext
    if language.wording and language.inflection:
        context = EnglishContext(document, language.wording, language.inflection)
        rewriter = EnglishRewriter(context, config)
        edits = rewriter.build_edits()
        sites = rewriter.iter_sites(edits)
    else:
        context = RewriteContext(document)
        edits = select_edits(
            context, config, PronounSubstituter(context, language).iter_edits(config.threshold)
        )
        sites = (EditSite(edit.start, edit.end, None, edit, edit) for edit in edits)
    if not config.is_chunked:
        return Rewritten.from_edits(document, edits)
    chunks, edits = Chunker(context, sorted(sites, key=lambda site: site.start), config).split()
    return Rewritten.from_edits(document, edits, chunks)
