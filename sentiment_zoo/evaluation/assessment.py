"""One model's figures on one labelled set."""

from typing import Any

import numpy as np

from sentiment_zoo.data.labels import LabelSet, as_label_rows
from sentiment_zoo.evaluation.bootstrap import estimate
from sentiment_zoo.evaluation.metrics import per_class


def assess(probabilities: np.ndarray, true_labels: Any, labels: LabelSet) -> dict[str, Any]:
    """Plain data. A label that the model never saw is named, and its rows count as mistakes."""
    rows, _ = as_label_rows(true_labels)
    widened = labels.including(rows)
    unknown = widened.names[len(labels.classes) :]
    truth = widened.encode(rows) > 0
    chosen = np.pad(labels.choose(probabilities), [(0, 0), (0, len(unknown))])
    overall = estimate(truth, [chosen])
    classes = per_class(truth, chosen, np.ones(len(truth)))
    return {
        "rows": len(truth),
        "accuracy": overall["accuracy"].value,
        "accuracy_interval": overall["accuracy"].interval,
        "macro_f1": overall["f1"].value,
        "classes": {
            name: {metric: float(values[column]) for metric, values in classes._asdict().items()}
            for column, name in enumerate(widened.names)
        },
        "unknown_labels": unknown,
    }
