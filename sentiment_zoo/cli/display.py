"""An assessment, shaped for a terminal."""

import json
from typing import Any

from sentiment_zoo.console import print_table

_MAX_CONFUSION_CLASSES = 12
_EXCERPT = 60


def print_json(result: Any) -> None:
    print(json.dumps(result, ensure_ascii=False))


def print_scores(assessment: dict[str, Any]) -> None:
    low, high = assessment["accuracy_interval"]
    print(
        f"Accuracy {assessment['accuracy']:.1%} (95% interval {low:.1%} to {high:.1%}), "
        f"macro-F1 {assessment['macro_f1']:.1%}, on {assessment['rows']:,} rows"
    )
    if (error := assessment["mean_absolute_error"]) is not None:
        print(f"Mean absolute error {error:.2f}, if the classes are steps on a scale")
    if seen := assessment["training_rows"]:
        unseen = assessment["unseen_accuracy"]
        rest = "" if unseen is None else f" On the others, accuracy is {unseen:.1%}."
        print(
            f"{seen:,} of them were also training rows, of this model or the one it started from, "
            f"which flatters these figures.{rest}"
        )
    metrics = ("precision", "recall", "f1")
    print_table(
        ["class", "precision", "recall", "F1", "rows"],
        [
            [name, *(f"{scores[metric]:.1%}" for metric in metrics), f"{scores['support']:,.0f}"]
            for name, scores in assessment["classes"].items()
        ],
    )


def print_details(assessment: dict[str, Any]) -> None:
    names = list(assessment["classes"])
    if len(names) <= _MAX_CONFUSION_CLASSES:
        print("Confusion:")
        counts = ([f"{count:,}" for count in row] for row in assessment["confusion"])
        print_table(
            ["labelled", *(f"predicted {name}" for name in names)],
            [[name, *row] for name, row in zip(names, counts, strict=True)],
        )
    print(f"Calibration, with an expected error of {assessment['calibration_error']:.3f}:")
    print_table(
        ["confidence", "right", "answers"],
        [
            [f"{step['confidence']:.1%}", f"{step['accuracy']:.1%}", f"{step['answers']:,}"]
            for step in assessment["calibration"]
        ],
    )
    if assessment["mistakes"]:
        print("The most confident mistakes, which are often wrong labels:")
        print_table(
            ["labelled", "predicted", "confidence", "text"],
            [
                [
                    one["label"],
                    one["predicted_label"],
                    f"{one['confidence']:.1%}",
                    _cut(one["text"]),
                ]
                for one in assessment["mistakes"]
            ],
        )


def _cut(text: str) -> str:
    return text if len(text) <= _EXCERPT else f"{text[:_EXCERPT]}…"
