"""Hash tables inside the graph."""

import weakref

import numpy as np
import tensorflow as tf

# A collection can happen while a graph is being built, so tables wait here to be freed.
_abandoned: list[tf.Tensor] = []


def hash_table(
    keys: tf.Tensor | np.ndarray, values: np.ndarray, default: int
) -> tf.lookup.StaticHashTable:
    """Return a table from keys to integers, and free those that no graph can reach any more.

    TensorFlow would keep them until the process ends, and a dictionary takes about 20 MB.
    """
    while _abandoned:
        tf.raw_ops.DestroyResourceOp(resource=_abandoned.pop())
    initializer = tf.lookup.KeyValueTensorInitializer(keys, values.astype(np.int32))
    table = tf.lookup.StaticHashTable(initializer, default)
    handle = table.resource_handle
    weakref.finalize(handle, _abandoned.append, tf.identity(handle))
    return table
