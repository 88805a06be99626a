"""What a user should be told about a finished training run."""

from collections.abc import Iterator

import numpy as np

from sentiment_zoo.training.trainer import Trained
from sentiment_zoo.training.training_set import TrainingSet


def diagnose(data: TrainingSet, trained: Trained) -> Iterator[str]:
    if data.skipped_rows:
        yield f"Rows skipped for having no text or no label: {data.skipped_rows:,}."
    if trained.kept_start:
        yield (
            "Training did not improve on the model that it started from, as far as these rows can "
            "show. So that model was kept, with its classes matched to yours."
        )
    if data.validation is None:
        yield (
            "No rows were held out for validation (that takes about 100), so the model's accuracy "
            "is unknown, and nothing could stop training early."
        )
        return
    scores, targets = trained.validation_scores, data.validation.targets
    majority = np.unique(targets, axis=0, return_counts=True)[1].max() / len(targets)
    # Finding a rare class is worth a little accuracy, so recall has to be near chance as well.
    chance_recall = 1 / np.count_nonzero(targets.any(axis=0))
    if scores["accuracy"] <= majority and scores["macro_recall"] < chance_recall + 0.1:
        yield (
            f"The model is no better than always answering with the majority class: its validation "
            f"accuracy is {scores['accuracy']:.1%}, against {majority:.1%}. Check the labels, or "
            "train on more rows or for more epochs."
        )
