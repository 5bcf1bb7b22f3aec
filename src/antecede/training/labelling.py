"""Annotate raw text with a trained network, in batches, to make training data for another."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from hashlib import sha256
from itertools import batched
from pathlib import Path

import numpy as np
import torch

from antecede import formats
from antecede.document import Document
from antecede.errors import AntecedeError
from antecede.resolvers.inputs import prepare
from antecede.resolvers.neural.decoding.document import DocumentDecoder
from antecede.resolvers.neural.inputs.sequence import Array
from antecede.resolvers.neural.inputs.windows import Window
from antecede.resolvers.neural.model import Model
from antecede.resolvers.options import Options
from antecede.training.corpora import get_language, read_sample
from antecede.training.distributed import DistributedGroup
from antecede.training.recipe import CorpusConfig
from antecede.training.tensors import to_array
from antecede.training.weights import hash_weights, load_network

_SHARD_DOCUMENTS = 64
_BATCH_WINDOWS = 48


class Labeller:
    """Runs the encoder in batches on `device`, and the heads and decoders on the CPU."""

    def __init__(self, directory: Path, convention: str, device: torch.device) -> None:
        network = self._network = load_network(directory).requires_grad_(False)
        network.encoder.merge_adapters()
        network.encoder.to(device)
        conventions = network.config.conventions
        if convention not in (*conventions, "default"):
            message = f"this model has no convention {convention!r}, only {', '.join(conventions)}"
            raise AntecedeError(message, directory)
        if convention in conventions:  # the decoder uses the first convention
            embeddings = network.get_parameter("outputs.mentions.convention.weight")
            embeddings[0] = embeddings[conventions.index(convention)].clone()
        self._model = Model(network.config, network.windower, network.run_graph)

    def label_documents(self, documents: Sequence[Document], language: str) -> list[Document]:
        """Keep the words and trees that `documents` have. `language` is their default."""
        decoders = []
        for document in documents:
            pack = get_language(document, language)
            prepared = prepare(document, None, pack)
            prepared.document.metadata.pop("judged", None)
            options = Options(lang=pack.code, link_threshold=0, refine=False, threads=1)
            decoders.append(DocumentDecoder(prepared, self._model, pack, options))
        tasks = [(decoder, window) for decoder in decoders for window in decoder.windows]
        encodings = self._encode_windows([window for _, window in tasks])
        for (decoder, _), vectors in zip(tasks, encodings, strict=True):
            decoder.add_window(vectors)
        return [decoder.build_document() for decoder in decoders]

    def _encode_windows(self, windows: list[Window]) -> list[Array]:
        encodings: dict[int, Array] = {}
        device_type = self._network.device.type
        by_length = sorted(range(len(windows)), key=lambda index: len(windows[index].ids))
        for indices in batched(by_length, _BATCH_WINDOWS, strict=False):
            batch = [windows[index] for index in indices]
            with torch.autocast(device_type, torch.bfloat16, device_type == "cuda"):
                vectors = to_array(self._network.encode_windows(batch))
            ends = np.cumsum([len(window.first) for window in batch])
            encodings.update(zip(indices, np.split(vectors, ends[:-1]), strict=True))
        return [encodings[index] for index in range(len(windows))]


def label_corpus(
    corpus: CorpusConfig,
    language: str,
    cache_directory: Path,
    device: torch.device,
    group: DistributedGroup,
    progress: Callable[[float, str], None],
) -> Path:
    """Return a directory of labelled shards, writing only those that it lacks.

    Its name depends on the text and the weights, so runs share it and never get stale labels.
    """
    source, name = Path(corpus.labelled_by or ""), Path(corpus.path).stem
    documents = read_sample(corpus)
    digest = sha256(f"{hash_weights(source)} {corpus.convention} {language}".encode())
    for line in formats.render(documents, "json"):
        digest.update(line.encode())
    directory = cache_directory / f"{name}-{digest.hexdigest()[:16]}"
    get_labeller = cache(partial(Labeller, source, corpus.convention, device))
    shards = list(batched(documents, _SHARD_DOCUMENTS, strict=False))
    for index in range(group.rank, len(shards), group.size):
        if not (path := directory / f"{index:06}.jsonl").exists():
            formats.write(get_labeller().label_documents(shards[index], language), path, "json")
            progress((index + 1) / len(shards), f"labelling {name}")
    group.synchronize()
    return directory
