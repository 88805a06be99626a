"""A training set, in the form in which one model reads it."""

import numpy as np
import tensorflow as tf

from sentiment_zoo.embeddings import Word2VecSettings
from sentiment_zoo.models.scorer import Scorer
from sentiment_zoo.training.augmentation import Augmenter
from sentiment_zoo.training.batches import Examples
from sentiment_zoo.training.training_set import Rows, TrainingSet


def training_examples(data: TrainingSet, scorer: Scorer, augment: bool = False) -> Examples:
    count, preprocessor = len(data.targets), scorer.preprocessor
    features = data.corpus.features(preprocessor.features, preprocessor.tables.pieces)
    if count < len(data.corpus.texts):
        features = {name: feature[:count] for name, feature in features.items()}
    examples = Examples(
        features,
        data.targets,
        np.ones(count, np.float32) if data.weights is None else data.weights,
        _offsets(scorer, count) if data.offsets is None else data.offsets,
    )
    if not augment:
        return examples
    augmenter = Augmenter(data.corpus, data.vectors.get(Word2VecSettings()).table, data.seed)
    return with_rows(examples, Rows(augmenter.copies()[:count], data.targets), scorer)


def with_rows(examples: Examples, rows: Rows, scorer: Scorer) -> Examples:
    """Return the examples, followed by these rows."""
    added = scorer.preprocessor.encode(rows.texts)
    count = len(rows.texts)
    return Examples(
        {name: tf.concat([examples.features[name], added[name]], 0) for name in added},
        np.concatenate([examples.targets, rows.targets]),
        np.concatenate([examples.weights, np.ones(count, np.float32)]),
        np.concatenate([examples.offsets, _offsets(scorer, count)]),
    )


def _offsets(scorer: Scorer, rows: int) -> np.ndarray:
    return np.tile(scorer.network.vote.offsets.numpy(), (rows, 1))
