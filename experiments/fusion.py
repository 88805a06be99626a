"""The fusion models against the TF-IDF SVM, each by the plain `fit(texts, labels)`."""

from dataclasses import replace

import numpy as np
from absl import flags

from sentiment_zoo.evaluation.reliability import calibration_error, reliability
from sentiment_zoo.studies import Entry, Protocol
from sentiment_zoo.studies.markup import Grid
from sentiment_zoo.studies.results import score
from sentiment_zoo.studies.runs import TEST

from . import behaviour_suite, protocols
from .launch import launch, publish, study

FEW_ROWS = 500
FEW = f"chnsenticorp-{FEW_ROWS}"
ALL_CORPORA = [*protocols.BENCHMARKS, FEW]
ALL_MODELS = ["tfidf_svm", "fusion_cnn_small", "fusion_cnn"]
CORPORA = flags.DEFINE_multi_enum("corpus", ALL_CORPORA, ALL_CORPORA, "What to train on.")
MODELS = flags.DEFINE_multi_enum("arch", ALL_MODELS, ALL_MODELS, "What to train.")

COLUMNS = ["corpus", "model", "extra data", "accuracy", "unseen", "calibration error"]
COLUMNS += ["behaviours", "fit, s"]
_BEHAVIOURS = "behaviours"


def plain_protocol(name: str) -> Protocol:
    """Return a corpus's training and test rows. `fit` holds out its own validation rows."""
    corpus = protocols.splits(name.removesuffix(f"-{FEW_ROWS}"))
    # The preset has seen no row of ChnSentiCorp, so 500 rows are all that a model has of it.
    train = corpus.train.sample(FEW_ROWS) if name == FEW else corpus.train
    return Protocol(name, train, corpus.test)


def table_rows(protocol: Protocol, entries: list[Entry]) -> list[list[str]]:
    is_polar = protocol.description.startswith("chnsenticorp")
    if is_polar:
        protocol = replace(protocol, rewrites={_BEHAVIOURS: behaviour_suite.TEXTS})
    trained = study(protocol, entries)
    rows = []
    for entry, runs in zip(entries, trained.run().values(), strict=True):
        scores = score(runs, replace(trained.protocol, rewrites={}))
        errors = [
            calibration_error(reliability(run.probabilities[TEST], protocol.truth, False))
            for run in runs
        ]
        passed = [
            behaviour_suite.pass_rates(run.probabilities[_BEHAVIOURS])["all"]
            for run in runs
            if is_polar
        ]
        extra = ["a preset"] if entry.resolved()["start_from"] else []
        accuracy = scores["accuracy"]
        spread = f" ± {100 * accuracy.spread:.1f}" if len(runs) > 1 else ""
        rows.append(
            [
                protocol.description,
                entry.name,
                ", ".join([*extra, *protocol.extras]) or "none",
                f"{100 * accuracy.value:.2f}{spread}",
                f"{100 * scores['unseen_accuracy'].value:.1f}",
                f"{np.mean(errors):.3f}",
                f"{100 * np.mean(passed):.1f}" if passed else "",
                f"{np.mean([run.train_seconds + run.word2vec_seconds for run in runs]):.0f}",
            ]
        )
    return rows


def main() -> None:
    entries = [Entry(name) for name in MODELS.value]
    rows = [row for name in CORPORA.value for row in table_rows(plain_protocol(name), entries)]
    publish("fusion", "The fusion models, from the presets", [Grid(COLUMNS, rows)])


if __name__ == "__main__":
    launch(main)
