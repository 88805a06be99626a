"""One model's figures on one labelled set."""

from typing import Any

import numpy as np

from sentiment_zoo.data import Dataset
from sentiment_zoo.data.labels import LabelSet, as_label_rows
from sentiment_zoo.data.metrics import per_class, summarize, wilson_interval
from sentiment_zoo.data.polarities import scale_of
from sentiment_zoo.evaluation.reliability import calibration_error, reliability

_MISTAKES_SHOWN = 10


def assess(
    probabilities: np.ndarray, data: Dataset, labels: LabelSet, seen: np.ndarray | None = None
) -> dict[str, Any]:
    """Plain data. A label that the model never saw is named, and its rows count as mistakes.

    `seen` marks the rows that the model was trained on.
    """
    rows = labels.translate(as_label_rows(data.labels)[0])
    widened = labels.including(rows)
    names = np.array(widened.names)
    unknown = widened.names[len(labels.classes) :]
    truth = widened.encode(rows) > 0
    chosen = np.pad(labels.choose(probabilities), [(0, 0), (0, len(unknown))])
    right = (truth == chosen).all(axis=1)
    overall = summarize(truth, chosen, np.ones(len(truth)))
    classes = per_class(truth, chosen, np.ones(len(truth)))
    known_truth = truth[:, : len(labels.classes)]
    bins = reliability(probabilities, known_truth, labels.multi_label)

    # With one label a row, this is the wrong class's probability.
    errors = np.where(known_truth, labels.multi_label * (1 - probabilities), probabilities).max(1)
    wrong = np.flatnonzero(~right)
    return {
        "rows": len(truth),
        "accuracy": float(overall["accuracy"]),
        "accuracy_interval": tuple(map(float, wilson_interval(right.mean(), len(right)))),
        "macro_f1": float(overall["f1"]),
        "mean_absolute_error": _mean_absolute_error(truth, chosen, widened),
        "classes": {
            name: {metric: float(values[column]) for metric, values in classes._asdict().items()}
            for column, name in enumerate(widened.names)
        },
        "unknown_labels": unknown,
        "confusion": (truth.T @ chosen.astype(np.float32)).astype(int).tolist(),
        "calibration_error": calibration_error(bins),
        "calibration": [step._asdict() for step in bins],
        "mistakes": [
            {
                "text": data.texts[row],
                "label": ",".join(names[truth[row]]),
                "predicted_label": ",".join(names[chosen[row]]),
                "confidence": float(errors[row]),
            }
            for row in wrong[np.argsort(-errors[wrong], kind="stable")][:_MISTAKES_SHOWN]
        ],
        "training_rows": None if seen is None else int(seen.sum()),
        "unseen_accuracy": None if seen is None or seen.all() else float(right[~seen].mean()),
    }


def _mean_absolute_error(truth: np.ndarray, chosen: np.ndarray, labels: LabelSet) -> float | None:
    """For ordered classes, how far along their scale a prediction falls from its label."""
    scale = scale_of(labels.classes)
    if scale is None or labels.multi_label:
        return None
    return float(np.abs(truth @ scale - chosen @ scale).mean())
