"""Texts, with or without labels, from a user's file."""

import ast
import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from sentiment_zoo.console import say
from sentiment_zoo.data.cells import MISSING, filled, plain_name
from sentiment_zoo.data.class_folders import read_class_folder
from sentiment_zoo.data.columns import Sheet
from sentiment_zoo.data.dataset import Dataset
from sentiment_zoo.data.delimited import Rows
from sentiment_zoo.data.tables import STANDARD_INPUT, Table, open_table
from sentiment_zoo.data.texts import MAX_CHARACTERS
from sentiment_zoo.errors import InputError

_MAX_LIST_CHARACTERS = 10_000
_LINES_SHOWN = 5
_PART_SIZE, _CELL_OVERHEAD, _MIN_PART_ROWS = 4_000_000, 30, 100


@dataclass(frozen=True)
class Sheets:
    """A file's rows, a part at a time, each with the index of the texts' column.

    The first part decides on the header and that column.
    """

    table: Table
    text_column: str | None
    other_columns: Sequence[str] = ()
    part_size: float = _PART_SIZE

    def __iter__(self) -> Iterator[tuple[Sheet, int]]:
        parts = _parts(self.table.rows(), self.part_size, self.table.has_header)
        names = [*filter(None, [self.text_column, *self.other_columns])]
        first = Sheet.of(iter(next(parts)), self.table, names)
        column = first.text_column(self.text_column)
        for sheet in itertools.chain([first], map(first.holding, parts)):
            sheet = sheet.squared(column)
            for text, line in zip(sheet.column(column), sheet.line_numbers, strict=True):
                if len(text) > MAX_CHARACTERS:
                    raise InputError(
                        f"The text on line {line} of {sheet.source} has {len(text):,} characters; "
                        f"the limit is {MAX_CHARACTERS:,}."
                    )
            yield sheet, column

    def whole(self) -> tuple[Sheet, int]:
        return next(iter(replace(self, part_size=math.inf)))


def _parts(rows: Rows, size: float, keep_blank_end: bool) -> Iterator[list[tuple[int, list[str]]]]:
    """Lists of about `size` characters. Editors add blank lines at a text file's end."""
    part: list[tuple[int, list[str]]] = []
    held = 0
    for line, row in rows:
        part.append((line, row))
        held += sum(map(len, row)) + _CELL_OVERHEAD * len(row)
        if held >= size and len(part) >= _MIN_PART_ROWS and filled(row):
            yield part
            part, held = [], 0
    while part and not (keep_blank_end or filled(part[-1][1]) or part[-1][1] == [""]):
        part.pop()
    yield part


@contextmanager
def open_sheets(
    source: str | Path, text_column: str | None = None, other_columns: Sequence[str] = ()
) -> Iterator[Sheets]:
    """A file, a folder with a file per class, or `"-"` for standard input."""
    if source != STANDARD_INPUT and (folder := Path(source).expanduser()).is_dir():
        yield Sheets(read_class_folder(folder, text_column), None)
        return
    with open_table(source) as table:
        yield Sheets(table, text_column, other_columns)


def read_sheet(
    source: str | Path, text_column: str | None = None, other_columns: Sequence[str] = ()
) -> tuple[Sheet, int]:
    """All of a file's rows, and the index of the column that holds their texts."""
    with open_sheets(source, text_column, other_columns) as sheets:
        return sheets.whole()


def read_texts(source: str | Path, text_column: str | None = None) -> list[str]:
    """The texts of any file that `read_labelled` takes, or of one with a text a line."""
    sheet, column = read_sheet(source, text_column)
    say_what_was_read(sheet, len(sheet.rows), column)
    return sheet.column(column)


def say_what_was_read(sheet: Sheet, rows: int, texts: int, labels: Sequence[int] = ()) -> None:
    if sheet.title_lines:
        say(f"Took {sheet.source} up to line {sheet.title_lines} for a title.")
    label_names = ", ".join(repr(sheet.names[column]) for column in labels)
    say(
        f"Read {rows:,} rows of {sheet.source}: texts from column {sheet.names[texts]!r}"
        + (f", labels from {label_names}." if labels else ".")
    )


def read_labelled(
    path: str | Path,
    text_column: str | None = None,
    label_column: str | None = None,
    label_separator: str | None = None,
) -> Dataset:
    """The rows that have both a text and a label. What was read and skipped is reported.

    Args:
        path: A CSV, TSV, Excel, JSON Lines or fastText file; a folder with a file per class;
            or `"-"`, for standard input.
        text_column: A name, or a number from 1. By default it is worked out.
        label_column: Likewise.
        label_separator: Splits a cell into several labels. A cell such as `["a", "b"]` needs none.
    """
    sheet, texts = read_sheet(path, text_column, [label_column] if label_column else [])
    labels = sheet.label_column(label_column, texts)
    if labels == texts:
        raise InputError(
            f"Column {sheet.names[texts]!r} cannot hold both the texts and the labels."
        )
    cells = Dataset(sheet.column(texts), [cell.strip() for cell in sheet.column(labels)])
    data = cells.where(usable_rows(sheet, texts, [labels]))
    if label_separator:
        return Dataset(data.texts, [filled(cell.split(label_separator)) for cell in data.labels])
    lists = [_as_list(cell) for cell in data.labels]
    if all(found is None for found in lists):
        return data
    pairs = zip(lists, data.labels, strict=True)
    return Dataset(data.texts, [[cell] if found is None else found for found, cell in pairs])


def usable_rows(sheet: Sheet, texts: int, labels: Sequence[int]) -> list[bool]:
    """Mark the rows with a text and every label, and report the others."""
    header = list(map(plain_name, sheet.names))

    def is_usable(row: list[str]) -> bool:
        # Files joined end to end repeat their header.
        if plain_name(row[labels[0]]) == header[labels[0]] and list(map(plain_name, row)) == header:
            return False
        labelled = all(row[column].strip().lower() not in MISSING for column in labels)
        return labelled and bool(row[texts].strip())

    usable = list(map(is_usable, sheet.rows))
    say_what_was_read(sheet, sum(usable), texts, labels)
    if skipped := [line for line, kept in zip(sheet.line_numbers, usable, strict=True) if not kept]:
        lines = ", ".join(map(str, skipped[:_LINES_SHOWN])) + ", ..." * (
            len(skipped) > _LINES_SHOWN
        )
        say(f"Skipped {len(skipped):,} with no text or no label (line {lines}).")
    if not any(usable):
        raise InputError(f"{sheet.source} has no row with both a text and a label.")
    return usable


def _as_list(cell: str) -> list[object] | None:
    """The labels in a cell that holds a list, as JSON or pandas writes one."""
    if not (cell.startswith("[") and len(cell) < _MAX_LIST_CHARACTERS):
        return None
    try:
        labels = ast.literal_eval(cell)
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return None
    return (
        labels
        if isinstance(labels, list)
        and all(isinstance(label, str | int | float) for label in labels)
        else None
    )
