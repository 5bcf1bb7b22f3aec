"""A trained model: its configuration, tokenizer and ONNX graphs."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Protocol

import numpy as np
import onnxruntime

from antecede.errors import AntecedeError
from antecede.resolvers.neural.config import TOKENIZER_FILE, ModelConfig
from antecede.resolvers.neural.hub.catalogue import get_model
from antecede.resolvers.neural.inputs.sequence import Array
from antecede.resolvers.neural.inputs.windows import Window, Windower
from antecede.resolvers.refinement import find_group_weights


class GraphRunner(Protocol):
    def __call__(self, graph: str, *inputs: Array) -> list[Array]: ...


@dataclass
class Model:
    config: ModelConfig
    windower: Windower
    run: GraphRunner
    group_weights: Path | None = None
    """The scorers that add to the network's split links."""

    @classmethod
    def load(cls, name: str | Path) -> Model:
        """Load a shipped model by name, or a model directory."""
        directory = get_model(name)
        config = ModelConfig.read(directory)
        _register_shared_arena()
        try:
            with ThreadPoolExecutor(2) as pool:  # ONNX Runtime loads without holding the GIL
                sessions = pool.map(
                    _create_session, (directory / f"{g}.onnx" for g in config.graphs)
                )
                windower = Windower(directory / TOKENIZER_FILE, config)
                graphs = _OnnxRunner(dict(zip(config.graphs, sessions, strict=True)))
        except Exception as error:  # both libraries raise bare Exceptions
            raise AntecedeError(f"the model is damaged: {error}", directory) from None
        return cls(config, windower, graphs, find_group_weights(name))

    def encode_windows(self, windows: Sequence[Window]) -> list[Array]:
        """Return each window's word vectors, which do not depend on the other windows."""
        if self.config.graph_version == 1:  # a batch would share its activation scales
            return [self.run("encoder", *window)[0] for window in windows]
        # Windows of equal length share a call. Padding would change the order of summation.
        groups = defaultdict(list)
        for index, window in enumerate(windows):
            groups[len(window.ids)].append(index)
        vectors: dict[int, Array] = {}
        for length, indices in groups.items():
            ids, shapes, first, last = zip(*(windows[index] for index in indices), strict=True)
            word_counts = [len(positions) for positions in first]
            offsets = np.arange(0, len(indices) * length, length).repeat(word_counts)
            edges = np.concatenate(first) + offsets, np.concatenate(last) + offsets
            (output,) = self.run("encoder", np.array(ids), np.array(shapes), *edges)
            for index, count, end in zip(
                indices, word_counts, accumulate(word_counts), strict=True
            ):
                vectors[index] = output[end - count : end]
        return [vectors[index] for index in range(len(windows))]


@cache
def _register_shared_arena() -> None:
    """Let all graphs share one memory arena. An arena for each takes 100 MB more."""
    allocator_type = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR
    memory = onnxruntime.OrtMemoryInfo("Cpu", allocator_type, 0, onnxruntime.OrtMemType.DEFAULT)
    onnxruntime.create_and_register_allocator(memory, None)


def _create_session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # One thread for each window is faster than intra-operator parallelism.
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # shapes never repeat
    # The highest level adds only layout optimizations for convolutions, and loads more slowly.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.add_session_config_entry("session.use_env_allocators", "1")
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


class _OnnxRunner:
    def __init__(self, sessions: dict[str, onnxruntime.InferenceSession]) -> None:
        self._sessions = sessions
        self._input_names = {
            graph: [value.name for value in session.get_inputs()]
            for graph, session in sessions.items()
        }

    def __call__(self, graph: str, *inputs: Array) -> list[Array]:
        feeds = dict(zip(self._input_names[graph], inputs, strict=True))
        outputs: list[Array] = self._sessions[graph].run(None, feeds)
        return outputs
