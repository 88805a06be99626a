"""One model trained with one seed: its measurements, and their form on disk."""

import json
import time
import zipfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np

from sentiment_zoo.atomic import replacing_file
from sentiment_zoo.classifier import SentimentClassifier
from sentiment_zoo.models.cost import count_parameters, multiply_adds_per_token
from sentiment_zoo.studies.protocol import Protocol
from sentiment_zoo.training import TrainingSet

TEST = "test"


@dataclass(frozen=True)
class Run:
    probabilities: dict[str, np.ndarray]  # of the test texts, and of each rewrite of them
    history: list[dict[str, float]]
    validation_scores: dict[str, float]
    parameters: int
    multiply_adds: int
    word2vec_seconds: float  # paid by the first model to need the vectors
    train_seconds: float
    score_seconds: float

    @classmethod
    def measure(
        cls, classifier: SentimentClassifier, data: TrainingSet, protocol: Protocol
    ) -> Self:
        started = time.perf_counter()
        classifier.fit_prepared(data)
        fit_seconds = time.perf_counter() - started
        word2vec_seconds = classifier.word2vec_seconds_

        classifier.predict_proba([""])  # The first call builds the graph.
        started = time.perf_counter()
        probabilities = {TEST: classifier.predict_proba(protocol.test.texts)}
        score_seconds = time.perf_counter() - started
        for name, texts in protocol.rewrites.items():
            probabilities[name] = classifier.predict_proba(texts)
        return cls(
            probabilities,
            classifier.history_,
            classifier.validation_scores_,
            count_parameters(classifier.model_),
            multiply_adds_per_token(classifier.model_),
            word2vec_seconds,
            fit_seconds - word2vec_seconds,
            score_seconds,
        )

    def write(self, path: Path) -> None:
        facts = asdict(self)
        arrays = facts.pop("probabilities")
        with replacing_file(path) as draft:
            np.savez(draft, facts=json.dumps(facts), **arrays)

    @classmethod
    def read(cls, path: Path) -> Self | None:
        """None if there is no whole result at this path."""
        try:
            with np.load(path, allow_pickle=False) as file:
                arrays = dict(file)
        except (OSError, ValueError, EOFError, zipfile.BadZipFile):
            return None
        facts = json.loads(arrays.pop("facts").item())
        return cls(arrays, **facts)
