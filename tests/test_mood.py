import re
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentiment_zoo import mood
from sentiment_zoo.cli import main
from tests.samples import reviews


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
    days = [*pd.date_range("2024-01-01", periods=386, freq="6h"), *["刚刚", "3月5日"] * 7]
    pd.DataFrame({"时间": days, "班级": groups, "评论": texts}).to_excel(tmp_path / "a.xlsx")
    files = ["--data", f"{tmp_path}/a.xlsx", "--out", f"{tmp_path}/a.html"]
    main(["report", f"--model={model_folder}", *files, "--date_column=时间", "--group_column=班级"])

    page = (tmp_path / "a.html").read_text("utf-8")
    assert all(part in page for part in ("&lt;script&gt;一班", "二班", "By month", "<svg"))
    assert re.search(r"no usable date[^.]*\s14\.", page)
    assert not any(part in page for part in ("<script", "三班", "张三丰"))
    assert not re.search(r'(src|href)="(?!#)', page)
    negative, positive = re.findall(r"<section>.*?</section>", page, re.DOTALL)
    assert ("糟糕" in negative, "满意" in positive, "糟糕" in positive) == (True, True, False)
