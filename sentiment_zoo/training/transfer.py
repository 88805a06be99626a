"""Starting a new model from a trained one's weights."""

import keras
import numpy as np

from sentiment_zoo.embeddings.priors import fill_in
from sentiment_zoo.errors import InputError
from sentiment_zoo.layers import TokenEmbedding, Vote
from sentiment_zoo.models.scorer import Scorer
from sentiment_zoo.training.calibration import members_of
from sentiment_zoo.training.training_set import Rows

# A start that is sure of itself learns little from the new rows.
_INHERITED_CONFIDENCE = 0.5
_ROWS_TO_MATCH_CLASSES = 1_000


def transfer(start: Scorer, model: keras.Model, rows: Rows, own_share: float) -> None:
    """Copy into each layer the weights of its namesake in `start`, if they fit.

    `model`'s vocabularies must extend `start`'s. `own_share` is how much of its own vector a
    token keeps if `start` knows it too.
    """
    trained = {(layer.name, type(layer)): layer for layer in start.network.layers}
    sources = {
        layer: trained[layer.name, type(layer)]
        for layer in model.layers
        if (layer.name, type(layer)) in trained and layer.weights and not isinstance(layer, Vote)
    }
    if not any(isinstance(layer, TokenEmbedding) for layer in sources):
        raise InputError(
            "The model in start_from shares no layers with this architecture. "
            "Only the fusion models start from one another."
        )
    heads = {logits._keras_history.operation for logits in members_of(model)}
    class_map = _class_map(start, rows)
    # As far as the old classes do not explain a new one, it keeps its random start.
    novelty = np.clip(1 - np.abs(class_map).sum(axis=0), 0, 1)

    for layer, source in sources.items():
        old, new = source.get_weights(), layer.get_weights()
        if isinstance(layer, TokenEmbedding) and layer.width == source.width:
            known = np.pad(old[0], [(0, layer.id_count - source.id_count), (0, 0)])
            layer.set_weights([fill_in(known, new[0], own_share)])
        elif layer in heads and len(old[0]) == len(new[0]):
            mapped = (_INHERITED_CONFIDENCE * weight @ class_map for weight in old)
            layer.set_weights([a + novelty * b for a, b in zip(mapped, new, strict=True)])
        elif list(map(np.shape, old)) == list(map(np.shape, new)):
            layer.set_weights(old)


def _class_map(start: Scorer, rows: Rows) -> np.ndarray:
    """From the old logits to the new ones, learned from the rows, so names do not matter."""
    old = start.probabilities(rows.texts[:_ROWS_TO_MATCH_CLASSES])
    new = rows.targets[:_ROWS_TO_MATCH_CLASSES]
    old, new = old - old.mean(axis=0), new - new.mean(axis=0)
    return np.linalg.solve(old.T @ old + np.eye(old.shape[1]), old.T @ new)
