import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sentiment_zoo as sz
from experiments import behaviour_suite
from experiments.preset.grammar import made_up_sentences
from experiments.preset.lessons import Lesson
from experiments.preset.overlap import Protected
from experiments.preset.polar_words import polar_words
from experiments.preset.student import MAX_BYTES, coarsened
from experiments.preset.teacher_outputs import TeacherOutputs
from sentiment_zoo.cli import main
from sentiment_zoo.saving import PRESETS_FOLDER, list_presets
from tests.samples import reviews

pytestmark = pytest.mark.xdist_group("preset")


@pytest.fixture(scope="module")
def general():
    return sz.load("general")


def test_the_presets_fit_in_their_budget():
    assert list_presets() == ["general", "general_small"]
    assert sum(path.stat().st_size for path in PRESETS_FOLDER.glob("*/*")) <= MAX_BYTES


@pytest.mark.parametrize("name", ["general", "general_small"])
def test_a_preset_says_negative_neutral_or_positive(name):
    preset = sz.load(name)
    texts = ["质量太差了", "请问周末几点开门", "非常好用，很喜欢"]
    assert preset.predict(texts).tolist() == preset.classes_.tolist()
    assert preset.classes_.tolist() == ["negative", "neutral", "positive"]
    assert set(preset.predict(["", "@小明", "此用户没有填写评论!"])) == {"neutral"}


def test_scores_move_the_way_a_reader_expects(general):
    positive = ["满意", "没有问题", "环境很好"]
    negative = ["不满意", "不是很满意", "有问题", "这家店不太行", "环境很好，但是服务态度太差了"]
    assert set(general.predict(positive)) == {"positive"}
    assert set(general.predict(negative)) == {"negative"}
    np.testing.assert_array_equal(*map(general.predict_proba, ["服務態度很差", "服务态度很差"]))


@pytest.mark.parametrize(
    "text",
    [
        "用两天就坏了[doge]",
        "太难吃了[嘻嘻][嘻嘻]",
        "[房间很脏]",
        "@客服态度很差",
        "很失望//@甲:超级喜欢，太棒了",
    ],
)
def test_nothing_hides_a_plain_complaint(general, text):
    assert general.predict(text).tolist() == ["negative"]


def test_it_passes_the_behaviour_suite_without_having_seen_it(general):
    probabilities = general.predict_proba(behaviour_suite.TEXTS)
    assert behaviour_suite.pass_rates(probabilities, "development")["all"] >= 0.9
    assert behaviour_suite.pass_rates(probabilities[:, ::-1], "development")["all"] <= 0.15
    assert not general.trained_on(behaviour_suite.TEXTS).any()


def test_among_keeps_the_odds_of_the_classes_that_remain(general, tmp_path):
    texts = ["请问周末几点开门", "还行吧"]
    general.among(["positive", "negative"]).save(tmp_path)
    two, three = sz.load(tmp_path), general.predict_proba(texts)[:, ::2]
    assert two.classes_.tolist() == ["negative", "positive"]
    np.testing.assert_allclose(
        two.predict_proba(texts), three / three.sum(1, keepdims=True), atol=1e-5
    )
    with pytest.raises(sz.InputError, match="at least two"):
        general.among(["negative"])


def test_a_two_class_file_is_scored_without_neutral_unless_asked(general, tmp_path, capsys):
    (tmp_path / "a.csv").write_text("text,label\n质量太差了,差评\n请问周末几点开门,好评\n", "utf-8")
    for flags, classes in [([], 2), (["--classes=negative,neutral,positive"], 3)]:
        main(["evaluate", f"--data={tmp_path}/a.csv", "--json", *flags])
        assert len(json.loads(capsys.readouterr().out)["classes"]) == classes
    main(["predict", "请问周末几点开门", "What a day", "--classes=negative,positive", "--json"])
    question, english = map(json.loads, capsys.readouterr().out.splitlines())
    assert question["predicted_label"] in ("negative", "positive")
    assert (english["predicted_label"], english["note"]) == (None, "not Chinese")


@pytest.mark.filterwarnings("ignore:Training did not improve")
@pytest.mark.parametrize("arch", ["fusion_cnn", "fusion_cnn_small"])
def test_fine_tuning_keeps_what_the_preset_knows_whatever_the_classes_are_called(arch):
    texts, labels = reviews(120)
    names = ["a" if label == "positive" else "b" for label in labels]
    tuned = sz.SentimentClassifier(arch, max_epochs=2, verbose=False).fit(texts, names)
    unseen = ["菜很难吃", "老师讲得很精彩", "质量太差了", "非常好用", "太无聊了", "物超所值"]
    assert tuned.predict(unseen).tolist() == ["b", "a"] * 3


def test_a_good_start_is_not_risked_on_too_few_rows_of_a_class():
    texts, labels = reviews(400)
    chosen = [row for row, label in enumerate(labels) if label == "negative" or row < 12]
    tuned = sz.SentimentClassifier(verbose=False)
    with pytest.warns(UserWarning, match="that model was kept"):
        tuned.fit([texts[row] for row in chosen], [labels[row] for row in chosen])
    assert tuned.score(*reviews(60, seed=1)) > 0.9
    assert tuned.predict_proba("周末")[0, 1] < 0.2


def test_the_held_out_rows_are_learned_in_the_end_and_not_validated_on_again(tmp_path):
    old, new = reviews(150), reviews(150, seed=1)
    settings = {"arch": "fusion_cnn_small", "max_epochs": 1, "verbose": False}
    first = sz.SentimentClassifier(start_from=None, **settings).fit(*old)
    assert first.trained_on(old[0]).all()
    first.save(tmp_path)
    second = sz.SentimentClassifier(start_from=tmp_path, **settings)
    data = second.prepare(old[0] + new[0], old[1] + new[1])
    assert not first.trained_on(data.validation.texts).any()
    assert second.fit_prepared(data).trained_on(old[0]).all()


def test_from_scratch_it_learns_a_task_that_is_not_about_sentiment():
    texts = reviews(200)[0]
    labels = ["weekend" if "周末" in text else "weekday" for text in texts]
    scratch = sz.SentimentClassifier("fusion_cnn", start_from=None, max_epochs=2, verbose=False)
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


def test_the_grammar_follows_the_polarity_that_the_teacher_found():
    negative, neutral, positive = np.eye(3)
    clauses = {
        "面料很顺滑": positive,
        "面料很扎手": negative,
        "有异味": negative,
        "有优点": positive,
    }
    taught = Lesson([*clauses, *clauses, "周一到货"], np.array([*clauses.values()] * 2 + [neutral]))
    words = polar_words(Lesson(["异味", "优点"], np.array([negative, positive])), taught)
    sentences = made_up_sentences(words, taught, 20_000)
    made = dict(zip(sentences.texts, sentences.leanings, strict=True))
    assert made["面料不顺滑"] < 0 < min(made["面料不扎手"], made["面料没有异味"])
    assert made["面料不是不扎手"] < 0 < made["面料比较顺滑"] < made["面料非常顺滑"]


@given(st.lists(st.text(), unique=True, min_size=2, max_size=20))
def test_the_teachers_outputs_are_found_again_by_their_texts(tmp_path_factory, texts):
    path = tmp_path_factory.mktemp("outputs") / "a.npz"
    unlabelled, *labelled = texts
    probabilities = np.random.default_rng(0).dirichlet([1, 1, 1], len(labelled))
    TeacherOutputs.read(path).including(labelled, probabilities).write(path)
    outputs = TeacherOutputs.read(path)
    assert outputs.covers([unlabelled, *labelled]).tolist() == [False] + [True] * len(labelled)
    np.testing.assert_allclose(outputs.probabilities(labelled), probabilities, atol=0.06)


def test_coarsened_weights_are_close_and_take_few_values():
    weights = np.random.default_rng(0).normal(size=10_000).astype("float32")
    assert len(np.unique(coarsened(weights))) < 256
    np.testing.assert_allclose(coarsened(weights), weights, atol=0.04)
