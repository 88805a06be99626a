"""A pretrained BERT under a new head."""

import keras

from sentiment_zoo.models.checkpoints import DEFAULT_CHECKPOINT, BertCheckpoint
from sentiment_zoo.models.inputs import TextInputs
from sentiment_zoo.models.network import Member, Network
from sentiment_zoo.models.registry import register


@register(
    learning_rate=5e-5,
    warm_up=0.1,
    decay=True,
    max_epochs=2,
    batch_size=24,
    positions_per_row=170,
    max_gradient_norm=1.0,
    averaged_epochs=0,
)
def bert(
    text: TextInputs,
    classes: int,
    checkpoint: str = DEFAULT_CHECKPOINT,
    layers: int | None = None,
    frozen: int | None = None,
    dropout: float = 0.1,
) -> Network:
    """BERT, from a checkpoint's hub name or folder.

    `layers` keeps only the first few. The first `frozen`, by default a third, do not learn.
    """
    pretrained = BertCheckpoint.open(checkpoint)
    encoder = pretrained.encoder(layers, frozen, dropout)
    summary = keras.layers.Dropout(dropout)(encoder(text.pieces(pretrained.vocabulary())))
    start_small = keras.initializers.RandomNormal(stddev=0.02)
    head = keras.layers.Dense(classes, kernel_initializer=start_small, name="bert_head")
    return text.model(Member.of("bert", summary, head))
