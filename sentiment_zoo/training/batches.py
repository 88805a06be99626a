"""Shuffled batches of texts of about one length, so that almost nothing is spent on padding."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from sentiment_zoo.text.padding import Block, lengths_of, pad_rows
from sentiment_zoo.text.preprocessor import Features

# Lengths are blurred by this much before sorting, so that batches differ from epoch to epoch.
_LENGTH_JITTER = 0.05
# A batch closes early rather than pad its texts to more than this many positions each.
_POSITIONS_PER_ROW = 256


class Examples(NamedTuple):
    features: Features
    targets: np.ndarray
    weights: np.ndarray


class Batch(NamedTuple):
    block: Block
    targets: tf.Tensor
    weights: tf.Tensor


def default_batch_size(rows: int) -> int:
    """Small sets get small batches, or they would make too few updates to learn."""
    return int(np.clip(rows // 50, 4, 64))


def plan_epoch(
    examples: Examples, batch_size: int, random: np.random.Generator
) -> list[np.ndarray]:
    """The rows of each batch. Every row is in exactly one."""
    lengths = lengths_of(examples.features).numpy()
    order = np.argsort(-lengths * random.lognormal(0, _LENGTH_JITTER, len(lengths)))

    def batches() -> Iterator[np.ndarray]:
        start = 0
        while start < len(order):
            fitting = batch_size * _POSITIONS_PER_ROW // lengths[order[start]]
            rows = order[start : start + np.clip(fitting, 1, batch_size)]
            start += len(rows)
            yield rows

    plan = list(batches())
    return [plan[index] for index in random.permutation(len(plan))]


def as_dataset(examples: Examples, plan: list[np.ndarray], replicas: int) -> tf.data.Dataset:
    """Each batch of the plan as `replicas` consecutive elements, one per device."""
    shares = [share for rows in plan for share in np.array_split(rows, replicas)]
    # A device left with no row still has to take the step: it gets row 0, with no weight.
    is_real = np.array([len(share) > 0 for share in shares], np.float32)
    shares = [share if len(share) else np.zeros(1, int) for share in shares]
    all_rows = tf.RaggedTensor.from_row_lengths(
        np.concatenate(shares).astype(np.int32), list(map(len, shares))
    )
    targets, weights = tf.constant(examples.targets), tf.constant(examples.weights)

    def load(rows: tf.Tensor, real: tf.Tensor) -> Batch:
        block = pad_rows(examples.features, rows)
        return Batch(block, tf.gather(targets, rows), tf.gather(weights, rows) * real)

    return tf.data.Dataset.from_tensor_slices((all_rows, is_real)).map(load).prefetch(2 * replicas)
