"""The encoder with all of its task heads."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from antecede.resolvers.neural.config import TOKENIZER_FILE, ModelConfig
from antecede.resolvers.neural.hub.download import get_encoder_file
from antecede.resolvers.neural.inputs.sequence import Array
from antecede.resolvers.neural.inputs.windows import Window, Windower
from antecede.training.batch import Batch
from antecede.training.distillation import HiddenStateLoss, TeacherOutputs
from antecede.training.encoder import Encoder
from antecede.training.examples import Example
from antecede.training.heads import HEAD_TYPES
from antecede.training.heads.base import HeadConfig
from antecede.training.layers import Dropout
from antecede.training.recipe import NetworkConfig, OptimizerConfig
from antecede.training.tensors import to_array, to_tensor


class Network(nn.Module):
    def __init__(
        self, network_config: NetworkConfig, optimizer_config: OptimizerConfig, config: ModelConfig
    ) -> None:
        super().__init__()
        self.config = config
        self.tokenizer_file = get_encoder_file(network_config.encoder, TOKENIZER_FILE)
        self.windower = Windower(self.tokenizer_file, config)
        self.encoder = Encoder(network_config, optimizer_config.encoder_dropout)
        self._trains_encoder = optimizer_config.encoder_rate > 0
        self.dropout = Dropout(optimizer_config.encoder_dropout)
        self.head_config = HeadConfig(
            self.encoder.hidden_size, network_config.width, optimizer_config.output_dropout
        )
        self.heads = {name: build(config, self.head_config) for name, build in HEAD_TYPES.items()}
        self.outputs = nn.ModuleDict(self.heads)  # "outputs." is their prefix in checkpoints

    @property
    def device(self) -> torch.device:
        return self.encoder.positions.device

    def get_trainable_parameters(self) -> dict[str, nn.Parameter]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def get_graphs(self) -> dict[str, Callable[..., Any]]:
        """Map the name of each exported ONNX graph to the function that it computes."""
        graphs = {name: getattr(head, name) for head in self.heads.values() for name in head.graphs}
        return {"encoder": self.encoder, **graphs}

    def run_graph(self, graph: str, *inputs: Array) -> list[Array]:
        """Implement `Runner`, so that evaluation in training uses the resolver's own decoders."""
        device = self.device if graph == "encoder" else next(self.outputs.parameters()).device
        with torch.no_grad():
            outputs = self.get_graphs()[graph](*(to_tensor(x, device) for x in inputs))
        return [to_array(x) for x in (outputs if isinstance(outputs, tuple) else [outputs])]

    def encode_windows(self, windows: Sequence[Window]) -> Tensor:
        """Return [words, hidden_size] for the concatenated windows."""
        lengths = [len(window.ids) for window in windows]
        offsets = np.cumsum([0, *lengths[:-1]]).repeat([len(window.first) for window in windows])
        ids, shapes, first, last = map(np.concatenate, zip(*windows, strict=True))
        inputs = (to_tensor(x, self.device) for x in (ids, shapes, first + offsets, last + offsets))
        vectors: Tensor = self.encoder(*inputs, lengths)
        return vectors

    def encode_examples(
        self, examples: list[Example], rng: np.random.Generator | None = None
    ) -> Tensor:
        """Return [words, hidden_size] for the concatenated examples."""
        windows: list[Window] = []
        for example in examples:
            is_start = np.zeros(len(example.words), bool)
            is_start[example.bounds[:-1]] = True
            # A random first window length shifts every boundary, so each epoch has new contexts.
            first_length = None
            if rng and len(is_start) > self.config.window:
                first_length = int(rng.uniform(0.4, 1) * (self.config.window - 2))
            windows += self.windower(example.words, is_start, first_length)
        return self.encode_windows(windows)

    def add_distillation_heads(self, teacher: HeadConfig) -> None:
        """Add the projections from word and mention vectors to those of a teacher."""
        student = self.head_config
        self.outputs["like_words"] = HiddenStateLoss(student.word_size, teacher.word_size)
        self.outputs["like_mentions"] = HiddenStateLoss(student.hidden_size, teacher.hidden_size)

    def compute_losses(
        self, examples: list[Example], rng: np.random.Generator, teacher: TeacherOutputs | None
    ) -> dict[str, Tensor]:
        with torch.set_grad_enabled(self._trains_encoder):
            vectors = self.encode_examples(examples, rng)
        batch = Batch(examples, self.config, self.dropout(vectors), teacher)
        losses: dict[str, Any] = defaultdict(int)
        for head in self.heads.values():
            for name, loss in head.compute_losses(batch):
                losses[name] += loss
        if teacher:
            losses["vectors"] = self.outputs["like_words"](vectors, teacher.vectors)
            if batch.mentions:
                mention_loss = self.outputs["like_mentions"]
                losses["vectors"] += mention_loss(batch.mentions.vectors, teacher.mention_vectors)
        return losses
