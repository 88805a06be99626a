"""Texts, with or without labels, from a user's file."""

import ast
from collections.abc import Sequence
from pathlib import Path

from sentiment_zoo.console import say
from sentiment_zoo.data.cells import plain_name
from sentiment_zoo.data.columns import Sheet
from sentiment_zoo.data.dataset import Dataset
from sentiment_zoo.data.tables import read_table
from sentiment_zoo.data.texts import MAX_CHARACTERS
from sentiment_zoo.errors import InputError

# How pandas, R, databases and Excel write a label that is missing.
_NO_LABEL = {"", "nan", "na", "n/a", "#n/a", "<na>", "null", "\\n"}
_MAX_LIST_CHARACTERS = 10_000
_LINES_SHOWN = 5


def read_sheet(
    path: str | Path, text_column: str | None = None, other_columns: Sequence[str] = ()
) -> tuple[Sheet, int]:
    """A file's rows, and the index of the column that holds their texts."""
    sheet = Sheet.of(read_table(path), [*filter(None, [text_column, *other_columns])])
    column = sheet.text_column(text_column)
    sheet = sheet.squared(column)
    for text, line in zip(sheet.column(column), sheet.line_numbers, strict=True):
        if len(text) > MAX_CHARACTERS:
            raise InputError(
                f"The text on line {line} of {path} has {len(text):,} characters; "
                f"the limit is {MAX_CHARACTERS:,}."
            )
    return sheet, column


def read_labelled(
    path: str | Path,
    text_column: str | None = None,
    label_column: str | None = None,
    label_separator: str | None = None,
) -> Dataset:
    """The rows that have both a text and a label. What was read and skipped is reported.

    Args:
        path: A CSV, TSV, Excel or JSON Lines file.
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
        return Dataset(data.texts, [cell.split(label_separator) for cell in data.labels])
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
        labelled = all(row[column].strip().lower() not in _NO_LABEL for column in labels)
        return labelled and bool(row[texts].strip())

    usable = list(map(is_usable, sheet.rows))
    label_names = ", ".join(repr(sheet.names[column]) for column in labels)
    say(
        f"Read {sum(usable):,} rows of {sheet.path}: "
        f"texts from column {sheet.names[texts]!r}, labels from {label_names}."
    )
    if skipped := [line for line, kept in zip(sheet.line_numbers, usable, strict=True) if not kept]:
        lines = ", ".join(map(str, skipped[:_LINES_SHOWN])) + ", ..." * (
            len(skipped) > _LINES_SHOWN
        )
        say(f"Skipped {len(skipped):,} with no text or no label (line {lines}).")
    if not any(usable):
        raise InputError(f"{sheet.path} has no row with both a text and a label.")
    return usable


def _as_list(cell: str) -> list[object] | None:
    """The labels in a cell that holds a list, as JSON or pandas writes one."""
    if not (cell.startswith("[") and len(cell) < _MAX_LIST_CHARACTERS):
        return None
    try:
        labels = ast.literal_eval(cell)
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return None
    return labels if all(isinstance(label, str | int | float) for label in labels) else None
