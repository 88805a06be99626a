"""Rare classes, conflicting labels, and probabilities that mean what they say."""

import random

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

import sentiment_zoo as sz
from sentiment_zoo.data import Dataset
from sentiment_zoo.data.labels import LabelSet
from sentiment_zoo.data.splits import hold_out
from sentiment_zoo.evaluation.assessment import assess
from sentiment_zoo.evaluation.bootstrap import estimate
from tests.samples import reviews


def alarms(count, seed):
    """One row in a hundred is an alarm. They all mention smoke, as do twice as many others."""
    chance = random.Random(seed)
    texts = [f"{text}{chance.randrange(10**6)}" for text in reviews(count, seed=seed)[0]]
    texts = [f"冒烟了，{text}" if row % 100 < 3 else text for row, text in enumerate(texts)]
    return Dataset(texts, ["alarm" if row % 100 == 0 else "calm" for row in range(count)])


@pytest.mark.filterwarnings("ignore::sentiment_zoo.errors.TrainingWarning")
@pytest.mark.parametrize("arch", ["cnn", "tfidf_svm"])
def test_a_rare_class_is_found_and_its_probability_is_its_frequency(arch, tmp_path):
    classifier = sz.SentimentClassifier(arch, max_epochs=3, validation_fraction=0.3, verbose=False)
    classifier.fit(*alarms(3_000, seed=0).as_pair()).save(tmp_path / "model")
    test, loaded = alarms(1_000, seed=1), sz.load(tmp_path / "model")
    probabilities = loaded.predict_proba(test.texts)
    found = assess(probabilities, test, loaded.labels_)
    assert probabilities[:, 0].mean() == pytest.approx(0.01, abs=0.007)
    assert found["calibration_error"] < 0.02
    assert found["classes"]["alarm"]["recall"] >= 0.8
    assert found["accuracy"] > 0.97

    served = tf.saved_model.load(loaded.export(tmp_path / "serving")).signatures["serving_default"]
    labels = served(text=tf.constant(test.texts))["label"].numpy().astype(str)
    assert labels.tolist() == loaded.predict(test.texts).tolist()


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 3)), min_size=1, max_size=200))
def test_conflicting_labels_never_send_much_of_a_class_to_validation(rows):
    groups, labels = np.array(rows).T
    held = hold_out(np.eye(4)[labels], 0.2, seed=0, groups=groups)
    taken, totals = np.bincount(labels[held], minlength=4), np.bincount(labels, minlength=4)
    assert not set(groups[held]) & set(groups[~held])
    assert (taken <= np.ceil(0.3 * totals + 1e-9)).all()
    assert (taken < totals)[totals > 0].all()


def test_one_repeated_text_with_two_labels_leaves_each_class_its_tenth():
    labels = np.repeat([0, 1, 0, 1], [200, 10, 300, 300])
    groups = np.concatenate([np.zeros(210), np.arange(1, 601)])
    held = hold_out(np.eye(2)[labels], 0.1, seed=0, groups=groups)
    assert np.bincount(labels[held]).tolist() == [51, 30]


def test_twelve_right_answers_leave_doubt():
    truth = np.eye(2, dtype=bool)[[0, 1] * 6]
    rows = Dataset(["好"] * 12, [0, 1] * 6)
    assessed = assess(truth.astype(float), rows, LabelSet(np.arange(2)))["accuracy_interval"]
    assert assessed == pytest.approx((0.758, 1), abs=1e-3)
    assert estimate(truth, [truth])["accuracy"].interval == pytest.approx(assessed)
