"""Words that the dictionary lacks, found by Viterbi decoding inside the graph."""

import numpy as np
import tensorflow as tf

from sentiment_zoo.text.dictionary import FIRST_HAN, HMM_STATES, Dictionary
from sentiment_zoo.text.flat import after, before
from sentiment_zoo.text.runs import Runs

# A character begins, ends, is in the middle of, or singly makes a word.
_BEGIN, _END, _MIDDLE, _SINGLE = range(len(HMM_STATES))
_PREDECESSORS = np.array(
    [[_END, _SINGLE], [_BEGIN, _MIDDLE], [_BEGIN, _MIDDLE], [_END, _SINGLE]], np.int32
)


class UnknownWordModel(tf.Module):
    """jieba's HMM. Sums are made in jieba's order, so that ties fall the same way."""

    def __init__(self, dictionary: Dictionary) -> None:
        super().__init__()
        states = np.arange(len(HMM_STATES))[:, None]
        self._starts = tf.constant(dictionary.hmm_starts[:, None])
        self._transitions = tf.constant(dictionary.hmm_transitions[_PREDECESSORS, states])
        self._emissions = tf.constant(dictionary.hmm_emissions[:, :, None])

    def word_begins(self, codes: tf.Tensor, run_begins: tf.Tensor) -> tf.Tensor:
        """Where words begin in runs of Han characters."""
        runs = Runs(run_begins)

        def extend(
            best: tf.Tensor, emission: tf.Tensor, first: tf.Tensor
        ) -> tuple[tf.Tensor, tf.Tensor]:
            moved = tf.gather(best, _PREDECESSORS, axis=1) + self._transitions
            paths = tf.where(first, self._starts, moved) + emission
            return tf.reduce_max(paths, axis=2), paths

        emissions = tf.gather(self._emissions, codes - FIRST_HAN)
        start = tf.zeros([len(HMM_STATES)], tf.float64)
        paths = runs.scan(extend, emissions, start, tf.TensorSpec([None] * 3, tf.float64))
        first_path, second_path = paths[:, :, 0], paths[:, :, 1]
        came_from = tf.where(second_path >= first_path, _PREDECESSORS[:, 1], _PREDECESSORS[:, 0])
        best = tf.maximum(first_path, second_path)
        closing = tf.where(best[:, _SINGLE] >= best[:, _END], _SINGLE, _END)

        # For each state of the next character, the state of this one.
        choices = tf.where(
            after(~run_begins)[:, None], tf.roll(came_from, -1, axis=0), closing[:, None]
        )

        def trace_back(
            following: tf.Tensor, choice: tf.Tensor, _: tf.Tensor
        ) -> tuple[tf.Tensor, tf.Tensor]:
            state = tf.gather(choice, following, batch_dims=1)
            return state, state

        column = tf.TensorSpec([None, None], tf.int32)
        states = runs.scan(trace_back, choices, tf.constant([0]), column, backward=True)[:, 0]
        return run_begins | before((states == _END) | (states == _SINGLE))
