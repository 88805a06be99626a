import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, precision_recall_fscore_support

from sentiment_zoo.data import Dataset
from sentiment_zoo.data.labels import LabelSet
from sentiment_zoo.data.metrics import positive_class, summarize
from sentiment_zoo.evaluation.assessment import assess
from sentiment_zoo.evaluation.bootstrap import estimate
from sentiment_zoo.evaluation.claims import FAILS, HOLDS, INCONCLUSIVE, Beats, Exceeds
from sentiment_zoo.evaluation.plots import fonts_for
from sentiment_zoo.evaluation.reliability import calibration_error, reliability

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
        np.eye(3)[[2, 2, 0, 2]],
        Dataset(list("wxyz"), ["c", "C ", "a", "z"]),
        LabelSet(np.array(["a", "b", "c"])),
    )
    assert (found["accuracy"], found["unknown_labels"]) == (0.75, ["z"])
    assert {name: scores["support"] for name, scores in found["classes"].items()} == {
        "a": 1,
        "b": 0,
        "c": 2,
        "z": 1,
    }
    assert found["classes"]["c"]["precision"] == pytest.approx(2 / 3)


def test_calibration_error_is_the_gap_between_confidence_and_accuracy():
    probabilities = np.repeat([[0.95, 0.05], [0.35, 0.65]], [20, 60], axis=0)
    truth = np.repeat([[True, False], [False, True], [True, False]], [10, 49, 21], axis=0)
    bins = reliability(probabilities, truth, multi_label=False)
    assert calibration_error(bins) == pytest.approx(0.45 * 20 / 80)


def test_an_explanation_keeps_text_as_text(trained):
    explanation = trained("separable_cnn").explain("<script>糟糕\x1b[2J")
    assert "<script" not in explanation._repr_html_()
    assert explanation.__rich__().plain == "<script>糟糕 [2J"
    assert trained("separable_cnn").explain("") == []


def test_a_long_text_is_explained_in_groups_of_words(trained):
    text = "昨天刚到，" * 10_000 + "房间，糟糕。"
    explanation = trained("fasttext").explain(text)
    assert len(explanation) <= 100
    assert "".join(span.text for span in explanation) == text


def test_a_plot_says_which_font_to_install(monkeypatch, caplog):
    monkeypatch.setattr("matplotlib.font_manager.findSystemFonts", list)
    with fonts_for(["good", "好评"]):
        assert "No installed font has 好评" in caplog.text
