"""From ragged features to the dense blocks that networks read, with little padding."""

from collections.abc import Callable, Iterator, Sequence

import tensorflow as tf

from sentiment_zoo.text.preprocessor import Features

Block = dict[str, tf.Tensor]

BLOCK_POSITIONS = 4096


def lengths_of(features: Features) -> tf.Tensor:
    """Each text's length in its longest feature."""
    return tf.reduce_max([feature.row_lengths() for feature in features.values()], axis=0)


def pad_rows(features: Features, rows: tf.Tensor) -> Block:
    """These texts' features, filled with zeros to the longest of them."""
    return {name: _pad(feature, rows) for name, feature in features.items()}


def _pad(feature: tf.RaggedTensor, rows: tf.Tensor) -> tf.Tensor:
    starts = tf.gather(feature.row_splits, rows)[:, None]
    lengths = tf.gather(feature.row_splits, rows + 1)[:, None] - starts
    columns = tf.range(tf.reduce_max(lengths))
    values = tf.gather(feature.values, starts + tf.minimum(columns, lengths - 1))
    real = columns < lengths
    return tf.where(real if values.shape.rank == 2 else real[..., None], values, 0)


class _Blocks:
    """Texts longest first, as many at a time as fit in a block.

    So a very long text stands alone, and nothing is padded to its length.
    """

    def __init__(self, features: Features) -> None:
        lengths = lengths_of(features)
        self.count = tf.size(lengths)
        self._features = features
        self._lengths, self.order = tf.math.top_k(lengths, self.count)

    def take(self, start: tf.Tensor) -> tuple[Block, tf.Tensor]:
        """The block that starts at this rank, and the rank at which the next one starts."""
        end = start + tf.maximum(BLOCK_POSITIONS // tf.gather(self._lengths, start), 1)
        return pad_rows(self._features, self.order[start:end]), end


def padded_blocks(features: Features) -> Iterator[Block]:
    """Every text once, longest first."""
    blocks, start = _Blocks(features), 0
    while start < blocks.count:
        block, start = blocks.take(start)
        yield block


def longest_first(features: Features) -> tf.Tensor:
    """The order in which `padded_blocks` gives the texts."""
    return _Blocks(features).order


def map_blocks(
    network: Callable[[Block], tf.Tensor], features: Features, shape: Sequence[int]
) -> tf.Tensor:
    """Run a network, in the graph, over texts of any mix of lengths: `(texts, *shape)`."""
    blocks = _Blocks(features)

    def run_block(start: tf.Tensor, results: tf.TensorArray) -> tuple[tf.Tensor, tf.TensorArray]:
        block, end = blocks.take(start)
        return end, results.write(results.size(), network(block))

    results = tf.TensorArray(tf.float32, 0, True, infer_shape=False, element_shape=[None, *shape])
    _, results = tf.while_loop(
        lambda start, _: start < blocks.count, run_block, (0, results), parallel_iterations=1
    )
    return tf.gather(results.concat(), tf.math.invert_permutation(blocks.order))
