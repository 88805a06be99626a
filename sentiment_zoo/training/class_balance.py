"""Learning rare classes without distorting their probabilities.

The log of each class's frequency is added to the logits, in training and afterwards. So the
network learns only what a text adds to that, as if the classes were equally common, and the sum
is calibrated to the rows as they are (logit adjustment).
"""

from dataclasses import replace

import numpy as np

from sentiment_zoo.data.labels import LabelSet
from sentiment_zoo.data.metrics import summarize

# A class with under this share of the largest's rows is rare.
_RARE_SHARE = 1 / 3
_STRENGTHS = np.linspace(1, 0, 9)


def log_frequencies(targets: np.ndarray, independent_classes: bool) -> np.ndarray:
    """Return the logits of a model that knows only how common each class is."""
    counts = targets.sum(axis=0, dtype=float) + 0.5
    others = len(targets) + 1 - counts if independent_classes else counts.mean()
    return np.log(counts / others).astype(np.float32)


def balancing_weights(targets: np.ndarray, least_share: float = _RARE_SHARE) -> np.ndarray:
    """Weight rows so that every class counts for at least this share of the largest."""
    counts = np.maximum(targets.sum(axis=0), 1)
    class_weights = np.maximum(least_share * counts.max() / counts, 1)
    weights = np.maximum((targets * class_weights).max(axis=1), 1)
    return (weights / weights.mean()).astype(np.float32)


def fully_balanced(labels: LabelSet, trained_on: np.ndarray) -> LabelSet:
    """Return the labels with priorities that make each rare class as common as the largest."""
    counts = np.maximum(trained_on.sum(axis=0, dtype=float), 1)
    largest = len(trained_on) - counts if labels.multi_label else counts.max()
    rarity = np.where(counts < _RARE_SHARE * largest, largest / counts, 1)
    return replace(labels, priorities=rarity.tolist()) if (rarity > 1).any() else labels


def favouring_rare_classes(
    labels: LabelSet, trained_on: np.ndarray, probabilities: np.ndarray, truth: np.ndarray
) -> LabelSet:
    """Return the labels with the priorities that give the validation rows the best macro-F1.

    A rare class is seldom the most probable, so it is predicted at a lower probability: at most as
    much lower as would make it as common as the largest. Of equals, the strongest is taken.
    """
    strongest = fully_balanced(labels, trained_on)
    if strongest.priorities is None:
        return labels
    rarity = np.array(strongest.priorities)
    candidates = [replace(labels, priorities=(rarity**power).tolist()) for power in _STRENGTHS]

    def macro_f1(candidate: LabelSet) -> float:
        chosen = candidate.choose(probabilities)
        return float(summarize(truth > 0.5, chosen, np.ones(len(truth)))["f1"])

    return max(candidates, key=macro_f1)
