"""One batch's loss, and its gradients."""

import keras
import tensorflow as tf

from sentiment_zoo.training.batches import Batch


class Gradients:
    """Each of the model's outputs has a loss of its own, so that no member leans on the others."""

    def __init__(
        self,
        members: keras.Model,
        weights: list[keras.Variable],
        independent_classes: bool,
        batch_size: int,
    ) -> None:
        self._members = members
        self._weights = weights
        self._independent_classes = independent_classes
        self._batch_size = batch_size

    @tf.autograph.experimental.do_not_convert
    def __call__(self, batch: Batch) -> tuple[tf.Tensor, list[tf.Tensor | tf.IndexedSlices]]:
        with tf.GradientTape() as tape:
            members = tf.nest.flatten(self._members(batch.block, training=True))
            losses = sum(self._cross_entropy(batch, logits) for logits in members)
            # Divided by the nominal size, so that a row weighs the same in a short batch.
            loss = tf.reduce_sum(losses * batch.weights) / self._batch_size
            replicas = tf.distribute.get_strategy().num_replicas_in_sync
            objective = loss + sum(self._members.losses) / replicas
        return loss / len(members), tape.gradient(objective, self._weights)

    def _cross_entropy(self, batch: Batch, logits: tf.Tensor) -> tf.Tensor:
        targets, logits = batch.targets, tf.cast(logits, tf.float32) + batch.offsets
        if self._independent_classes:
            return tf.reduce_sum(tf.nn.sigmoid_cross_entropy_with_logits(targets, logits), axis=1)
        return tf.nn.softmax_cross_entropy_with_logits(targets, logits)
