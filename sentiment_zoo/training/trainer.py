"""Building a model, training it, and calibrating it."""

import random
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from sentiment_zoo.embeddings import Word2VecSettings
from sentiment_zoo.models import Architecture, TextInputs
from sentiment_zoo.models.scorer import Scorer
from sentiment_zoo.text import TextPreprocessor
from sentiment_zoo.training.augmentation import Augmenter
from sentiment_zoo.training.batches import Examples
from sentiment_zoo.training.checkpoint import Checkpoint
from sentiment_zoo.training.descent import Descent
from sentiment_zoo.training.early_stopping import descend
from sentiment_zoo.training.monitor import Monitor
from sentiment_zoo.training.settings import TrainingSettings
from sentiment_zoo.training.svm import fit_svm
from sentiment_zoo.training.training_set import TrainingSet
from sentiment_zoo.training.transfer import transfer
from sentiment_zoo.training.validation import Validator


class Trained(NamedTuple):
    scorer: Scorer
    history: list[dict[str, float]]  # a row per epoch
    validation_scores: dict[str, float]  # of the finished model; empty with no validation rows
    word2vec_seconds: float


def train(
    architecture: Architecture,
    options: Mapping[str, Any] | None,
    data: TrainingSet,
    settings: TrainingSettings,
    load_start: Callable[[], Scorer] | None = None,
) -> Trained:
    """`load_start` gives the trained model to start from."""
    monitor = Monitor(architecture.factory.__name__, settings.verbose, settings.log_dir)
    with _seeded(settings.seed):
        start = load_start() if load_start else None
        data = data.extending(start.preprocessor.tables) if start else data
        word2vec_before = data.vectors.seconds
        scorer, examples = build(architecture, options, data, start)
        model, validator = scorer.network, Validator(scorer, data)

        history = []
        if architecture.objective == "svm":
            fit_svm(validator.scorer, examples, validator.examples, settings.seed)
        else:
            descent = Descent(model, examples, architecture, settings, data.labels.multi_label)
            start_weights = start.network.get_weights() if start else []
            course = [architecture.factory.__name__, architecture.resolve(options), settings.course]
            inputs = [course, examples, validator.examples, data.vectors.pretrained, start_weights]
            checkpoint = Checkpoint(settings.checkpoint_dir, inputs)
            history = descend(model, descent, validator.scores, checkpoint, monitor, settings)
            validator.calibrate()
    seconds = data.vectors.seconds - word2vec_before
    return Trained(validator.scorer, history, validator.scores(), seconds)


def build(
    architecture: Architecture,
    options: Mapping[str, Any] | None,
    data: TrainingSet,
    start: Scorer | None,
) -> tuple[Scorer, Examples]:
    """An untrained classifier, and what it is to learn from."""
    text = TextInputs(data.corpus, data.vectors, start.network if start else None)
    model = architecture.build(text, len(data.labels.classes), options)
    if start:
        transfer(start, model, data.train, own_share=0.5 if data.vectors.pretrained else 0)
    preprocessor = data.corpus.preprocessor(sorted(model.input))
    examples = _training_examples(data, preprocessor, architecture.augment)
    return Scorer(preprocessor, model, data.labels, architecture.objective), examples


def _training_examples(
    data: TrainingSet, preprocessor: TextPreprocessor, augment: bool
) -> Examples:
    targets = data.targets
    features = data.corpus.features(preprocessor.features)
    if len(targets) < len(data.corpus.texts):
        features = {name: feature[: len(targets)] for name, feature in features.items()}
    if augment:
        augmenter = Augmenter(data.corpus, data.vectors.get(Word2VecSettings()).table, data.seed)
        added = preprocessor.encode(augmenter.copies()[: len(targets)])
        features = {name: tf.concat([features[name], added[name]], 0) for name in features}
        targets = np.concatenate([targets, targets])
    return Examples(features, targets, data.row_weights(targets))


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Keras draws its layers' seeds from `random`. The caller's own sequence is put back."""
    state = random.getstate()
    random.seed(int(seed))
    try:
        yield
    finally:
        random.setstate(state)
