"""Hash tables inside the graph."""

import weakref

import numpy as np
import tensorflow as tf


def hash_table(
    keys: tf.Tensor | np.ndarray, values: np.ndarray, default: int
) -> tf.lookup.StaticHashTable:
    """Return a table from keys to integers, which is freed once no graph can reach it.

    TensorFlow would keep it until the process ends, and a dictionary takes about 20 MB.
    """
    initializer = tf.lookup.KeyValueTensorInitializer(keys, values.astype(np.int32))
    table = tf.lookup.StaticHashTable(initializer, default)
    handle = table.resource_handle
    weakref.finalize(handle, _destroy, tf.identity(handle)).atexit = False
    return table


def _destroy(handle: tf.Tensor) -> None:
    with tf.init_scope():  # A collection can happen while a graph is being traced.
        tf.raw_ops.DestroyResourceOp(resource=handle)
