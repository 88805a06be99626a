"""Epoch after epoch, until the validation rows say stop."""

import math
from collections.abc import Callable

import keras
import numpy as np

from sentiment_zoo.errors import InputError
from sentiment_zoo.training.checkpoint import Checkpoint, Progress
from sentiment_zoo.training.descent import Descent
from sentiment_zoo.training.devices import chiefs_value
from sentiment_zoo.training.monitor import Monitor
from sentiment_zoo.training.settings import TrainingSettings

# A smaller gain in the Brier score is kept, but buys no more patience.
_MIN_GAIN = 1e-3


def descend(
    model: keras.Model,
    descent: Descent,
    validate: Callable[[], dict[str, float]],
    checkpoint: Checkpoint,
    monitor: Monitor,
    settings: TrainingSettings,
) -> list[dict[str, float]]:
    """Leaves the best weights in `model`, and returns each epoch's scores."""
    progress = Progress(np.random.default_rng(settings.seed), model.get_weights())
    if checkpoint.restore(progress, descent):
        monitor.note(f"Resuming after epoch {len(progress.history)}.")
    while len(progress.history) < settings.max_epochs:
        if progress.stale_epochs >= max(settings.patience, 1):
            break
        epoch = len(progress.history) + 1
        with monitor.epoch(epoch) as advance:
            loss = descent.run_epoch(progress.shuffler, advance)
        if not math.isfinite(loss):
            raise InputError("Training diverged: the loss is not finite. Lower the learning rate.")
        model.set_weights(descent.averaged_weights)
        scores = {"loss": loss} | validate()
        progress.history.append(scores)

        # Machines may round differently, and must stop together. Unvalidated, the last epoch wins.
        error = chiefs_value(scores.get("brier", -epoch))
        improved = error < progress.best_error - _MIN_GAIN
        progress.stale_epochs = 0 if improved else progress.stale_epochs + 1
        if error < progress.best_error:
            progress.best_error, progress.best_weights = error, model.get_weights()
        checkpoint.save(progress, descent)
        monitor.record(epoch, scores)
    model.set_weights(progress.best_weights)
    return progress.history
