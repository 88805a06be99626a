"""Building a model and training it until the validation rows say stop."""

import math
import random
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

import keras
import numpy as np
import tensorflow as tf

from sentiment_zoo.embeddings import Word2VecSettings
from sentiment_zoo.errors import InputError
from sentiment_zoo.models import Architecture, TextInputs
from sentiment_zoo.models.scorer import Scorer
from sentiment_zoo.text import TextPreprocessor
from sentiment_zoo.training.augmentation import Augmenter
from sentiment_zoo.training.batches import Examples, default_batch_size
from sentiment_zoo.training.descent import Descent
from sentiment_zoo.training.devices import Devices, strategy_for
from sentiment_zoo.training.monitor import Monitor
from sentiment_zoo.training.svm import fit_svm
from sentiment_zoo.training.training_set import TrainingSet
from sentiment_zoo.training.validation import validation_scores

# A smaller gain in the Brier score is kept, but buys no more patience.
_MIN_GAIN = 1e-3


@dataclass(frozen=True)
class TrainingSettings:
    """See `SentimentClassifier`, whose parameters these are."""

    seed: int
    max_epochs: int
    patience: int
    batch_size: int | None
    learning_rate: float | None
    devices: Devices
    log_dir: str | Path | None
    verbose: bool

    def __post_init__(self) -> None:
        counts = {"seed": 0, "max_epochs": 1, "patience": 0, "batch_size": 1}
        for name, least in counts.items():
            value = getattr(self, name)
            is_count = isinstance(value, Integral) and least <= int(value) < 2**32
            if not is_count and (name, value) != ("batch_size", None):
                raise InputError(
                    f"{name} must be a whole number from {least} to 2**32 - 1, not {value!r}."
                )
        if self.learning_rate is not None and not self.learning_rate > 0:
            raise InputError(f"learning_rate must be positive, not {self.learning_rate!r}.")


class Trained(NamedTuple):
    scorer: Scorer
    history: list[dict[str, float]]  # a row per epoch
    validation_scores: dict[str, float]  # of the weights kept; empty with no validation rows


def train(
    architecture: Architecture,
    options: Mapping[str, Any] | None,
    data: TrainingSet,
    settings: TrainingSettings,
) -> Trained:
    strategy = strategy_for(settings.devices)
    monitor = Monitor(architecture.factory.__name__, settings.verbose, settings.log_dir)
    with _seeded(settings.seed):
        model = architecture.build(
            TextInputs(data.corpus, data.vectors), len(data.labels.classes), options
        )
        preprocessor = data.corpus.preprocessor(sorted(model.input))
        examples = _training_examples(data, preprocessor, architecture.augment, settings.seed)
        held_out = data.validation and Examples(
            preprocessor.encode(data.validation.texts),
            data.validation.targets,
            data.row_weights(data.validation.targets),
        )
        scorer = Scorer(preprocessor, model, data.labels, architecture.objective)
        validate = _validator(scorer, held_out)

        if architecture.objective == "svm":
            fit_svm(model, examples, held_out, data.labels.multi_label, settings.seed)
        else:
            descent = Descent(
                model,
                strategy,
                settings.learning_rate or architecture.learning_rate,
                settings.batch_size or default_batch_size(len(data.train.texts)),
                independent_classes=architecture.objective == "sigmoid" or data.labels.multi_label,
            )
            _descend(model, descent, examples, validate, settings, monitor)
    return Trained(scorer, monitor.history, validate())


def _descend(
    model: keras.Model,
    descent: Descent,
    examples: Examples,
    validate: Callable[[], dict[str, float]],
    settings: TrainingSettings,
    monitor: Monitor,
) -> None:
    """Train with early stopping, and leave the best weights in `model`."""
    shuffler = np.random.default_rng(settings.seed)
    best_error, best_weights, stale_epochs = math.inf, model.get_weights(), 0
    for _ in range(settings.max_epochs):
        with monitor.epoch() as advance:
            loss = descent.run_epoch(examples, shuffler, advance)
        if not math.isfinite(loss):
            raise InputError("Training diverged: the loss is not finite. Lower the learning rate.")
        model.set_weights(descent.averaged_weights)
        scores = validate()
        monitor.record({"loss": loss} | scores)

        error = scores.get("brier", -len(monitor.history))  # Unvalidated, the last epoch wins.
        stale_epochs = 0 if error < best_error - _MIN_GAIN else stale_epochs + 1
        if error < best_error:
            best_error, best_weights = error, model.get_weights()
        if stale_epochs >= max(settings.patience, 1):
            break
    model.set_weights(best_weights)


def _training_examples(
    data: TrainingSet, preprocessor: TextPreprocessor, augment: bool, seed: int
) -> Examples:
    features, targets = data.corpus.features(preprocessor.features), data.train.targets
    if augment:
        copies = Augmenter(data.corpus, data.vectors.get(Word2VecSettings()).table, seed).copies()
        added = preprocessor.encode(copies)
        features = {name: tf.concat([features[name], added[name]], 0) for name in features}
        targets = np.concatenate([targets, targets])
    return Examples(features, targets, data.row_weights(targets))


def _validator(scorer: Scorer, examples: Examples | None) -> Callable[[], dict[str, float]]:
    """A function that scores the network's current weights."""
    if examples is None:
        return dict
    predict = tf.function(lambda: scorer.from_features(examples.features), autograph=False)
    graph = predict.get_concrete_function()
    return lambda: validation_scores(graph().numpy(), examples, scorer.labels)


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Keras draws its layers' seeds from `random`. The caller's own sequence is put back."""
    state = random.getstate()
    random.seed(int(seed))
    try:
        yield
    finally:
        random.setstate(state)
