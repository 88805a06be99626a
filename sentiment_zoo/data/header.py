"""Finding where a table starts, below any title, and whether it starts with a header."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sentiment_zoo.data.cells import (
    TEXT_NAMES,
    are_numeric,
    filled,
    is_known_name,
    may_name_texts,
    mean_length,
    plain_name,
    repeat,
)
from sentiment_zoo.data.labels import label_key

_MAX_TITLE_ROWS = 20
_MAX_LABEL_LENGTH = 12
_PROSE = re.compile("[，。！]")


class Start(NamedTuple):
    row: int
    is_header: bool


def find_start(rows: Sequence[list[str]], width: int, expected_names: Sequence[str]) -> Start:
    """`width` is the rows' usual one, and `expected_names` are column names that the user gave."""
    given = {plain_name(name) for name in expected_names if not name.isdecimal()} - {""}
    top = [index for index, row in enumerate(rows) if filled(row)][:_MAX_TITLE_ROWS]

    def known_names(index: int) -> int:
        return sum(is_known_name(cell) or plain_name(cell) in given for cell in rows[index])

    if sure := [index for index in top if known_names(index) > 1]:
        return Start(sure[0], True)
    # A title fills one cell. Unless that is the table's whole width, a header comes below it.
    first = next((index for index in top if len(filled(rows[index])) >= min(width, 2)), top[0])
    for index in [] if known_names(first) else top[top.index(first) + 1 :][:2]:
        if _heads_texts(rows[index], above=rows[first], below=rows[index + 1 :]):
            return Start(index, True)
    if known_names(first) or (width > 1 and _reads_as_header(rows[first], rows[first + 1 :])):
        return Start(first, True)
    if len(rows[top[0]]) == 1 and known_names(top[0]):  # one column, with delimiters in its texts
        return Start(top[0], True)
    return Start(0, False)


def _heads_texts(row: list[str], above: list[str], below: Sequence[list[str]]) -> bool:
    """Whether this is the header, below a title that could pass for a row."""
    spare = len(filled(row)) - len(filled(above))
    return any(
        (spare >= 0 if plain_name(cell) in TEXT_NAMES else spare > 0 and may_name_texts(cell))
        and not any(cell in other for other in below)
        for cell in row
    )


def _reads_as_header(first: list[str], rest: Sequence[list[str]]) -> bool:
    """Whether a row is unlike the rest in all their columns of numbers or of labels."""
    if first == [str(number) for number in range(len(first))]:  # as pandas numbers its columns
        return True
    unlike = []
    for index, cell in enumerate(first):
        column = filled([row[index] for row in rest if index < len(row)])
        if not (column and cell.strip()):
            continue
        if are_numeric(column):
            unlike.append(not are_numeric([cell]))
        elif repeat(column) and mean_length(column) < _MAX_LABEL_LENGTH:
            is_new = label_key(cell) not in map(label_key, column)  # or the one row of its class
            unlike.append(is_new and not any(map(_PROSE.search, first)))
    return all(unlike) if unlike else any(map(may_name_texts, first))
