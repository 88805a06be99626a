"""Finding where a table starts, below any title, and whether it starts with a header."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sentiment_zoo.data.cells import (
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
    for index in top[top.index(first) + 1 :][:2]:  # A title may also be a caption and its value.
        is_wider = len(filled(rows[index])) > len(filled(rows[first]))
        names_a_column = known_names(index) or any(map(may_name_texts, rows[index]))
        if is_wider and names_a_column and not known_names(first):
            return Start(index, True)
    if known_names(first) or (width > 1 and _reads_as_header(rows[first], rows[first + 1 :])):
        return Start(first, True)
    if len(rows[top[0]]) == 1 and known_names(top[0]):  # one column, with delimiters in its texts
        return Start(top[0], True)
    return Start(0, False)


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
