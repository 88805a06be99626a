"""Starting from a trained model."""

import dataclasses
import shutil

import keras
import numpy as np
import pytest

import sentiment_zoo as sz
from sentiment_zoo.errors import TrainingWarning
from sentiment_zoo.text import Corpus, TextOptions
from tests.samples import ROOT, reviews

pytestmark = pytest.mark.xdist_group("transfer")


def test_an_encoder_is_reused_under_a_head_for_other_classes(fit, trained, model_folder):
    texts, labels = reviews(150, ("negative", "positive", "neutral"), seed=5)
    stars = [{"negative": 1, "neutral": 3, "positive": 5}[label] for label in labels]
    barely = {"start_from": model_folder, "max_epochs": 1, "learning_rate": 1e-9}
    tuned = fit("separable_cnn", rows=(texts, stars), **barely)
    old, new = (one.encoders_["main"].get_weights() for one in (trained("separable_cnn"), tuned))
    for inherited, original in zip(new, old, strict=True):
        np.testing.assert_allclose(inherited[: len(original)], original, atol=1e-5)
    assert tuned.predict(["周末，房间，糟糕。", "周末，房间，满意。"]).tolist() == [1, 5]


def test_an_encoder_is_a_keras_model_that_can_be_saved(trained, tmp_path):
    classifier = trained("separable_cnn")
    block = {"words": classifier.preprocessor_.encode(["房间不错"])["words"].to_tensor()}
    classifier.encoders_["main"].save(tmp_path / "encoder.keras")
    summary = keras.saving.load_model(tmp_path / "encoder.keras")(block)
    assert summary.shape == (1, 256)
    np.testing.assert_allclose(summary, classifier.encoders_["main"](block), atol=1e-6)


def test_an_encoder_that_does_not_fit_is_named(fit, model_folder):
    with pytest.raises(TrainingWarning, match=r"'main' does not fit.*RegionConv"):
        fit("separable_cnn", start_from=model_folder, options={"filters": 8})
    with pytest.raises(sz.InputError, match="shares no encoder"):
        fit("fusion_cnn_small", start_from=model_folder)


def test_training_that_does_harm_is_undone(model_folder):
    texts, labels = reviews(200, seed=6)
    shuffled = np.random.default_rng(0).permutation(labels[:150])
    tuned = sz.SentimentClassifier("separable_cnn", max_epochs=2, start_from=model_folder)
    tuned.set_params(learning_rate=0.3, verbose=False)
    with pytest.warns(TrainingWarning, match="that model was kept"):
        tuned.fit(texts + texts[:150], [*labels, *shuffled], reviews(60, seed=7))
    assert tuned.score(*reviews(100, seed=8)) > 0.95


def test_the_starting_models_dictionary_and_script_table_are_kept():
    first = Corpus(["这家店不太行"], TextOptions(user_words=("不太行",)))
    tables = first.preprocessor(["words"]).tables
    folding = tables.folding.copy()
    folding[ord("铺")] = ord("店")
    second = Corpus([], TextOptions(user_words=("真的顶呱呱",)))
    reader = second.extending(dataclasses.replace(tables, folding=folding)).preprocessor(["tokens"])
    [tokens] = reader.encode(["这家铺不太行，真的顶呱呱"])["tokens"].to_list()
    assert [token.decode() for token in tokens] == ["这家", "店", "不太行", ",", "真的顶呱呱", "\n"]


@pytest.mark.parametrize("version", [1, 2])
def test_a_folder_of_an_earlier_format_declares_its_parts_and_saves_again(version, tmp_path):
    old = sz.load(ROOT / f"tests/model_folders/format-{version}")
    old.save(tmp_path)
    new, texts = sz.load(tmp_path), ["房间[很脏]", "@客服态度很差 好//@甲:不好"]
    assert list(new.encoders_) == list(old.encoders_) != []
    np.testing.assert_array_equal(new.predict_proba(texts), old.predict_proba(texts))


def test_a_folder_called_general_is_the_users_own_everywhere(model_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(model_folder, "general")
    assert (sz.load("general").arch, sz.load().arch) == ("separable_cnn", "fusion_cnn")
    named = sz.SentimentClassifier(start_from="general")._start_folder()
    assert named.resolve() == tmp_path.resolve() / "general"
    assert sz.SentimentClassifier()._start_folder() == sz.saving.PRESETS_FOLDER / "general"
