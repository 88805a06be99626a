"""Making a trained model's probabilities mean what they say, on the validation rows."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import tensorflow as tf
from scipy.optimize import minimize

from sentiment_zoo.models.scorer import Scorer

# Normal priors, so that a few rows move little and no member is silenced by chance. They are on
# the mean of the shares' logarithms, on their spread, and on the change to each offset.
_SCALE_DEVIATION, _SPREAD_DEVIATION, _OFFSET_DEVIATION = 1.0, 0.3, 1.0
_LIMIT = 20
_TINY = 1e-15


class Calibration(NamedTuple):
    """A `Vote`'s weights."""

    shares: np.ndarray
    offsets: np.ndarray

    def apply(self, logits: np.ndarray) -> np.ndarray:
        """Sum members' logits, which are shaped `(rows, classes, members)`."""
        return logits @ self.shares + self.offsets


def calibrate(
    logits: np.ndarray, targets: np.ndarray, offsets: np.ndarray, scorer: Scorer
) -> Calibration:
    """Fit a `Vote` to members' logits, starting from equal shares and these offsets."""
    rows, classes, members = logits.shape
    opinions = tf.constant(logits, tf.float64)

    def objective(parameters: tf.Tensor) -> tf.Tensor:
        logs, changes = tf.split(parameters, [members, classes])
        voted = tf.reduce_mean(opinions * tf.exp(logs), axis=-1) + changes + offsets.astype(float)
        prior = (
            (tf.reduce_mean(logs) / _SCALE_DEVIATION) ** 2
            + members * tf.math.reduce_variance(logs) / _SPREAD_DEVIATION**2
            + tf.reduce_sum((changes / _OFFSET_DEVIATION) ** 2)
        )
        return tf.reduce_mean(log_losses(voted, targets, scorer)) + prior / 2 / rows

    logs, changes = np.split(minimum_of(objective, members + classes), [members])
    return Calibration(np.exp(logs) / members, offsets + changes)


def log_losses(logits: tf.Tensor | np.ndarray, targets: np.ndarray, scorer: Scorer) -> tf.Tensor:
    """Return each row's cross-entropy."""
    probabilities, targets = scorer.link(tf.cast(logits, tf.float64)), targets.astype(float)
    losses = -tf.math.log(probabilities + _TINY) * targets
    if scorer.labels.multi_label:
        losses -= tf.math.log(1 - probabilities + _TINY) * (1 - targets)
    return tf.reduce_sum(losses, axis=1)


def minimum_of(objective: Callable[[tf.Tensor], tf.Tensor], size: int) -> np.ndarray:
    """Find the vector of this size that minimises a smooth function, starting from zeros."""

    def value_and_slope(point: np.ndarray) -> tuple[float, np.ndarray]:
        parameters = tf.constant(point)
        with tf.GradientTape() as tape:
            tape.watch(parameters)
            value = objective(parameters)
        return float(value), tape.gradient(value, parameters).numpy()

    return minimize(value_and_slope, np.zeros(size), jac=True, bounds=[(-_LIMIT, _LIMIT)] * size).x
