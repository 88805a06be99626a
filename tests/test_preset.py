import numpy as np
import pytest
from experiments.counterfactuals import counterfactuals
from experiments.overlap import Protected

import sentiment_zoo as sz
from experiments import behaviour_suite
from experiments.preset import MAX_BYTES, coarsened
from sentiment_zoo.data import Dataset
from sentiment_zoo.saving import locate
from tests.samples import reviews


@pytest.fixture(scope="module")
def general():
    return sz.load("general")


def test_the_preset_fits_in_its_budget():
    assert 0 < sum(path.stat().st_size for path in locate("general").iterdir()) <= MAX_BYTES


def test_scores_move_the_way_a_reader_expects(general):
    def chance(text):
        return general.predict_proba(text)[0, list(general.classes_).index("positive")]

    assert (
        chance("满意") > 0.5 > max(chance("不满意"), chance("不是很满意"), chance("这家店不太行"))
    )
    assert chance("没有问题") > 0.5 > chance("有问题")
    assert chance("环境很好") > 0.5 > chance("环境很好，但是服务态度太差了")
    assert chance("服務態度很差") == chance("服务态度很差")


def test_it_passes_the_behaviour_suite_without_having_seen_it(general):
    chances = general.predict_proba(behaviour_suite.TEXTS)[:, 1]
    assert behaviour_suite.pass_rates(chances, "development")["all"] >= 0.9
    assert behaviour_suite.pass_rates(1 - chances, "development")["all"] <= 0.1
    assert not general.trained_on(behaviour_suite.TEXTS).any()


@pytest.mark.parametrize("arch", ["fusion_cnn", "fusion_cnn_small"])
def test_fine_tuning_keeps_what_the_preset_knows_whatever_the_classes_are_called(arch):
    texts, labels = reviews(120)
    names = ["a" if label == "positive" else "b" for label in labels]
    tuned = sz.SentimentClassifier(arch, max_epochs=2, verbose=False).fit(texts, names)
    unseen = ["菜很难吃", "老师讲得很精彩", "质量太差了", "非常好用", "太无聊了", "物超所值"]
    assert tuned.predict(unseen).tolist() == ["b", "a"] * 3


def test_rows_that_the_start_has_learned_are_not_validated_on_and_stay_known(tmp_path):
    old, new = reviews(150), reviews(150, seed=1)
    settings = {"arch": "fusion_cnn_small", "max_epochs": 1, "verbose": False}
    first = sz.SentimentClassifier(start_from=None, **settings).fit(*old)
    first.save(tmp_path)
    second = sz.SentimentClassifier(start_from=tmp_path, **settings)
    assert not first.trained_on(
        second.prepare(old[0] + new[0], old[1] + new[1]).validation.texts
    ).any()
    assert second.fit(*new).trained_on(old[0])[first.trained_on(old[0])].all()


def test_from_scratch_it_learns_a_task_that_is_not_about_sentiment():
    texts = reviews(200)[0]
    labels = ["weekend" if "周末" in text else "weekday" for text in texts]
    scratch = sz.SentimentClassifier("fusion_cnn", start_from=None, max_epochs=4, verbose=False)
    assert scratch.fit(texts, labels).score(texts, labels) > 0.9
    assert len(scratch.preprocessor_.tables.words) < 100


def test_near_copies_are_recognised_and_short_opposites_are_not():
    protected = Protected(
        ["房间很干净，前台也很热情，下次还会再来住", "送餐速度实在太慢了", "好吃"]
    )
    for copy in (
        "总之，房間很乾淨 前台也很热情 下次还会考虑",
        "送餐速度实在是太慢了！",
        "好吃！！",
    ):
        assert copy in protected
    for other in ("房间很干净，早餐一般", "不好吃"):
        assert other not in protected


def test_counterfactuals_follow_the_polarity_found_in_the_rows():
    made = counterfactuals(Dataset(["面料很顺滑", "面料很扎手"] * 5, [1, 0] * 5), 8_000, {})
    assert made["面料不顺滑"] < 0.5 < made["面料不扎手"]
    assert made["面料不是不扎手"] < 0.5 < made["面料比较顺滑"] < made["面料非常顺滑"]


def test_coarsened_weights_are_close_and_take_few_values():
    weights = np.random.default_rng(0).normal(size=10_000).astype("float32")
    assert len(np.unique(coarsened(weights))) < 512
    np.testing.assert_allclose(coarsened(weights), weights, atol=0.02)
