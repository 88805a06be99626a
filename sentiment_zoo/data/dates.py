"""A column of dates, as people and programs write them."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone

from sentiment_zoo.data.cells import MISSING
from sentiment_zoo.errors import InputError

_YEAR_FIRST = re.compile(r"(\d{4})\s*[-/.年]\s*(\d\d?)(?:\s*[-/.月]\s*(\d\d?)(?!\d)|月?$)")
_COMPACT = re.compile(r"(19\d\d|20\d\d)(\d\d)(\d\d)(?:\d{6})?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)")
_UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")
_EXCEL_SERIAL, _EXCEL_EPOCH = re.compile(r"([345]\d{4})(?:\.\d+)?"), date(1899, 12, 30)
_YEARS = range(1800, 2200)
_CHINA = timezone(timedelta(hours=8))
_NO_DATE = re.compile(r"(nat|none|-)$|0000-00-00|0001-01-01|9999-12-31")  # Databases fill these in.


def read_dates(cells: Sequence[str], where: Callable[[int], str]) -> list[date | None]:
    """None where a date is missing. `where` names a row's place in the file."""
    cells = [unicodedata.normalize("NFKC", cell).strip() for cell in cells]
    year_last = [found for found in map(_YEAR_LAST.match, cells) if found]
    day_first, month_first = (any(int(one[part]) > 12 for one in year_last) for part in (1, 2))
    if year_last and day_first == month_first:
        raise InputError(
            f"Cannot tell the day from the month in dates such as {year_last[0][0]}. "
            "Write them as 2024-03-31."
        )

    def read(row: int, cell: str) -> date | None:
        if cell.lower() in MISSING or _NO_DATE.match(cell.lower()):
            return None
        with suppress(ValueError):
            if (day := _as_date(cell, day_first)).year in _YEARS:
                return day
        raise InputError(
            f"Cannot read the date {cell[:30]!r} on {where(row)}. Write it as 2024-03-31."
        )

    return [read(row, cell) for row, cell in enumerate(cells)]


def _as_date(cell: str, day_first: bool) -> date:
    if found := _YEAR_FIRST.match(cell) or _COMPACT.fullmatch(cell):
        return date(*(int(part or 1) for part in found.groups()))
    if found := _YEAR_LAST.match(cell):
        first, second, year = map(int, found.groups())
        return date(year, second, first) if day_first else date(year, first, second)
    if found := _UNIX_TIME.fullmatch(cell):
        return datetime.fromtimestamp(int(found[1]), _CHINA).date()
    if found := _EXCEL_SERIAL.fullmatch(cell):
        return _EXCEL_EPOCH + timedelta(int(found[1]))
    return datetime.strptime(cell, "%a %b %d %H:%M:%S %z %Y").date()  # as Weibo's API gives them
