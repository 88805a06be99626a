from typing import Any

import keras
from keras import ops

from sentiment_zoo.layers.common import Shape, Tensor, serializable


@serializable
class Vote(keras.layers.Layer):
    """A weighted sum of several members' logits. It starts as their mean.

    The zoo ends every network with one, and fits the weights `shares` and `offsets` on the
    validation rows. With one member, that is temperature scaling.

    Args:
        use_offsets: Whether to add a number for each class, such as the log of its frequency.

    Input: a list of tensors, each `(batch, classes)`.

    Output shape: `(batch, classes)`.

    >>> Vote()([ops.array([[1.0, 0.0]]), ops.array([[3.0, 2.0]])]).numpy()
    array([[2., 1.]], dtype=float32)
    """

    def __init__(self, use_offsets: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.use_offsets = use_offsets

    def build(self, input_shape: Shape) -> None:
        equal = keras.initializers.Constant(1 / len(input_shape))
        self.shares = self.add_weight((len(input_shape),), equal, trainable=False, name="shares")
        if self.use_offsets:
            classes = input_shape[0][-1]
            self.offsets = self.add_weight((classes,), "zeros", trainable=False, name="offsets")

    def call(self, members: list[Tensor]) -> Tensor:
        total = ops.sum(ops.stack(members, axis=-1) * self.shares, axis=-1)
        return total + self.offsets if self.use_offsets else total

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return input_shape[0]

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"use_offsets": self.use_offsets}
