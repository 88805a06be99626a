import keras
from keras import ops

from sentiment_zoo.layers.common import Shape, Tensor, serializable


@serializable
class Vote(keras.layers.Layer):
    """A weighted sum of several members' logits. It starts as their mean.

    When it ends a model, the zoo trains each member on a loss of its own, and then fits the
    weight `shares` on the validation rows. With one member, that is temperature scaling.

    Input: a list of tensors, each `(batch, classes)`.

    Output shape: `(batch, classes)`.

    >>> Vote()([ops.array([[1.0, 0.0]]), ops.array([[3.0, 2.0]])]).numpy()
    array([[2., 1.]], dtype=float32)
    """

    def build(self, input_shape: Shape) -> None:
        equal = keras.initializers.Constant(1 / len(input_shape))
        self.shares = self.add_weight((len(input_shape),), equal, trainable=False, name="shares")

    def call(self, members: list[Tensor]) -> Tensor:
        return ops.sum(ops.stack(members, axis=-1) * self.shares, axis=-1)

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return input_shape[0]
