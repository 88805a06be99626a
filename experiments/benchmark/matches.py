"""The ratios that the project sets itself: scoring and training, against peers."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sentiment_zoo.console import say
from sentiment_zoo.data import load_corpus
from sentiment_zoo.studies.markup import Grid

from . import ours, peers, stock_networks
from .worker import Worker

PEERS: dict[str, tuple[Any, ...]] = {
    "fastText, characters": (peers.fasttext, 100),
    "fastText, characters, 10 dimensions": (peers.fasttext, 10),
    "fastText, characters, two processes": (peers.fasttext_in_two_processes, 100),
    "fastText, characters, 10 dimensions, two processes": (peers.fasttext_in_two_processes, 10),
    "fastText, jieba": (peers.fasttext, 10, True),
    "scikit-learn SVM": (peers.tfidf_svm,),
    "Keras Text-CNN": (stock_networks.keras_text_cnn, False),
    "Keras Text-CNN, XLA": (stock_networks.keras_text_cnn, True),
    "PyTorch Text-CNN": (stock_networks.pytorch_text_cnn,),
    "SnowNLP": (peers.snownlp,),
}
_WORD_PEERS = ["Keras Text-CNN", "Keras Text-CNN, XLA", "PyTorch Text-CNN", "fastText, jieba"]
MATCHES = {
    "fusion_cnn_small": [name for name in PEERS if name.startswith("fastText, characters")],
    "fusion_cnn": ["scikit-learn SVM", "SnowNLP"],
    "separable_cnn": _WORD_PEERS,
    "text_cnn": _WORD_PEERS,
}
WORKLOADS = {"medium": "chnsenticorp", "short": "waimai_10k"}
_SECONDS_A_TURN, _FEWEST_TEXTS = 1.0, 96


class Standing(NamedTuple):
    accuracy: float
    rates: dict[str, np.ndarray]  # by workload: texts a second, in each round
    megabytes: float


def spread(values: np.ndarray, style: str = ".1f") -> str:
    return f"{np.median(values):{style}} ({min(values):{style}}–{max(values):{style}})"


def score_in_turn(models: Mapping[str, Path], folder: Path, rounds: int) -> dict[str, Standing]:
    """In each round, every contender scores about a second's worth of texts."""
    test = peers.corpus().test
    workloads = {name: load_corpus(corpus).pooled().texts for name, corpus in WORKLOADS.items()}
    with ExitStack() as stack:
        workers = {
            name: stack.enter_context(Worker(ours.in_python, models[name])) for name in MATCHES
        }
        for name, (make, *options) in PEERS.items():
            say(f"Preparing {name}")
            with Worker(make, folder, *options):  # Training must not count towards its peak.
                pass
            workers[name] = stack.enter_context(Worker(make, folder, *options))

        rates = {name: _rates(workers, texts, rounds) for name, texts in workloads.items()}
        return {
            name: Standing(
                np.mean(np.asarray(worker.call(test.texts)) == test.labels),
                {workload: found[name] for workload, found in rates.items()},
                worker.peak_megabytes(),
            )
            for name, worker in workers.items()
        }


def _rates(workers: Mapping[str, Worker], texts: list[str], rounds: int) -> dict[str, np.ndarray]:
    texts = [texts[row] for row in np.random.default_rng(0).permutation(len(texts))]
    loads = [(worker, _a_turns_worth(worker, texts)) for worker in workers.values()]
    # In a first round, which does not count, XLA compiles for the last batch's size.
    _, *turns = ([len(load) / one.seconds(load) for one, load in loads] for _ in range(rounds + 1))
    return dict(zip(workers, np.transpose(turns), strict=True))


def _a_turns_worth(worker: Worker, texts: list[str]) -> list[str]:
    """Never so few that batches of like lengths cannot be formed."""
    worker.call(texts[:1])  # The first call may build a graph.
    count = _FEWEST_TEXTS
    while (seconds := worker.seconds(texts[:count])) < _SECONDS_A_TURN / 4 and count < 6_000:
        count *= 2
    count = max(int(count * _SECONDS_A_TURN / seconds), _FEWEST_TEXTS)
    return (texts * (1 + count // len(texts)))[:count]


def scoring_grids(standings: Mapping[str, Standing]) -> list[Grid]:
    def row(name: str, one: Standing) -> list[str]:
        rates = (spread(rates, ",.0f") for rates in one.rates.values())
        return [name, f"{100 * one.accuracy:.1f}", *rates, f"{one.megabytes:,.0f}"]

    def ratios(model: str, peer: str) -> list[str]:
        own, other = standings[model].rates, standings[peer].rates
        return [model, peer, *(spread(own[name] / other[name]) for name in WORKLOADS)]

    return [
        Grid(
            ["scorer", "accuracy", *(f"{name} texts a second" for name in WORKLOADS), "peak MB"],
            [row(name, one) for name, one in standings.items()],
        ),
        Grid(
            ["model", "peer", *(f"times as fast, {name}" for name in WORKLOADS)],
            [ratios(model, peer) for model, rivals in MATCHES.items() for peer in rivals],
        ),
    ]


def training_grid(folder: Path, rounds: int) -> Grid:
    """Epochs over ChnSentiCorp's training rows, after a first one that builds the graphs."""
    rows, count = [], len(peers.corpus().train)
    for arch in ("text_cnn", "bilstm"):
        rivals: dict[str, tuple[Any, ...]] = {
            "Keras": (stock_networks.in_keras, folder, arch, False),
            "Keras, XLA": (stock_networks.in_keras, folder, arch, True),
        }
        if arch == "text_cnn":
            rivals["PyTorch"] = stock_networks.in_pytorch, folder
        with ExitStack() as stack:
            workers = [Worker(ours.epoch, arch)]
            workers += [Worker(stock_networks.epoch_of, *recipe) for recipe in rivals.values()]
            workers = list(map(stack.enter_context, workers))
            _, *turns = ([one.seconds() for one in workers] for _ in range(rounds + 1))
        own, *others = np.transpose(turns)
        rows += [
            [
                arch,
                name,
                *(f"{count / np.median(one):,.0f}" for one in (own, peer)),
                spread(peer / own),
            ]
            for name, peer in zip(rivals, others, strict=True)
        ]
    return Grid(["epoch of", "peer", "our texts a second", "its", "times as fast"], rows)
