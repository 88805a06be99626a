import operator
import pickle

import keras
import numpy as np
import pandas as pd
import pytest
import tensorflow as tf
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import sentiment_zoo as sz
from sentiment_zoo.data.texts import MAX_CHARACTERS
from sentiment_zoo.errors import TrainingWarning
from sentiment_zoo.models import registry
from tests.samples import reviews


def quick(arch="bow_svm", **parameters):
    return sz.SentimentClassifier(arch, **{"max_epochs": 4, "verbose": False} | parameters)


@pytest.mark.parametrize("pair", [(0, 1), (False, True), (-1.5, 2.0), ("好评", "差评"), (7, "x")])
def test_labels_keep_their_type_through_saving(pair, tmp_path):
    texts, labels = reviews(200)
    labels = [pair[label == "positive"] for label in labels]
    quick().fit(texts, labels).save(tmp_path)
    predicted = sz.load(tmp_path).predict(texts[:2]).tolist()
    assert [(type(label), label) for label in predicted] == [(type(label), label) for label in pair]


def test_spellings_of_a_label_are_one_class():
    labels = ["Good", "Good", "good ", "1", "1", "１.0", True] * 30
    assert quick().prepare(reviews(210)[0], labels).labels.names == ["1", "Good"]


@pytest.mark.parametrize("arch", ["cnn", "tfidf_svm"])
def test_three_classes(arch):
    classes = ("negative", "neutral", "positive")
    classifier = quick(arch).fit(*reviews(300, classes))
    assert tuple(classifier.classes_) == classes
    assert classifier.score(*reviews(90, classes, seed=1)) > 0.9


def test_several_labels_a_row(tmp_path):
    texts, labels = reviews(400)
    lists = [
        [label] + ["weekend"] * ("周末" in text) for text, label in zip(texts, labels, strict=True)
    ]
    classifier = quick("jbnn", max_epochs=6).fit(texts, lists)
    trial = ["周末，房间，糟糕。", "昨天刚到，早餐，满意。"]
    assert classifier.predict(trial).tolist() == [["negative", "weekend"], ["positive"]]

    exported = tf.saved_model.load(classifier.export(tmp_path))
    served = exported.signatures["serving_default"](text=tf.constant(trial))
    assert served["label"].numpy().tolist() == [b"negative,weekend", b"positive"]


def test_an_indicator_matrix():
    texts, labels = reviews(300)
    matrix = np.array(
        [
            [label == "positive", "周末" in text, 0]
            for text, label in zip(texts, labels, strict=True)
        ]
    )
    np.testing.assert_array_equal(quick().fit(texts, matrix).predict(texts), matrix)


def test_a_rare_class_is_learned():
    common, rare = reviews(1200, ["negative"]), reviews(30, ["positive"])
    classifier = quick("cnn", max_epochs=3).fit(common[0] + rare[0], common[1] + rare[1])
    assert classifier.score(*reviews(50, ["positive"], seed=1)) > 0.8


def test_twenty_rows_and_a_class_with_one():
    texts, labels = reviews(20)
    with pytest.warns(TrainingWarning, match="No rows were held out"):
        classifier = quick("cnn", max_epochs=20).fit([*texts, "一般"], [*labels, "neutral"])
    assert len(classifier.classes_) == 3
    assert classifier.score(texts, labels) == 1


def test_the_user_hears_of_skipped_rows_and_of_a_useless_model():
    texts = [f"第 {row} 条" for row in range(300)]
    with pytest.warns(TrainingWarning) as heard:
        quick().fit([*texts, None, "好"], [*[0, 0, 1] * 100, 1, float("nan")])
    skipped, useless = (str(warning.message) for warning in heard)
    assert "no text or no label: 2" in skipped
    assert "majority class" in useless


@pytest.mark.parametrize(
    ("parameters", "texts", "labels", "message"),
    [
        ({}, ["好", "差"], ["a", "a"], "at least two classes"),
        ({}, ["好", "差"], ["a"], "2 texts but 1 labels"),
        ({}, [], [], "no row"),
        ({}, [["好"], ["差"]], [0, 1], "Text 1 is a list"),
        ({}, pd.DataFrame({"a": ["好"], "b": ["差"]}), [0], "one column"),
        ({}, ["好"] * 1001, range(1001), "the limit is 1,000"),
        ({"arch": "roberta"}, ["好", "差"], [0, 1], "Choose from: bert, bilstm"),
        ({"options": {"filter": 3}}, ["好", "差"], [0, 1], "no option 'filter'"),
        ({"arch": "cnn", "options": {"filters": 0}}, ["好", "差"], [0, 1], "`filters`"),
        ({"max_epochs": 0}, ["好", "差"], [0, 1], "max_epochs must be"),
    ],
)
def test_bad_input_is_explained(parameters, texts, labels, message):
    with pytest.raises(sz.InputError, match=message):
        quick(**parameters).fit(texts, labels)


def test_what_predict_takes(trained):
    classifier, texts = trained("separable_cnn"), ["房间，糟糕。", "早餐，满意。"]
    for given in (
        np.array(texts),
        pd.Series(texts, index=[9, 3]),
        pd.DataFrame(texts),
        iter(texts),
    ):
        assert classifier.predict(given).tolist() == ["negative", "positive"]
    assert classifier.predict(texts[0]).tolist() == ["negative"]
    assert len(classifier.predict([666, "半个\ud83d", pd.NA])) == 3
    with pytest.raises(sz.InputError, match="Text 2 has 200,001 characters"):
        classifier.predict(["好", "好" * (MAX_CHARACTERS + 1)])


def test_scoring_against_other_labels_names_them(trained):
    with pytest.raises(sz.InputError, match="'glad' is not among"):
        trained("separable_cnn").score(["好"], ["glad"])


def test_the_end_of_a_long_text_is_read(trained):
    texts = ["昨天刚到，" * 20_000 + ending for ending in ("房间，糟糕。", "房间，满意。")]
    assert trained("separable_cnn").predict(texts).tolist() == ["negative", "positive"]


def test_it_is_a_scikit_learn_estimator(trained):
    with pytest.raises(NotFittedError):
        clone(trained("cnn")).predict("好")
    search = GridSearchCV(
        quick("tfidf_svm"), {"options": [{"max_order": 1}]}, cv=2, scoring="roc_auc"
    )
    assert search.fit(*reviews(240)).best_score_ > 0.9


def test_it_works_in_a_pipeline_and_survives_pickling():
    texts, labels = reviews(240)
    table = pd.DataFrame({"id": range(240), "评论": texts})
    pipeline = make_pipeline(FunctionTransformer(operator.itemgetter("评论")), quick("tfidf_svm"))
    assert cross_val_score(pipeline, table, labels, cv=2).min() > 0.9
    restored = pickle.loads(pickle.dumps(pipeline.fit(table, labels)))
    np.testing.assert_allclose(restored.predict_proba(table), pipeline.predict_proba(table))


def test_a_users_architecture_trains_saves_and_exports(fit, tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "_architectures", {})

    @sz.models.register(learning_rate=0.02)
    def mean_of_characters(text, classes, width=8):
        vectors = sz.layers.TokenEmbedding(text.corpus.character_id_count, width)(
            text.feature("characters")
        )
        return text.model(
            keras.layers.Dense(classes)(keras.layers.GlobalAveragePooling1D()(vectors))
        )

    fit("mean_of_characters").save(tmp_path / "model")
    registry._architectures.clear()
    classifier = sz.load(tmp_path / "model")
    assert classifier.score(*reviews(100, seed=2)) > 0.9
    assert classifier.export(tmp_path / "serving").name == "1"
