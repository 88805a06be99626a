import numpy as np
import polars as pl
import pyarrow as pa
import pytest

from sentiment_zoo.data import Dataset
from sentiment_zoo.data.labels import LabelSet, as_label_rows
from sentiment_zoo.errors import InputError
from sentiment_zoo.evaluation.assessment import assess

THREE = LabelSet(np.array(["negative", "neutral", "positive"]))


def assessed(labels, predicted_columns, classes=THREE):
    probabilities = np.eye(len(classes.classes))[predicted_columns]
    return assess(probabilities, Dataset(["文"] * len(labels), labels), classes)


@pytest.mark.parametrize(
    ("labels", "columns"),
    [
        (["差评", "中评", "好评"], [0, 1, 2]),
        (["__label__neg", "Neutral", "正面语料"], [0, 1, 2]),
        ([-1, 0, 1], [0, 1, 2]),
        (["0", "1.0"], [0, 2]),
        ([False, True], [0, 2]),
        ([1, 2, 3, 4, 5], [0, 0, 1, 2, 2]),
        (["二星", "3星", "star4"], [0, 1, 2]),
    ],
)
def test_usual_names_work_in_score_and_evaluate_alike(labels, columns):
    assert THREE.matches(np.eye(3)[columns], labels).all()
    assert assessed(labels, columns)["accuracy"] == 1


@pytest.mark.parametrize("labels", [[0, 1, 2], [1, 2, 3]])
def test_numbers_of_no_settled_meaning_are_not_guessed_at(labels):
    with pytest.raises(InputError, match="not among the model's classes"):
        THREE.matches(np.eye(3), labels)


def test_neutral_is_not_mistaken_for_a_two_class_models_zero():
    found = assessed([-1, 0, 1], [0, 0, 1], LabelSet(np.arange(2)))
    assert (found["accuracy"], found["unknown_labels"]) == (pytest.approx(2 / 3), ["neutral"])


def test_only_ordered_classes_get_a_mean_absolute_error():
    stars = LabelSet(np.array(["1", "2", "5"]))
    assert assessed(["5", "2"], [0, 1], stars)["mean_absolute_error"] == 2
    assert assessed(["好评", "中评", "差评", "差评"], [0, 2, 0, 0])["mean_absolute_error"] == 0.75
    assert assessed(["a"], [1], LabelSet(np.array(list("abc"))))["mean_absolute_error"] is None


@pytest.mark.parametrize("column", [pa.array, pl.Series])
def test_arrow_and_polars_columns_are_labels(column):
    assert as_label_rows(column([1, None, 0])) == ([[1], [], [0]], "single")
    assert as_label_rows(column([["a", "b"], ["a"]])) == ([["a", "b"], ["a"]], "lists")


def test_a_lone_1_may_be_one_star_and_is_not_guessed_at():
    assert LabelSet(np.array(["negative", "positive"])).translate([["1"]]) == [["1"]]


def test_an_indicator_matrix_is_matched_by_position_among_the_classes_that_remain():
    labels = LabelSet(np.array([0, 2]), "indicators")
    assert labels.matches(np.array([[0.1, 0.9], [0.9, 0.9]]), [[0, 1], [1, 1]]).all()
