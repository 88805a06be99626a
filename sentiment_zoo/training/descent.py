"""Gradient descent under any `tf.distribute` strategy, with a running average of the weights."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import keras
import numpy as np
import tensorflow as tf

from sentiment_zoo.errors import InputError
from sentiment_zoo.models import Member, Recipe
from sentiment_zoo.models.scorer import Scorer
from sentiment_zoo.training.batches import Batch, Examples, as_dataset, plan_epoch
from sentiment_zoo.training.devices import strategy_for
from sentiment_zoo.training.gradients import Gradients
from sentiment_zoo.training.optimizer import LazyAdam
from sentiment_zoo.training.pooled_gradient import with_sparse_gradients
from sentiment_zoo.training.schedule import LinearSchedule
from sentiment_zoo.training.settings import TrainingSettings

# Progress and Ctrl-C are only seen between calls of the graph.
_CALLS_PER_EPOCH = 8
_MAX_STEPS_PER_CALL = 64
_WEIGHTS_UPDATED_PER_CALL = 400_000_000  # So a large model takes only a few steps.


class Stretch(NamedTuple):
    """Some steps of an epoch, just taken."""

    steps: int  # done in the epoch so far
    share: float  # of the epoch, done so far
    loss: float  # their part of the epoch's mean loss


class Descent:
    """Trains a copy of a network's members.

    Keras's `fit` is not used, because it fails on batches that split unevenly among devices, and
    on several machines. The encoders of `heirs` learn at the recipe's rate for inherited ones.
    """

    def __init__(
        self,
        scorer: Scorer,
        examples: Examples,
        recipe: Recipe,
        settings: TrainingSettings,
        heirs: Sequence[Member] = (),
    ) -> None:
        members = scorer.network.member_model()
        if settings.jit_compile:
            _check_compilable(members)
        self._examples, self._recipe, self._compiled = examples, recipe, settings.jit_compile
        self._shuffler = np.random.default_rng(settings.seed)
        self._epoch, self._plan = 1, plan_epoch(examples, recipe, self._shuffler)
        self.max_epochs = recipe.max_epochs
        self.averaged_weights: list[np.ndarray] = []

        bfloat16 = settings.mixed_precision or scorer.bfloat16
        self._strategy = strategy_for(settings.devices)
        with self._strategy.scope():
            self._model = _copy(members, bfloat16)
            self._optimizers = {
                self._new_optimizer(share, indices): indices
                for share, indices in _by_rate(members, heirs, recipe).items()
            }

        on_gpu = bool(tf.config.list_logical_devices("GPU"))
        is_dense = on_gpu or settings.jit_compile or bfloat16
        gradients = Gradients(
            self._model if is_dense else with_sparse_gradients(self._model),
            self._model.trainable_weights,
            scorer.independent_classes,
            recipe.batch_size,
        )
        self._gradients = (
            tf.function(gradients.__call__, jit_compile=True, autograph=False)
            if self._compiled
            else gradients
        )
        self._take_steps = tf.function(self._steps, autograph=False)

    @property
    def variables(self) -> list[keras.Variable]:
        """With `averaged_weights`, all that the next step depends on."""
        return [variable for one in (self._model, *self._optimizers) for variable in one.variables]

    def weights(self) -> list[np.ndarray]:
        """Return the weights that should be validated and kept."""
        return self.averaged_weights or self._model.get_weights()

    def run_epoch(self, epoch: int, steps_done: int = 0) -> Iterator[Stretch]:
        """Take this epoch's remaining steps, a few at a time. Epochs count from 1."""
        while self._epoch < epoch:
            self._epoch += 1
            self._plan = plan_epoch(self._examples, self._recipe, self._shuffler)
        total, remaining = len(self._plan), self._plan[steps_done:]
        if not remaining:
            return
        batches = iter(
            self._strategy.distribute_datasets_from_function(
                lambda context: as_dataset(self._examples, remaining, context, self._compiled)
            )
        )
        steps_per_call = min(
            math.ceil(total / _CALLS_PER_EPOCH),
            math.ceil(_WEIGHTS_UPDATED_PER_CALL / self._model.count_params()),
            _MAX_STEPS_PER_CALL,
        )
        rows_share = self._recipe.batch_size / len(self._examples.targets)
        for done in range(steps_done, total, steps_per_call):
            steps = min(steps_per_call, total - done)
            loss = float(self._take_steps(batches, tf.constant(steps)))
            self._update_average(steps / total)
            yield Stretch(done + steps, (done + steps) / total, loss * rows_share)

    def _new_optimizer(self, share: float, indices: list[int]) -> keras.optimizers.Optimizer:
        schedule = LinearSchedule(self._recipe, len(self._plan) * self.max_epochs, share)
        optimizer = (self._recipe.optimizer or LazyAdam)(schedule)
        optimizer.build([self._model.trainable_weights[index] for index in indices])
        return optimizer

    def _update_average(self, epochs_passed: float) -> None:
        if not self._recipe.averaged_epochs:
            return
        rate = min(epochs_passed / self._recipe.averaged_epochs, 1)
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
        gradients, _ = tf.clip_by_global_norm(gradients, self._recipe.max_gradient_norm)
        weights = self._model.trainable_weights
        for optimizer, indices in self._optimizers.items():
            optimizer.apply([gradients[at] for at in indices], [weights[at] for at in indices])
        return loss


def _by_rate(
    members: keras.Model, heirs: Sequence[Member], recipe: Recipe
) -> dict[float, list[int]]:
    """Group the positions of the trainable weights by their share of the learning rate."""
    inherited = {id(weight) for heir in heirs for weight in heir.encoder().weights}
    groups: dict[float, list[int]] = {}
    for index, weight in enumerate(members.trainable_weights):
        groups.setdefault(recipe.inherited_rate if id(weight) in inherited else 1, []).append(index)
    return groups


def _check_compilable(model: keras.Model) -> None:
    for layer in model.layers:
        if not layer.supports_jit:
            raise InputError(
                f"XLA cannot compile this model's {type(layer).__name__} layer. "
                "Leave jit_compile off."
            )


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
