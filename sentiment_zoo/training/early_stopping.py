"""Epoch after epoch, until the validation rows say stop."""

import logging
import math
from collections.abc import Callable

import keras

from sentiment_zoo.errors import InputError
from sentiment_zoo.training.checkpoint import Checkpoint, Progress
from sentiment_zoo.training.descent import Descent
from sentiment_zoo.training.devices import chiefs_value, is_chief
from sentiment_zoo.training.monitor import Monitor

logger = logging.getLogger(__name__)

# A smaller gain in the Brier score is kept, but buys no more patience.
_MIN_GAIN = 1e-3


def descend(
    members: keras.Model,
    descent: Descent,
    validate: Callable[[], dict[str, float]],
    checkpoint: Checkpoint,
    monitor: Monitor,
    patience: int,
) -> list[dict[str, float]]:
    """Train, leave the best weights in `members`, and return each epoch's scores."""
    progress = Progress()
    if checkpoint.restore(progress, descent) and is_chief():
        logger.info("Resuming after epoch %d.", len(progress.history))
    while len(progress.history) < descent.max_epochs and progress.stale_epochs < max(patience, 1):
        epoch = len(progress.history) + 1
        with monitor.epoch(epoch) as show:
            for stretch in descent.run_epoch(epoch, progress.steps_done):
                progress.steps_done, progress.loss = stretch.steps, progress.loss + stretch.loss
                if not math.isfinite(progress.loss):
                    raise InputError(
                        "Training diverged: the loss is not finite. Lower the learning rate."
                    )
                show(stretch.share)
                checkpoint.save_if_due(progress, descent)
        members.set_weights(descent.weights())
        scores = {"loss": progress.loss} | validate()
        progress.history.append(scores)
        progress.steps_done, progress.loss = 0, 0.0

        # Machines may round differently, and must stop together. Unvalidated, the last epoch wins.
        error = chiefs_value(scores.get("brier", -epoch))
        improved = error < progress.best_error - _MIN_GAIN
        progress.stale_epochs = 0 if improved else progress.stale_epochs + 1
        if error < progress.best_error:
            progress.best_weights.clear()  # first, so that there are never two copies
            progress.best_error, progress.best_weights = error, members.get_weights()
        checkpoint.save(progress, descent)
        monitor.record(epoch, scores)
    members.set_weights(progress.best_weights)
    return progress.history
