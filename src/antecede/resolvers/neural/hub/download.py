"""Find a pretrained encoder's files in a directory or the hub client's cache, or download them."""

import re
import sys
from pathlib import Path

from antecede.errors import AntecedeError

PINNED_REVISIONS = {
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "FacebookAI/roberta-large": "722cf37b1afa9454edce342e7895e588b6ff1d59",
    "FacebookAI/xlm-roberta-base": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
"""The commits that training uses, and that adapters use if their manifest has no revision."""
_MAX_TIMEOUT_SECONDS = 86_400  # a much larger timeout overflows the system's socket calls
_MIN_ANNOUNCED_BYTES = 100_000
_UNREACHABLE_STATUSES = 403, 407, 408, 429  # with 5xx; a firewall answers 403


class NetworkError(AntecedeError):
    """The hub cannot be reached, as opposed to lacking the requested file."""


def log_progress(message: str) -> None:
    """Print `message` to stderr before a slow operation."""
    print(f"antecede: {message}", file=sys.stderr, flush=True)


def format_megabytes(size: int) -> str:
    return f"{size / 1e6:,.{0 if size >= 1e7 else 1}f} MB"


def get_encoder_file(encoder: str, name: str, revision: str | None = None) -> Path:
    """Return the file `name` of `encoder`, which is a directory or a repository on the hub."""
    if Path(encoder).is_absolute() or Path(encoder).is_dir():
        if not (path := Path(encoder) / name).is_file():
            raise AntecedeError(f"the encoder's directory {encoder} has no {name}")
        return path
    revision = revision or PINNED_REVISIONS.get(encoder)
    return find_downloaded_file(encoder, name, revision) or _download_file(encoder, name, revision)


def get_revision(path: Path) -> str | None:
    """Return the commit of a file in the hub client's cache, or None for any other file."""
    is_snapshot = path.parent.parent.name == "snapshots"
    return (
        path.parent.name if is_snapshot and re.fullmatch("[0-9a-f]{40}", path.parent.name) else None
    )


def find_downloaded_file(encoder: str, name: str, revision: str | None = None) -> Path | None:
    """Find a file in the hub client's cache, without the network."""
    from huggingface_hub import try_to_load_from_cache

    try:
        path = try_to_load_from_cache(
            encoder, name, revision=revision or PINNED_REVISIONS.get(encoder)
        )
    except OSError, ValueError:  # the latter if `encoder` is not a valid repository id
        return None
    return Path(path) if isinstance(path, str) else None


def _download_file(encoder: str, name: str, revision: str | None) -> Path:
    from huggingface_hub import constants, hf_hub_download, hf_hub_url

    # The client reads these on each call, and they override its timeout arguments.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _MAX_TIMEOUT_SECONDS)
    constants.HF_HUB_DOWNLOAD_TIMEOUT = min(constants.HF_HUB_DOWNLOAD_TIMEOUT, _MAX_TIMEOUT_SECONDS)
    try:
        if constants.HF_HUB_OFFLINE:
            raise ConnectionError("HF_HUB_OFFLINE is set")
        if (
            size := _request_size(hf_hub_url(encoder, name, revision=revision))
        ) > _MIN_ANNOUNCED_BYTES:
            size_text = format_megabytes(size)
            log_progress(f"downloading {name} of {encoder} ({size_text}) from {constants.ENDPOINT}")
        return Path(hf_hub_download(encoder, name, revision=revision))
    except Exception as error:  # the hub client passes on its HTTP library's errors
        reason = " ".join(str(error).split()) or type(error).__name__
        error_type = NetworkError if _is_network_failure(error) else AntecedeError
        raise error_type(f"cannot download {name} of the encoder {encoder}: {reason}") from error


def _request_size(url: str) -> int:
    """Retry as the client does, except when there is no network, where that would take 23 s."""
    from huggingface_hub import constants, get_hf_file_metadata
    from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

    timeout = constants.HF_HUB_ETAG_TIMEOUT
    try:
        return get_hf_file_metadata(url, timeout=timeout).size or 0
    except httpx.ConnectError:
        raise
    except httpx.HTTPError:
        return get_hf_file_metadata(url, timeout=timeout, retry_on_errors=True).size or 0


def _is_network_failure(error: BaseException) -> bool:
    from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

    if (response := getattr(error, "response", None)) is not None:
        return bool(response.status_code >= 500 or response.status_code in _UNREACHABLE_STATUSES)
    if isinstance(error, ConnectionError | httpx.TransportError):
        return True
    return error.__cause__ is not None and _is_network_failure(error.__cause__)
