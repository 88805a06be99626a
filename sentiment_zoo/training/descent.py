"""Gradient descent under any `tf.distribute` strategy, with a running average of the weights."""

import itertools
import math
from collections.abc import Callable, Iterator

import keras
import numpy as np
import tensorflow as tf

from sentiment_zoo.errors import InputError
from sentiment_zoo.layers import Recurrent
from sentiment_zoo.models import Architecture
from sentiment_zoo.training.batches import (
    Batch,
    Examples,
    as_dataset,
    default_batch_size,
    plan_epoch,
)
from sentiment_zoo.training.calibration import members_of
from sentiment_zoo.training.devices import strategy_for
from sentiment_zoo.training.gradients import Gradients
from sentiment_zoo.training.optimizer import LazyAdam
from sentiment_zoo.training.pooled_gradient import with_sparse_gradients
from sentiment_zoo.training.settings import TrainingSettings

_MAX_GRADIENT_NORM = 5.0
_AVERAGED_EPOCHS = 0.5  # how far back the running average reaches
_CALLS_PER_EPOCH = 8
_MAX_STEPS_PER_CALL = 64  # Progress and Ctrl-C are only seen between calls.


class Descent:
    """Trains a copy of a model. `averaged_weights` are what should be validated and kept.

    Keras's `fit` is not used, because it fails on batches that split unevenly among devices, and
    on several machines.
    """

    def __init__(
        self,
        model: keras.Model,
        examples: Examples,
        architecture: Architecture,
        settings: TrainingSettings,
        multi_label: bool,
    ) -> None:
        if settings.jit_compile and any(map(_is_lstm, model.layers)):
            raise InputError("XLA cannot compile the fused LSTM. Leave jit_compile off.")
        self._strategy = strategy_for(settings.devices)
        with self._strategy.scope():
            self._model = _copy(model, settings.mixed_precision)
            self._optimizer = LazyAdam(settings.learning_rate or architecture.learning_rate)
            self._optimizer.build(self._model.trainable_weights)
        self._examples = examples
        self._batch_size = settings.batch_size or default_batch_size(len(examples.targets))
        self._compiled = settings.jit_compile
        members = keras.Model(self._model.input, members_of(self._model))
        on_gpu = bool(tf.config.list_logical_devices("GPU"))
        if not (on_gpu or settings.jit_compile or settings.mixed_precision):
            members = with_sparse_gradients(members)
        gradients = Gradients(
            members,
            self._model.trainable_weights,
            multi_label or architecture.objective == "sigmoid",
            self._batch_size,
        )
        self._gradients = (
            tf.function(gradients.__call__, jit_compile=True, autograph=False)
            if self._compiled
            else gradients
        )
        self._take_steps = tf.function(self._steps, autograph=False)
        self.averaged_weights: list[np.ndarray] = []

    @property
    def variables(self) -> list[keras.Variable]:
        """With `averaged_weights`, all that the next step depends on."""
        return [*self._model.variables, *self._optimizer.variables]

    def run_epoch(self, random: np.random.Generator, advance: Callable[[float], None]) -> float:
        """Returns the mean loss. `advance` is told each share of the epoch as it is done."""
        plan = plan_epoch(self._examples, self._batch_size, random)
        batches = iter(
            self._strategy.distribute_datasets_from_function(
                lambda context: as_dataset(self._examples, plan, context, self._compiled)
            )
        )
        steps_per_call = min(math.ceil(len(plan) / _CALLS_PER_EPOCH), _MAX_STEPS_PER_CALL)
        total_loss = 0.0
        for done in range(0, len(plan), steps_per_call):
            steps = min(steps_per_call, len(plan) - done)
            total_loss += float(self._take_steps(batches, tf.constant(steps)))
            self._update_average(min(steps / len(plan) / _AVERAGED_EPOCHS, 1))
            advance(steps / len(plan))
        return total_loss * self._batch_size / len(self._examples.targets)

    def _update_average(self, rate: float) -> None:
        current = self._model.get_weights()
        for average, weight in zip(self.averaged_weights, current, strict=False):
            if weight.dtype.kind == "f":
                average += rate * (weight - average)
        self.averaged_weights = self.averaged_weights or [weight.copy() for weight in current]

    def _steps(self, batches: Iterator[Batch], count: tf.Tensor) -> tf.Tensor:
        def step(index: tf.Tensor, total: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            losses = self._strategy.run(self._replica_step, (next(batches),))
            return index + 1, total + self._strategy.reduce("SUM", losses, axis=None)

        _, total = tf.while_loop(lambda at, _: at < count, step, (0, 0.0), parallel_iterations=1)
        return total

    @tf.autograph.experimental.do_not_convert
    def _replica_step(self, batch: Batch) -> tf.Tensor:
        loss, gradients = self._gradients(batch)
        gradients, _ = tf.clip_by_global_norm(gradients, _MAX_GRADIENT_NORM)
        self._optimizer.apply(gradients, self._model.trainable_weights)
        return loss


def _is_lstm(layer: keras.Layer) -> bool:
    return isinstance(layer, Recurrent) and layer.cell == "lstm"


def _copy(model: keras.Model, mixed_precision: bool) -> keras.Model:
    """In bfloat16, unlike float16, gradients do not underflow, so the loss needs no scaling."""
    changes = {"dtype": "mixed_bfloat16"} if mixed_precision else {}
    # TensorFlow sums gradients in the order of their names, and Keras's count earlier models.
    names = (f"step_{number}" for number in itertools.count())

    def copy_layer(layer: keras.Operation) -> keras.Operation:
        config = layer.get_config() | {"name": next(names)}
        return type(layer).from_config(
            config | changes if isinstance(layer, keras.Layer) else config
        )

    copy = keras.models.clone_model(model, clone_function=copy_layer)
    copy.set_weights(model.get_weights())
    return copy
