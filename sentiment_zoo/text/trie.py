"""Dictionary look-up and the most probable route through a text, inside the graph."""

import math
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from sentiment_zoo.text.dictionary import Dictionary
from sentiment_zoo.text.flat import positions_of
from sentiment_zoo.text.lookup import hash_table
from sentiment_zoo.text.runs import Runs

_CODE_POINTS = 0x110000


class Matches(NamedTuple):
    """Every span that spells a word or the opening of one, by length and then by start."""

    starts: tf.Tensor
    lengths: tf.Tensor
    nodes: tf.Tensor
    size: tf.Tensor  # of the array that was searched

    def nodes_of_spans(self, starts: tf.Tensor, ends: tf.Tensor) -> tf.Tensor:
        """The node that each span spells, or 0."""

        def keys(starts: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
            size = tf.cast(self.size, tf.int64)
            return tf.cast(lengths, tf.int64) * size + tf.cast(starts, tf.int64)

        # A last entry, past every key, keeps each search in bounds.
        known = tf.pad(keys(self.starts, self.lengths), [[0, 1]], constant_values=tf.int64.max)
        wanted = keys(starts, ends - starts)
        ranks = tf.searchsorted(known, wanted)
        nodes = tf.gather(tf.pad(self.nodes, [[0, 1]]), ranks)
        return tf.where(tf.gather(known, ranks) == wanted, nodes, 0)


class Trie(tf.Module):
    """The dictionary as a hash table from (node, code point) to the next node."""

    def __init__(self, dictionary: Dictionary) -> None:
        super().__init__()
        edges = dictionary.parents.astype(np.int64) * _CODE_POINTS + dictionary.codes
        self._children = hash_table(edges[1:], np.arange(1, len(edges)), default=0)
        # `math.log`, as in jieba: NumPy's may differ in the last bit, and that bit decides ties.
        frequencies, levels = np.unique(dictionary.frequencies, return_inverse=True)
        self._log_total = math.log(dictionary.total_frequency)
        self._levels = tf.constant(levels, tf.int32)
        self._log_probabilities = tf.constant(
            [math.log(count) - self._log_total if count else -math.inf for count in frequencies],
            tf.float64,
        )

    def match(self, codes: tf.Tensor) -> Matches:
        """Code 0 matches nothing, and the last code must be 0."""
        size = tf.size(codes)
        wide_codes = tf.cast(codes, tf.int64)

        def descend(
            depth: tf.Tensor, alive: tf.Tensor, nodes: tf.Tensor, found: tf.TensorArray
        ) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor, tf.TensorArray]:
            edges = tf.cast(nodes, tf.int64) * _CODE_POINTS + tf.gather(wide_codes, alive + depth)
            nodes = self._children.lookup(edges)
            going_on = positions_of(nodes > 0)
            alive, nodes = tf.gather(alive, going_on), tf.gather(nodes, going_on)
            rows = tf.stack([alive, tf.fill(tf.shape(alive), depth + 1), nodes], axis=1)
            return depth + 1, alive, nodes, found.write(depth, rows)

        found = tf.TensorArray(tf.int32, 0, True, infer_shape=False, element_shape=[None, 3])
        *_, found = tf.while_loop(
            lambda depth, alive, *_: (depth == 0) | (tf.size(alive) > 0),
            descend,
            (0, tf.range(size), tf.zeros_like(codes), found),
            parallel_iterations=1,
        )
        starts, lengths, nodes = tf.unstack(found.concat(), axis=1)
        return Matches(starts, lengths, nodes, size)

    def is_word(self, nodes: tf.Tensor) -> tf.Tensor:
        return tf.gather(self._levels, nodes) > 0

    def best_route(self, matches: Matches, blocks: Runs) -> tuple[tf.Tensor, tf.Tensor]:
        """Where the words of each block's most probable cutting begin, and how long they are."""
        weights = self._word_weights(matches)
        width = tf.shape(weights)[1]

        def prepend(
            ahead: tf.Tensor, weights: tf.Tensor, _: tf.Tensor
        ) -> tuple[tf.Tensor, tf.Tensor]:
            scores = weights + ahead
            ahead = tf.concat([ahead[:, 1:], tf.reduce_max(scores, 1, keepdims=True)], 1)
            return ahead, tf.argmax(scores, axis=1, output_type=tf.int32)

        nothing_ahead, column = tf.zeros([width], tf.float64), tf.TensorSpec([None], tf.int32)
        lengths = width - blocks.scan(prepend, weights, nothing_ahead, column, backward=True)

        def follow(left: tf.Tensor, length: tf.Tensor, _: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            return tf.where(left == 0, length, left) - 1, left

        return blocks.scan(follow, lengths, tf.constant(0), column) == 0, lengths

    def _word_weights(self, matches: Matches) -> tf.Tensor:
        """The log probabilities of the words at each position, and the lowest number for no word.

        Columns go from the longest word down, so that `argmax` breaks ties as jieba does.
        """
        levels = tf.gather(self._levels, matches.nodes)
        words = positions_of(levels > 0)
        starts, lengths, levels = (
            tf.gather(one, words) for one in (matches.starts, matches.lengths, levels)
        )
        # A character that starts no word stands alone, with frequency 1.
        stranded = positions_of(tf.math.unsorted_segment_sum(lengths, starts, matches.size) == 0)
        width = tf.maximum(tf.reduce_max(lengths), 1)
        cells = tf.concat([(starts + 1) * width - lengths, (stranded + 1) * width - 1], 0)
        weights = tf.pad(
            tf.gather(self._log_probabilities, levels),
            [[0, tf.size(stranded)]],
            constant_values=-self._log_total,
        )
        table = tf.math.unsorted_segment_max(weights, cells, matches.size * width)
        return tf.reshape(table, [-1, width])
