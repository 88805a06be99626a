"""How often a model finds each class, and how often it claims it wrongly.

A model's record keeps these for rows that it did not train on, and reports widen their intervals
by them.
"""

from typing import Any

import numpy as np

from sentiment_zoo.data.labels import LabelSet

_ROWS_ASSUMED = 50


def outcome_counts(chosen: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Count, for each class, its rows found and missed, and the other rows claimed and left."""
    truth = truth > 0.5
    outcomes = [truth & chosen, truth & ~chosen, ~truth & chosen, ~truth & ~chosen]
    return np.stack([outcome.sum(axis=0) for outcome in outcomes], axis=1)


def count_errors(probabilities: np.ndarray, truth: np.ndarray, labels: LabelSet) -> dict[str, Any]:
    """Return those counts as a record keeps them."""
    counts = outcome_counts(labels.choose(probabilities), truth)
    return dict(zip(labels.names, counts.tolist(), strict=True))


def errors_of(record: dict[str, Any], labels: LabelSet) -> np.ndarray:
    """Return a record's counts, as `(sets of rows, classes, 4)`.

    A model restricted to some classes takes those measured for just these, if there are any.
    """
    measured = record.get("errors") or _from_recall(record.get("validation_scores", {}), labels)
    fitting = [counts for counts in measured if set(counts) == set(labels.names)] or measured
    table = [
        [counts[name] for name in labels.names]
        for counts in fitting
        if set(labels.names) <= set(counts)
    ]
    return np.array(table, float).reshape(len(table), len(labels.names), 4)


def _from_recall(scores: dict[str, float], labels: LabelSet) -> list[dict[str, list[float]]]:
    """Spread the mistakes evenly over the classes, for a record that has only their mean recall."""
    if "macro_recall" not in scores:
        return []
    found = scores["macro_recall"]
    claimed = (1 - found) / max(len(labels.names) - 1, 1)
    counts = [_ROWS_ASSUMED * rate for rate in (found, 1 - found, claimed, 1 - claimed)]
    return [dict.fromkeys(labels.names, counts)]
