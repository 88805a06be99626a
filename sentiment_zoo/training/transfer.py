"""Starting a new model from a trained one: its encoders, under heads for the new classes."""

import logging
import warnings

import keras
import numpy as np
import tensorflow as tf

from sentiment_zoo.embeddings.priors import fill_in
from sentiment_zoo.errors import InputError, TrainingWarning
from sentiment_zoo.files.class_names import named_polarity
from sentiment_zoo.layers import TokenEmbedding
from sentiment_zoo.models import Member
from sentiment_zoo.models.scorer import Scorer
from sentiment_zoo.text.padding import map_blocks
from sentiment_zoo.training.calibration import log_losses, minimum_of
from sentiment_zoo.training.class_balance import balancing_weights
from sentiment_zoo.training.training_set import Rows

logger = logging.getLogger(__name__)

_ROWS_TO_MATCH_CLASSES = 1_000
_CLASS_MAP_DEVIATION = 0.5


def transfer(start: Scorer, new: Scorer, rows: Rows, own_share: float) -> list[Member]:
    """Give each member of `new` the encoder of its namesake in `start`, and a head to match.

    Args:
        start: The trained model.
        new: An untrained one, whose vocabularies extend `start`'s.
        rows: The training rows, which show how the old classes relate to the new.
        own_share: How much of its own vector a token keeps if `start` knows it too.

    Returns:
        The members that inherited.

    Raises:
        InputError: If no member has a namesake.
    """
    sources = {member.name: member for member in start.network.members if member.head}
    namesakes = [member for member in new.network.members if member.head and member.name in sources]
    mismatches = {
        member.name: mismatch
        for member in namesakes
        if (mismatch := _mismatch(sources[member.name], member))
    }
    if start.preprocessor.tables.pieces != new.preprocessor.tables.pieces:
        mismatches = dict.fromkeys(sources, "its checkpoint has another vocabulary")
    heirs = [member for member in namesakes if member.name not in mismatches]
    _report([member.name for member in new.network.members], list(sources), mismatches)

    if not heirs:
        return []
    class_map = _map_by_name(start, new)
    if class_map is None:
        class_map = _learned_map(start, new, rows)
    for member in new.network.members:
        if member in heirs:
            _inherit(sources[member.name], member, class_map, own_share)
        elif member.head:
            # Silent until trained, so that the untrained model says what `start` says.
            member.head.set_weights(list(map(np.zeros_like, member.head.get_weights())))
    return heirs


def _report(wanted: list[str], offered: list[str], mismatches: dict[str, str]) -> None:
    if set(wanted).isdisjoint(offered):
        raise InputError(
            f"The model in start_from shares no encoder with this architecture. It has {offered}, "
            f"and this has {wanted}. Use its own architecture."
        )
    for name, mismatch in mismatches.items():
        message = (
            f"The starting model's encoder {name!r} does not fit: {mismatch}. It starts afresh."
        )
        warnings.warn(message, TrainingWarning, stacklevel=2)
    if fresh := [name for name in wanted if name not in offered]:
        logger.info("The starting model lacks %s, which start afresh.", ", ".join(fresh))
    if unused := [name for name in offered if name not in wanted]:
        logger.info("This architecture has no use for the starting model's %s.", ", ".join(unused))


def _layers_with_weights(member: Member) -> list[keras.Layer]:
    return [layer for layer in member.encoder().layers if layer.weights]


def _mismatch(source: Member, member: Member) -> str | None:
    """Name the first difference between two members, other than vocabularies and classes."""

    def outline(one: Member) -> list[str]:
        parts = []
        for layer in filter(None, [*_layers_with_weights(one), one.head]):
            shapes = sorted(tuple(weight.shape) for weight in layer.weights)
            if layer is one.head:
                shapes = [shape[:-1] for shape in shapes if shape[:-1]]
            elif type(layer) is TokenEmbedding:
                shapes = [(layer.width,)]
            parts.append(
                f"{type(layer).__name__} of {' and '.join(map(str, dict.fromkeys(shapes)))}"
            )
        return parts

    old, new = outline(source), outline(member)
    if len(old) != len(new):
        return f"it has {len(old)} layers of weights, and not {len(new)}"
    return next(
        (f"it has a {a}, and not a {b}" for a, b in zip(old, new, strict=True) if a != b), None
    )


def _inherit(source: Member, member: Member, class_map: np.ndarray, own_share: float) -> None:
    for old, new in zip(_layers_with_weights(source), _layers_with_weights(member), strict=True):
        if type(new) is TokenEmbedding:
            known = np.pad(old.table.numpy(), [(0, new.id_count - old.id_count), (0, 0)])
            new.table.assign(fill_in(known, new.table.numpy(), own_share))
        else:
            new.set_weights(old.get_weights())
    if source.head and member.head:
        member.head.set_weights([weight @ class_map for weight in source.head.get_weights()])


def _map_by_name(start: Scorer, new: Scorer) -> np.ndarray | None:
    """Match the classes if each new one names a different old one, as 好评 does `positive`."""
    old, wanted = ([named_polarity(name) for name in one.labels.names] for one in (start, new))
    is_plain = not (start.columns or start.labels.multi_label or new.labels.multi_label)
    is_one_to_one = len(set(wanted)) == len(wanted) and all(old.count(side) == 1 for side in wanted)
    if not (is_plain and is_one_to_one) or None in wanted:
        return None
    return np.array([[float(side == other) for other in wanted] for side in old])


def _learned_map(start: Scorer, new: Scorer, rows: Rows) -> np.ndarray:
    """Learn the matrix from the old members' logits to the new, whatever the classes are called."""
    per_class = max(_ROWS_TO_MATCH_CLASSES // rows.targets.shape[1], 2)
    rows = rows.where(((rows.targets.cumsum(axis=0) <= per_class) * rows.targets).any(axis=1))
    members = start.network.member_model()
    voted = keras.Model(members.input, keras.ops.mean(keras.ops.stack(members.outputs), axis=0))
    old_classes, new_classes = voted.output.shape[-1], rows.targets.shape[1]
    old = map_blocks(voted, start.preprocessor.encode(rows.texts), [old_classes]).numpy()
    # Adding one number to every logit changes no probability, so the map must ignore that too.
    centring = np.eye(old_classes) - (0 if start.labels.multi_label else 1 / old_classes)
    evidence = tf.constant(old @ centring)
    weights = balancing_weights(rows.targets, least_share=1).astype(float)

    def objective(parameters: tf.Tensor) -> tf.Tensor:
        logits = evidence @ tf.reshape(parameters, [old_classes, new_classes])
        prior = tf.reduce_sum((parameters / _CLASS_MAP_DEVIATION) ** 2) / 2
        return (tf.reduce_sum(log_losses(logits, rows.targets, new) * weights) + prior) / len(old)

    found = minimum_of(objective, old_classes * new_classes)
    return centring @ found.reshape(old_classes, new_classes)
