"""Distillation targets and losses."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from torch import Tensor, nn

_TEMPERATURE = 2.0


@dataclass
class TeacherOutputs:
    """The teacher's hidden states for one batch, and its heads, which compute the target logits."""

    heads: Iterable[nn.Module]
    vectors: Tensor  # [words, the teacher's word_size]
    conventions: Tensor
    mention_vectors: Tensor = field(init=False)
    """The teacher's vectors for the student's mentions. Set by `MentionHead`."""

    def get_head[Head: nn.Module](self, student_head: Head) -> Head:
        """Return the teacher's head of the same type as `student_head`."""
        (head,) = (head for head in self.heads if type(head) is type(student_head))
        return head


def compute_binary_distillation_loss(logits: Tensor, teacher_logits: Tensor) -> Tensor:
    """Return the summed binary cross-entropy against the teacher's softened probabilities."""
    targets = (teacher_logits.float() / _TEMPERATURE).sigmoid()
    return _TEMPERATURE * nn.functional.binary_cross_entropy_with_logits(
        logits.float() / _TEMPERATURE, targets, reduction="sum"
    )


def compute_distillation_loss(logits: Tensor, teacher_logits: Tensor) -> Tensor:
    """Return the summed cross-entropy of each row, with a null antecedent whose logit is 0."""
    student, teacher = (
        nn.functional.pad(x.float(), (1, 0)) / _TEMPERATURE for x in (logits, teacher_logits)
    )
    return _TEMPERATURE * nn.functional.cross_entropy(student, teacher.softmax(1), reduction="sum")


class HiddenStateLoss(nn.Module):
    """The squared error of a linear projection from student to teacher vectors. Not exported."""

    def __init__(self, student_size: int, teacher_size: int) -> None:
        super().__init__()
        self.map = nn.Linear(student_size, teacher_size)

    def forward(self, vectors: Tensor, teacher_vectors: Tensor) -> Tensor:
        # Standardize the targets, because an encoder has outlier dimensions.
        targets = teacher_vectors.float() - teacher_vectors.float().mean(0)
        targets = targets / (targets.square().mean(0) + 1e-4).sqrt()
        errors: Tensor = self.map(vectors).float() - targets
        return errors.square().mean(1).sum()
