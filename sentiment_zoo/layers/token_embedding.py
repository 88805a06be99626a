from typing import Any

import keras
import tensorflow as tf
from keras import ops

from sentiment_zoo.layers.common import Shape, Tensor, positive_int, rate, serializable

_UNKNOWN_ID = 1


@serializable
class TokenEmbedding(keras.layers.Layer):
    """Looks up a vector per id. Id 0 is padding, and id 1 stands for any unknown token.

    Args:
        id_count: The largest id, plus one.
        width: The size of a vector.
        token_dropout: The share of ids read as unknown during training.

    Input shape: `(batch, steps)`, integers.

    Output shape: `(batch, steps, width)`, masked where the id is 0.

    >>> TokenEmbedding(10, 4)(ops.array([[5, 2, 0]])).shape
    TensorShape([1, 3, 4])
    """

    def __init__(
        self,
        id_count: int,
        width: int,
        token_dropout: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.id_count = positive_int("id_count", id_count)
        self.width = positive_int("width", width)
        self.token_dropout = rate("token_dropout", token_dropout)
        self.seeds = keras.random.SeedGenerator()

    def build(self, input_shape: Shape) -> None:
        self.table = self.add_weight((self.id_count, self.width), "random_uniform", name="table")

    def call(self, ids: Tensor, training: bool = False) -> Tensor:
        return self._look_up(self._drop_tokens(ids, training))

    def _look_up(self, ids: Tensor) -> Tensor:
        # Straight from the variable: `ops.take` would copy the whole table at every step.
        return tf.cast(tf.gather(self.table.value, ids), self.compute_dtype)

    def _drop_tokens(self, ids: Tensor, training: bool) -> Tensor:
        ids = ops.cast(ids, "int32")
        if not (training and self.token_dropout):
            return ids
        dropped = keras.random.uniform(ops.shape(ids), seed=self.seeds) < self.token_dropout
        return ops.where(dropped & (ids != 0), _UNKNOWN_ID, ids)

    def compute_mask(self, ids: Tensor, previous_mask: Tensor | None = None) -> Tensor:
        return ops.not_equal(ids, 0)

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (*input_shape, self.width)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {
            "id_count": self.id_count,
            "width": self.width,
            "token_dropout": self.token_dropout,
        }
