"""Excel files in which text stays text, and numbers and dates keep their types."""

import re
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.writer.excel import ExcelWriter

from sentiment_zoo.errors import InputError
from sentiment_zoo.files.cells import as_string, as_values

_MAX_ROWS, _MAX_COLUMNS, _MAX_CELL = 1_048_576, 16_384, 32_767
_EXACT_BELOW = 10**15
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_OPENS_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")  # Excel reads _x0041_ as A.


def write_workbook(path: Path, batches: Iterable[pa.RecordBatch]) -> None:
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()

    def as_cell(value: Any, row_number: int) -> Any:
        if _keeps_its_type(value):
            return value
        text = _OPENS_AN_ESCAPE.sub("_x005F_", _NOT_IN_XML.sub(" ", as_string(value)))
        if len(text) > _MAX_CELL:
            raise _too_large(row_number)
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"  # or openpyxl would make a formula of "=..."
        return cell

    try:
        for number, row in enumerate(_rows(batches), 1):
            if number > _MAX_ROWS or len(row) > _MAX_COLUMNS:
                raise _too_large(number)
            cells = [as_cell(value, number) for value in row]
            with _temporary_files_in(path.parent) if number == 1 else nullcontext():
                sheet.append(cells)
        # Not `workbook.save`, which leaves the archive open if the disk is full.
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            ExcelWriter(workbook, archive).write_data()
    except BaseException:
        with suppress(Exception):  # Left open, it would fail again, noisily, when collected.
            sheet.close()
        raise


def _rows(batches: Iterable[pa.RecordBatch]) -> Iterator[Sequence[Any]]:
    for number, batch in enumerate(batches):
        if number == 0:
            yield batch.schema.names
        yield from zip(*map(as_values, batch.columns), strict=True)


def _keeps_its_type(value: Any) -> bool:
    """Excel would round a long id, and has no time zones."""
    if isinstance(value, int | Decimal):
        return -_EXACT_BELOW < value < _EXACT_BELOW
    if isinstance(value, datetime | time):
        return value.tzinfo is None
    return value is None or isinstance(value, float | date | timedelta)


@contextmanager
def _temporary_files_in(folder: Path) -> Iterator[None]:
    """With a sheet's first row, openpyxl opens a temporary file, which a kill would leave."""
    usual, tempfile.tempdir = tempfile.tempdir, str(folder)
    try:
        yield
    finally:
        tempfile.tempdir = usual


def _too_large(row_number: int) -> InputError:
    return InputError(
        f"A workbook holds {_MAX_ROWS:,} rows, {_MAX_COLUMNS:,} columns and {_MAX_CELL:,} "
        f"characters a cell, and row {row_number:,} is past that. Write a .csv file."
    )
