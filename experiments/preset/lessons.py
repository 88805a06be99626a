"""Groups of texts with their targets, joined into one training set."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from sentiment_zoo.data import Dataset
from sentiment_zoo.data.labels import LabelSet
from sentiment_zoo.data.same_text import text_key
from sentiment_zoo.embeddings import WordVectors
from sentiment_zoo.text import Corpus
from sentiment_zoo.training.training_set import Rows, TrainingSet

from .corpora import CLASSES

LABELS = LabelSet(np.array(CLASSES))


@dataclass(frozen=True)
class Lesson:
    """Texts, their probabilities of each class, and the weight and offsets that they share."""

    texts: Sequence[str]
    targets: np.ndarray
    weight: float = 1.0
    offsets: np.ndarray = field(default_factory=lambda: np.zeros(len(CLASSES)))

    @property
    def leanings(self) -> np.ndarray:
        """From -1, for a text that is surely negative, to 1."""
        return self.targets[:, -1] - self.targets[:, 0]

    def where(self, chosen: np.ndarray) -> Self:
        texts = list(itertools.compress(self.texts, chosen))
        return replace(self, texts=texts, targets=self.targets[chosen])


def training_set(lessons: Sequence[Lesson], validation: Dataset) -> TrainingSet:
    """Join the lessons, less any text that is a validation row."""
    texts = [text for lesson in lessons for text in lesson.texts]
    held = set(map(text_key, validation.texts))
    kept = np.array([text_key(text) not in held for text in texts])

    def by_row(values: Sequence[float | np.ndarray]) -> np.ndarray:
        sizes = [len(lesson.texts) for lesson in lessons]
        return np.repeat(np.array(values, np.float32), sizes, axis=0)[kept]

    targets = np.concatenate([lesson.targets for lesson in lessons], dtype=np.float32)
    train = Rows(texts, targets).where(kept)
    corpus = Corpus(train.texts)
    return TrainingSet(
        LABELS,
        train,
        Rows(validation.texts, LABELS.encode([[label] for label in validation.labels])),
        corpus,
        train.targets,
        WordVectors(corpus, seed=0),
        weights=by_row([lesson.weight for lesson in lessons]),
        offsets=by_row([lesson.offsets for lesson in lessons]),
    )
