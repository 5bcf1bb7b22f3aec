"""Characters, quotations and speakers, computed from the output of any resolver."""

from antecede.document import Document
from antecede.languages import Language


def resolve_dialogue(document: Document, language: Language, threshold: float | None) -> None:
    """Cluster personal names, and set `document.quotations`.

    Entities change only by decisions whose confidence reaches `threshold`, and never with None.
    """
    # Imported here, because numpy would slow down the start-up of every command.
    from antecede.resolvers.dialogue.attribution import attribute_quotations, build_context
    from antecede.resolvers.dialogue.characters import NAME_CONFIDENCE, cluster_characters
    from antecede.resolvers.dialogue.turns import list_respondents

    context = build_context(document, language)
    if threshold is not None and threshold <= NAME_CONFIDENCE:
        cluster_characters(document, language, lambda: list_respondents(context) if context else {})
    document.is_searched_for_quotations = True
    if context:
        attribute_quotations(context, threshold)
