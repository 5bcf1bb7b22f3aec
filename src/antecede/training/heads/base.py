"""The interface of a task head."""

from collections.abc import Iterator
from typing import NamedTuple

from torch import Tensor, nn

from antecede.resolvers.neural.config import ModelConfig
from antecede.training.batch import Batch

MASKED_LOGIT = -1e4


class HeadConfig(NamedTuple):
    word_size: int
    """The dimension of the encoder's word vectors."""
    hidden_size: int
    """The dimension of the heads' hidden layers, and of mention vectors."""
    dropout: float


class TaskHead(nn.Module):
    graphs: tuple[str, ...]
    """The methods that are exported, each as an ONNX file of the same name."""
    gates: tuple[str, ...] = ()
    """The graphs whose logits must exceed a threshold before the decoder runs the later ones."""

    def __init__(self, config: ModelConfig, head_config: HeadConfig) -> None:
        super().__init__()

    def compute_losses(self, batch: Batch) -> Iterator[tuple[str, Tensor]]:
        """Yield a named, weighted loss sum for each layer that is annotated in `batch`."""
        raise NotImplementedError
