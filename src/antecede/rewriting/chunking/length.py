"""Measure a chunk in words, or in the tokens of a Hugging Face tokenizer."""

import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from antecede.errors import AntecedeError
from antecede.rewriting.config import RewriteConfig

if TYPE_CHECKING:
    from tokenizers import Tokenizer


def load_length_function(config: RewriteConfig) -> Callable[[str], int]:
    """Return a function that measures a text in the unit of the chunk budget."""
    if config.tokenizer is None:
        return lambda text: len(text.split())
    tokenizer = _load_tokenizer(str(config.tokenizer))
    return lambda text: len(tokenizer.encode(text))


@lru_cache(maxsize=4)
def _load_tokenizer(name: str) -> Tokenizer:
    from tokenizers import Tokenizer

    path = Path(name, "tokenizer.json") if Path(name).is_dir() else Path(name)
    is_local = path.is_file() or path.suffix == ".json"
    try:
        tokenizer = Tokenizer.from_file(str(path)) if is_local else Tokenizer.from_pretrained(name)
    except Exception as error:  # the tokenizers library raises no narrower type
        reason = re.split(r"\n|\. ", str(error).strip())[0].rstrip(".")
        raise AntecedeError(
            f"cannot load the tokenizer {name!r}: {reason}; give the path of a tokenizer.json, or "
            "a Hugging Face model that has one, such as sentence-transformers/all-MiniLM-L6-v2"
        ) from None
    # Many tokenizer.json files pad or truncate to a fixed length, which would falsify the count.
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer
