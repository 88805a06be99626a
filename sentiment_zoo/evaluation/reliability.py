"""Whether a model's confidence matches how often it is right."""

from typing import NamedTuple

import numpy as np

_BINS = 10


class Bin(NamedTuple):
    confidence: float
    accuracy: float
    answers: int


def reliability(probabilities: np.ndarray, truth: np.ndarray, multi_label: bool) -> list[Bin]:
    """Answers in ten equal steps of confidence. With several labels, each class is an answer."""
    if multi_label:
        confidence = np.maximum(probabilities, 1 - probabilities).ravel()
        right = ((probabilities > 0.5) == truth).ravel()
    else:
        confidence = probabilities.max(axis=1)
        right = truth[np.arange(len(truth)), probabilities.argmax(axis=1)]
    steps = np.minimum(confidence * _BINS, _BINS - 1).astype(int)
    members = (steps == step for step in np.unique(steps))
    return [
        Bin(float(confidence[rows].mean()), float(right[rows].mean()), int(rows.sum()))
        for rows in members
    ]


def calibration_error(bins: list[Bin]) -> float:
    """The expected gap between confidence and accuracy."""
    confidence, accuracy, answers = np.array(bins).T
    return float(np.average(np.abs(confidence - accuracy), weights=answers))
