"""Scoring a model in training on the validation rows."""

import numpy as np
from sklearn.metrics import precision_recall_fscore_support

from sentiment_zoo.data.labels import LabelSet
from sentiment_zoo.training.batches import Examples


def validation_scores(
    probabilities: np.ndarray, examples: Examples, labels: LabelSet
) -> dict[str, float]:
    """Training is steered by `"brier"`, the mean squared error of the probabilities.

    It is steadier than accuracy, and unlike log loss it does not turn upwards, on a few confident
    mistakes, while accuracy is still rising.
    """
    chosen, truth = labels.choose(probabilities), examples.targets > 0.5
    _, recall, f1, _ = precision_recall_fscore_support(
        truth, chosen, average="macro", zero_division=0
    )
    errors = np.square(probabilities - examples.targets).sum(axis=1)
    return {
        "brier": float(np.average(errors, weights=examples.weights)),
        "accuracy": float((chosen == truth).all(axis=1).mean()),
        "macro_recall": float(recall),
        "macro_f1": float(f1),
    }
