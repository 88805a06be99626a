"""Fitting a model's last dense layer as a linear SVM on the features before it."""

import warnings

import keras
import numpy as np
import tensorflow as tf
from scipy import sparse
from scipy.optimize import minimize_scalar
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from sentiment_zoo.models.scorer import Scorer
from sentiment_zoo.text.padding import longest_first, padded_blocks
from sentiment_zoo.text.preprocessor import Features
from sentiment_zoo.training.batches import Examples
from sentiment_zoo.training.calibration import log_loss

_COSTS = (0.1, 0.3, 1.0, 3.0, 10.0)
_COST_WITHOUT_VALIDATION = 1.0


def fit_svm(scorer: Scorer, train: Examples, validation: Examples | None, seed: int) -> None:
    """Choose the cost C, then the scale that turns margins into logits, on the validation rows."""
    head = scorer.network.layers[-1]
    encoder = keras.Model(scorer.network.input, head.input)
    train = train._replace(targets=scorer.labels.choose(train.targets))  # A teacher's are soft.
    matrix = _feature_matrix(encoder, train.features)
    if validation is None:
        head.set_weights(_one_against_rest(matrix, train, _COST_WITHOUT_VALIDATION, seed))
        return

    held_matrix = _feature_matrix(encoder, validation.features)

    def calibrated(cost: float) -> tuple[float, list[np.ndarray]]:
        kernel, bias = _one_against_rest(matrix, train, cost, seed)
        margins = held_matrix @ kernel + bias
        best = minimize_scalar(
            lambda scale: log_loss(scale * margins, validation, scorer), bounds=(0.1, 10)
        )
        return best.fun, [best.x * kernel, best.x * bias]

    head.set_weights(min(map(calibrated, _COSTS), key=lambda result: result[0])[1])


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
