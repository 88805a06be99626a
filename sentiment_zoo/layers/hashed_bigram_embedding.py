from keras import ops

from sentiment_zoo.layers.common import Tensor, serializable
from sentiment_zoo.layers.token_embedding import TokenEmbedding

_PRIME = 1_000_003


@serializable
class HashedBigramEmbedding(TokenEmbedding):
    """Embeds each id together with the one before it, hashed into `id_count` buckets.

    Arguments, shapes and masking are those of `TokenEmbedding`.

    >>> HashedBigramEmbedding(1000, 4)(ops.array([[5, 2, 0]])).shape
    TensorShape([1, 3, 4])
    """

    def _look_up(self, ids: Tensor) -> Tensor:
        ids = ops.cast(ids, "int64")
        previous = ops.pad(ids, [[0, 0], [1, 0]])[:, :-1]
        return super()._look_up((previous * _PRIME + ids) % self.id_count)
