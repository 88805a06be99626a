import pytest
from openpyxl import Workbook

import sentiment_zoo as sz
from sentiment_zoo.text import Corpus, Lexicon
from sentiment_zoo.text.lexicon_files import read_lexicon
from tests.samples import reviews


def test_the_lexicon_grows_by_association_and_by_compounding():
    texts = ["满意，丝滑"] * 30 + ["失望，拖沓"] * 15 + ["不 满意，拖沓"] * 15 + ["很差"]
    polarity = Corpus([f"今天，{text}" for text in texts]).lexicon.polarity
    assert polarity["丝滑"] > 0 > polarity["拖沓"]
    assert polarity["很差"] == -1
    assert "今天" not in polarity


def test_hownet_files(tmp_path):
    files = {
        "正面评价词语（中文）.txt": "中文正面评价词语\t2\n\n靓丽 \n周正 \n",
        "负面情感词语（中文）.txt": "中文负面情感词语\t 1\n\n懊恼 \n",
        "程度级别词语（中文）.txt": (
            "中文程度级别词语\t\t2\n\n1. “极其|extreme / 最|most”\t1\n透顶\n\n"
            "4. “稍|-ish”\t1\n稍许\n"
        ),
        "主张词语（中文）.txt": "认为\n",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content, "gbk")
    assert read_lexicon(tmp_path) == Lexicon(
        {"靓丽": 1, "周正": 1, "懊恼": -1}, {"透顶": 2, "稍许": 0.8}
    )


def test_ntusd_files_are_big5_and_traditional(tmp_path):
    path = tmp_path / "負面詞無重複_4詞.txt"
    path.write_bytes("懊惱\r\n討厭\r\n失敗\r\n憤怒\r\n".encode("cp950"))
    assert read_lexicon(path).polarity == dict.fromkeys(["懊恼", "讨厌", "失败", "愤怒"], -1)


def test_a_list_may_have_several_words_a_line_or_scores(tmp_path):
    (tmp_path / "pos.txt").write_text("好,棒、赞\n给力 靠谱\n优秀\t0.9\nnot bad\n", "utf-8")
    (tmp_path / "degree.txt").write_text("贼 1.8\n", "utf-8")
    words = ["好", "棒", "赞", "给力", "靠谱", "优秀", "not bad"]
    assert read_lexicon(tmp_path) == Lexicon(dict.fromkeys(words, 1), {"贼": 1.8})


def test_a_dutir_workbook(tmp_path):
    workbook = Workbook()
    workbook.active.append(
        ["词语", "词性种类", "情感分类", "强度", "极性", "辅助情感分类", "强度", "极性"]
    )
    workbook.active.append(["懊恼", "adj", "NB", 3, 2, "PA", 9, 1])
    workbook.active.append(["靓丽", "adj", "PH", 9, 1])
    workbook.active.append(["吃惊", "verb", "PC", 5, 0])
    workbook.save(tmp_path / "情感词汇本体.xlsx")
    assert read_lexicon(tmp_path / "情感词汇本体.xlsx").polarity == {"懊恼": -1 / 3, "靓丽": 1}


def test_a_list_whose_name_says_nothing_is_refused(tmp_path):
    (tmp_path / "words.txt").write_text("靓丽\n", "utf-8")
    with pytest.raises(sz.InputError, match="Put one of positive, negative"):
        read_lexicon(tmp_path / "words.txt")


def test_a_users_lexicon_is_stored_with_the_model(tmp_path):
    words = tmp_path / "negative.txt"
    words.write_text("懊恼\n", "utf-8")
    sz.SentimentClassifier("lexicon", lexicon=words).fit(*reviews(200)).save(tmp_path / "model")
    words.unlink()
    assert sz.load(tmp_path / "model").predict(["懊恼", "并不懊恼"]).tolist() == [
        "negative",
        "positive",
    ]
