"""Gradient descent under any `tf.distribute` strategy, with a running average of the weights."""

import math
from collections.abc import Callable, Iterator

import keras
import numpy as np
import tensorflow as tf

from sentiment_zoo.training.batches import Batch, Examples, as_dataset, plan_epoch
from sentiment_zoo.training.optimizer import LazyAdam

_MAX_GRADIENT_NORM = 5.0
_AVERAGED_EPOCHS = 0.5  # how far back the running average reaches
_CALLS_PER_EPOCH = 8
_MAX_STEPS_PER_CALL = 64  # Progress and Ctrl-C are only seen between calls.


class Descent:
    """Trains a copy of a model. `averaged_weights` are what should be validated and kept.

    Keras's `fit` is not used, because it fails on batches that split unevenly among devices.
    """

    def __init__(
        self,
        model: keras.Model,
        strategy: tf.distribute.Strategy,
        learning_rate: float,
        batch_size: int,
        independent_classes: bool,
    ) -> None:
        with strategy.scope():
            self._model = keras.models.clone_model(model)
            self._model.set_weights(model.get_weights())
            self._optimizer = LazyAdam(learning_rate)
            self._optimizer.build(self._model.trainable_weights)
        self._strategy = strategy
        self._batch_size = batch_size
        self._independent_classes = independent_classes
        self._take_steps = tf.function(self._steps, autograph=False)
        self.averaged_weights: list[np.ndarray] = []

    def run_epoch(
        self, examples: Examples, random: np.random.Generator, advance: Callable[[float], None]
    ) -> float:
        """Returns the mean loss. `advance` is told each share of the epoch as it is done."""
        plan = plan_epoch(examples, self._batch_size, random)
        replicas = self._strategy.num_replicas_in_sync
        batches = iter(
            self._strategy.distribute_datasets_from_function(
                lambda _: as_dataset(examples, plan, replicas)
            )
        )
        steps_per_call = min(math.ceil(len(plan) / _CALLS_PER_EPOCH), _MAX_STEPS_PER_CALL)
        total_loss = 0.0
        for done in range(0, len(plan), steps_per_call):
            steps = min(steps_per_call, len(plan) - done)
            total_loss += float(self._take_steps(batches, tf.constant(steps)))
            self._update_average(min(steps / len(plan) / _AVERAGED_EPOCHS, 1))
            advance(steps / len(plan))
        return total_loss * self._batch_size / len(examples.targets)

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

        return tf.while_loop(lambda index, _: index < count, step, (0, 0.0), parallel_iterations=1)[
            1
        ]

    @tf.autograph.experimental.do_not_convert
    def _replica_step(self, batch: Batch) -> tf.Tensor:
        with tf.GradientTape() as tape:
            logits = tf.cast(self._model(batch.block, training=True), tf.float32)
            if self._independent_classes:
                losses = tf.nn.sigmoid_cross_entropy_with_logits(batch.targets, logits)
                losses = tf.reduce_sum(losses, axis=1)
            else:
                losses = tf.nn.softmax_cross_entropy_with_logits(batch.targets, logits)
            # Divided by the nominal size, so that a row weighs the same in a short batch.
            loss = tf.reduce_sum(losses * batch.weights) / self._batch_size
            penalty = sum(self._model.losses) / self._strategy.num_replicas_in_sync
            objective = loss + penalty
        weights = self._model.trainable_weights
        gradients, _ = tf.clip_by_global_norm(tape.gradient(objective, weights), _MAX_GRADIENT_NORM)
        self._optimizer.apply(gradients, weights)
        return loss
