"""Splitting text into rows and cells, when neither the delimiter nor the quoting is known."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from sentiment_zoo.data.cells import filled, is_known_name, may_name_texts, repeat
from sentiment_zoo.data.text_files import MAX_LINE_CHARACTERS, TextFile
from sentiment_zoo.errors import InputError

Rows = Iterator[tuple[int, list[str]]]  # each with the line on which it starts
Reading = Callable[[], Rows]

_DELIMITERS = "\t,;|"

# Sentences seldom agree this well on their number of commas.
_REGULAR_SHARE, _REGULAR_ROWS = 0.9, 8


def split_delimited(file: TextFile, is_csv: bool) -> tuple[Reading, str]:
    """The reading whose rows agree best on a width, and its delimiter."""
    if hint := re.match(r"sep=(.)\r?\n", file.head):  # Excel's
        hinted = _split(file, hint[1])
        return lambda: ((line, row) for line, row in hinted() if line > 1), hint[1]

    head = list(io.StringIO(file.head, newline=""))

    def fit(mark: str) -> float:
        readings = {False, '"' in file.head}
        return max(_measure(_parse(head, mark, quoted, strict=False))[0] for quoted in readings)

    fits = {mark: fit(mark) for mark in _DELIMITERS if mark in file.head}
    delimiter = max(fits, key=fits.__getitem__, default=",")
    if fits.get(delimiter):
        reading = _split(file, delimiter)
        first_rows = [row for _, (_, row) in zip(head, reading(), strict=False)]
        if delimiter == "\t" or _are_cells(first_rows, is_csv):
            return reading, delimiter
    if is_csv:  # one column, whose texts may be quoted or may not
        pieces = _split(file, ",")
        return lambda: ((line, [",".join(row)] if row else []) for line, row in pieces()), ","
    return partial(whole_lines, file), "\t"


def whole_lines(file: TextFile) -> Rows:
    texts = (line.rstrip("\r\n") for line in file)
    return enumerate(([text] if text else [] for text in texts), 1)


def usual_width(rows: Iterable[list[str]]) -> tuple[int, float]:
    """The commonest width among the rows that are not blank, and the share that have it."""
    return _commonest(Counter(len(row) for row in rows if filled(row)))


def _commonest(widths: Counter[int]) -> tuple[int, float]:
    width, count = max(widths.items(), key=lambda item: item[::-1], default=(1, 0))
    return width, count / max(widths.total(), 1)


def _measure(rows: Rows) -> tuple[float, int]:
    """How well the rows agree on a width above 1, and their number."""
    widths = Counter(len(row) if any(map(str.strip, row)) else 0 for _, row in rows)
    count = widths.total()
    del widths[0]
    width, share = _commonest(widths)
    return share if width > 1 else 0.0, count


def _are_cells(rows: list[list[str]], is_csv: bool) -> bool:
    """Whether these are a table's cells, and not sentences cut at their commas."""
    wide = [row for row in rows if len(row) > 1]
    if not wide or any(map(is_known_name, wide[0])):
        return bool(wide)
    is_regular = _measure(enumerate(rows))[0] > _REGULAR_SHARE and len(wide) >= _REGULAR_ROWS
    if is_regular and (is_csv or any(map(may_name_texts, wide[0]))):
        return True
    return any(
        repeat(column) or 2 * sum(map(str.isdigit, column)) >= len(column)
        for column in zip(*wide, strict=False)
    )


def _split(file: TextFile, delimiter: str) -> Reading:
    """Quoting cannot be assumed: without it, a text that opens with `"` would swallow rows."""
    raw = partial(_parse, file, delimiter, quoted=False)
    if not any('"' in line for line in file):
        return raw
    padded = f'{delimiter} "' in file.head
    quoted = partial(_parse, file, delimiter, quoted=True, padded=padded)
    try:
        quoted_fit, quoted_count = _measure(quoted())
    except _StrayQuoteError as error:
        if _quotes_some_cells(file, delimiter):
            raise InputError(
                f"The row that starts on line {error.line} of {file.name} has a quotation mark "
                'that is not closed, or one inside a quoted cell that is not doubled ("").'
            ) from error
        return raw
    if quoted_fit == 1 and _quotes_some_cells(file, delimiter):
        return quoted
    raw_fit, raw_count = _measure(raw())
    if raw_fit > quoted_fit > 0:
        return raw
    swallows_lines = raw_fit == quoted_fit > 0 and quoted_count < raw_count
    return raw if swallows_lines and (delimiter == "\t" or _all_labelled(raw, quoted)) else quoted


def _all_labelled(raw: Reading, quoted: Reading) -> bool:
    """Whether every line, even inside quotation marks, has a label of its own at the same end."""

    def labelled_at(end: int) -> bool:
        known = {hash(row[end]) for _, row in quoted() if row}
        return all(hash(row[end]) in known or row[end].isdigit() for _, row in raw() if row)

    return labelled_at(0) or labelled_at(-1)


def _quotes_some_cells(file: TextFile, delimiter: str) -> bool:
    """Whether a cell is quoted because it has to be: it holds the delimiter."""
    mark = re.escape(delimiter)
    cell = re.compile(rf'(^|{mark})"[^"{mark}]*{mark}[^"]*"({mark}|\r?$)')
    return delimiter != "\t" and any(map(cell.search, file))


class _StrayQuoteError(Exception):
    def __init__(self, line: int) -> None:
        self.line = line


def _parse(
    lines: Iterable[str], delimiter: str, quoted: bool, strict: bool = True, padded: bool = False
) -> Rows:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    reader = csv.reader(
        lines,
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=padded or (quoted and not strict),
        strict=strict,
    )
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise _StrayQuoteError(line) from error
