"""Scores of a response against a key, and agreement between annotations."""

from antecede.evaluation.results import Scores
from antecede.evaluation.scoring import score
from antecede.evaluation.settings import Blanc, Match, Settings, Zeros

__all__ = ["Blanc", "Match", "Scores", "Settings", "Zeros", "score"]
