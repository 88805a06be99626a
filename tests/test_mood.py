import itertools
import json
import random
import re
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentiment_zoo import mood
from sentiment_zoo.cli import main
from sentiment_zoo.files.people import holds_people, masked
from sentiment_zoo.inference.predictor import Predictor
from sentiment_zoo.mood.anonymity import given_away
from sentiment_zoo.mood.changes import find_changes
from sentiment_zoo.mood.parts import by_group, by_period
from sentiment_zoo.mood.set_aside import reasons_to_set_aside
from sentiment_zoo.mood.shares import CorrectedShares, CountedShares
from sentiment_zoo.mood.wording import phrases

TOPICS = ["房间", "早餐", "物流"]


@pytest.fixture(scope="module")
def model(model_folder):
    return Predictor.load(model_folder)


def weekly_reviews(weeks=8, each=120):
    """Breakfast goes wrong in the sixth week."""
    chooser, texts, days = random.Random(0), [], []
    for row in range(weeks * each):
        topic, week = chooser.choice(TOPICS), row // each
        is_bad = chooser.random() < (0.8 if topic == "早餐" and week >= 5 else 0.2)
        texts.append(f"周末，{topic}，{'糟糕' if is_bad else '满意'}。")
        days.append(date(2024, 1, 1) + timedelta(weeks=week, days=row % 7))
    return texts, days


@given(st.lists(st.integers(1, 25), min_size=1, max_size=6))
def test_no_small_group_is_shown_or_left_over(sizes):
    groups = by_group(np.repeat(list("abcde ")[: len(sizes)], sizes).tolist(), "class", 10)
    left_over, *shown = np.bincount(groups.parts + 1)
    assert all(size >= 10 for size in shown)
    assert not (shown and 0 < left_over < 10)


@given(st.lists(st.integers(0, 14), min_size=9, max_size=9).filter(any))
def test_no_sum_of_periods_less_groups_leaves_a_few_texts(sizes):
    periods, groups = np.repeat(list(itertools.product([-1, 0, 1], repeat=2)), sizes, axis=0).T
    kept = ~given_away(periods, groups, min_size=5)
    subsets = [some for size in range(4) for some in itertools.combinations([-1, 0, 1], size)]
    for some_periods, some_groups in itertools.product(subsets, repeat=2):
        apart = np.isin(periods[kept], some_periods) != np.isin(groups[kept], some_groups)
        assert not 0 < apart.sum() < 5


def test_only_the_text_that_subtraction_would_expose_is_set_aside():
    days, shops = np.repeat([0, 1], [31, 30]), np.repeat([0, 1], [30, 31])
    assert np.flatnonzero(given_away(days, shops, min_size=10)).tolist() == [30]


def test_a_stray_date_joins_its_neighbour_and_hides_nothing():
    days = [date(2021, 1, 1), *[date(2024, 5, 1)] * 40, *[date(2024, 5, 2)] * 40, date(2025, 1, 1)]
    periods = by_period(days, min_size=10)
    assert (periods.names, np.bincount(periods.parts).tolist()) == (
        ["2024-05-01", "2024-05-02"],
        [41, 41],
    )


def test_stock_texts_and_mass_duplicates_are_set_aside_and_short_praise_is_not():
    advert = "加我微信领取优惠券，全场五折，先到先得，名额有限"
    texts = ["好评"] * 50 + [advert] * 12 + ["此用户未填写评价内容", ""]
    expected = [""] * 51 + ["mass duplicate"] * 11 + ["stock text", "empty text"]
    assert reasons_to_set_aside(texts, only_chinese=False).tolist() == expected


@pytest.mark.parametrize("share", [0.05, 0.5, 0.95])
def test_intervals_hold_the_true_share_in_spite_of_the_models_mistakes(share):
    chooser = np.random.default_rng(0)
    counted = CountedShares.given(np.array([[[90, 10, 10, 90]] * 2]))
    covered = []
    for _ in range(400):
        truth = np.eye(2, dtype=bool)[(chooser.random(1_000) > share).astype(int)]
        chosen = truth ^ (chooser.random((1_000, 1)) < 0.1)
        corrected = CorrectedShares.given(chosen[:100], truth[:100], sums_to_one=True)
        (low, high), (least, most) = (one.of(chosen).intervals[0] for one in (counted, corrected))
        covered.append([low <= share <= high, least <= share <= most])
        assert max(high - low, most - least) < 0.35
    assert np.mean(covered, axis=0).min() >= 0.92


def test_chance_is_seldom_taken_for_a_change():
    chooser = np.random.default_rng(0)
    periods = np.arange(600) // 60
    alarms = [find_changes(periods, chooser.random((600, 8)) < 0.2) for _ in range(40)]
    assert sum(map(bool, alarms)) <= 2


def test_a_change_in_one_topic_is_found_and_attributed(model):
    comments = mood.Comments(*weekly_reviews())
    report = mood.build_report(comments, model, mood.ReportOptions(topics=TOPICS, language="en"))
    [change] = report["changes"]
    assert (change["period"], [one["topic"] for one in change["topics"]]) == (
        "2024-02-05",
        ["早餐"],
    )
    assert report["topics"][0]["topic"] == "早餐"
    assert re.search("2024-02-05, the negative share rose.*早餐", report["summary"][-1])


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("user_info", ["晚风", "小鹿"], True),
        ("备注", ["138 0000 0000", "13900000001.0"], True),
        ("a", ["x@example.com", ""], True),
        ("a", ["j***8", "晚**风"], True),
        ("a", ["王小明", "李华", "陈静"], True),
        ("a", ["苏州", "金华店", "朝阳店"], False),
        ("商圈", ["王府井", "徐家汇", "陆家嘴"], False),
        ("a", ["Uniqlo", "Zara"], False),
        ("会员等级", ["金牌会员", "PLUS会员"], False),
        ("sku", ["100012043978", "100008348542"], False),
    ],
)
def test_people_are_recognised_by_name_or_by_form(name, cells, expected):
    assert holds_people(name, cells) == expected


def test_a_quotation_hides_contact_details():
    text = "@小王 打138-0000-0000或微信abc_123，见https://a.cn/x，等了30分钟"
    assert masked(text) == "*** 打***或微信***，见***，等了30分钟"
    assert masked("138.1234.5678，微信号是 laowang88，t.cn/A6a") == "***，微信***，***"


def test_labelled_rows_correct_each_group_without_pulling_it_to_the_mean(model):
    texts = ["周末，房间，糟糕。"] * 100 + ["周末，早餐，满意。"] * 500
    labels = [[] if row % 6 else ["差评" if row < 100 else "好评"] for row in range(600)]
    comments = mood.Comments(texts, groups=["甲"] * 100 + ["乙"] * 500, labels=labels)
    report = mood.build_report(comments, model, mood.ReportOptions())
    assert [round(group["shares"]["negative"]) for group in report["groups"]] == [0, 1]
    assert report["groups"][1]["shares"]["negative"] > 0.95
    assert report["shares"]["negative"] == pytest.approx(1 / 6, abs=0.02)


def test_texts_that_are_nearly_all_called_neutral_may_be_anything():
    counted = CountedShares.given(np.array([[[70, 30, 20, 180]] * 3]), neutral=1)
    unread, read = (np.eye(3, dtype=bool)[[0] * few + [1] * (100 - few)] for few in (2, 50))
    assert counted.of(unread).intervals[2, 1] > 0.9 > 0.2 > counted.of(read).intervals[2, 1]


def test_forty_texts_in_agreement_leave_doubt():
    counted = CountedShares.given(np.array([[[90, 10, 10, 90]] * 2]))
    assert counted.of(np.eye(2, dtype=bool)[[1] * 40]).intervals[0, 1] > 0.08


def test_no_name_repost_or_trend_gives_a_person_away(model):
    texts = [f"{row}号，王建国很糟糕，物流糟糕//@甲:私事" for row in range(79)] + ["满意"] * 41
    days = [date(2024, 5, 2)] * 39 + [date(2024, 5, 3)] * 40 + [date(2024, 5, 2)]
    comments = mood.Comments(texts, days + [date(2024, 5, 4)] * 40)
    [topic] = mood.build_report(comments, model, mood.ReportOptions(examples=1))["topics"]
    assert (topic["topic"], topic["trend"]) == ("物流", [])
    assert topic["examples"][0].endswith("物流糟糕")


def test_both_languages_have_every_phrase():
    assert phrases("zh").keys() == phrases("en").keys()


def test_the_page_is_self_contained_anonymous_and_keeps_text_as_text(
    model_folder, tmp_path, capsys
):
    texts, days = weekly_reviews()
    texts = [
        f"{text}<b>电话13800000{row:03}" if "糟糕" in text else text
        for row, text in enumerate(texts)
    ]
    texts[:3], days[3:17] = ["系统默认好评"] * 3, ["刚刚"] * 14
    table = pd.DataFrame({"时间": days, "班级": ["<script>一班", "二班"] * 480, "评论": texts})
    table.loc[100:107, "班级"], table.loc[200:206, "班级"] = "三班", "四班"
    table.loc[::12, "人工"] = ["差评" if "糟糕" in text else "好评" for text in texts[::12]]
    table.to_csv(tmp_path / "a.csv")

    def report(*flags):
        files = [f"--data={tmp_path}/a.csv", f"--out={tmp_path}/a.html", f"--model={model_folder}"]
        main(["report", *files, "--date_column=时间", "--group_column=班级", "--json", *flags])
        return json.loads(capsys.readouterr().out), (tmp_path / "a.html").read_text("utf-8")

    figures, page = report()
    assert (figures["texts"], figures["set_aside"], figures["undated"]) == (957, 3, 14)
    assert (figures["method"], len(figures["periods"])) == ("measured errors", 8)
    assert all(part in page for part in ("&lt;script&gt;一班", 'lang="zh"', figures["summary"][0]))
    assert not re.search("<script|三班|电话|(src|href)=", page)

    (tmp_path / "topics.txt").write_text("早餐", "utf-8")
    figures, page = report(
        "--label_column=人工", "--examples=1", "--language=en", f"--topics={tmp_path}/topics.txt"
    )
    assert (figures["method"], figures["labelled"]) == ("labelled rows", 79)
    assert "早餐，糟糕。&lt;b&gt;电话***" in page
    assert "Over time" in page
