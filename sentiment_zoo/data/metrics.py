"""Accuracy, precision, recall and F1, under any number of weightings of the rows at once."""

from typing import Any, NamedTuple

import numpy as np

from sentiment_zoo.data.labels import LabelSet
from sentiment_zoo.data.polarities import polarities_of

METRICS = ("accuracy", "precision", "recall", "f1")
_Z = 1.959964  # for 95%


class PerClass(NamedTuple):
    """Arrays whose last axis is the class. A ratio with nothing to divide by is 0."""

    precision: np.ndarray
    recall: np.ndarray
    f1: np.ndarray
    support: np.ndarray


def per_class(truth: np.ndarray, chosen: np.ndarray, weights: np.ndarray) -> PerClass:
    """`truth` and `chosen` are boolean, `(rows, classes)`; `weights` are `(..., rows)`."""
    hits, actual, predicted = (weights @ marks for marks in (truth & chosen, truth, chosen))

    def ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
        return np.divide(part, whole, out=np.zeros(part.shape), where=whole > 0)

    return PerClass(
        ratio(hits, predicted), ratio(hits, actual), ratio(2 * hits, actual + predicted), actual
    )


def summarize(
    truth: np.ndarray, chosen: np.ndarray, weights: np.ndarray, positive: int | None = None
) -> dict[str, np.ndarray]:
    """The four metrics: of the class `positive`, or else averaged over the classes present."""
    classes = per_class(truth, chosen, weights)
    columns = np.flatnonzero(truth.any(axis=0)) if positive is None else [positive]
    accuracy = weights @ (truth == chosen).all(axis=1) / np.maximum(weights.sum(axis=-1), 1)
    return {"accuracy": accuracy} | {
        name: getattr(classes, name)[..., columns].mean(axis=-1) for name in METRICS[1:]
    }


def wilson_interval(share: Any, rows: Any) -> tuple[Any, Any]:
    """Return the 95% interval of a share, or of several. It holds for few rows, and at 0 or 1."""
    centre = share + _Z**2 / 2 / rows
    reach = _Z * np.sqrt(share * (1 - share) / rows + (_Z / 2 / rows) ** 2)
    low, high = (
        np.clip(bound / (1 + _Z**2 / rows), 0, 1) for bound in (centre - reach, centre + reach)
    )
    return np.minimum(low, share), np.maximum(high, share)


def positive_class(labels: LabelSet) -> int | None:
    """The column of the positive class, if there are two classes and their names say which."""
    sides = polarities_of(labels.names)
    found = [column for column, name in enumerate(labels.names) if sides.get(name) == "positive"]
    return found[0] if len(labels.classes) == 2 and len(found) == 1 else None
