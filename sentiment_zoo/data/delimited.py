"""Splitting text into rows and cells, when neither the delimiter nor the quoting is known."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from sentiment_zoo.data.cells import filled, is_known_name, repeat
from sentiment_zoo.errors import InputError

Rows = dict[int, list[str]]  # by the line on which each row starts

_DELIMITERS = "\t,;|"

# Sentences never agree this well on their number of commas.
_REGULAR_SHARE, _REGULAR_ROWS = 0.9, 8


def split_delimited(text: str, path: Path) -> tuple[Rows, str]:
    """The reading whose rows agree best on a width, and its delimiter."""
    if hint := re.match(r"sep=(.)\r?\n", text):  # Excel's; the line stays, blank, to be counted
        return _split(text[5:], hint[1], path), hint[1]
    raw = {mark: _parse(text, mark, quoted=False) for mark in _DELIMITERS if mark in text}
    quoted = {mark: _parse(text, mark, quoted=True, strict=False) for mark in raw if '"' in text}
    fits = {mark: max(_fit(rows), _fit(quoted.get(mark, rows))) for mark, rows in raw.items()}
    delimiter = max(fits, key=fits.__getitem__, default=",")
    if fits.get(delimiter):
        rows = _split(text, delimiter, path)
        if delimiter == "\t" or _are_cells(rows):
            return rows, delimiter
    if path.suffix.lower() == ".csv":  # one column, whose texts may be quoted or may not
        return {line: [",".join(row)] for line, row in _split(text, ",", path).items()}, ","
    return {line: [row] for line, row in enumerate(_lines(text), 1)}, "\t"


def usual_width(rows: Iterable[list[str]]) -> tuple[int, float]:
    """The commonest width among the rows that are not blank, and the share that have it."""
    widths = Counter(len(row) for row in rows if filled(row))
    width, count = max(widths.items(), key=lambda item: item[::-1], default=(1, 0))
    return width, count / max(widths.total(), 1)


def _fit(rows: Rows) -> float:
    width, share = usual_width(rows.values())
    return share if width > 1 else 0.0


def _lines(text: str) -> list[str]:
    return [line.removesuffix("\n") for line in io.StringIO(text, newline=None)]


def _are_cells(rows: Rows) -> bool:
    """Whether these are a table's cells, and not sentences cut at their commas."""
    wide = [row for row in rows.values() if len(row) > 1]
    if not wide or any(map(is_known_name, wide[0])):
        return bool(wide)
    if _fit(rows) > _REGULAR_SHARE and len(wide) >= _REGULAR_ROWS:
        return True
    return any(
        repeat(column) or 2 * sum(map(str.isdigit, column)) >= len(column)
        for column in zip(*wide, strict=False)
    )


def _split(text: str, delimiter: str, path: Path) -> Rows:
    """Quoting cannot be assumed: without it, a text that opens with `"` would swallow rows."""
    raw = _parse(text, delimiter, quoted=False)
    try:
        quoted = _parse(text, delimiter, quoted=True)
    except _StrayQuoteError as error:
        if _quotes_some_cells(text, delimiter):
            raise InputError(
                f"The row that starts on line {error.line} of {path} has a quotation mark that is "
                'not closed, or one inside a quoted cell that is not doubled ("").'
            ) from error
        return raw
    if _fit(raw) > _fit(quoted) > 0:
        return raw
    swallows_lines = _fit(raw) == _fit(quoted) > 0 and len(quoted) < len(raw)
    return raw if swallows_lines and (delimiter == "\t" or _all_labelled(raw, quoted)) else quoted


def _all_labelled(raw: Rows, quoted: Rows) -> bool:
    """Whether every line, even inside quotation marks, has a label of its own at the same end."""

    def labelled_at(end: int) -> bool:
        known = {row[end] for row in quoted.values() if row}
        return all(row[end] in known or row[end].isdigit() for row in raw.values() if row)

    return labelled_at(0) or labelled_at(-1)


def _quotes_some_cells(text: str, delimiter: str) -> bool:
    """Whether a cell is quoted because it has to be: it holds the delimiter."""
    mark = re.escape(delimiter)
    cell = rf'(^|{mark})"[^"\n{mark}]*{mark}[^"\n]*"({mark}|\r?$)'
    return delimiter != "\t" and re.search(cell, text, re.MULTILINE) is not None


class _StrayQuoteError(Exception):
    def __init__(self, line: int) -> None:
        self.line = line


def _parse(text: str, delimiter: str, quoted: bool, strict: bool = True) -> Rows:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=quoted and f'{delimiter} "' in text,
        strict=strict,
    )
    rows: Rows = {}
    line = 1
    try:
        for row in reader:
            rows[line], line = row, reader.line_num + 1
    except csv.Error as error:
        raise _StrayQuoteError(line) from error
    return rows
