"""Texts, with or without labels, from a user's file."""

import json
from collections.abc import Sequence
from pathlib import Path

from sentiment_zoo.console import say
from sentiment_zoo.data.columns import Sheet
from sentiment_zoo.data.dataset import Dataset
from sentiment_zoo.data.tables import read_table
from sentiment_zoo.data.texts import MAX_CHARACTERS
from sentiment_zoo.errors import InputError

# How pandas, R, databases and Excel write a label that is missing.
_NO_LABEL = {"", "nan", "NaN", "NA", "N/A", "#N/A", "<NA>", "NULL", "null", "\\N"}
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
        label_separator: Splits a cell into several labels. So does a JSON list.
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
    lists = [_json_list(cell) for cell in data.labels]
    return data if None in lists else Dataset(data.texts, lists)


def usable_rows(sheet: Sheet, texts: int, labels: Sequence[int]) -> list[bool]:
    """Mark the rows with a text and every label, and report the others."""
    header = [name.casefold() for name in sheet.names]
    usable = [
        bool(row[texts].strip())
        and all(row[column].strip() not in _NO_LABEL for column in labels)
        and [cell.strip().casefold() for cell in row] != header  # as in files joined end to end
        for row in sheet.rows
    ]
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


def _json_list(cell: str) -> list[object] | None:
    try:
        return json.loads(cell) if cell.startswith("[") else None
    except ValueError:
        return None
