"""Our `bert` and the presets against BERT-base in PyTorch. No model needs training first."""

from contextlib import ExitStack

import numpy as np

from sentiment_zoo.data import load_corpus
from sentiment_zoo.models.checkpoints import DEFAULT_CHECKPOINT, BertCheckpoint
from sentiment_zoo.saving import list_presets
from sentiment_zoo.studies.markup import Grid

from . import ours, peers, torch_bert
from .matches import WORKLOADS, spread
from .worker import Worker

_BATCH_POSITIONS = (1024, 4096)  # PyTorch is given the better of these in each round.
_TEXTS = {"medium": 96, "short": 400}
_PRESET_REPEATS = 100
_TRAINING_ROWS = 72


def scoring_grid(rounds: int) -> Grid:
    """Time the same texts through each. A preset gets a hundred times as many."""
    checkpoint = BertCheckpoint.open(DEFAULT_CHECKPOINT).folder
    rows = []
    with ExitStack() as stack:
        rivals = [
            stack.enter_context(Worker(torch_bert.scorer, checkpoint, n)) for n in _BATCH_POSITIONS
        ]
        own = {"bert": stack.enter_context(Worker(ours.untrained, "bert"))}
        own |= {name: stack.enter_context(Worker(ours.in_python, name)) for name in list_presets()}
        for workload, corpus in WORKLOADS.items():
            pool = load_corpus(corpus).pooled()
            few, many = (pool.sample(_TEXTS[workload] * n).texts for n in (1, _PRESET_REPEATS))
            loads = [(one, few) for one in rivals]
            loads += [(one, few if name == "bert" else many) for name, one in own.items()]
            for worker, texts in loads:
                worker.call(texts[:8])
            # By the character, because the two samples differ a little in their mean length.
            typical = np.mean(list(map(len, many)))
            turns = [
                [sum(map(len, texts)) / typical / worker.seconds(texts) for worker, texts in loads]
                for _ in range(rounds)
            ]
            rates = np.transpose(turns)
            peer = rates[: len(rivals)].max(axis=0)
            rows += [
                [
                    name,
                    workload,
                    f"{np.median(rate):,.0f}",
                    f"{np.median(peer):,.0f}",
                    spread(rate / peer, ",.2f"),
                ]
                for name, rate in zip(own, rates[len(rivals) :], strict=True)
            ]
    return Grid(["scoring with", "texts", "texts a second", "PyTorch's", "times as fast"], rows)


def training_grid(rounds: int) -> Grid:
    checkpoint = BertCheckpoint.open(DEFAULT_CHECKPOINT).folder
    rows = peers.corpus().train.sample(_TRAINING_ROWS)
    with (
        Worker(ours.epoch, "bert", rows) as own,
        Worker(torch_bert.epoch, checkpoint, *rows.as_pair()) as peer,
    ):
        _, *turns = ([own.seconds(), peer.seconds()] for _ in range(rounds + 1))
    ours_took, peer_took = np.transpose(turns)
    rates = (f"{len(rows) / np.median(took):.1f}" for took in (ours_took, peer_took))
    names = ["training", "texts a second", "PyTorch's", "times as fast"]
    return Grid(names, [["bert", *rates, spread(peer_took / ours_took, ".2f")]])
