"""Scoring a model in training on the validation rows."""

from dataclasses import replace

import keras
import numpy as np
import tensorflow as tf
from sklearn.metrics import precision_recall_fscore_support

from sentiment_zoo.data.labels import LabelSet
from sentiment_zoo.models.scorer import Scorer
from sentiment_zoo.text.chunks import Graph
from sentiment_zoo.text.padding import map_blocks
from sentiment_zoo.training.batches import Examples
from sentiment_zoo.training.calibration import fit_shares, members_of, with_vote
from sentiment_zoo.training.training_set import TrainingSet


class Validator:
    """Scores a network's current weights. With no validation rows, it does nothing."""

    def __init__(self, scorer: Scorer, data: TrainingSet) -> None:
        self.scorer = scorer
        self.examples = data.validation and Examples(
            scorer.preprocessor.encode(data.validation.texts),
            data.validation.targets,
            data.row_weights(data.validation.targets),
        )
        members = members_of(scorer.network)
        self._members = keras.Model(scorer.network.input, keras.ops.stack(members, axis=-1))
        self._shares = np.full(len(members), 1 / len(members), np.float32)
        self._graph: Graph | None = None

    def scores(self) -> dict[str, float]:
        if self.examples is None:
            return {}
        probabilities = self.scorer.link(self._member_logits(self.examples) @ self._shares)
        return validation_scores(probabilities.numpy(), self.examples, self.scorer.labels)

    def calibrate(self) -> None:
        """Replace `scorer` with one that ends in a fitted `Vote`."""
        if self.examples is None:
            return
        self._shares = fit_shares(self._member_logits(self.examples), self.examples, self.scorer)
        self.scorer = replace(self.scorer, network=with_vote(self.scorer.network))
        self.scorer.network.layers[-1].shares.assign(self._shares)

    def _member_logits(self, examples: Examples) -> np.ndarray:
        if self._graph is None:
            shape = self._members.output.shape[1:]
            self._graph = tf.function(
                lambda: map_blocks(self._members, examples.features, shape), autograph=False
            ).get_concrete_function()
        return self._graph().numpy()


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
