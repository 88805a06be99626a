"""`bert`, with its defaults, on ChnSentiCorp's standard split."""

from pathlib import Path

import sentiment_zoo as sz
from sentiment_zoo.evaluation.assessment import assess
from sentiment_zoo.saving import holds_model
from sentiment_zoo.studies import Protocol
from sentiment_zoo.studies.markup import Grid

from . import protocols
from .benchmark.worker import peak_megabytes
from .launch import OUT, QUICK, launch, publish

_QUICK_ROWS = 100


def fine_tuned(protocol: Protocol) -> sz.SentimentClassifier:
    """Train on the protocol's distinct rows, or load the model if that was done before."""
    assert protocol.validation is not None
    folder = Path(OUT.value, f"bert-{protocol.train.sha256()[:12]}")
    if holds_model(folder):
        return sz.load(folder)
    texts, labels = zip(*dict.fromkeys(zip(*protocol.train.as_pair(), strict=True)), strict=True)
    classifier = sz.SentimentClassifier("bert", checkpoint_dir=folder)
    classifier.fit(texts, labels, protocol.validation.as_pair()).save(folder)
    return classifier


def standard_split() -> Protocol:
    protocol = protocols.standard_split()
    if not QUICK.value:
        return protocol
    train, validation = protocol.train.sample(2 * _QUICK_ROWS).split(0.5, seed=0)
    return Protocol(protocol.description, train, protocol.test.sample(_QUICK_ROWS), validation)


def main() -> None:
    protocol = standard_split()
    classifier = fine_tuned(protocol)
    texts = protocol.test.texts
    probabilities, seen = classifier.predict_proba(texts), ~protocol.unseen
    found = assess(probabilities, protocol.test, classifier.labels_, seen)
    scores = [
        classifier.validation_scores_["accuracy"],
        found["accuracy"],
        found["unseen_accuracy"],
    ]
    row = [*(f"{100 * score:.2f}" for score in scores), f"{found['calibration_error']:.3f}"]
    names = ["validation", "test", "unseen test rows", "calibration error", "peak MB"]
    grid = Grid(names, [[*row, f"{peak_megabytes():,.0f}"]])
    publish("bert", f"bert on {protocol.description}", [grid])


if __name__ == "__main__":
    launch(main)
