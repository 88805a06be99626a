"""Results, shaped for a terminal or a file."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sentiment_zoo.console import print_table
from sentiment_zoo.data.labels import LabelSet
from sentiment_zoo.data.writing import Row


def prediction_table(
    names: Sequence[str],
    rows: Sequence[Row],
    texts: Sequence[str],
    probabilities: np.ndarray,
    labels: LabelSet,
) -> tuple[list[str], list[Row]]:
    """The input's columns, the label, a probability per class, and a note if a text was empty."""
    class_names = np.array(labels.names)
    added: dict[str, list[Any]] = {
        "predicted_label": [",".join(class_names[row]) for row in labels.choose(probabilities)]
    }
    for name, column in zip(class_names, probabilities.astype(float).round(6).T, strict=True):
        added[f"probability_{name}"] = column.tolist()
    if not all(map(str.strip, texts)):
        added["note"] = ["" if text.strip() else "empty text" for text in texts]
    table: list[Row] = [[*row, *cells] for row, *cells in zip(rows, *added.values(), strict=True)]
    return _without_repeats([*names, *added]), table


def _without_repeats(names: Sequence[str]) -> list[str]:
    distinct: list[str] = []
    for name in names:
        numbered = (f"{name}_{number}" for number in range(2, len(names) + 2))
        distinct.append(next(one for one in (name, *numbered) if one not in distinct))
    return distinct


def print_assessment(assessment: dict[str, Any]) -> None:
    low, high = assessment["accuracy_interval"]
    print(
        f"Accuracy {assessment['accuracy']:.1%} (95% interval {low:.1%} to {high:.1%}), "
        f"macro-F1 {assessment['macro_f1']:.1%}, on {assessment['rows']:,} rows"
    )
    metrics = ("precision", "recall", "f1")
    print_table(
        ["class", "precision", "recall", "F1", "rows"],
        [
            [name, *(f"{scores[metric]:.1%}" for metric in metrics), f"{scores['support']:,.0f}"]
            for name, scores in assessment["classes"].items()
        ],
    )
