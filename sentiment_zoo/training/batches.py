"""Shuffled batches of texts of about one length, so that almost nothing is spent on padding."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from sentiment_zoo.models import Recipe
from sentiment_zoo.text.padding import Block, lengths_of, pad_rows
from sentiment_zoo.text.preprocessor import Features

# Lengths are blurred by this much before sorting, so that batches differ from epoch to epoch.
_LENGTH_JITTER = 0.05


class Examples(NamedTuple):
    features: Features
    targets: np.ndarray
    weights: np.ndarray
    offsets: np.ndarray  # added to each row's logits: the log of how common each class is


class Batch(NamedTuple):
    block: Block
    targets: tf.Tensor
    weights: tf.Tensor
    offsets: tf.Tensor


def plan_epoch(examples: Examples, recipe: Recipe, random: np.random.Generator) -> list[np.ndarray]:
    """Return the rows of each batch. Every row is in exactly one."""
    lengths = lengths_of(examples.features).numpy()
    order = np.argsort(-lengths * random.lognormal(0, _LENGTH_JITTER, len(lengths)))

    def batches() -> Iterator[np.ndarray]:
        start = 0
        while start < len(order):
            fitting = recipe.batch_size * recipe.positions_per_row // lengths[order[start]]
            rows = order[start : start + np.clip(fitting, 1, recipe.batch_size)]
            start += len(rows)
            yield rows

    plan = list(batches())
    return [plan[index] for index in random.permutation(len(plan))]


def as_dataset(
    examples: Examples,
    plan: list[np.ndarray],
    context: tf.distribute.InputContext,
    few_shapes: bool = False,
) -> tf.data.Dataset:
    """This machine's shares of each batch of the plan, one element per device.

    With `few_shapes`, rows and lengths are padded to powers of two: XLA compiles each shape anew.
    """
    replicas = context.num_replicas_in_sync
    local = replicas // context.num_input_pipelines
    first = local * context.input_pipeline_id
    shares = [one for rows in plan for one in np.array_split(rows, replicas)[first : first + local]]
    all_rows = tf.RaggedTensor.from_row_lengths(
        np.concatenate(shares).astype(np.int32), list(map(len, shares))
    )
    targets, weights = tf.constant(examples.targets), tf.constant(examples.weights)
    offsets = tf.constant(examples.offsets)

    def load(rows: tf.Tensor) -> Batch:
        # Filler rows have no weight. Even a device left with no row has to take the step.
        count = tf.size(rows)
        slots = tf.range(_power_of_two(count) if few_shapes else tf.maximum(count, 1))
        rows = tf.gather(tf.pad(rows, [[0, 1]]), slots % tf.maximum(count, 1))
        block = pad_rows(examples.features, rows)
        return Batch(
            _lengthened(block) if few_shapes else block,
            tf.gather(targets, rows),
            tf.where(slots < count, tf.gather(weights, rows), 0),
            tf.gather(offsets, rows),
        )

    options = tf.data.Options()
    options.autotune.enabled = False  # Its thread can hold up an epoch's end for seconds.
    batches = tf.data.Dataset.from_tensor_slices(all_rows).map(load).prefetch(2 * local)
    return batches.with_options(options)


def _lengthened(block: Block) -> Block:
    length = _power_of_two(tf.reduce_max([tf.shape(feature)[1] for feature in block.values()]))

    def lengthen(feature: tf.Tensor) -> tf.Tensor:
        widths = [[0, 0], [0, length - tf.shape(feature)[1]], [0, 0]][: feature.shape.rank]
        return tf.pad(feature, widths)

    return {name: lengthen(feature) for name, feature in block.items()}


def _power_of_two(least: tf.Tensor) -> tf.Tensor:
    powers = 2 ** tf.range(30)
    return tf.reduce_min(tf.where(powers >= least, powers, tf.int32.max))
