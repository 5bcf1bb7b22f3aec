"""Data augmentation: the variation in case, quotes, spacing and speakers that real text has."""

from dataclasses import replace

import numpy as np

from antecede.training.examples import Example
from antecede.training.recipe import NoiseConfig


def add_noise(example: Example, noise: NoiseConfig, rng: np.random.Generator) -> Example:
    words = replace(example.words)
    case_draw = rng.random()
    if case_draw < noise.lower:
        words.forms = [form.lower() for form in words.forms]
    elif case_draw < noise.lower + noise.upper:
        words.forms = [form.upper() for form in words.forms]
    if rng.random() < noise.quotes:
        words.forms = ["'" if form == '"' else form for form in words.forms]
    if rng.random() < noise.spaces:  # simulate typing errors, or pre-tokenized input
        flipped = rng.random(len(words)) < 0.05
        words.glued = (words.glued ^ flipped) if rng.random() < 0.3 else np.zeros_like(flipped)
    if rng.random() < noise.speakers:
        words.speakers = words.addressees = np.zeros_like(words.speakers)
    elif rng.random() < noise.speakers:
        words.addressees = np.zeros_like(words.speakers)
    return replace(example, words=words)
