"""Merging layers whose work, once training is over, can be done ahead of time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import keras
import numpy as np

from sentiment_zoo.layers import RegionConv, TokenEmbedding, WordEmbeddingConv
from sentiment_zoo.models.token_convolution import TokenConvolution


def fold(model: keras.Model) -> keras.Model:
    """A model for inference with the same outputs. It shares the layers that it leaves alone."""
    merges = []
    for first, second in exclusive_pairs(model):
        if type(first) is TokenEmbedding and type(second) is WordEmbeddingConv:
            merges.append((first, second, _table_after_convolution(first, second)))
        elif _is_linear_convolution(first) and _normalizes_channels(second):
            merges.append((first, second, _convolution_after_normalization(first, second)))
    return _convolving_tokens(merge_layers(model, merges))


def merge_layers(
    model: keras.Model, merges: Sequence[tuple[keras.Layer, keras.Layer, keras.Layer]]
) -> keras.Model:
    """Each `(first, second, merged)` puts one layer in the place of two."""
    if not merges:
        return model
    merged = {first: both for first, _, both in merges}
    absorbed = {second for _, second, _ in merges}

    def call(layer: keras.Layer, *args: Any, **kwargs: Any) -> Any:
        return args[0] if layer in absorbed else layer(*args, **kwargs)

    return keras.models.clone_model(
        model, clone_function=lambda layer: merged.get(layer, layer), call_function=call
    )


def exclusive_pairs(model: keras.Model) -> Iterator[tuple[keras.Layer, keras.Layer]]:
    """Layers, each called once, of which the second alone reads the output of the first."""
    # Keras offers no public view of a layer's calls or of their arguments.
    calls = [node for nodes in model._nodes_by_depth.values() for node in nodes]
    call_counts = Counter(node.operation for node in calls)
    readers = Counter(id(tensor) for node in calls for tensor in node.input_tensors)
    readers.update(map(id, model.outputs))
    for node in calls:
        # A second tensor would be a mask of the caller's own, which a merged layer would not get.
        if len(node.input_tensors) == len(node.arguments.args) == 1:
            [tensor] = node.input_tensors
            first, second = tensor._keras_history.operation, node.operation
            if readers[id(tensor)] == call_counts[first] == call_counts[second] == 1:
                yield first, second


def _convolving_tokens(model: keras.Model) -> keras.Model:
    """Each convolution that reads an embedding, under its mask, is given the ids instead."""

    def call(layer: keras.Layer, *args: Any, **kwargs: Any) -> Any:
        is_full_convolution = type(layer) is RegionConv and not layer.per_channel
        if is_full_convolution and len(args) == 1 and kwargs.get("mask") is None:
            source, call_index, _ = args[0]._keras_history
            if type(source) is TokenEmbedding and source.dtype_policy == layer.dtype_policy:
                ids = source._inbound_nodes[call_index].input_tensors[0]
                return TokenConvolution(source, layer)(ids)
        return layer(*args, **kwargs)

    return keras.models.clone_model(model, clone_function=lambda layer: layer, call_function=call)


def _is_linear_convolution(layer: keras.Layer) -> bool:
    return type(layer) is RegionConv and layer.activation is keras.activations.linear


def _normalizes_channels(layer: keras.Layer) -> bool:
    return type(layer) is keras.layers.BatchNormalization and layer.axis == -1


def _table_after_convolution(
    embedding: TokenEmbedding, convolution: WordEmbeddingConv
) -> TokenEmbedding:
    folded = TokenEmbedding(embedding.id_count, convolution.filters, name=embedding.name)
    folded.build((None, None))
    folded.table.assign(convolution(embedding.table.value[None])[0])
    return folded


def _convolution_after_normalization(
    convolution: RegionConv, normalization: keras.layers.BatchNormalization
) -> RegionConv:
    scale = 1 / np.sqrt(normalization.moving_variance.numpy() + normalization.epsilon)
    if normalization.scale:
        scale *= normalization.gamma.numpy()
    kernel, bias = convolution.get_weights()
    kernel_scale = scale.reshape(kernel.shape[1:]) if convolution.per_channel else scale
    folded = RegionConv.from_config(convolution.get_config())
    folded.build((None, None, kernel.shape[1]))
    folded.kernel.assign(kernel * kernel_scale)
    folded.bias.assign(normalization(bias[None, None], training=False)[0, 0])
    return folded
