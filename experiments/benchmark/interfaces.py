"""Every architecture through Python, the SavedModel and the command line, and at scale."""

import functools
import statistics
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa

import sentiment_zoo as sz
from sentiment_zoo.console import say
from sentiment_zoo.data import load_corpus
from sentiment_zoo.embeddings import Word2VecSettings
from sentiment_zoo.files.writing import write_table
from sentiment_zoo.studies.markup import Grid

from . import ours, peers
from .worker import Worker

_ROUNDS, _SINGLES, _LONG_TEXTS, _LONG_CHARACTERS = 3, 50, 4, 20_000


@functools.cache
def workloads() -> dict[str, list[str]]:
    medium = peers.corpus().test.texts
    joined = "".join(medium)
    return {
        "short": load_corpus("waimai_10k").test.texts[:1_000],
        "medium": medium[:1_000],
        "long": [joined[at * _LONG_CHARACTERS :][:_LONG_CHARACTERS] for at in range(_LONG_TEXTS)],
    }


def seconds(work: Callable[..., Any], *arguments: Any) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def _as_file(texts: list[str], repeats: int, path: Path) -> Path:
    write_table(
        path, [pa.record_batch({"id": range(len(texts) * repeats), "text": texts * repeats})]
    )
    return path


def _timings(predict: peers.Predict) -> list[str]:
    """Milliseconds for one text, and texts a second for each workload."""
    predict([""])
    one = statistics.median(seconds(predict, [text]) for text in workloads()["medium"][:_SINGLES])
    rates = (
        len(texts) / statistics.median(seconds(predict, texts) for _ in range(_ROUNDS))
        for texts in workloads().values()
    )
    return [f"{1000 * one:.1f}", *(f"{rate:,.0f}" for rate in rates)]


def every_architecture(models: Mapping[str, str | Path], folder: Path) -> list[Grid]:
    test, file = peers.corpus().test, _as_file(workloads()["medium"], 1, folder / "thousand.csv")
    in_python, exported, chores = [], [], []
    for name, model in models.items():
        say(f"Timing {name}")
        started = time.perf_counter()
        classifier = sz.load(model)
        classifier.predict("")
        loading = time.perf_counter() - started
        right = classifier.predict_proba(test.texts).argmax(axis=1) == test.labels
        in_python.append([name, f"{100 * right.mean():.1f}", *_timings(classifier.predict)])

        export = folder / "exports" / name / "1"
        exporting = seconds(classifier.export, export)
        size = sum(path.stat().st_size for path in export.rglob("*") if path.is_file())
        exported.append([name, f"{size / 1e6:.0f}", *_timings(ours.as_export(export))])

        classifier.explain("")
        explaining = statistics.median(seconds(classifier.explain, text) for text in test.texts[:9])
        whole = ours.command("predict", "--model", model, "--data", file).seconds
        times = (f"{one:.1f}" for one in (loading, exporting, whole))
        chores.append([name, *times, f"{1000 * explaining:.0f}"])
    columns = ["one text, ms", *(f"{name} texts a second" for name in workloads())]
    return [
        Grid(["in Python", "accuracy", *columns], in_python),
        Grid(["as a SavedModel", "MB", *columns], exported),
        Grid(["model", "load, s", "export, s", "command line, s", "explain, ms"], chores),
    ]


def large_files(models: Mapping[str, str | Path], folder: Path, rows: int) -> Grid:
    """Of short texts, on which reading and writing weigh the most."""
    texts = workloads()["short"]
    repeats = rows // len(texts)
    table = []
    for name, model in models.items():
        with Worker(ours.in_python, model) as worker:
            worker.seconds(texts)
            python = worker.seconds(texts, repeats=repeats)
        with Worker(
            ours.as_export, sz.load(model).export(folder / "exports" / name / "1")
        ) as worker:
            worker.seconds(texts)
            export = worker.seconds(texts, repeats=repeats)
        tenth, whole = (
            ours.command(
                *("predict", "--model", model, "--out", folder / "labelled.csv"),
                *("--data", _as_file(texts, times, folder / "large.csv")),
            )
            for times in (repeats // 10, repeats)
        )
        rates = (f"{rows / one:,.0f}" for one in (python, export, whole.seconds))
        peaks = (f"{one.megabytes:,.0f}" for one in (tenth, whole))
        table.append([name, *rates, f"{python / whole.seconds:.0%}", *peaks])
    names = [
        "Python",
        "SavedModel, plain TensorFlow",
        "command line",
        "of Python's rate",
        "peak MB at a tenth",
    ]
    return Grid([f"{rows:,} texts, a second", *names, "peak MB"], table)


def large_training(arch: str, rows: int) -> Grid:
    table = []
    for count in (rows // 10, rows):
        with Worker(ours.epoch, arch, count) as worker:
            if count < rows:  # Building the graph would inflate the shorter epoch.
                worker.seconds()
            times = (f"{one:.1f}" for one in (worker.load_seconds, worker.seconds()))
            table.append([f"{count:,}", *times, f"{worker.peak_megabytes():,.0f}"])
    return Grid([f"rows for {arch}", "all that comes before, s", "an epoch, s", "peak MB"], table)


def odds_and_ends(folder: Path) -> str:
    helping = statistics.median(ours.command("train", "--help").seconds for _ in range(5))
    data = sz.SentimentClassifier().prepare(*peers.corpus().train.as_pair())
    data.vectors.get(Word2VecSettings())
    training = ours.command("train", "--data", "chnsenticorp", "--out", folder / "default")
    return (
        f"--help takes {helping:.2f} s. On ChnSentiCorp, word2vec with the papers' settings takes "
        f"{data.vectors.seconds:.0f} s, and train, with its defaults, {training.seconds:.0f} s and "
        f"{training.megabytes:,.0f} MB."
    )
