"""Fitting a model's head as a linear SVM on its encoder's features."""

import warnings

import keras
import numpy as np
import tensorflow as tf
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from sentiment_zoo.errors import InputError
from sentiment_zoo.models.scorer import Scorer
from sentiment_zoo.text.padding import longest_first, padded_blocks
from sentiment_zoo.text.preprocessor import Features
from sentiment_zoo.training.batches import Examples
from sentiment_zoo.training.calibration import calibrate, log_losses
from sentiment_zoo.training.class_balance import balancing_weights
from sentiment_zoo.training.validation import Validator

_COSTS = (0.1, 0.3, 1.0, 3.0, 10.0)
_COST_WITHOUT_VALIDATION = 1.0


def fit_svm(scorer: Scorer, train: Examples, validator: Validator | None, seed: int) -> None:
    """Fit the head, with the cost C that gives the best calibrated loss on the validation rows."""
    member, *others = scorer.network.members
    if others or not isinstance(member.head, keras.layers.Dense):
        raise InputError("An SVM needs one member with a dense head: use Member.of in its factory.")
    encoder = member.encoder()
    hard_targets = scorer.labels.choose(train.targets)  # A teacher's are soft.
    train = train._replace(targets=hard_targets, weights=balancing_weights(hard_targets))
    matrix = _feature_matrix(encoder, train.features)
    if validator is None:
        member.head.set_weights(_one_against_rest(matrix, train, _COST_WITHOUT_VALIDATION, seed))
        return

    held_matrix, truth = _feature_matrix(encoder, validator.features), validator.targets

    def validation_loss(weights: list[np.ndarray]) -> float:
        kernel, bias = weights
        margins = (held_matrix @ kernel + bias)[..., None]
        calibration = calibrate(margins, truth, np.zeros_like(bias), scorer)
        return float(np.mean(log_losses(calibration.apply(margins), truth, scorer)))

    fits = (_one_against_rest(matrix, train, cost, seed) for cost in _COSTS)
    member.head.set_weights(min(fits, key=validation_loss))


def _feature_matrix(encoder: keras.Model, features: Features) -> sparse.csr_matrix:
    blocks = []
    for block in padded_blocks(features):
        encoded = encoder(block)
        cells = encoded if isinstance(encoded, tf.SparseTensor) else tf.sparse.from_dense(encoded)
        entries = (cells.values.numpy(), cells.indices.numpy().T)
        blocks.append(sparse.csr_matrix(entries, cells.dense_shape.numpy(), np.float64))
    return sparse.vstack(blocks)[np.argsort(longest_first(features))]


def _one_against_rest(
    matrix: sparse.csr_matrix, examples: Examples, cost: float, seed: int
) -> list[np.ndarray]:
    """A kernel and a bias with one column per class."""

    def separate(members: np.ndarray) -> np.ndarray:
        if members.all() or not members.any():
            return np.append(np.zeros(matrix.shape[1]), 1 if members.all() else -1)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            svm = LinearSVC(C=cost, random_state=seed).fit(matrix, members, examples.weights)
        return np.append(svm.coef_, svm.intercept_)

    first, *others = examples.targets.T
    if len(others) == 1 and (first != others[0]).all():  # two sides of one boundary
        weights = np.outer(separate(first), [1, -1])
    else:
        weights = np.stack([separate(members) for members in (first, *others)], axis=1)
    return [weights[:-1], weights[-1]]
