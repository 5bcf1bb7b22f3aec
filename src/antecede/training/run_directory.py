"""The layout of a run directory, and the check that a run overwrites only its own files."""

from contextlib import suppress
from pathlib import Path

from antecede.errors import AntecedeError
from antecede.resolvers.neural.config import CARD_FILE, CONFIG_FILE, TOKENIZER_FILE, ModelConfig
from antecede.resolvers.neural.hub.adapters import ADAPTERS_FILE, MANIFEST_FILE
from antecede.training.record import RECORD_FILE

CHECKPOINT_FILE = "checkpoint.safetensors"
NETWORK_FILE = "network.json"
_EXPORTED_FILES = {
    CARD_FILE, CONFIG_FILE, TOKENIZER_FILE, NETWORK_FILE, ADAPTERS_FILE, MANIFEST_FILE,
}  # fmt: skip


def get_model_directory(run_directory: Path, quantise: bool = True) -> Path:
    return run_directory / ("model" if quantise else "model-float")


def validate_run_directory(directory: Path, quantise: bool = True) -> None:
    """Raise if training or exporting in `directory` would replace anything that a user wrote."""
    if directory.exists() and not directory.is_dir():
        raise AntecedeError("the run directory is an existing file; choose another -o", directory)
    config = _read_config(directory)
    if config is None or config.graphs:  # not a run directory
        for name in CONFIG_FILE, NETWORK_FILE, RECORD_FILE, CHECKPOINT_FILE:
            if (directory / name).exists():
                message = "training would overwrite this file; choose another -o"
                raise AntecedeError(message, directory / name)
    for path in get_model_directory(directory, quantise), directory / "adapters":
        if (foreign_path := _find_foreign_path(path)) is not None:
            raise AntecedeError(
                f"the export would replace {path}, but no export wrote this; "
                "move it, or choose another -o",
                foreign_path,
            )


def _read_config(directory: Path) -> ModelConfig | None:
    with suppress(AntecedeError):
        return ModelConfig.read(directory)
    return None


def _find_foreign_path(model_directory: Path) -> Path | None:
    if not model_directory.is_dir():
        return model_directory if model_directory.exists(follow_symlinks=False) else None
    config = _read_config(model_directory)
    graphs = config.graphs if config else []
    for path in sorted(model_directory.iterdir()):
        is_graph = path.stem in graphs and path.suffix in (".onnx", ".data")
        if not (graphs and path.is_file() and (is_graph or path.name in _EXPORTED_FILES)):
            return path
    return None
