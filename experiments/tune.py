"""The search behind the defaults. It uses no text on which any other experiment tests."""

from typing import Any

import numpy as np

from sentiment_zoo.console import print_table
from sentiment_zoo.studies import Entry, Protocol

from . import protocols
from .launch import launch, study
from .separable_paper import NETWORKS

# Networks that are compared get the same candidates: a learning rate and a dropout rate.
FOR_REVIEWS = [(2e-3, 0.3), (4e-3, 0.5)]
FOR_POSTS = [(1e-3, 0.3), *FOR_REVIEWS]

# What the dual-channel paper leaves open, each varied alone on a narrow network.
NARROW = {
    "filters": 64,
    "kernel_sizes": [3],
    "depth": 1,
    "max_k": 2,
    "cpos_weight": 0.25,
    "pooled_scale": 1.0,
    "dropout": 0.3,
}
OPEN_CHOICES: list[dict[str, Any]] = [
    {},
    {"max_k": 4},
    {"max_k": None},
    {"cpos_weight": 1.0},
    {"depth": 3},
]


def candidates(networks: list[str], rates: list[tuple[float, float]]) -> list[Entry]:
    return [
        Entry(f"{name} rate={rate} dropout={dropout}", name, {"dropout": dropout}, rate)
        for name in networks
        for rate, dropout in rates
    ]


def compare(protocol: Protocol, entries: list[Entry]) -> None:
    rows = []
    for name, runs in study(protocol, entries).run().items():
        brier, accuracy = (
            np.mean([run.validation_scores[score] for run in runs])
            for score in ("brier", "accuracy")
        )
        rows.append([name, f"{brier:.4f}", f"{100 * accuracy:.1f}"])
    print_table([protocol.description, "validation Brier score", "accuracy"], rows)


def main() -> None:
    reviews = protocols.for_tuning(protocols.table3(), protocols.standard_split())
    compare(reviews, candidates(NETWORKS, FOR_REVIEWS))

    choices = [
        Entry(
            " ".join(["narrow ddccnn", *(f"{key}={value}" for key, value in choice.items())]),
            "ddccnn",
            NARROW | choice,
            2e-3,
        )
        for choice in OPEN_CHOICES
    ]
    posts = protocols.for_tuning(protocols.weibo())
    compare(posts, choices + candidates(["ddccnn", "jbnn", "sdnn", "lscnn", "fasttext"], FOR_POSTS))


if __name__ == "__main__":
    launch(main)
