"""The antecedent rankers of Wiseman, Rush and Shieber (2016), which use words and distances."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from zlib import crc32

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn

from antecede.baselines.features.context import FeatureContext, Phrase
from antecede.baselines.features.model_file import NeuralRankerConfig
from antecede.baselines.features.tasks.base import Hypothesis
from antecede.errors import AntecedeError

WEIGHTS_FILE = "ranker.safetensors"
VOCABULARY_SIZE = 1 << 15  # words are hashed, so that an unseen word still matches itself
EMBEDDING_STD = 0.3
_CONTEXT_WORDS, _MAX_MENTION_WORDS, _FILTER_COUNT = 4, 8, 40
_DISTANCE_BUCKETS = torch.tensor([1, 2, 3, 4, 5, 6, 8, 16, 32, 64])


def hash_word(form: str) -> int:
    """Return the embedding row of `form`. Row 0 is padding."""
    return 1 + crc32(form.encode(errors="replace")) % (VOCABULARY_SIZE - 1)


def get_inputs(context: FeatureContext) -> tuple[Tensor, Tensor]:
    """Return each mention's word ids (left-padded words, then both contexts) and its sentence."""
    if "ranker_inputs" not in context.cache:
        padding = [0] * _CONTEXT_WORDS
        ids = padding + [hash_word(form) for form in context.forms] + padding

        def build_row(phrase: Phrase) -> list[int]:
            words = [ids[i + _CONTEXT_WORDS] for i in phrase.words[:_MAX_MENTION_WORDS]]
            left, right = phrase.words[0], phrase.words[-1] + 1 + _CONTEXT_WORDS
            neighbors = ids[left : left + _CONTEXT_WORDS] + ids[right : right + _CONTEXT_WORDS]
            return [0] * (_MAX_MENTION_WORDS - len(words)) + words + neighbors

        word_ids = torch.tensor(list(map(build_row, context.anaphors)))
        sentences = torch.tensor([phrase.sentence for phrase in context.anaphors])
        context.cache["ranker_inputs"] = word_ids, sentences
    inputs: tuple[Tensor, Tensor] = context.cache["ranker_inputs"]
    return inputs


def get_pair_indices(hypotheses: Sequence[Hypothesis]) -> Tensor:
    """Return [2, hypotheses]: the mention indices of the anaphors and of the antecedents."""
    return torch.tensor([[hypothesis[step].index for hypothesis in hypotheses] for step in (0, 1)])


class NeuralRanker(nn.Module):
    """The submodule names are the keys of `WEIGHTS_FILE`."""

    def __init__(self, config: NeuralRankerConfig) -> None:
        super().__init__()
        self.config, embedding_size, hidden_size = config, config.embedding, config.hidden
        table_count = 3 if config.encoder == "max" else 1
        self.words = nn.Embedding(table_count * VOCABULARY_SIZE, embedding_size, sparse=True)
        nn.init.normal_(self.words.weight, std=EMBEDDING_STD)
        self.pooled_size = embedding_size
        if config.encoder == "convolution":
            filters = (nn.Conv1d(embedding_size, _FILTER_COUNT, width) for width in (1, 2, 3))
            self.filters, self.pooled_size = nn.ModuleList(filters), 3 * _FILTER_COUNT
        elif config.encoder == "lstm":
            self.lstm = nn.LSTM(embedding_size, hidden_size, batch_first=True)
            self.pooled_size = hidden_size
        # The first layer is factored, so that each mention is projected once, not once per pair.
        self.anaphor = nn.Linear(3 * self.pooled_size, hidden_size)
        self.antecedent = nn.Linear(3 * self.pooled_size, hidden_size)
        self.distances, self.distance = nn.Embedding(22, 20), nn.Linear(20, hidden_size)
        self.output, self.dropout = nn.Linear(hidden_size, 1), nn.Dropout(0.4)

    @torch.no_grad()
    def initialize_as_matcher(self, word_ids: Tensor) -> None:
        """Pair the hidden units as tanh(d + 1) - tanh(d - 1), which peaks for similar mentions.

        From a random initialisation, a small corpus does not train the layer to compare its inputs.
        """
        pair_count, size = self.config.hidden // 2, self.pooled_size
        pooled = self._pool_words(word_ids[:, :_MAX_MENTION_WORDS], 0)
        directions = torch.randn(pair_count, size)
        directions *= 1.5 / (pooled @ directions.T).std(0)[:, None].clamp(min=0.01)
        signs = torch.tensor([1.0, -1.0]).repeat_interleave(pair_count)
        self.anaphor.weight[: 2 * pair_count, :size] = directions.repeat(2, 1)
        self.antecedent.weight[: 2 * pair_count, :size] = -directions.repeat(2, 1)
        self.anaphor.bias[: 2 * pair_count] = signs
        self.output.weight[0, : 2 * pair_count] = 4 * signs / pair_count
        self.distance.weight *= 0.1

    def _pool_words(self, word_ids: Tensor, table_index: int) -> Tensor:
        is_padding = (word_ids == 0).unsqueeze(2)
        if self.config.encoder == "max":
            vectors = self.words(word_ids + table_index * VOCABULARY_SIZE)
            return torch.amax(vectors.masked_fill(is_padding, -1), 1)
        vectors = self.words(word_ids).masked_fill(is_padding, 0)
        if self.config.encoder == "lstm":
            last_state: Tensor = self.lstm(vectors)[0][:, -1]
            return last_state
        return torch.cat([conv(vectors.transpose(1, 2)).amax(2).relu() for conv in self.filters], 1)

    def encode_mentions(self, word_ids: Tensor) -> Tensor:
        """Return [mentions, 2 * hidden]: each projection as an anaphor and as an antecedent."""
        parts = torch.split(word_ids, [_MAX_MENTION_WORDS, _CONTEXT_WORDS, _CONTEXT_WORDS], 1)
        mention, *contexts = (self._pool_words(part, index) for index, part in enumerate(parts))
        combined = torch.cat([mention, *map(self.dropout, contexts)], 1)
        return torch.cat([self.anaphor(combined), self.antecedent(combined)], 1)

    def forward(
        self, encoded: Tensor, sentences: Tensor, anaphors: Tensor, antecedents: Tensor
    ) -> Tensor:
        """Score pairs. `anaphors` and `antecedents` are row indices into `encoded`."""
        as_anaphor, as_antecedent = encoded.chunk(2, 1)
        mention_bucket, sentence_bucket = (
            torch.bucketize(distance, _DISTANCE_BUCKETS, right=True)
            for distance in (anaphors - antecedents, sentences[anaphors] - sentences[antecedents])
        )
        table = self.distance(self.distances.weight)
        table = (table[:11, None] + table[None, 11:]).flatten(0, 1)
        hidden = as_anaphor.index_select(0, anaphors) + as_antecedent.index_select(0, antecedents)
        hidden = hidden + table.index_select(0, mention_bucket * 11 + sentence_bucket)
        scores: Tensor = self.output(hidden.tanh()).squeeze(1)
        return scores

    @torch.no_grad()
    def score_hypotheses(self, hypotheses: Sequence[Hypothesis]) -> Iterable[float]:
        context = hypotheses[0][0].text
        word_ids, sentences = get_inputs(context)
        if self not in context.cache:
            batches = torch.split(word_ids, 1000)
            context.cache[self] = torch.cat([self.encode_mentions(batch) for batch in batches])
        pairs = get_pair_indices(hypotheses)
        scores: list[float] = self(context.cache[self], sentences, *pairs).tolist()
        return scores

    def explain_hypothesis(self, hypothesis: Hypothesis) -> str:
        return f"the {self.config.encoder} ranker's best"

    def serialize_weights(self) -> bytes:
        state = self.state_dict()
        return save({name: tensor.half().contiguous() for name, tensor in state.items()})


def load_ranker(config: NeuralRankerConfig, directory: Path) -> NeuralRanker:
    ranker, path = NeuralRanker(config), directory / WEIGHTS_FILE
    try:
        ranker.load_state_dict(load_file(path))
    except OSError, RuntimeError, SafetensorError:
        raise AntecedeError("the weights file is missing or damaged", path) from None
    return ranker.eval()
