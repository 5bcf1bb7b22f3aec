"""Links between head words: sense anaphora, ellipsis, discourse deixis and connectives."""

from collections.abc import Iterator

import numpy as np
from torch import Tensor, nn

from antecede.resolvers.neural.config import POINTED, ROLES, ModelConfig
from antecede.resolvers.neural.inputs.sequence import Array
from antecede.resolvers.neural.inputs.word_features import (
    PAIR_SIZES,
    build_word_table,
    compute_word_pair_features,
    list_candidate_words,
)
from antecede.training.batch import Batch
from antecede.training.distillation import (
    compute_distillation_loss,
)
from antecede.training.heads.base import MASKED_LOGIT, HeadConfig
from antecede.training.heads.ranker import RankingHead, compute_marginal_losses
from antecede.training.layers import (
    Dropout,
    Linear,
    build_hidden_layer,
    gather_rows,
)

_HIDDEN_SIZE = 256
_LOSS_WEIGHTS = np.array(
    [1.0 if role in ("connective", "host") else 2.5 for role in ROLES], np.float32
)


class PointerHead(RankingHead):
    graphs = ("pointers",)

    def __init__(self, config: ModelConfig, head_config: HeadConfig) -> None:
        super().__init__(
            config, head_config._replace(hidden_size=_HIDDEN_SIZE), sum(PAIR_SIZES), 96
        )
        word_size, _, dropout = head_config
        self.anaphor = Linear(2 * word_size, _HIDDEN_SIZE)
        self.role = nn.Embedding(len(ROLES), _HIDDEN_SIZE)
        self.finish = nn.Sequential(nn.SiLU(), Dropout(dropout))
        self.candidate = build_hidden_layer(word_size, _HIDDEN_SIZE, dropout)
        self.sense = Linear(_HIDDEN_SIZE, len(config.labels["connective"]))

    def pointers(
        self, vectors: Tensor, anaphors: Tensor, roles: Tensor, candidates: Tensor, pairs: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return logits, [anaphors, candidates] and [anaphors, connective senses].

        `anaphors` holds the index of each anaphor and of its dependency head.
        """
        words = gather_rows(vectors, anaphors).flatten(1)
        queries = self.finish(self.anaphor(words) + self.role(roles))
        logits = 2 * self.fine(queries, self.candidate(vectors), candidates, pairs)
        return logits, self.sense(queries)

    def compute_losses(self, batch: Batch) -> Iterator[tuple[str, Tensor]]:
        problems: list[tuple[str, int, Array, str | None]] = []
        for offset, link in batch.iter_links(*POINTED):
            anaphor, sense = offset + link.head, next(iter(link.relations), None)
            antecedents = batch.find_extent_heads(link.targets, offset)
            problems.append((link.kind, anaphor, antecedents, sense))
            if link.hosts:
                problems.append(
                    ("host", anaphor, batch.find_extent_heads(link.hosts, offset), None)
                )
        if not problems:
            return
        role_names, positions, targets, senses = zip(*problems, strict=True)
        roles, anaphors = np.array([ROLES.index(name) for name in role_names]), np.array(positions)
        table = build_word_table(batch.words, batch.bounds, batch.heads)
        candidates, is_valid = list_candidate_words(anaphors, len(table))
        is_valid &= batch.example_ids[candidates] == batch.example_ids[anaphors, None]
        # A sense anaphor repeats only the noun, so every occurrence of its stem is correct.
        keys = (table["stem" if name == "sense" else "position"] for name in role_names)
        is_gold = is_valid & [
            np.isin(key[indices], key[gold])
            for key, indices, gold in zip(keys, candidates, targets, strict=True)
        ]
        pairs = compute_word_pair_features(table[anaphors], table[candidates])
        arrays = np.stack([anaphors, batch.heads[anaphors]], 1), roles, candidates, pairs
        inputs, mask = [*map(batch.to_tensor, arrays)], batch.to_tensor(~is_valid)
        logits, sense_logits = self.pointers(batch.vectors, *inputs)
        logits = logits.float().masked_fill(mask, MASKED_LOGIT)
        if teacher := batch.teacher:
            teacher_logits = teacher.get_head(self).pointers(teacher.vectors, *inputs)[0]
            teacher_logits = teacher_logits.float().masked_fill(mask, MASKED_LOGIT)
            yield "soft pointers", compute_distillation_loss(logits, teacher_logits)
        losses = compute_marginal_losses(logits, batch.to_tensor(is_gold))
        yield "pointers", losses @ batch.to_tensor(_LOSS_WEIGHTS[roles])
        sense_labels = batch.encode_labels("connective", senses)
        yield "senses", batch.compute_cross_entropy(sense_logits, sense_labels)
