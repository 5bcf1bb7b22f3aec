"""Divide a stream of documents into tasks for worker threads.

A long document gives one task for each window. Consecutive short documents are packed into one
task, so that their windows share calls to the encoder. No result depends on this division.
"""

from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest
from typing import Protocol, Self

from antecede.document import Document
from antecede.resolvers.base import Progress
from antecede.resolvers.neural.decoding.document import DocumentDecoder
from antecede.resolvers.neural.inputs.sequence import Array
from antecede.resolvers.neural.inputs.windows import Window

_SHORT_DOCUMENT_WORDS = 200
_MAX_PACK_WORDS = 4000


class Task(Protocol):
    def run(self) -> Self:
        """Do the work that may run on any thread and in any order."""

    def collect(self, progress: Progress) -> Iterator[Document]:
        """Do the rest, in the order of the tasks, and yield the documents that are complete."""


class _WindowTask:
    def __init__(self, decoder: DocumentDecoder, window: Window) -> None:
        self._decoder, self._window = decoder, window

    def run(self) -> Self:
        (self._vectors,) = self._decoder.model.encode_windows([self._window])
        return self

    def collect(self, progress: Progress) -> Iterator[Document]:
        decoder = self._decoder
        decoder.add_window(self._vectors)
        progress(decoder.decoded_word_count / len(decoder.sequence))
        if decoder.decoded_word_count == len(decoder.sequence):
            yield decoder.build_document()


class _PackTask:
    """Encodes and decodes short documents that have the same model."""

    def __init__(self, decoders: list[DocumentDecoder]) -> None:
        self._decoders = decoders
        self._results: dict[DocumentDecoder, Document | Exception] = {}

    def run(self) -> Self:
        windows = [list(decoder.windows) for decoder in self._decoders]
        model = self._decoders[0].model
        encodings = iter(model.encode_windows([window for row in windows for window in row]))
        stages = [
            self._decode_in_stages(decoder, list(islice(encodings, len(row))))
            for decoder, row in zip(self._decoders, windows, strict=True)
        ]
        # Running one head on all the documents keeps its weights and code in the CPU cache.
        for _ in zip_longest(*stages):
            pass
        return self

    def _decode_in_stages(self, decoder: DocumentDecoder, encodings: list[Array]) -> Iterator[None]:
        try:
            for vectors in encodings:
                yield from decoder.add_window_in_stages(vectors)
            yield
            self._results[decoder] = decoder.build_document()
        except Exception as error:  # raised after the preceding documents have been yielded
            self._results[decoder] = error

    def collect(self, progress: Progress) -> Iterator[Document]:
        for decoder in self._decoders:
            if isinstance(result := self._results[decoder], Exception):
                raise result
            progress(1.0)
            yield result


def iter_tasks(decoders: Iterable[DocumentDecoder], threads: int) -> Iterator[Task]:
    """Yield the tasks in order. If `decoders` raises, the pending pack is yielded first.

    The size of a pack grows with the number of words read, so that the first result is not
    delayed and a short stream still occupies all `threads`. So does the length of a document that
    counts as short, because packs are decoded in parallel and windows are not.
    """
    pack: list[DocumentDecoder] = []
    pack_words = total_words = 0
    size_divisor = 4 * threads - 2  # with one thread, each pack doubles the words read
    try:
        for decoder in decoders:
            word_count = max(len(decoder.sequence), 1)
            stream_share = min(total_words / threads, _MAX_PACK_WORDS)
            is_short = word_count <= max(_SHORT_DOCUMENT_WORDS, stream_share)
            total_words += word_count
            if pack and not (is_short and decoder.model is pack[0].model):
                yield _PackTask(pack)
                pack, pack_words = [], 0
            if not is_short:
                yield from (_WindowTask(decoder, window) for window in decoder.windows)
                continue
            pack.append(decoder)
            pack_words += word_count
            if pack_words >= min(total_words / size_divisor, _MAX_PACK_WORDS):
                yield _PackTask(pack)
                pack, pack_words = [], 0
    except Exception:
        if pack:
            yield _PackTask(pack)
        raise
    if pack:
        yield _PackTask(pack)
