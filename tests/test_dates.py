from datetime import date

import pytest

from sentiment_zoo.files.dates import read_dates

LAST_OF_MARCH = (
    "2024-03-31|2024/3/31 9:05|2024年3月31日|２０２４.03.31|20240331|20240331 10:00|202403311000|"
    "20240331.0|45382.5|31/03/2024|3/31/2024 8:00|Mar 31, 2024|31 March 2024 9:00 PM|31-Mar-2024|"
    "发布于 2024-03-31 21:00 上海|2024年3月31日 下午3:00"
)
ONE_INSTANT = (
    "1711818000|1711818000000|1711818000.5|2024-03-30T17:00:00Z|2024-03-30T17:00:00.000Z|"
    "2024-03-31T01:00:00+08:00|2024-03-30 12:00:00-05:00|20240330T170000Z|2024-03-30 17:00 UTC|"
    "Sun Mar 31 01:00:00 +0800 2024|Sat Mar 30 17:00:00 +0000 2024|Sat, 30 Mar 2024 17:00:00 GMT|"
    "Sun Mar 31 2024 01:00:00 GMT+0800 (中国标准时间)|Mar 30, 2024 5:00 PM UTC"
)


@pytest.mark.parametrize("spelling", f"{LAST_OF_MARCH}|{ONE_INSTANT}".split("|"))
def test_the_usual_spellings_of_a_day(spelling):
    assert read_dates([spelling]) == [date(2024, 3, 31)]


@pytest.mark.parametrize("spelling", ["202403", "2024-03", "2024年3月", "March 2024"])
def test_a_month_is_its_first_day(spelling):
    assert read_dates([spelling]) == [date(2024, 3, 1)]


def test_a_date_that_cannot_be_placed_is_counted_and_not_guessed(caplog):
    unplaced = ["5分钟前", "昨天 20:00", "3月5日", "Mar 5", "2024-02-30", "0001-01-01", "", "2024"]
    assert read_dates([*unplaced, "2024-03-05"]) == [None] * 8 + [date(2024, 3, 5)]
    assert "8 rows have no usable date" in caplog.text


def test_the_column_says_whether_days_or_months_come_first(caplog):
    assert read_dates(["01/02/2024", "13/02/2024"])[0] == date(2024, 2, 1)
    assert read_dates(["01/02/2024", "02/13/2024"])[0] == date(2024, 1, 2)
    assert read_dates(["01/02/2024"]) == [None]
    assert "day from the month" in caplog.text
