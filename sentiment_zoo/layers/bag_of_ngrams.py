from typing import Any

import keras
import tensorflow as tf

from sentiment_zoo.layers.common import Shape, Tensor, positive_int, serializable

_BITS_PER_ID = 21
_MAX_ORDER = 3


@serializable
class BagOfNgrams(keras.layers.Layer):
    """Counts each text's n-grams into a sparse vector of length 1.

    Only the n-grams in the weight `keys` are counted, and each count is multiplied by its entry
    in the weight `idf`. Id 0 is padding.

    Args:
        size: The number of n-grams known.
        max_order: The longest n-gram, at most 3.
        sublinear: Whether a count c becomes 1 + log(c).

    Input shape: `(batch, steps)`, integers below 2**21.

    Output shape: `(batch, size)`, sparse.

    >>> BagOfNgrams(size=7)(tf.constant([[5, 2, 0]])).shape
    TensorShape([1, 7])
    """

    def __init__(
        self, size: int, max_order: int = 1, sublinear: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        if max_order not in range(1, _MAX_ORDER + 1):
            raise ValueError(f"Expected `max_order` to be 1, 2 or 3. Received: {max_order=}")
        self.size = positive_int("size", size)
        self.max_order = max_order
        self.sublinear = sublinear

    def build(self, input_shape: Shape) -> None:
        self.keys = self.add_weight((self.size,), "ones", "int64", trainable=False, name="keys")
        self.idf = self.add_weight((self.size,), "ones", trainable=False, name="idf")

    @staticmethod
    def keys_of(ids: Tensor, max_order: int) -> Tensor:
        """One integer per n-gram, or 0 for one that leaves the text: `(batch, steps * order)`."""
        ids = tf.cast(ids, tf.int64)
        keys = [ids]
        for _ in range(1, max_order):
            shorter = tf.pad(keys[-1], [[0, 0], [1, 0]])[:, :-1]
            keys.append(tf.where((shorter > 0) & (ids > 0), shorter * 2**_BITS_PER_ID + ids, 0))
        return tf.concat(keys, axis=1)

    def call(self, ids: Tensor) -> Tensor:
        keys = self.keys_of(ids, self.max_order)
        batch, width = tf.unstack(tf.shape(keys, tf.int64))
        keys = tf.reshape(keys, [-1])
        columns = tf.minimum(
            tf.searchsorted(self.keys.value, keys, out_type=tf.int64), self.size - 1
        )
        known = tf.where(tf.gather(self.keys.value, columns) == keys)[:, 0]
        cells, _, counts = tf.unique_with_counts(
            known // width * self.size + tf.gather(columns, known)
        )
        rows, columns = cells // self.size, cells % self.size

        counts = tf.cast(counts, tf.float32)
        values = 1 + tf.math.log(counts) if self.sublinear else counts
        values *= tf.gather(self.idf.value, columns)
        values *= tf.math.rsqrt(tf.gather(tf.math.segment_sum(values**2, rows), rows))
        return tf.SparseTensor(tf.stack([rows, columns], 1), values, [batch, self.size])

    def compute_output_spec(self, ids: Tensor) -> Tensor:
        return keras.KerasTensor((ids.shape[0], self.size), "float32", sparse=True)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {
            "size": self.size,
            "max_order": self.max_order,
            "sublinear": self.sublinear,
        }
