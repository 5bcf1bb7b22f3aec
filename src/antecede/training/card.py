"""Write a model card from a recipe and the record of its run."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from antecede.errors import AntecedeError
from antecede.formats.atomic import write_bytes
from antecede.resolvers.neural.config import CARD_FILE, ModelConfig
from antecede.training.recipe import CorpusConfig, Recipe, is_recipe_path, read_recipe
from antecede.training.record import RunRecord
from antecede.training.run_directory import get_model_directory

type Credit = tuple[str, str]
"""A dataset's description and licence, as table cells."""

_OPTIMIZER_KEYS = "encoder_rate", "output_rate", "step_words", "encoder_dropout", "output_dropout"


def write_card(
    directory: Path, recipe: Recipe, record: RunRecord, scores: dict[str, float] | None = None
) -> None:
    """Write the card into the model `directory`. `scores` are those on `recipe.dev`."""
    sections = [f"# The antecede model `{recipe.name}`", recipe.description.strip()]
    sections.append("\n".join(f"- {key}: {value}" for key, value in _summarize_run(recipe, record)))
    if scores:
        rows = [(name, f"{value:.1f}") for name, value in scores.items()]
        sections.append(_format_table((f"on {Path(recipe.dev or 'dev').name}", "score"), rows))
    usage = _describe_data_usage(recipe, record)
    rows_of_data = [(*credit, epochs) for credit, epochs in usage.items()]
    sections.append(_format_table(("data", "licence", "epochs"), rows_of_data))
    inherited = (c for source in recipe.list_sources() for c in _list_credits(source))
    if credits := [credit for credit in dict.fromkeys(inherited) if credit not in usage]:
        sections.append("The models that it started or learned from were also trained on:")
        sections.append(_format_table(("data", "licence"), credits))
    write_bytes(["\n\n".join(filter(None, sections)).encode(), b"\n"], directory / CARD_FILE)


def _summarize_run(recipe: Recipe, record: RunRecord) -> list[tuple[str, str]]:
    network = recipe.network
    encoder = "/".join(Path(network.encoder).parts[-2:])
    encoder += f", {network.layers} layers" if network.layers else ""
    encoder += f", adapters of rank {network.adapter_rank}" if network.adapter_rank else ""
    training = f"{record.steps:,} steps on {record.words:,} words"
    training += f" in {record.seconds:,.0f} seconds" if record.seconds else ""
    training += f" ({record.device})" if record.device else ""
    training += f"; {record.failed_steps:,} more were discarded" if record.failed_steps else ""
    settings = (f"{k} {record.optimiser[k]:g}" for k in _OPTIMIZER_KEYS if k in record.optimiser)
    labellers = dict.fromkeys(_get_model_name(corpus.labelled_by) for corpus in recipe.corpus)
    labeller_names = " and ".join(filter(None, labellers))
    labelled = f"{record.model_labelled_words:,} of those words, labelled by {labeller_names}"
    items = [
        ("Language", recipe.language),
        ("Licence", recipe.licence or "not stated; its data decides"),
        ("Encoder", encoder),
        ("Initial weights", _get_model_name(recipe.start_from)),
        ("Teacher", _get_model_name(recipe.teacher)),
        ("Training", training),
        ("Model-labelled text", labeller_names and labelled),
        ("Optimiser", ", ".join(settings)),
        ("Seed", str(record.seed)),
    ]
    return [(key, value) for key, value in items if value]


def _describe_data_usage(recipe: Recipe, record: RunRecord) -> dict[Credit, str]:
    """Sum the epochs of the corpora that share a credit."""
    corpora = [corpus for corpus in recipe.corpus if not corpus.labelled_by]
    expected, actual = [Path(c.path).stem for c in corpora], [c.name for c in record.corpora]
    if expected != actual:
        raise AntecedeError(f"the run used the corpora {actual}, but the recipe has {expected}")
    epochs: dict[Credit, float] = defaultdict(float)
    for corpus, corpus_record in zip(corpora, record.corpora, strict=True):
        epochs[_get_credit(corpus)] += corpus_record.epochs
    labelled = {_get_credit(c): "model-labelled" for c in recipe.corpus if c.labelled_by}
    return {credit: f"{round(count, 2):g}" for credit, count in epochs.items()} | labelled


def _get_credit(corpus: CorpusConfig) -> Credit:
    cells = corpus.credit or Path(corpus.path).name, corpus.licence or "not stated"
    credit, licence = (" ".join(cell.replace("|", "/").split()) for cell in cells)
    return credit, licence


def _get_model_name(source: str | None) -> str:
    if not source:
        return ""
    if is_recipe_path(source):
        return f"`{read_recipe(Path(source), check_paths=False).name}`"
    return f"`{ModelConfig.read(Path(source)).name}`"


def _list_credits(source: str) -> list[Credit]:
    """Return the datasets behind a recipe, or those on the card of a run or a model."""
    if is_recipe_path(source):
        recipe = read_recipe(Path(source), check_paths=False)
        inherited = (c for name in recipe.list_sources() for c in _list_credits(name))
        return [*map(_get_credit, recipe.corpus), *inherited]
    tables = re.findall(
        r"(?m)^\| data \| licence \|.*\n.*\n((?:\|.*\n?)*)", read_card(Path(source))
    )
    rows = (row.strip("| ").split(" | ") for table in tables for row in table.splitlines())
    return [(row[0], row[1]) for row in rows if len(row) > 1]


def read_card(directory: Path) -> str:
    """Return the card of an exported model or of a run's export, or "" if there is none."""
    candidates = [get_model_directory(directory, quantise) for quantise in (True, False)]
    for candidate in [directory] if ModelConfig.read(directory).graphs else candidates:
        if (path := candidate / CARD_FILE).is_file():
            return path.read_text("utf-8")
    return ""


def _format_table(header: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ("---",) * len(header), *rows))
