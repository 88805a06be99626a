from typing import Any

import keras
import tensorflow as tf

from sentiment_zoo.layers.common import Shape, Tensor, positive_int, serializable
from sentiment_zoo.layers.transformer_block import TransformerBlock, add_norm, normalize

# Memory is bounded by reading this many of a text's windows at a time.
_WINDOWS_AT_ONCE = 8


@serializable
class BertEncoder(keras.layers.Layer):
    """BERT, giving the last state of each text's opening token.

    A text longer than `window` is cut into equal windows, each between the text's own opening
    and closing tokens, and their states are averaged. A training step reads at most eight of a
    text's windows, drawn at random; prediction reads them all.

    Args:
        id_count: The largest id, plus one.
        width: The size of a state.
        depth: The number of transformer blocks.
        heads: The number of attention heads.
        inner_width: The width of the feed-forward networks.
        window: The most tokens that are read together.
        frozen: How many of the first blocks do not learn. With any, the embeddings do not either.
        epsilon: Added to the variance in layer normalisation.
        dropout: The blocks' dropout.

    Call arguments:
        ids: `(batch, steps)`: `[CLS]`, a text's pieces and `[SEP]`, and then zeros.
        precision: The type to compute in, if not the layer's own.

    Output shape: `(batch, width)`.

    >>> BertEncoder(9, 4, depth=1, heads=2, inner_width=8)(tf.constant([[2, 5, 3, 0]])).shape
    TensorShape([1, 4])
    """

    def __init__(
        self,
        id_count: int,
        width: int,
        depth: int,
        heads: int,
        inner_width: int,
        window: int = 512,
        frozen: int = 0,
        epsilon: float = 1e-12,
        dropout: float = 0.1,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if window < 3:
            raise ValueError(f"Expected `window` to be at least 3. Received: {window=}")
        self.id_count = positive_int("id_count", id_count)
        self.width = positive_int("width", width)
        self.depth = positive_int("depth", depth)
        self.heads, self.inner_width = heads, inner_width
        self.window, self.frozen = window, frozen
        self.epsilon, self.dropout = epsilon, dropout
        self.supports_jit = False  # The number of real tokens is not known in advance.
        self.seeds = keras.random.SeedGenerator()
        self.blocks = [
            TransformerBlock(heads, inner_width, epsilon, dropout, name=f"block_{index}")
            for index in range(depth)
        ]

    def build(self, input_shape: Shape) -> None:
        tables = {"initializer": "random_normal", "autocast": False}
        self.tokens = self.add_weight((self.id_count, self.width), name="tokens", **tables)
        self.positions = self.add_weight((self.window, self.width), name="positions", **tables)
        self.norm = add_norm(self, "norm", self.width)
        for weight in (self.tokens, self.positions, *self.norm):
            weight.trainable = not self.frozen
        for index, block in enumerate(self.blocks):
            block.build((None, self.width))
            block.trainable = index >= self.frozen

    def call(self, ids: Tensor, training: bool = False, precision: str | None = None) -> Tensor:
        precision = precision or self.compute_dtype
        windows, owners = self._windows(tf.cast(ids, tf.int32), training)
        rows = tf.shape(ids)[0]
        if training:
            states = self.encode(windows, precision, first_only=True, training=True)
        else:
            states = self._encode_in_turn(windows, rows * _WINDOWS_AT_ONCE, precision)
        means = tf.math.unsorted_segment_mean(tf.cast(states, tf.float32), owners, rows)
        return tf.cast(means, self.compute_dtype)

    def encode(
        self,
        windows: Tensor,
        precision: str = "float32",
        first_only: bool = False,
        training: bool = False,
    ) -> Tensor:
        """Return the last states of these windows' real tokens, laid end to end."""
        places = tf.where(windows != 0)
        lengths = tf.math.count_nonzero(windows, axis=1, dtype=tf.int32)
        states = tf.gather(self.tokens.value, tf.gather_nd(windows, places))
        states += tf.gather(self.positions.value, places[:, 1])
        states = tf.cast(normalize(states, self.norm, self.epsilon), precision)
        for block in self.blocks:
            is_last = block is self.blocks[-1]
            states = block(states, lengths, first_only=first_only and is_last, training=training)
        return states

    def _encode_in_turn(self, windows: Tensor, at_once: Tensor, precision: str) -> Tensor:
        def encode_next(done: Tensor) -> list[Tensor]:
            chosen = windows[tf.shape(done)[0] :][:at_once]
            return [tf.concat([done, self.encode(chosen, precision, first_only=True)], 0)]

        [states] = tf.while_loop(
            lambda done: tf.shape(done)[0] < tf.shape(windows)[0],
            encode_next,
            [tf.zeros([0, self.width], precision)],
            shape_invariants=[tf.TensorShape([None, self.width])],
            parallel_iterations=1,
        )
        return states

    def _windows(self, ids: Tensor, training: bool) -> tuple[Tensor, Tensor]:
        """Return the windows, padded with zeros, and the row of each."""
        inner = tf.maximum(tf.math.count_nonzero(ids, axis=1, dtype=tf.int32) - 2, 0)
        counts = tf.maximum(-(-inner // (self.window - 2)), 1)
        numbers = tf.ragged.range(tf.minimum(counts, _WINDOWS_AT_ONCE) if training else counts)
        owners, numbers = tf.cast(numbers.value_rowids(), tf.int32), numbers.values
        inner, counts = tf.gather(inner, owners)[:, None], tf.gather(counts, owners)[:, None]
        numbers = numbers[:, None]
        if training:
            drawn = keras.random.randint(tf.shape(numbers), 0, 2**30, seed=self.seeds) % counts
            numbers = tf.where(counts > _WINDOWS_AT_ONCE, drawn, numbers)

        size = -(-inner // counts)
        skipped = numbers * size
        lengths = tf.clip_by_value(inner - skipped, 0, size)
        steps = tf.range(tf.reduce_max(lengths) + 2)
        columns = tf.where(steps == 0, 0, tf.where(steps <= lengths, skipped + steps, inner + 1))
        windows = tf.gather(tf.reshape(ids, [-1]), owners[:, None] * tf.shape(ids)[1] + columns)
        return tf.where(steps < lengths + 2, windows, 0), owners

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (input_shape[0], self.width)

    def get_config(self) -> dict[str, Any]:
        sizes = ("id_count", "width", "depth", "heads", "inner_width", "window")
        names = (*sizes, "frozen", "epsilon", "dropout")
        return super().get_config() | {name: getattr(self, name) for name in names}
