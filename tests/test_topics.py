import json
import random

import pyarrow as pa
import pytest

import sentiment_zoo as sz
from sentiment_zoo.cli import main
from sentiment_zoo.files.topic_files import read_topics
from sentiment_zoo.inference.notes import notes_on
from sentiment_zoo.inference.topic_discovery import discover_topics


@pytest.fixture(scope="module")
def model(model_folder):
    return sz.load(model_folder)


def test_each_mention_gets_the_verdict_of_its_own_clause(model):
    texts = ["周末，房間不错，早餐糟糕", None, "早点失望但是客房满意//@甲:房间垃圾"]
    found = model.topics(texts, {"房间": ["客房"], "早餐": ["早点"]})
    assert list(found) == [
        *["row", "topic", "start", "end", "predicted_label"],
        *["probability_negative", "probability_positive"],
    ]
    assert [
        (texts[one.row][one.start : one.end], one.topic, one.predicted_label)
        for one in found.itertuples()
    ] == [
        ("房間", "房间", "positive"),
        ("早餐", "早餐", "negative"),
        ("早点", "早餐", "negative"),
        ("客房", "房间", "positive"),
    ]


def test_a_list_of_words_matches_whole_latin_words_and_may_overlap(model):
    found = model.topics("App不错，apple电池续航失望", ["app", "电池", "电池续航", "c++"])
    assert found[["topic", "start"]].to_numpy().tolist() == [
        ["app", 0],
        ["电池续航", 11],
        ["电池", 11],
    ]


@pytest.mark.parametrize("topics", [None, ["房间"], []])
def test_texts_with_no_mention_give_an_empty_table(model, topics):
    assert (
        model.topics(["", "@房间管家 好"], topics).shape == model.topics([], topics).shape == (0, 7)
    )


def test_a_blank_word_is_refused(model):
    with pytest.raises(sz.InputError, match="not blank"):
        model.topics(["好"], {"房间": [" "]})
    with pytest.raises(sz.InputError, match="not None"):
        model.topics(["好"], {"房间": None})


def test_topics_are_discovered_with_synonyms_merged_and_no_verdict_among_them():
    chooser = random.Random(0)
    things = ["快递", "快递", "物流", "遥控器", "安装", "东西", "感觉"]
    verdicts = ["很好", "太差了", "不错", "很垃圾", "非常满意"]
    texts = [
        f"{day}号买的空调，{chooser.choice(things)}{chooser.choice(verdicts)}，差评"
        for day in range(200)
    ]
    topics = discover_topics(texts)
    assert set(topics) == {"快递", "遥控器", "安装"}
    assert "物流" in topics["快递"]


@pytest.mark.parametrize(
    "content",
    [
        "物流: 快递 发货\n# 备注\n\nbattery life\n",
        "物流,快递,发货\r\nbattery life,,\r\n",
        "物流：快递、发货\nbattery life",
        '{"物流": ["快递", "发货"], "battery life": []}',
    ],
)
def test_a_file_of_topics_is_read_as_people_write_it(content, tmp_path):
    (tmp_path / "topics.txt").write_text(content, "gbk")
    assert read_topics(tmp_path / "topics.txt") == {"物流": ["快递", "发货"], "battery life": []}


def test_the_command_prints_a_row_a_mention(model_folder, tmp_path, capsys):
    (tmp_path / "a.txt").write_text("周末去的，房间糟糕\n没说什么\n房间满意\n", "utf-8")
    (tmp_path / "t.txt").write_text("房间", "utf-8")
    files = [f"--data={tmp_path}/a.txt", f"--topics={tmp_path}/t.txt"]
    main(["topics", f"--model={model_folder}", *files, "--json"])
    rows = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert [(row["row"], row["start"], row["predicted_label"]) for row in rows] == [
        (0, 5, "negative"),
        (2, 0, "positive"),
    ]


@pytest.mark.parametrize(
    ("note", "texts"),
    [
        (
            "empty text",
            [None, " ", "。。。", "@小明 @li_si", "http://t.cn/a", "//@甲：太差了", "<br/>"],
        ),
        (
            "stock text",
            [
                "此用户没有填写评论!",
                "评价方未及时做出评价，系统默认好评！",
                "（空）",
                "转发微博//@甲:好",
            ],
        ),
        ("not Chinese", ["The soup was cold", "とても美味しいです", "너무 좋아요"]),
        (
            "",
            [
                "好评",
                "666",
                "👍",
                "[doge]",
                "YYDS",
                "iPhone真香",
                "@客服态度很差",
                "没有填写评价的必要，太差",
            ],
        ),
    ],
)
def test_texts_that_hold_no_opinion_are_noted(note, texts):
    assert notes_on(pa.array(texts), only_chinese=True).tolist() == [note] * len(texts)


def test_a_model_of_ones_own_may_read_any_language():
    assert notes_on(pa.array(["The soup was cold"])).tolist() == [""]
