import functools
import gc
import warnings

import pytest
from hypothesis import settings

import sentiment_zoo as sz
from tests.samples import reviews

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


@functools.cache
def _shared_rows():
    return sz.SentimentClassifier().prepare(*reviews(240))


def fit_on_reviews(arch, **parameters):
    classifier = sz.SentimentClassifier(arch, **{"max_epochs": 3, "verbose": False} | parameters)
    with warnings.catch_warnings(action="error"):
        return classifier.fit_prepared(_shared_rows())


@pytest.fixture(scope="session")
def fit():
    """Trains afresh on the same 240 reviews, and fails on any warning."""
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
