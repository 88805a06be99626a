"""Tables written so that they open correctly in Excel, and so that text stays text."""

import csv
import itertools
import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from sentiment_zoo.atomic import replacing_file
from sentiment_zoo.data.cells import TypedCell
from sentiment_zoo.errors import InputError

Row = Sequence[str | float]

PROBABILITY_PREFIX = "probability_"
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl")

_FORMULA = re.compile(r"[\t\r]|\s*[=+@-]")
_NUMBER = re.compile(r"[+-]?\d*\.?\d+([eE][+-]?\d+)?")
_EXCEL_MAX_ROWS, _EXCEL_MAX_CELL = 1_048_576, 32_767
_EXCEL_EXACT_BELOW = 10**15


def write_table(path: Path, names: Sequence[str], rows: Iterable[Row]) -> None:
    """In the format of the path's suffix, a row at a time."""
    suffix = path.suffix.lower()
    with replacing_file(path) as draft:
        if suffix == ".xlsx":
            _write_workbook(draft, itertools.chain([names], rows))
            return
        # Without the byte-order mark, Chinese Excel reads a CSV as GBK.
        encoding = "utf-8" if suffix == ".jsonl" else "utf-8-sig"
        with draft.open("w", encoding=encoding, errors="replace", newline="") as file:
            if suffix == ".jsonl":
                write_json_lines(file, names, rows)
            else:
                write_delimited(file, names, rows, "\t" if suffix == ".tsv" else ",")


def write_soft_labels(
    path: Path, texts: Sequence[str], classes: Iterable[object], probabilities: np.ndarray
) -> None:
    names = ["text", *(f"{PROBABILITY_PREFIX}{name}" for name in classes)]
    rows = zip(texts, probabilities.tolist(), strict=True)
    write_table(path, names, ([text, *chances] for text, chances in rows))


def write_delimited(
    file: TextIO, names: Row, rows: Iterable[Row], delimiter: str = ",", line_end: str = "\r\n"
) -> None:
    writer = csv.writer(file, delimiter=delimiter, lineterminator=line_end)
    writer.writerows(map(as_inert_cell, row) for row in itertools.chain([names], rows))


def write_json_lines(file: TextIO, names: Sequence[str], rows: Iterable[Row]) -> None:
    for row in rows:
        record = dict(zip(names, map(_typed, row), strict=True))
        print(json.dumps(record, ensure_ascii=False, default=str), file=file)


def _typed(cell: str | float) -> Any:
    return cell.value if isinstance(cell, TypedCell) else cell


def as_inert_cell(cell: str | float) -> str | float:
    """An apostrophe in front stops a spreadsheet from running a text as a formula."""
    is_formula = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell


def from_inert_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and as_inert_cell(cell[1:]) == cell else cell


def _write_workbook(path: Path, rows: Iterable[Row]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()

    def as_workbook_cell(cell: str | float) -> object:
        value = _typed(cell)
        is_long_number = isinstance(value, int) and abs(value) >= _EXCEL_EXACT_BELOW
        if not (isinstance(value, str | list | dict) or is_long_number):
            return value
        writable = ILLEGAL_CHARACTERS_RE.sub(" ", str(cell)).encode(errors="replace").decode()
        text = WriteOnlyCell(sheet, writable)
        text.data_type = "s"  # or openpyxl would make a formula of "=..."
        return text

    try:
        for number, row in enumerate(rows, 1):
            if number > _EXCEL_MAX_ROWS or max(len(str(cell)) for cell in row) > _EXCEL_MAX_CELL:
                raise InputError(
                    f"A workbook holds {_EXCEL_MAX_ROWS:,} rows and {_EXCEL_MAX_CELL:,} characters "
                    f"a cell, and row {number:,} is past that. Write a .csv file."
                )
            sheet.append(list(map(as_workbook_cell, row)))
    finally:
        workbook.save(path)  # which also removes openpyxl's temporary file
