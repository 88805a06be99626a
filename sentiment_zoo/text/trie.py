"""Dictionary look-up and the most probable route through a text, inside the graph."""

import math

import numpy as np
import tensorflow as tf

from sentiment_zoo.text.dictionary import Dictionary
from sentiment_zoo.text.flat import positions_of
from sentiment_zoo.text.runs import Runs

_CODE_POINTS = 0x110000


class Trie(tf.Module):
    """The dictionary as a hash table from (node, code point) to the next node."""

    def __init__(self, dictionary: Dictionary) -> None:
        super().__init__()
        edges = dictionary.parents.astype(np.int64) * _CODE_POINTS + dictionary.codes
        self._children = tf.lookup.StaticHashTable(
            tf.lookup.KeyValueTensorInitializer(
                edges[1:], np.arange(1, len(edges), dtype=np.int32)
            ),
            default_value=0,
        )
        # `math.log`, as in jieba: NumPy's may differ in the last bit, and that bit decides ties.
        frequencies, levels = np.unique(dictionary.frequencies, return_inverse=True)
        self._log_total = math.log(dictionary.total_frequency)
        self._levels = tf.constant(levels, tf.int32)
        self._log_probabilities = tf.constant(
            [math.log(count) - self._log_total if count else -math.inf for count in frequencies],
            tf.float64,
        )

    def match(self, codes: tf.Tensor) -> tf.Tensor:
        """`nodes[position, length - 1]`: the node that those characters spell, or 0.

        Code 0 matches nothing, and the last code must be 0.
        """
        size = tf.shape(codes)
        wide_codes = tf.cast(codes, tf.int64)

        def descend(
            depth: tf.Tensor, alive: tf.Tensor, nodes: tf.Tensor, columns: tf.TensorArray
        ) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor, tf.TensorArray]:
            edges = tf.cast(nodes, tf.int64) * _CODE_POINTS + tf.gather(wide_codes, alive + depth)
            nodes = self._children.lookup(edges)
            columns = columns.write(depth, tf.scatter_nd(alive[:, None], nodes, size))
            found = positions_of(nodes > 0)
            return depth + 1, tf.gather(alive, found), tf.gather(nodes, found), columns

        depth, *_, columns = tf.while_loop(
            lambda depth, alive, *_: (depth == 0) | (tf.size(alive) > 0),
            descend,
            (0, tf.range(size[0]), tf.zeros_like(codes), tf.TensorArray(tf.int32, 0, True)),
            parallel_iterations=1,
        )
        # The last column is the one in which nothing matched.
        return tf.transpose(
            tf.ensure_shape(columns.stack(), [None, None])[: tf.maximum(depth - 1, 1)]
        )

    def is_word(self, nodes: tf.Tensor) -> tf.Tensor:
        return tf.gather(self._levels, nodes) > 0

    def best_route(self, nodes: tf.Tensor, blocks: Runs) -> tuple[tf.Tensor, tf.Tensor]:
        """Where the words of each block's most probable cutting begin, and how long they are."""
        width = tf.shape(nodes)[1]
        # Longest first from here on: `argmax` then breaks ties towards the longer word.
        levels = tf.gather(self._levels, tf.reverse(nodes, [1]))
        # A character that starts no word stands alone, with frequency 1.
        stranded = tf.reduce_max(levels, axis=1) == 0
        alone = tf.size(self._log_probabilities)
        levels += tf.pad(tf.where(stranded, alone, 0)[:, None], [[0, 0], [width - 1, 0]])
        weights = tf.gather(tf.concat([self._log_probabilities, [-self._log_total]], 0), levels)

        def prepend(
            ahead: tf.Tensor, weights: tf.Tensor, _: tf.Tensor
        ) -> tuple[tf.Tensor, tf.Tensor]:
            scores = weights + ahead
            return tf.concat([ahead[:, 1:], tf.reduce_max(scores, 1, keepdims=True)], 1), scores

        scores = blocks.scan(prepend, weights, tf.zeros([width], tf.float64), backward=True)
        lengths = width - tf.argmax(scores, axis=1, output_type=tf.int32)

        def follow(left: tf.Tensor, length: tf.Tensor, _: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            return tf.where(left == 0, length, left) - 1, left

        return blocks.scan(follow, lengths, tf.constant(0)) == 0, lengths


def nodes_of_spans(nodes: tf.Tensor, starts: tf.Tensor, ends: tf.Tensor) -> tf.Tensor:
    """The node that each span spells, or 0, from the result of `Trie.match`."""
    width = tf.shape(nodes)[1]
    lengths = ends - starts
    found = tf.gather(tf.reshape(nodes, [-1]), starts * width + tf.minimum(lengths, width) - 1)
    return tf.where(lengths <= width, found, 0)
