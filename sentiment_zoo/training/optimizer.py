"""Adam, made cheap for embedding tables. Only this module uses private names of Keras."""

import keras
import tensorflow as tf

Pairs = list[tuple[tf.Tensor | tf.IndexedSlices, tf.Variable]]


class LazyAdam(keras.optimizers.Adam):
    """Updates only the rows that a batch touched, where Keras's Adam would sweep a whole table."""

    def _all_reduce_sum_gradients(self, pairs: Pairs) -> Pairs:
        """Between machines, whole tables are sent: TensorFlow fails on slices of changing size."""
        if not isinstance(tf.distribute.get_strategy(), tf.distribute.MultiWorkerMirroredStrategy):
            return super()._all_reduce_sum_gradients(pairs)
        dense = [(tf.convert_to_tensor(gradient), variable) for gradient, variable in pairs]
        return [
            (_touched_rows(total) if isinstance(own, tf.IndexedSlices) else total, variable)
            for (own, _), (total, variable) in zip(
                pairs, super()._all_reduce_sum_gradients(dense), strict=True
            )
        ]

    def update_step(
        self,
        gradient: tf.Tensor | tf.IndexedSlices,
        variable: tf.Variable,
        learning_rate: tf.Tensor,
    ) -> None:
        index = self._get_variable_index(variable)
        momentum, velocity = self._momentums[index].value, self._velocities[index].value
        step = tf.cast(self.iterations + 1, tf.float32)
        beta_1_power, beta_2_power = self.beta_1**step, self.beta_2**step

        if not isinstance(gradient, tf.IndexedSlices):
            tf.raw_ops.ResourceApplyAdam(
                var=variable.handle,
                m=momentum.handle,
                v=velocity.handle,
                beta1_power=beta_1_power,
                beta2_power=beta_2_power,
                lr=learning_rate,
                beta1=self.beta_1,
                beta2=self.beta_2,
                epsilon=self.epsilon,
                grad=gradient,
            )
            return

        rows, slots = tf.unique(gradient.indices)
        summed = tf.math.unsorted_segment_sum(gradient.values, slots, tf.size(rows))
        first = self.beta_1 * tf.gather(momentum, rows) + (1 - self.beta_1) * summed
        second = self.beta_2 * tf.gather(velocity, rows) + (1 - self.beta_2) * tf.square(summed)
        step_size = learning_rate * tf.sqrt(1 - beta_2_power) / (1 - beta_1_power)
        momentum.scatter_update(tf.IndexedSlices(first, rows))
        velocity.scatter_update(tf.IndexedSlices(second, rows))
        change = step_size * first / (tf.sqrt(second) + self.epsilon)
        variable.scatter_sub(tf.IndexedSlices(change, rows))


def _touched_rows(gradient: tf.Tensor) -> tf.IndexedSlices:
    rows = tf.where(tf.reduce_any(gradient != 0, axis=1))[:, 0]
    return tf.IndexedSlices(tf.gather(gradient, rows), rows, tf.shape(gradient, tf.int64))
