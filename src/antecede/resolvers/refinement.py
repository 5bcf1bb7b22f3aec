"""Run the small scorers that work on a network's output: characters, quotations and groups."""

from pathlib import Path

from antecede.document import Document
from antecede.languages import Language
from antecede.resolvers.aliases import apply_known_entities
from antecede.resolvers.dialogue import resolve_dialogue
from antecede.resolvers.groups import DEFAULT_WEIGHTS_PATH, WEIGHTS_FILE, link_groups
from antecede.resolvers.neural.config import find_shipped_model
from antecede.resolvers.options import Options
from antecede.resolvers.scorer import load_scorer_file


def find_group_weights(model: str | Path) -> Path | None:
    """Return the model's own group weights or, for a shipped model, the default ones.

    A user's model without such a file reports only the split links of its own network.
    """
    shipped_directory = find_shipped_model(model)
    path = (shipped_directory or Path(model)) / WEIGHTS_FILE
    if path.is_file():
        return path
    return DEFAULT_WEIGHTS_PATH if shipped_directory else None


def refine_document(
    document: Document,
    language: Language,
    options: Options,
    threshold: float,
    group_weights: Path | None,
) -> None:
    """The document's confidences must be calibrated, and its singletons still present."""
    if options.parse_only or not options.refine:
        return
    # In other languages these scorers lower CoNLL F1: inflected names are split, for example.
    resolve_dialogue(document, language, threshold if language.code == "en" else None)
    if group_weights and "split" in options.kinds:
        link_groups(document, language, load_scorer_file(group_weights))
    apply_known_entities(document, options)  # the user's list overrides the scorers
