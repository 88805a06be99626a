"""How a text file is laid out: its delimiter, its header and its width."""

import itertools
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sentiment_zoo.errors import InputError
from sentiment_zoo.files.evidence import are_codes_or_classes, are_sentences, filled
from sentiment_zoo.files.header import ROWS_READ, column_names, find_header
from sentiment_zoo.files.quoting import WHOLE_LINES, Dialect, split_blocks
from sentiment_zoo.files.text_files import TextFile


class Layout(NamedTuple):
    dialect: Dialect
    names: list[str]
    title_lines: int = 0
    lines_above_rows: int = 0
    ends_in_text: bool = True  # so that a row's surplus cells are pieces of that text


def find_layout(file: TextFile, given_names: Sequence[str]) -> Layout:
    """The delimiter is the one that cuts the first rows most evenly, unless it cuts sentences."""
    top = file.head.partition("\n")[0]
    dialects = [Dialect(mark, top.count(mark) == top.count(f"{mark} ") > 0) for mark in "\t,;|"]
    heads = {dialect: _head(file, dialect) for dialect in dialects}
    dialect = max(heads, key=lambda one: _evenness(list(heads[one].values())))
    head = heads[dialect]
    if not _are_cells(list(head.values()), dialect, file.suffix, given_names):
        dialect = Dialect(",") if file.suffix == ".csv" else WHOLE_LINES
        head = {at: [dialect.delimiter.join(row)] for at, row in _head(file, dialect).items()}

    lines_above, rows = list(head), list(head.values())
    header = find_header(rows, given_names)
    start = 0 if header is None else header + 1
    if start == len(rows):
        raise InputError(f"{file.name} has a header but no rows.")
    body = list(filter(filled, rows[start:]))
    widths = Counter(len(row) for row in body if len(row) > 1)
    width = min((width for width in widths if widths[width] >= len(body) / 10), default=1)
    names = column_names(rows, header, width)
    ends_in_text = _ends_in_text(body, len(names))
    if not ends_in_text and body and all(filled(row[len(names) :]) for row in body):
        raise InputError(
            f"The header of {file.name} is short: it has {len(names)} names, and the rows have "
            f"{width} cells. Add the missing names."
        )
    return Layout(dialect, names, lines_above[header or 0], lines_above[start], ends_in_text)


def _head(file: TextFile, dialect: Dialect) -> dict[int, list[str]]:
    """The first rows, by the number of lines above each."""
    return dict(itertools.islice(next(split_blocks(file.pieces(), dialect)).rows(), ROWS_READ))


def _evenness(rows: list[list[str]]) -> tuple[float, int]:
    """The share of the rows that have the commonest width above 1, and that width."""
    widths = Counter(len(row) for row in rows if filled(row))
    shares = [(count / widths.total(), width) for width, count in widths.items() if width > 1]
    return max(shares, default=(0, 1))


def _are_cells(
    rows: list[list[str]], dialect: Dialect, suffix: str, given_names: Sequence[str]
) -> bool:
    """Sentences cut at commas have no header, no even width, and no column of codes or classes."""
    header = find_header(rows, given_names)
    if header is not None:
        return len(rows[header]) > 1
    wide = [row for row in rows if len(row) > 1]
    if 2 * len(wide) <= len(list(filter(filled, rows))):
        return False
    columns = [*zip(*wide, strict=False), [row[-1] for row in wide]]
    has_classes = any(3 * len(set(cells)) <= len(set(map(tuple, wide))) for cells in columns)
    share, width = _evenness(rows)
    is_even = share > 0.9 and len(wide) > 3 and (width > 2 or suffix == ".csv")
    return (
        dialect.delimiter == "\t"
        or is_even
        or has_classes
        or any(map(are_codes_or_classes, columns))
    )


def _ends_in_text(rows: list[list[str]], width: int) -> bool:
    """Whether the last column, and no other, can hold sentences."""
    earlier = list(itertools.zip_longest(*rows, fillvalue=""))[: width - 1]
    last = [row[-1] for row in rows]
    return width == 1 or not (any(map(are_sentences, earlier)) or are_codes_or_classes(last))
