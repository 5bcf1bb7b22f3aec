"""`antecede train`"""

import sys
from pathlib import Path
from typing import Annotated

from antecede.cli.parameters import Argument, Option
from antecede.cli.progress import Progress
from antecede.errors import require_extra

Device = Annotated[str, Option(metavar="NAME", help="cpu, cuda, cuda:1, ...")]
TimeLimit = Annotated[
    float | None,
    Option(min=1, metavar="SECONDS", help="Skip batches evenly to finish training in this time."),
]


def train(
    recipe_path: Annotated[
        Path, Argument(metavar="RECIPE.toml", help="The data and the settings.")
    ],
    output: Annotated[
        Path | None,
        Option("-o", "--output", metavar="DIR", help="The run directory; runs/NAME by default."),
    ] = None,
    runs: Annotated[
        Path, Option(metavar="DIR", help="Holds the runs that the recipe depends on, by name.")
    ] = Path("runs"),
    device: Device = "cpu",
    threads: Annotated[int, Option(min=1, metavar="N", help="CPU threads of each worker.")] = 1,
    workers: Annotated[
        int, Option(min=1, metavar="N", help="Processes that share labelling and each batch.")
    ] = 1,
    time_limit: TimeLimit = None,
    quantise: Annotated[
        bool, Option("--int8/--float", help="Export to DIR/model, or to DIR/model-float.")
    ] = True,
    export_only: Annotated[
        bool, Option("--export-only", help="Export the run's last checkpoint, without training.")
    ] = False,
) -> None:
    """Train a model from a recipe, or resume its run, and export it."""
    require_extra("train", "training", "torch", "onnx")
    from antecede.training.recipe import read_recipe

    recipe = read_recipe(recipe_path, check_paths=not export_only)
    from antecede.training.run import RunOptions, export_run, run

    with Progress() as progress:

        def log(message: str) -> None:
            progress.hide()
            print(message, file=sys.stderr, flush=True)

        options = RunOptions(
            device=device,
            threads=threads,
            workers=workers,
            quantise=quantise,
            runs_directory=runs,
            time_limit=time_limit,
            progress=progress.update,
            log=log,
        )
        command = export_run if export_only else run
        model_directory = command(recipe, output or runs / recipe.name, options)
    print(model_directory)
