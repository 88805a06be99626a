"""Making a trained model's probabilities mean what they say, on the validation rows."""

import keras
import numpy as np
from scipy.optimize import minimize

from sentiment_zoo.layers import Vote
from sentiment_zoo.layers.common import Tensor
from sentiment_zoo.models.scorer import Scorer
from sentiment_zoo.training.batches import Examples

# The shares' logarithms have normal priors: one for their mean, and a tighter one for their
# spread. So a few validation rows move them little, and no member is silenced by chance.
_SCALE_DEVIATION, _SPREAD_DEVIATION = 0.7, 0.3


def members_of(model: keras.Model) -> list[Tensor]:
    """The logits that a model's closing `Vote` sums; without one, its output alone."""
    last = model.layers[-1]
    return keras.tree.flatten(last.input if isinstance(last, Vote) else model.output)


def with_vote(model: keras.Model) -> keras.Model:
    if isinstance(model.layers[-1], Vote):
        return model
    return keras.Model(model.input, Vote()([model.output]))


def fit_shares(logits: np.ndarray, examples: Examples, scorer: Scorer) -> np.ndarray:
    """A `Vote`'s shares, given its members' logits as `(rows, classes, members)`."""
    members = logits.shape[-1]

    def objective(logs: np.ndarray) -> float:
        loss = log_loss(logits @ np.exp(logs) / members, examples, scorer)
        prior = (logs.mean() / _SCALE_DEVIATION) ** 2 + members * logs.var() / _SPREAD_DEVIATION**2
        return loss + prior / 2 / len(logits)

    return np.exp(minimize(objective, np.zeros(members), bounds=[(-5, 5)] * members).x) / members


def log_loss(logits: np.ndarray, examples: Examples, scorer: Scorer) -> float:
    chances = np.clip(scorer.link(logits.astype(float)), 1e-15, 1 - 1e-15)
    losses = -examples.targets * np.log(chances)
    if scorer.labels.multi_label:
        losses -= (1 - examples.targets) * np.log1p(-chances)
    return float(np.average(losses.sum(axis=1), weights=examples.weights))
