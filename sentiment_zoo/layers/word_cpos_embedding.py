from typing import Any

import tensorflow as tf
from keras import ops

from sentiment_zoo.layers.common import (
    PART_OF_SPEECH_COUNT,
    Shape,
    Tensor,
    positive_int,
    serializable,
)
from sentiment_zoo.layers.token_embedding import TokenEmbedding


@serializable
class WordCPOSEmbedding(TokenEmbedding):
    """Embeds each pair of a word and the share of its text that has its part of speech.

    The share is rounded to a multiple of `1 / bins`. A pair's vector is held as the word's
    vector plus a fixed offset, so a word's pairs learn together, and a pair that is not in
    `pair_keys` falls back to the word's vector.

    Args:
        id_count: The largest word id, plus one.
        width: The size of a vector.
        pair_count: The number of pairs that have their own vector.
        bins: 100 keeps two decimals of the share.
        **kwargs: The other arguments of `TokenEmbedding`.

    Input: `[word ids, parts of speech (0 to 4)]`, both `(batch, steps)`.

    Output shape: `(batch, steps, width)`, masked where the id is 0.

    >>> WordCPOSEmbedding(10, 4, pair_count=3)([ops.array([[5, 2]]), ops.array([[1, 3]])]).shape
    TensorShape([1, 2, 4])
    """

    def __init__(
        self, id_count: int, width: int, pair_count: int, bins: int = 10, **kwargs: Any
    ) -> None:
        super().__init__(id_count, width, **kwargs)
        self.pair_count = positive_int("pair_count", pair_count)
        self.bins = positive_int("bins", bins)

    def build(self, input_shape: Shape) -> None:
        super().build(input_shape[0])
        self.pair_keys = self.add_weight(  # sorted
            (self.pair_count,), "zeros", "int32", trainable=False, name="pair_keys"
        )
        self.pair_offsets = self.add_weight(
            (self.pair_count, self.width), "zeros", trainable=False, name="pair_offsets"
        )

    @staticmethod
    def keys_of(ids: Tensor, parts: Tensor, bins: int) -> Tensor:
        """One integer for each pair (word, binned share). Padding counts towards no share."""
        parts, real = tf.cast(parts, tf.int32), tf.cast(ids != 0, tf.int32)
        counts = tf.reduce_sum(
            tf.one_hot(parts, PART_OF_SPEECH_COUNT, dtype=tf.int32) * real[..., None], 1
        )
        lengths = tf.maximum(tf.reduce_sum(real, 1, keepdims=True), 1)
        shares = (2 * bins * tf.gather(counts, parts, batch_dims=1) + lengths) // (2 * lengths)
        return ids * (bins + 1) + shares

    def call(self, inputs: Tensor, training: bool = False) -> Tensor:
        ids = self._drop_tokens(inputs[0], training)
        keys = self.keys_of(ids, inputs[1], self.bins)
        slots = ops.reshape(ops.searchsorted(self.pair_keys, ops.ravel(keys)), ops.shape(keys))
        slots = ops.minimum(slots, self.pair_count - 1)
        known = tf.gather(self.pair_keys.value, slots) == keys
        offsets = tf.where(known[..., None], tf.gather(self.pair_offsets.value, slots), 0)
        return self._look_up(ids) + ops.cast(offsets, self.compute_dtype)

    def compute_mask(self, inputs: Tensor, previous_mask: Tensor | None = None) -> Tensor:
        return super().compute_mask(inputs[0])

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return super().compute_output_shape(input_shape[0])

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"pair_count": self.pair_count, "bins": self.bins}
