"""What a study compares, and on which rows."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from sentiment_zoo.data import Dataset
from sentiment_zoo.data.labels import LabelSet, as_label_rows
from sentiment_zoo.data.same_text import text_key
from sentiment_zoo.models import get_architecture


@dataclass(frozen=True)
class Entry:
    """One row of a table: an architecture, by default the one called `name`, and its settings."""

    name: str
    arch: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    learning_rate: float | None = None
    start_from: str | None = "auto"

    def resolved(self) -> dict[str, Any]:
        """`SentimentClassifier`'s arguments, with every default filled in."""
        arch = self.arch or self.name
        architecture = get_architecture(arch)
        return {
            "arch": arch,
            "options": architecture.resolve(self.options),
            "learning_rate": self.learning_rate or architecture.recipe.learning_rate,
            "start_from": architecture.starting_point(self.start_from),
        }


@dataclass(frozen=True)
class Protocol:
    """Fixed rows. Seeds change the weights, the vectors and any validation rows held out.

    Attributes:
        subsets: Named masks of test rows, whose accuracy is reported apart.
        rewrites: Named alterations of all the test texts, which are scored as well.
        extras: More arguments for `TrainingSet.prepare`, such as a teacher's file.
    """

    description: str
    train: Dataset
    test: Dataset
    validation: Dataset | None = None
    subsets: Mapping[str, np.ndarray] = field(default_factory=dict)
    rewrites: Mapping[str, list[str]] = field(default_factory=dict)
    extras: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def labels(self) -> LabelSet:
        return LabelSet.of(*as_label_rows(self.train.labels))

    @cached_property
    def truth(self) -> np.ndarray:
        return self.labels.encode(as_label_rows(self.test.labels)[0]) > 0

    @cached_property
    def unseen(self) -> np.ndarray:
        """The test rows whose text is not also a training or validation row."""
        seen = set(
            map(text_key, self.train.texts + (self.validation.texts if self.validation else []))
        )
        return np.array([text_key(text) not in seen for text in self.test.texts])

    def with_training_rows(self, count: int) -> Self:
        """For a trial: about this many training rows, and half as many for validation."""

        def sample(data: Dataset, rows: int) -> Dataset:
            # The side that a split leaves behind has a row of every class.
            return data.split(1 - rows / len(data), seed=0)[0] if rows < len(data) else data

        validation = self.validation and sample(self.validation, count // 2)
        return replace(self, train=sample(self.train, count), validation=validation)

    @cached_property
    def hashes(self) -> dict[str, str]:
        parts = {"train": self.train, "validation": self.validation, "test": self.test}
        parts |= {name: Dataset(texts, []) for name, texts in self.rewrites.items()}
        extras = {
            name: hashlib.sha256(one.read_bytes() if isinstance(one, Path) else repr(one).encode())
            for name, one in self.extras.items()
        }
        return {name: part.sha256() for name, part in parts.items() if part} | {
            name: digest.hexdigest() for name, digest in extras.items()
        }
