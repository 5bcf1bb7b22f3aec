"""Train the turn-taking model, which chooses speakers and addressees, on PDNC.

python recipes/train_speakers.py [--model fast]
"""

import argparse
from typing import NamedTuple

import numpy as np
import torch
from scorers import pdnc
from scorers.fitting import TrainableScorer, iter_optimizer_steps, write_scorers

from antecede import Document
from antecede.languages import load_language
from antecede.resolvers.dialogue.attribution import build_context
from antecede.resolvers.dialogue.characters import cluster_characters
from antecede.resolvers.dialogue.features import FeatureExtractor
from antecede.resolvers.dialogue.participants import WEIGHTS_PATH, TurnFeatures, iter_turn_features
from antecede.resolvers.dialogue.turn_taking import TurnScores, compute_marginals
from antecede.resolvers.dialogue.turns import build_turns, gather_narrator, list_respondents
from antecede.resolvers.scorer import Scorer, ScorerFile

_SEGMENT_TURNS = 24
_BATCH_SEGMENTS = 4


class TrainingTurn(NamedTuple):
    features: TurnFeatures
    speaker_mask: np.ndarray
    """0 for the candidates that agree with the gold annotation, and -inf for the others."""
    addressee_mask: np.ndarray


def build_training_turns(novel: pdnc.Novel, document: Document) -> list[TrainingTurn]:
    language = load_language("en")
    context = build_context(document, language)
    cluster_characters(document, language, lambda: list_respondents(context))
    turns = build_turns(context)
    extractor = FeatureExtractor(context, turns, gather_narrator(context, turns))
    characters = pdnc.map_entities(novel, document)
    named = set(characters.values())
    by_offset = {
        offset: quotation
        for quotation in novel.quotations
        for start, _ in quotation.spans
        for offset in range(start - 2, start + 3)
    }

    def build_mask(features: TurnFeatures, answers: list[str], cue_feature: str) -> np.ndarray:
        if named.intersection(answers):
            labels = [characters.get(entity) in answers for entity in features.candidates]
            labels[-1] = not any(labels)
        else:  # a character without a name in the text is the cue's entity, or any unnamed one
            labels = [cue_feature in row for row in features.candidates.values()]
            if not any(labels):
                labels = [entity not in characters for entity in features.candidates]
        return np.where(labels, 0.0, -np.inf)

    training_turns = []
    all_features = iter_turn_features(context, extractor, turns, fix_nouns=False)
    for turn, features in zip(turns, all_features, strict=True):
        speaker_mask = features.get_speaker_mask()
        addressee_mask = np.zeros_like(speaker_mask)
        if gold := by_offset.get(turn.speeches[0].start):
            if not features.stated_speaker:
                speaker_mask = build_mask(features, [gold.speaker], "subject+0")
            if gold.addressees:
                mask = build_mask(features, gold.addressees, "recipient+0")
                if np.count_nonzero((mask == 0) | (speaker_mask == 0)) > 1:
                    addressee_mask = mask
        training_turns.append(TrainingTurn(features, speaker_mask, addressee_mask))
    return training_turns


def compute_gradients(turns: list[TrainingTurn], logits: list[TurnScores]) -> list[np.ndarray]:
    """Return the gradient of the negative log likelihood for each field of the `logits`."""
    candidates = [list(turn.features.candidates) for turn in turns]
    free, clamped = [], []
    for turn, (speakers, addressees, transitions) in zip(turns, logits, strict=True):
        free.append(
            TurnScores(speakers + turn.features.get_speaker_mask(), addressees, transitions)
        )
        clamped.append(
            TurnScores(speakers + turn.speaker_mask, addressees + turn.addressee_mask, transitions)
        )
    expected, observed = (
        map(np.concatenate, zip(*compute_marginals(candidates, scores), strict=True))
        for scores in (free, clamped)
    )
    return [first - second for first, second in zip(expected, observed, strict=True)]


def fit_scorers(
    turns: list[TrainingTurn],
    hidden_size: int = 16,
    step_count: int = 500,
    l2: float = 1e-3,
    dropout: float = 0.25,
) -> dict[str, Scorer]:
    """Maximize the likelihood of random segments of `turns`. The result is deterministic."""
    torch.manual_seed(0)
    inputs = list(zip(*(turn.features.list_rows() for turn in turns), strict=True))
    offsets = [np.cumsum([0, *map(len, groups)]) for groups in inputs]
    models = torch.nn.ModuleList(
        TrainableScorer([row for rows in groups for row in rows], hidden_size) for groups in inputs
    )
    for _ in iter_optimizer_steps(models, step_count, 0.02, l2):
        for start in torch.randint(len(turns) - _SEGMENT_TURNS, (_BATCH_SEGMENTS,)).tolist():
            stop = start + _SEGMENT_TURNS
            outputs, fields = [], []
            for model, bounds in zip(models, offsets, strict=True):
                outputs.append(model(slice(bounds[start], bounds[stop]), dropout))
                splits = bounds[start + 1 : stop] - bounds[start]
                fields.append(np.split(outputs[-1].detach().numpy(), splits))
            gradients = compute_gradients(
                turns[start:stop], list(map(TurnScores, *fields, strict=True))
            )
            scale = 1 / (_SEGMENT_TURNS * _BATCH_SEGMENTS)
            torch.autograd.backward(outputs, [torch.tensor(scale * g).float() for g in gradients])
    return {
        name: model.export_scorer() for name, model in zip(TurnScores._fields, models, strict=True)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="fast")
    model = parser.parse_args().model
    novels = list(map(pdnc.read_novel, pdnc.list_novels("train")))
    turns = [
        turn
        for novel in novels
        for turn in build_training_turns(novel, pdnc.resolve_novel(novel, model))
    ]
    data = f"Project Dialogism Novel Corpus (Vishnubhotla, Hammond, Hirst), {len(novels)} novels"
    write_scorers(WEIGHTS_PATH, ScorerFile("CC BY 4.0", data, fit_scorers(turns)))


if __name__ == "__main__":
    main()
