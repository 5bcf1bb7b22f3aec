"""An auxiliary task, not exported: the pronoun class of a mention's entity, for gender."""

from collections.abc import Iterator

import numpy as np
from torch import Tensor

from antecede.resolvers.neural.config import ModelConfig
from antecede.resolvers.neural.inputs.features import PRONOUN_CLASSES
from antecede.training.batch import IGNORE_INDEX, Batch
from antecede.training.heads.base import HeadConfig, TaskHead
from antecede.training.layers import (
    Linear,
)

_THIRD_PERSON = slice(4, 8)  # the pronoun classes after the language pack's I, you and we


class AgreementHead(TaskHead):
    graphs = ()

    def __init__(self, config: ModelConfig, head_config: HeadConfig) -> None:
        super().__init__(config, head_config)
        self.score = Linear(head_config.hidden_size, _THIRD_PERSON.stop - _THIRD_PERSON.start)

    def compute_losses(self, batch: Batch) -> Iterator[tuple[str, Tensor]]:
        if (mentions := batch.mentions) is None:
            return
        heads, pronoun_classes = mentions.table["head"], mentions.table["pronoun"]
        entity_keys = np.stack([batch.example_ids[heads], mentions.entity_ids], 1)
        entity_indices = np.unique(entity_keys, axis=0, return_inverse=True)[1].ravel()
        counts = np.zeros((len(entity_indices), PRONOUN_CLASSES), int)
        np.add.at(counts, (entity_indices, pronoun_classes), 1)
        counts = counts[entity_indices, _THIRD_PERSON]
        supervised = batch.has_layer("agreement")[heads] & (mentions.entity_ids >= 0)
        supervised &= (pronoun_classes == 0) & counts.any(1)
        if supervised.any():
            labels = np.where(supervised, counts.argmax(1), IGNORE_INDEX)
            yield "agreement", batch.compute_cross_entropy(self.score(mentions.vectors), labels)
