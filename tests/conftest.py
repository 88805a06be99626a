import functools
import gc
import os
import tempfile
import warnings
from pathlib import Path

import pytest
from hypothesis import settings

import sentiment_zoo as sz
from sentiment_zoo.errors import TrainingWarning
from tests.samples import reviews
from tests.tiny_bert import write_checkpoint

# Two workers share the cores already.
os.environ.setdefault("TF_NUM_INTRAOP_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path_factory):
    """No test sees this machine's corpora or cache, or reaches past loopback."""
    monkeypatch.delenv("SENTIMENT_ZOO_DATA", raising=False)
    monkeypatch.setenv("SENTIMENT_ZOO_MIRROR", "unreachable://")
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setattr("pooch.os_cache", lambda _: folder)
    return folder


@pytest.fixture(autouse=True, scope="module")
def spare_the_collector():
    """Kept models hold millions of objects, which every later collection would walk again."""
    gc.collect()
    gc.freeze()


@pytest.fixture
def saved(tmp_path):
    """Saves a string or bytes in a file, and gives its path."""

    def save(content, name="data.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(
            content.encode(encoding) if isinstance(content, str) else content
        )
        return tmp_path / name

    return save


@functools.cache
def _shared_rows():
    return sz.SentimentClassifier().prepare(*reviews(240))


@functools.cache
def _tiny_checkpoint():
    folder = tempfile.TemporaryDirectory()  # It lives as long as this cache.
    write_checkpoint(Path(folder.name))
    return folder


def fit_on_reviews(arch, rows=None, **parameters):
    if arch == "bert":  # Its weights are random, so it has everything to learn.
        options = {"checkpoint": _tiny_checkpoint().name, "frozen": 0}
        parameters = {"options": options, "learning_rate": 3e-3} | parameters
    classifier = sz.SentimentClassifier(arch, **{"max_epochs": 3, "verbose": False} | parameters)
    if rows:
        with warnings.catch_warnings(action="ignore", category=TrainingWarning):
            return classifier.fit(*rows)
    with warnings.catch_warnings(action="error"):
        warnings.filterwarnings("ignore", "Training did not improve")  # A preset knows these rows.
        return classifier.fit_prepared(_shared_rows())


@pytest.fixture(scope="session")
def fit():
    """Trains afresh on the same 240 reviews, and fails on any warning; or on `rows`."""
    return fit_on_reviews


@pytest.fixture(scope="session")
def trained():
    """Likewise, but once per architecture."""
    return functools.cache(fit_on_reviews)


@pytest.fixture(scope="session")
def model_folder(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "模型 1"
    trained("separable_cnn").save(folder)
    return folder
