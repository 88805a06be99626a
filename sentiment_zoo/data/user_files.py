"""Texts, with or without labels, from a user's file."""

import ast
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from sentiment_zoo.data.dataset import Dataset
from sentiment_zoo.errors import InputError
from sentiment_zoo.files.class_folders import read_class_folder
from sentiment_zoo.files.columns import Columns
from sentiment_zoo.files.evidence import filled
from sentiment_zoo.files.formats import open_table
from sentiment_zoo.files.sources import STANDARD_INPUT
from sentiment_zoo.files.text_tables import TextTable

# How pandas, R, databases and Excel write a value that is missing.
_MISSING = frozenset(["", "nan", "na", "n/a", "#n/a", "<na>", "null", "\\n"])
_MAX_LIST_CHARACTERS = 10_000
_LINES_SHOWN = 5

logger = logging.getLogger(__name__)


@contextmanager
def open_texts(
    source: str | Path,
    text_column: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    other_columns: Sequence[str | None] = (),
) -> Iterator[TextTable]:
    """A file, a folder with a file per class, or `"-"` for standard input."""
    if source != STANDARD_INPUT and (folder := Path(source).expanduser()).is_dir():
        yield read_class_folder(folder, text_column, sheet, encoding)
        return
    given_names = list(filter(None, [text_column, *other_columns]))
    with open_table(source, sheet, encoding, given_names) as table:
        yield TextTable.of(table, text_column)


def read_texts(
    source: str | Path,
    text_column: str | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
) -> list[str]:
    """Read one text for each row of a file.

    Args:
        source: Whatever `read_labelled` takes, or a file with a text a line.
        text_column, sheet, encoding: As for `read_labelled`.

    Returns:
        The texts, in order. That of a blank row or a repeated header is empty.

    Raises:
        InputError: If the file cannot be read, or its texts' column is in doubt.
    """
    with open_texts(source, text_column, sheet, encoding) as table:
        texts = [text for batch, _ in table.parts() for text in table.texts(batch).to_pylist()]
    table.log_reading(len(texts))
    return texts


def read_labelled(
    path: str | Path,
    text_column: str | None = None,
    label_column: str | None = None,
    label_separator: str | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Dataset:
    """Read the rows that have both a text and a label, and log what was read and skipped.

    Args:
        path: A CSV, TSV, Excel, Parquet, JSON or fastText file, which may be gzipped; a folder
            with a file per class; or `"-"`, for standard input.
        text_column: A name, or a number from 1. By default it is worked out.
        label_column: Likewise.
        label_separator: Splits a cell into several labels. A cell such as `["a", "b"]` needs none.
        sheet: A workbook's sheet, if several are filled.
        encoding: A text file's encoding. UTF-8, GBK, Big5 and UTF-16 need not be named.

    Returns:
        The texts, and their labels as strings or as lists.

    Raises:
        InputError: If the file cannot be read, has no such rows, or a column is in doubt.
    """
    with open_texts(path, text_column, sheet, encoding, [label_column]) as table:
        columns, lines = table.whole()
    if label_column is None:
        labels = columns.choose_labels(table.text_column)
    elif (labels := columns.find(label_column, "--label_column")) == table.text_column:
        raise InputError(f"Column {table.names[labels]!r} cannot hold both texts and labels.")
    data = labelled_rows(table, columns, lines, [labels])
    cells = [cell for (cell,) in data.labels]
    if label_separator:
        return Dataset(data.texts, [filled(cell.split(label_separator)) for cell in cells])
    lists = {cell: found for cell in set(cells) if (found := _as_list(cell)) is not None}
    return Dataset(data.texts, [list(lists.get(c, [c])) for c in cells] if lists else cells)


def labelled_rows(
    table: TextTable, columns: Columns, lines: list[int], label_columns: Sequence[int]
) -> Dataset:
    """The rows that have a text and a cell in each label column. The others are logged."""
    labels = zip(*(map(str.strip, columns.cells[at]) for at in label_columns), strict=True)
    data = Dataset(columns.cells[table.text_column], list(labels))
    usable = [
        bool(text.strip()) and not any(map(_is_missing, cells))
        for text, cells in zip(data.texts, data.labels, strict=True)
    ]
    table.log_reading(sum(usable), label_columns)
    if skipped := [str(line) for line, kept in zip(lines, usable, strict=True) if not kept]:
        shown = ", ".join(skipped[:_LINES_SHOWN]) + (", ..." if skipped[_LINES_SHOWN:] else "")
        logger.warning(f"Skipped {len(skipped):,} with no text or no label (line {shown}).")
    if not any(usable):
        raise InputError(f"{columns.source} has no row with both a text and a label.")
    return data.where(usable)


def _as_list(cell: str) -> list[object] | None:
    """The labels in a cell that holds a list, as JSON or pandas writes one."""
    if cell.startswith("[") and len(cell) < _MAX_LIST_CHARACTERS:
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            labels = ast.literal_eval(cell)
            if isinstance(labels, list) and all(isinstance(x, str | int | float) for x in labels):
                return labels
    return None


def labels_in(cell: str) -> list[object]:
    """Return a cell's labels: none if it is missing, and several if it holds a list."""
    return [] if _is_missing(cell) else _as_list(cell.strip()) or [cell.strip()]


def _is_missing(cell: str) -> bool:
    return cell.strip().lower() in _MISSING
