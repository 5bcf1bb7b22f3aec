"""`antecede finetune`"""

import sys
from pathlib import Path
from typing import Annotated

import antecede
from antecede.cli import options
from antecede.cli.parameters import Argument, Option
from antecede.cli.progress import Progress
from antecede.cli.train import Device, TimeLimit
from antecede.document import Document
from antecede.errors import require_extra
from antecede.formats.source import MAX_CHARACTERS, MAX_DEPTH


def finetune(
    inputs: Annotated[
        list[Path],
        Argument(metavar="INPUT...", help="Annotated files, directories or workbench projects."),
    ],
    output: Annotated[
        Path, Option("-o", "--output", metavar="DIR", help="The model is written to DIR/model.")
    ],
    model: Annotated[
        str, Option(metavar="NAME", help="The model to start from: a name or a directory.")
    ] = "auto",
    held_out: Annotated[
        str,
        Option(
            metavar="FRACTION|PATH",
            help="The fraction of the documents to score instead of training on, or other ones.",
        ),
    ] = "0.2",
    epochs: Annotated[
        float | None, Option(metavar="N", help="Passes over the documents; fewer for more words.")
    ] = None,
    time_limit: TimeLimit = None,
    lang: options.Lang = None,
    device: Device = "cpu",
    threads: options.Threads = None,
    format: options.From = None,
    encoding: options.Encoding = "utf-8",
    max_characters: options.MaxCharacters = MAX_CHARACTERS,
    max_depth: options.MaxDepth = MAX_DEPTH,
) -> None:
    """Fine-tune a model on corrected documents, and score it before and after."""
    require_extra("train", "fine-tuning", "torch", "onnx")

    def read_documents(path: Path) -> list[Document]:
        limits = {"max_characters": max_characters, "max_depth": max_depth}
        return antecede.read(path, format, encoding=encoding, **limits)

    held_out_set: float | list[Document]
    try:
        held_out_set = float(held_out)
    except ValueError:
        held_out_set = read_documents(Path(held_out))
    with Progress() as progress:
        result = antecede.finetune(
            [document for path in inputs for document in read_documents(path)],
            output,
            model=model,
            held_out=held_out_set,
            lang=lang,
            epochs=epochs,
            time_limit=time_limit,
            device=device,
            threads=threads,
            progress=progress.update,
        )
    lines = [f"Documents: {len(result.train_ids)} trained on, {len(result.held_out_ids)} held out"]
    if result.held_out_ids:
        scores = f"{result.score_before:.1f} before, {result.score_after:.1f} after"
        lines.append(f"CoNLL F1 on the held-out documents: {scores}")
        if not result.improved:
            lines.append("The model did not improve: keep the old one, or correct more documents.")
    print(*lines, sep="\n", file=sys.stderr)
    print(result.model_directory)
