"""The ratios that the project sets itself: scoring and training, against peers."""

import statistics
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sentiment_zoo.console import say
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
    "BERT-base": (peers.bert,),
    "SnowNLP": (peers.snownlp,),
}
_WORD_PEERS = ["Keras Text-CNN", "Keras Text-CNN, XLA", "PyTorch Text-CNN", "fastText, jieba"]
MATCHES = {
    "fusion_cnn_small": [name for name in PEERS if name.startswith("fastText, characters")],
    "fusion_cnn": ["scikit-learn SVM", "BERT-base", "SnowNLP"],
    "separable_cnn": _WORD_PEERS,
    "text_cnn": _WORD_PEERS,
}
_SECONDS_A_TURN = 1.0


class Standing(NamedTuple):
    accuracy: float
    rates: list[float]  # texts a second, in each round
    megabytes: float


def spread(values: Sequence[float], style: str = ".1f") -> str:
    return f"{statistics.median(values):{style}} ({min(values):{style}}–{max(values):{style}})"


def score_in_turn(models: Mapping[str, Path], folder: Path, rounds: int) -> dict[str, Standing]:
    """In each round, every contender scores about a second's worth of ChnSentiCorp's texts."""
    test, texts = peers.corpus().test, peers.corpus().pooled().texts
    with ExitStack() as stack:
        workers = {
            name: stack.enter_context(Worker(ours.in_python, models[name], ours=True))
            for name in MATCHES
        }
        for name, (make, *options) in PEERS.items():
            say(f"Preparing {name}")
            with Worker(make, folder, *options):  # Training must not count towards its peak.
                pass
            workers[name] = stack.enter_context(Worker(make, folder, *options))

        accuracies, loads = {}, {}
        for name, worker in workers.items():
            accuracies[name] = np.mean(np.asarray(worker.call(test.texts)) == test.labels)
            count = _fitting(worker, texts)
            loads[name] = (texts * (1 + count // len(texts)))[:count]
        turns = [
            {name: len(loads[name]) / one.seconds(loads[name]) for name, one in workers.items()}
            for _ in range(rounds)
        ]
        return {
            name: Standing(accuracies[name], [turn[name] for turn in turns], one.peak_megabytes())
            for name, one in workers.items()
        }


def _fitting(worker: Worker, texts: list[str]) -> int:
    """How many texts make a turn. Never so few that a batch of like lengths cannot be formed."""
    count = 256
    while (seconds := worker.seconds(texts[:count])) < _SECONDS_A_TURN / 8 and count < 8_000:
        count *= 2
    return max(int(count * _SECONDS_A_TURN / seconds), 256)


def scoring_grids(standings: Mapping[str, Standing]) -> list[Grid]:
    rates = [
        [name, f"{100 * one.accuracy:.1f}", spread(one.rates, ",.0f"), f"{one.megabytes:,.0f}"]
        for name, one in standings.items()
    ]
    ratios = [
        [model, peer, spread(np.divide(standings[model].rates, standings[peer].rates).tolist())]
        for model, rivals in MATCHES.items()
        for peer in rivals
    ]
    return [
        Grid(["scorer", "accuracy", "texts a second", "peak MB"], rates),
        Grid(["model", "peer", "times as fast"], ratios),
    ]


def _stock_epoch(make: Callable[..., stock_networks.Network], *options: Any) -> Callable[[], Any]:
    return make(*options).train_epoch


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
            workers = [Worker(ours.epoch, arch, ours=True)]
            workers += [Worker(_stock_epoch, *recipe) for recipe in rivals.values()]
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
