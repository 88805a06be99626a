"""A column of dates, as people and programs write them."""

import logging
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone

import pandas as pd

_YEAR_FIRST = re.compile(
    r"(?<!\d)(\d{4})\s*[-/.年]\s*(\d\d?)(?:\s*[-/.月]\s*(\d\d?)(?!\d)|\s*月?$)"
)
_COMPACT = re.compile(r"(19\d\d|20\d\d)(\d\d)(?:(\d\d)(?:\d{2,6}|[\sT].*)?)?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)")
_MONTH_NAME = re.compile(
    r"(?=.*\b\d{4}\b).*\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)", re.IGNORECASE
)
_TIME_IN_A_ZONE = re.compile(
    r"(?<=[\sT])(\d\d?)(?::|(?<=T\d\d))(\d\d)(?::?\d\d)?(?:\.\d+)?\s*([AP]M)?\s*"
    r"(?:(?:GMT|UTC)?([+-])(\d\d?):?(\d\d)?|Z|GMT|UTC)(?![\w:-])"
)
_TIME = re.compile(r"T?\d\d?:\d\d\S*(\s*[AP]M)?(\s*(GMT\S*|UTC\S*|CST|[+-]\d\S+))?|\(.*\)")
_UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3}){0,3}")
_EXCEL_SERIAL, _EXCEL_EPOCH = re.compile(r"[345]\d{4}"), date(1899, 12, 30)
_YEARS = range(1800, 2200)  # Databases fill in 0001-01-01 and 9999-12-31 for no date.
_CHINA = timezone(timedelta(hours=8))

logger = logging.getLogger(__name__)


def read_dates(cells: Sequence[str]) -> list[date | None]:
    """Read each cell's day, and log how many have none.

    Args:
        cells: Dates in any mixture of spellings. A month stands for its first day, and an
            instant, such as a Unix time or a time with a zone, for its day in China.

    Returns:
        The days, with None for a cell that cannot be placed, such as 3小时前 or one with no year.
    """
    spellings = {cell: unicodedata.normalize("NFKC", cell).strip() for cell in set(cells)}
    year_last = [found for found in map(_YEAR_LAST.match, spellings.values()) if found]
    day_first, month_first = (any(int(one[part]) > 12 for one in year_last) for part in (1, 2))
    if year_last and day_first == month_first:
        logger.warning(
            "Cannot tell the day from the month in these dates. Write them as 2024-03-31."
        )
    is_day_first = None if day_first == month_first else day_first

    days: dict[str, date] = {}
    for cell, spelling in spellings.items():
        with suppress(ValueError, OverflowError):
            day = _in_china(_written_day(spelling, is_day_first), spelling)
            if day.year in _YEARS:
                days[cell] = day
    if unplaced := [cell for cell in cells if cell not in days]:
        example = max(unplaced[:100], key=len)[:30]
        logger.warning(f"{len(unplaced):,} rows have no usable date, such as {example!r}.")
    return [days.get(cell) for cell in cells]


def _written_day(cell: str, is_day_first: bool | None) -> date:
    number = re.sub(r"^(\d{5,})\.\d+$", r"\1", cell)
    if found := _UNIX_TIME.fullmatch(number):
        return datetime.fromtimestamp(int(found[1]), _CHINA).date()
    if _EXCEL_SERIAL.fullmatch(number):
        return _EXCEL_EPOCH + timedelta(int(number))
    if (found := _YEAR_LAST.match(cell)) and is_day_first is not None:
        first, second, year = map(int, found.groups())
        return date(year, second, first) if is_day_first else date(year, first, second)
    if found := _COMPACT.fullmatch(number) or _YEAR_FIRST.search(cell):
        return date(*(int(part or 1) for part in found.groups()))
    if _MONTH_NAME.match(cell):
        return pd.Timestamp(_TIME.sub(" ", cell).strip(" ,")).date()
    raise ValueError(f"{cell!r} is no date.")


def _in_china(day: date, cell: str) -> date:
    """The day in China, if the cell gives a time in some zone on this day."""
    if not (found := _TIME_IN_A_ZONE.search(cell)):
        return day
    hour, minute, half, sign, zone_hours, zone_minutes = found.groups()
    hours = int(hour) % 12 + (12 if half == "PM" else 0) if half else int(hour)
    offset = timedelta(hours=int(zone_hours or 0), minutes=int(zone_minutes or 0))
    zone = timezone(-offset if sign == "-" else offset)
    instant = datetime(day.year, day.month, day.day, hours, int(minute), tzinfo=zone)
    return instant.astimezone(_CHINA).date()
