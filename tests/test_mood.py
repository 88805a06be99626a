import re
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sentiment_zoo.data.cells import names_people
from sentiment_zoo.data.dates import read_dates

from sentiment_zoo import mood
from sentiment_zoo.cli import main
from sentiment_zoo.errors import InputError
from tests.samples import reviews


@pytest.mark.parametrize(
    "spelling",
    "2024-03-31|2024/3/31 9:05|2024年3月31日|２０２４.03.31|20240331|2024-03-31T23:00:00+08:00|"
    "45382.5|"
    "31/03/2024|3/31/2024 8:00|1711872000|1711818000000|Sun Mar 31 23:00:00 +0800 2024".split("|"),
)
def test_the_usual_spellings_of_a_date(spelling):
    assert read_dates([spelling, " ", "0001-01-01"], str) == [date(2024, 3, 31), None, None]


@pytest.mark.parametrize(
    ("cell", "message"),
    [("01/02/2024", "day from the month"), ("昨天", "'昨天' on 0"), ("2024-02-30", "Cannot read")],
)
def test_a_doubtful_date_is_not_guessed(cell, message):
    with pytest.raises(InputError, match=message):
        read_dates([cell], str)


def test_columns_of_people_are_told_from_columns_of_groups():
    assert all(map(names_people, ["买家昵称", "学生姓名", "用户ID", "User Name", "author"]))
    assert not any(map(names_people, ["门店", "用户类型", "会员等级", "班级"]))


@given(st.lists(st.integers(1, 25), min_size=1, max_size=6))
def test_no_small_group_is_shown_or_can_be_had_by_subtraction(sizes):
    groups = np.repeat(list("abcde ")[: len(sizes)], sizes).tolist()
    found = mood.by_group(np.ones((len(groups), 1), bool), groups, "class", min_size=10)
    assert all(part.texts >= 10 for part in found.parts)
    assert not (found.parts and 0 < found.hidden_texts < 10)
    assert sum(part.texts for part in found.parts) + found.hidden_texts == len(groups)


def test_periods_are_long_enough_to_read_and_intervals_are_wilsons():
    days = [date(2024, 1, 1) + timedelta(row // 10) for row in range(280)]
    weeks = mood.by_period(np.arange(280)[:, None] < 70, days, min_size=10)
    assert (weeks.by, [part.values for part in weeks.parts]) == ("week", [[1], [0], [0], [0]])
    assert weeks.parts[0].intervals[0] == pytest.approx((70 / (70 + 1.96**2), 1), abs=1e-4)


def test_the_page_is_self_contained_anonymous_and_keeps_text_as_text(model_folder, tmp_path):
    texts = reviews(400)[0]
    texts[:12] = [
        f"张三丰，糟糕{'！' * times}" for times in range(12)
    ]  # one person, repeating themselves
    groups = ["<script>一班"] * 200 + ["二班"] * 185 + ["三班"] * 8 + ["四班"] * 7
    days = pd.date_range("2024-01-01", periods=400, freq="6h")
    pd.DataFrame({"时间": days, "班级": groups, "评论": texts}).to_excel(tmp_path / "a.xlsx")
    files = ["--data", f"{tmp_path}/a.xlsx", "--out", f"{tmp_path}/a.html"]
    main(["report", f"--model={model_folder}", *files, "--date_column=时间", "--group_column=班级"])

    page = (tmp_path / "a.html").read_text("utf-8")
    assert all(part in page for part in ("&lt;script&gt;一班", "二班", "By month", "<svg"))
    assert not any(part in page for part in ("<script", "三班", "张三丰"))
    assert not re.search(r'(src|href)="(?!#)', page)
    negative, positive = re.findall(r"<section>.*?</section>", page, re.DOTALL)
    assert ("糟糕" in negative, "满意" in positive, "糟糕" in positive) == (True, True, False)
