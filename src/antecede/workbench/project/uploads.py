"""Save uploaded files into the project's directory, from which they are imported."""

import ntpath
from pathlib import Path

from antecede.formats.atomic import write_bytes
from antecede.formats.folders import PROJECT_FILE
from antecede.workbench.operations.context import require
from antecede.workbench.project.importer import IGNORED_FILES

MAX_UPLOAD_BYTES = 100_000_000


def get_upload_path(directory: Path, name: str) -> Path:
    """Windows' rules for names apply everywhere, so that the project can move between systems."""
    is_plain = name and name == ntpath.basename(name) and not ntpath.isreserved(name)
    is_valid = is_plain and len(name.encode()) <= 200 and not name.startswith((".", PROJECT_FILE))
    require(is_valid, f"{name!r} is not a valid file name; rename the file")
    require(not name.lower().endswith(".zip"), f"{name} is an archive; upload the files in it")
    require(not IGNORED_FILES.fullmatch(name), f"files named like {name} are not imported")
    return directory / name


def save_upload(directory: Path, name: str, content: bytes) -> None:
    """An existing file is never overwritten."""
    path = get_upload_path(directory, name)
    if path.exists():
        is_same = path.is_file() and path.read_bytes() == content
        require(is_same, f"the project has a different file named {name}; rename the new one")
    else:
        write_bytes([content], path)
