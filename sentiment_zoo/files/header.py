"""Finding a table's header: the row near the top that is unlike the rows below it."""

import re
import statistics
from collections.abc import Callable, Sequence

from sentiment_zoo.files.evidence import (
    are_codes_or_classes,
    filled,
    has_grammar,
    is_code_or_class,
    repeat,
)
from sentiment_zoo.files.names import LABELS, TEXTS, is_named, plain_name

ROWS_READ = 200
_MAX_TITLE_ROWS = 20
_PROSE = re.compile(r"[，。！]|[^?？:：]{20}$|[了很太][^?？:：]{3,}$")
_ENDS_A_TITLE = re.compile(r"\s*$|# |sep=")
# What all of a column's cells may have, and its name lack.
_TRAITS: list[Callable[[str], object]] = [
    has_grammar,
    *(re.compile(kind).search for kind in (r"\d", "[!-~]", "[\u4e00-\u9fff]", ".{9}")),
]


def find_header(rows: Sequence[list[str]], given_names: Sequence[str] = ()) -> int | None:
    """The header's index, if there is one. Only rows above a header are ever taken for a title."""
    given = {plain_name(name) for name in given_names if not name.isdecimal()} - {""}
    sizes = [len(filled(row)) for row in rows]
    usual_size = statistics.median_high([size for size in sizes if size] or [0])
    candidates = {}
    for index, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        votes = _votes(row, [other for other in rows[index + 1 :] if other != row], given)
        if votes < 0 and sizes[index] >= max(usual_size, 2):
            break  # The data has begun.
        # One vote is a hunch, unless it comes from a row that names every one of several columns.
        is_header = votes > 1 or (votes == 1 and sizes[index] >= max(usual_size, 2))
        if is_header and (max(sizes) > 1 or _may_be_a_title(rows[:index])):
            candidates[index] = votes + sizes[index]
    return max(candidates, key=candidates.__getitem__, default=None)


def column_names(rows: Sequence[list[str]], header: int | None, width: int) -> list[str]:
    """The header's names, or else the columns' numbers."""
    if header is None:
        return [str(number + 1) for number in range(width)]
    return [name.strip() for name in rows[header]]


def _may_be_a_title(rows: Sequence[list[str]]) -> bool:
    """In a single column, any line could be a text, so a title is set apart and is no sentence."""
    lines = ["".join(row) for row in rows] or [""]
    return _ENDS_A_TITLE.match(lines[-1]) is not None and not any(map(has_grammar, lines))


def _votes(row: list[str], below: Sequence[list[str]], given: set[str]) -> int:
    """The cells that read as their columns' names, less those that read as their values."""
    if filled(row) == [str(number) for number in range(len(filled(row)))]:  # as pandas names them
        return 2 * len(filled(row))
    columns = (filled(other[at] for other in below if at < len(other)) for at in range(len(row)))
    return sum(
        _vote(cell.strip(), column, given)
        for cell, column in zip(row, columns, strict=True)
        if cell.strip()
    )


def _vote(cell: str, column: list[str], given: set[str]) -> int:
    if plain_name(cell) in given or is_named(cell, TEXTS, LABELS):
        return 2
    if _shape(cell) in map(_shape, column):
        return -1
    if is_code_or_class(cell) or not column:
        return 0
    if are_codes_or_classes(column):
        return 1
    if _PROSE.search(cell):
        return -1
    lacks_a_trait = any(all(map(has, column)) and not has(cell) for has in _TRAITS)
    return int(repeat(column) or (lacks_a_trait and len(column) > 5))


def _shape(cell: str) -> str:
    return re.sub(r"-?\d+", "0", cell)
