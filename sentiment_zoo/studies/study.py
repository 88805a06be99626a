"""Training every entry with every seed, resumably."""

import functools
import hashlib
import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sentiment_zoo.classifier import SentimentClassifier
from sentiment_zoo.saving import holds_model
from sentiment_zoo.studies.protocol import Entry, Protocol
from sentiment_zoo.studies.provenance import environment
from sentiment_zoo.studies.runs import Run
from sentiment_zoo.training import TrainingSet

logger = logging.getLogger(__name__)

Runs = dict[str, list[Run]]  # by entry, then by seed


@dataclass(frozen=True)
class Study:
    protocol: Protocol
    entries: Sequence[Entry]
    seeds: int
    max_epochs: int | None
    folder: Path
    keep_models: bool = False

    def run(self) -> Runs:
        """Each result is stored under a hash of all that it depends on, and reused from there."""
        runs: Runs = {entry.name: [] for entry in self.entries}
        for seed in range(self.seeds):
            shared_data = functools.cache(functools.partial(self._prepare, seed))
            for entry in self.entries:
                key = self._key(entry, seed)
                path = self.folder / "runs" / f"{key}.npz"
                lacks_model = self.keep_models and not holds_model(self.model_folder(entry, seed))
                if not lacks_model and (run := Run.read(path)):
                    logger.info(f"{entry.name}, seed {seed}: using the stored result")
                else:
                    logger.info(f"{entry.name}, seed {seed}: training")
                    classifier = SentimentClassifier(**self._parameters(entry, seed)).set_params(
                        log_dir=self.folder / "logs" / f"{entry.name}-{seed}-{key[:6]}",
                        checkpoint_dir=self.model_folder(entry, seed) if self.keep_models else None,
                    )
                    run = Run.measure(classifier, shared_data(), self.protocol)
                    if self.keep_models:
                        classifier.save(self.model_folder(entry, seed))
                    run.write(path)
                runs[entry.name].append(run)
        return runs

    def model_folder(self, entry: Entry, seed: int) -> Path:
        return self.folder / "runs" / self._key(entry, seed)

    def config(self) -> dict[str, Any]:
        return {
            "protocol": self.protocol.description,
            "rows": {"train": len(self.protocol.train), "test": len(self.protocol.test)},
            "data_sha256": self.protocol.hashes,
            "seeds": list(range(self.seeds)),
            "models": {
                entry.name: {
                    name: value
                    for name, value in self._parameters(entry, 0).items()
                    if name != "seed"
                }
                for entry in self.entries
            },
            "environment": environment(),
        }

    def _parameters(self, entry: Entry, seed: int) -> dict[str, Any]:
        classifier = SentimentClassifier(seed=seed, max_epochs=self.max_epochs, **entry.resolved())
        return {name: value for name, value in classifier.get_params().items() if name != "log_dir"}

    def _key(self, entry: Entry, seed: int) -> str:
        everything = [self._parameters(entry, seed), self.protocol.hashes, environment()]
        return hashlib.sha256(json.dumps(everything, sort_keys=True).encode()).hexdigest()[:20]

    def _prepare(self, seed: int) -> TrainingSet:
        train, held_out = self.protocol.train, self.protocol.validation
        arguments: dict[str, Any] = {"validation": held_out.as_pair()} if held_out else {}
        data = TrainingSet.prepare(
            train.texts, train.labels, seed=seed, **arguments, **self.protocol.extras
        )
        data.corpus.features(["words"])  # now, or the first model's time would include it
        return data
