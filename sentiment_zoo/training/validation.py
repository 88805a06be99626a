"""Scoring a model in training on the validation rows."""

from functools import cached_property

import keras
import numpy as np
import tensorflow as tf

from sentiment_zoo.data.labels import LabelSet
from sentiment_zoo.data.metrics import summarize
from sentiment_zoo.models.folding import for_inference
from sentiment_zoo.models.scorer import Scorer
from sentiment_zoo.text.chunks import Graph
from sentiment_zoo.text.padding import map_blocks
from sentiment_zoo.training.calibration import Calibration, calibrate
from sentiment_zoo.training.class_balance import balancing_weights
from sentiment_zoo.training.training_set import Rows


class Validator:
    """Scores a network's current weights."""

    def __init__(self, scorer: Scorer, rows: Rows) -> None:
        self._scorer = scorer
        self.features = scorer.preprocessor.encode(rows.texts)
        self.targets = rows.targets
        self._uncalibrated = Calibration(*scorer.network.vote.get_weights())

    def scores(self) -> dict[str, float]:
        """Score the network as it stands, before calibration."""
        probabilities = self._scorer.link(self._uncalibrated.apply(self._graph().numpy()))
        return validation_scores(probabilities.numpy(), self.targets, self._scorer.labels)

    def calibrated(self) -> tuple[Calibration, np.ndarray]:
        """Return the best weights for the network's `Vote`, and the probabilities they give."""
        logits = self._graph().numpy()
        calibration = calibrate(logits, self.targets, self._uncalibrated.offsets, self._scorer)
        return calibration, self._scorer.link(calibration.apply(logits)).numpy()

    @cached_property
    def _graph(self) -> Graph:
        """Gives the members' logits, as `(rows, classes, members)`."""
        network = self._scorer.network
        stacked = keras.ops.stack([member.logits for member in network.members], axis=-1)
        model = for_inference(keras.Model(network.model.input, stacked), self._scorer.bfloat16)
        return tf.function(
            lambda: map_blocks(model, self.features, stacked.shape[1:]), autograph=False
        ).get_concrete_function()


def validation_scores(
    probabilities: np.ndarray, targets: np.ndarray, labels: LabelSet
) -> dict[str, float]:
    """Score probabilities. Training is steered by `"brier"`, their mean squared error.

    It is steadier than accuracy, and unlike log loss it does not turn upwards, on a few confident
    mistakes, while accuracy is still rising. Rare classes' rows count for more in it.
    """
    summary = summarize(targets > 0.5, labels.choose(probabilities), np.ones(len(targets)))
    errors = np.square(probabilities - targets).sum(axis=1)
    return {
        "brier": float(np.average(errors, weights=balancing_weights(targets))),
        "accuracy": float(summary["accuracy"]),
        "macro_recall": float(summary["recall"]),
        "macro_f1": float(summary["f1"]),
    }


def is_worse(probabilities: np.ndarray, others: np.ndarray, targets: np.ndarray) -> bool:
    """Return whether these probabilities' Brier score trails the others' by over a standard error.

    On a few dozen rows, the better of two models often trails by less.
    """
    gaps = np.square(probabilities - targets).sum(axis=1) - np.square(others - targets).sum(axis=1)
    gaps *= balancing_weights(targets)
    return bool(gaps.mean() > gaps.std() / len(gaps) ** 0.5)
