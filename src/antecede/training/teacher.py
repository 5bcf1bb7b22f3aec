"""The teacher network for distillation."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch

from antecede.errors import AntecedeError
from antecede.resolvers.neural.config import ModelConfig
from antecede.training.distillation import TeacherOutputs
from antecede.training.examples import Example
from antecede.training.tensors import to_tensor
from antecede.training.weights import load_network


class Teacher:
    def __init__(self, directory: Path, device: torch.device) -> None:
        self.directory, self.network = directory, load_network(directory)
        self.config = self.network.config
        self.network.requires_grad_(False).encoder.merge_adapters()
        self.network.to(device)

    def validate_student(self, student: ModelConfig, examples: Iterable[Example]) -> None:
        required = {name for example in examples for name in (*example.layers, example.convention)}
        missing = sorted(required - {*self.config.layers, *self.config.conventions})
        if self.config.max_span < student.max_span:
            missing.append(f"spans of {student.max_span} words")
        if missing:
            message = f"this teacher has not learned: {', '.join(missing)}"
            raise AntecedeError(message, self.directory)

    def compute_outputs(self, examples: list[Example]) -> TeacherOutputs:
        vectors = self.network.encode_examples(examples)
        ids = [self.config.conventions.index(example.convention) for example in examples]
        conventions = to_tensor(np.repeat(ids, [len(e.words) for e in examples]), vectors.device)
        return TeacherOutputs(self.network.heads.values(), vectors, conventions)
