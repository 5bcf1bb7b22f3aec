"""The files that the page offers for download."""

import io
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

from antecede import formats
from antecede.errors import AntecedeError
from antecede.formats import registry
from antecede.workbench.project import team
from antecede.workbench.project.notices import capture_warnings
from antecede.workbench.storage import WITH_SUGGESTIONS, EmptyLayerError, read_layer
from antecede.workbench.storage.rows import GOLD
from antecede.workbench.storage.store import Store


def list_writable_formats() -> list[str]:
    names = []
    for name in list(registry.FORMATS):
        with suppress(AntecedeError):  # its extra is not installed
            if registry.member(name, "write") or registry.member(name, "files"):
                names.append(name)
    return names


def export_layer(
    store: Store, layer: str, format: str, suggestions: bool
) -> tuple[bytes, str, list[str]]:
    """Return the file's content, its suffix, and warnings about what was left out."""
    if layer != GOLD:
        team.check_annotator(store, layer)
    formats.check_writable(format)
    with capture_warnings() as messages, tempfile.TemporaryDirectory() as directory:
        try:
            documents = list(read_layer(store, layer + WITH_SUGGESTIONS * suggestions))
        except EmptyLayerError:
            raise AntecedeError(_explain_empty_layer(layer)) from None
        if formats.is_project(format, directory):
            formats.write(documents, directory, format)
            with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
                for path in sorted(Path(directory).rglob("*")):
                    archive.write(path, path.relative_to(directory))
            content, suffix = stream.getvalue(), f"-{format}.zip"
        else:
            content = "".join(formats.render(documents, format)).encode()
            suffix = next(iter(registry.lookup(format).suffixes), ".txt")
    return content, suffix, [message.removeprefix(f"{store.path}: ") for message in messages[:5]]


def _explain_empty_layer(layer: str) -> str:
    if layer == GOLD:
        return (
            "The gold layer is empty. Open a document and accept the agreed mentions, "
            "or choose an annotator under Layer."
        )
    return f"The layer of {layer} has no confirmed annotation. Try “include suggestions”."


def create_backup(store: Store) -> bytes:
    with tempfile.TemporaryDirectory() as directory:
        store.write_backup(path := Path(directory, store.path.name))
        return path.read_bytes()
