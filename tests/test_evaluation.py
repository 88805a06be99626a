import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, precision_recall_fscore_support

from sentiment_zoo.data.labels import LabelSet
from sentiment_zoo.evaluation.assessment import assess
from sentiment_zoo.evaluation.bootstrap import estimate
from sentiment_zoo.evaluation.claims import FAILS, HOLDS, INCONCLUSIVE, Beats, Exceeds
from sentiment_zoo.evaluation.metrics import positive_class, summarize

ROWS = 2_000
TRUTH = np.eye(2, dtype=bool)[np.arange(ROWS) % 2]


def wrong_on(*mistakes_by_seed):
    """Estimates for a model that errs on the first rows, so many for each seed."""
    return estimate(
        TRUTH, [TRUTH ^ (np.arange(ROWS) < count)[:, None] for count in mistakes_by_seed]
    )


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2), st.integers(1, 3)), min_size=1))
def test_metrics_equal_scikit_learns(rows):
    truth, predicted, weights = np.array(rows).T
    ours = summarize(np.eye(3, dtype=bool)[truth], np.eye(3, dtype=bool)[predicted], weights)
    theirs = precision_recall_fscore_support(
        truth,
        predicted,
        labels=np.unique(truth),
        average="macro",
        sample_weight=weights,
        zero_division=0,
    )
    assert list(ours.values()) == pytest.approx(
        [accuracy_score(truth, predicted, sample_weight=weights), *theirs[:3]]
    )


def test_an_interval_has_the_binomial_width():
    margin = 1.96 * np.sqrt(0.9 * 0.1 / ROWS)
    assert wrong_on(200)["accuracy"].interval == pytest.approx(
        (0.9 - margin, 0.9 + margin), abs=0.002
    )


def test_disagreement_among_seeds_widens_the_interval():
    steady, erratic = (
        np.ptp(wrong_on(*counts)["accuracy"].interval) for counts in ([200] * 3, [20, 200, 380])
    )
    assert erratic > 3 * steady


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (Beats("", ["good"], ["fair"]), HOLDS),  # by one point, which only pairing can detect
        (Beats("", ["good"], ["fair"], points=0.8), HOLDS),
        (Beats("", ["good"], ["fair"], points=1.2), INCONCLUSIVE),
        (Beats("", ["good"], ["fair"], points=3), FAILS),
        (Beats("", ["fair"], ["good"]), FAILS),
        (Beats("", ["good"], ["fair", "twin"]), INCONCLUSIVE),
        (Exceeds("", ["good", "fair"], 0.85), HOLDS),
        (Exceeds("", ["good", "fair"], 0.89), INCONCLUSIVE),
        (Exceeds("", ["good", "fair"], 0.95), FAILS),
    ],
)
def test_verdicts(claim, verdict):
    estimates = {"good": wrong_on(200), "twin": wrong_on(201), "fair": wrong_on(220)}
    assert claim.judge(estimates).verdict == verdict


@pytest.mark.parametrize(
    ("classes", "column"),
    [([0, 1], 1), (["好评", "差评"], 0), (["a", "b"], None), ([0, 1, 2], None)],
)
def test_the_positive_class_is_told_by_its_name(classes, column):
    assert positive_class(LabelSet(np.array(classes))) == column


def test_a_missing_class_and_an_unknown_label_leave_names_aligned():
    found = assess(
        np.eye(3)[[2, 2, 0, 2]], ["c", "C ", "a", "z"], LabelSet(np.array(["a", "b", "c"]))
    )
    assert (found["accuracy"], found["unknown_labels"]) == (0.75, ["z"])
    assert {name: scores["support"] for name, scores in found["classes"].items()} == {
        "a": 1,
        "b": 0,
        "c": 2,
        "z": 1,
    }
    assert found["classes"]["c"]["precision"] == pytest.approx(2 / 3)
