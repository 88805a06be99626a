"""A recurrence over many runs of characters at once."""

from collections.abc import Callable

import tensorflow as tf

from sentiment_zoo.text.flat import spans_from

# (state, inputs, whether this is the runs' first step) -> (state, outputs), a row per run.
Step = Callable[[tf.Tensor, tf.Tensor, tf.Tensor], tuple[tf.Tensor, tf.Tensor]]


class Runs:
    """The runs that tile an array, stepped through side by side.

    Runs are sorted longest first, so those still going at any step are a prefix of the rest.
    The loop is as long as the longest run, and touches each position once.
    """

    def __init__(self, begins: tf.Tensor) -> None:
        starts, ends = spans_from(begins)
        self._count = tf.size(starts)
        lengths, order = tf.math.top_k(ends - starts, self._count)
        steps = tf.range(tf.reduce_sum(lengths[:1]))
        self._still_going = tf.searchsorted(-lengths, -steps)
        splits, ranks = tf.raw_ops.RaggedRange(starts=0, limits=self._still_going, deltas=1)
        runs = tf.gather(order, ranks)
        step_of = tf.searchsorted(
            tf.cast(splits[1:], tf.int32), tf.range(tf.size(ranks)), side="right"
        )
        self._forward = tf.gather(starts, runs) + step_of
        self._backward = tf.gather(ends, runs) - 1 - step_of

    def scan(
        self,
        step: Step,
        inputs: tf.Tensor,
        initial: tf.Tensor,
        output: tf.TensorSpec,
        backward: bool = False,
    ) -> tf.Tensor:
        """Apply `step` along every run from the state `initial`; its outputs are put in place."""
        positions = self._backward if backward else self._forward
        step_count = tf.size(self._still_going)
        empty = tf.TensorArray(inputs.dtype, step_count + 1, infer_shape=False)
        # One step more, on no runs, so that even an empty batch has outputs to join.
        sizes = tf.pad(self._still_going, [[0, 1]])
        by_step = empty.split(tf.gather(inputs, positions), sizes)

        def advance(
            index: tf.Tensor, state: tf.Tensor, outputs: tf.TensorArray
        ) -> tuple[tf.Tensor, tf.Tensor, tf.TensorArray]:
            here = tf.ensure_shape(by_step.read(index), [None, *inputs.shape[1:]])
            state, result = step(state[: tf.gather(sizes, index)], here, index == 0)
            return index + 1, state, outputs.write(index, result)

        state = tf.repeat(initial[None], self._count, axis=0)
        *_, outputs = tf.while_loop(
            lambda index, *_: index <= step_count,
            advance,
            (0, state, tf.TensorArray(output.dtype, step_count + 1, infer_shape=False)),
            shape_invariants=(tf.TensorShape([]), tf.TensorShape([None] * state.shape.rank), None),
            parallel_iterations=1,
        )
        joined = tf.ensure_shape(outputs.concat(), output.shape)
        return tf.gather(joined, tf.math.invert_permutation(positions))
