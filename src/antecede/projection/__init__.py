"""Annotation projection onto translations. `projector.py` runs the steps in order."""

from antecede.projection.results import Omission, Projection

__all__ = ["Omission", "Projection"]
