"""A user's file as rows of strings, whatever its format. No cell is reinterpreted."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from sentiment_zoo.data.delimited import split_delimited
from sentiment_zoo.data.texts import is_missing, read_text_file
from sentiment_zoo.errors import InputError

_WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}
_JSON = {".jsonl", ".ndjson", ".json"}


@dataclass(frozen=True)
class Table:
    """Rows are as the file has them: blank ones are kept, and their widths may differ."""

    path: Path
    rows: list[list[str]]
    line_numbers: list[int]
    has_header: bool = False  # True only when the format says so
    delimiter: str | None = None


def read_table(path: str | Path) -> Table:
    path = Path(path)
    suffix = path.suffix.lower()
    read = _read_workbook if suffix in _WORKBOOKS else _read_json if suffix in _JSON else _read_text
    table = read(path)
    if not any(cell.strip() for row in table.rows for cell in row):
        raise InputError(f"{path} is empty.")
    return table


class TypedCell(str):
    """A number, date or other value, read as a string, that can be written back as it was."""

    value: Any


def _as_cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():  # Workbooks hold every number as a float.
        value = int(value)
    if isinstance(value, list | dict):
        cell = TypedCell(json.dumps(value, ensure_ascii=False))
    else:
        cell = TypedCell("" if is_missing(value) else value)
    cell.value = value
    return cell


def _read_workbook(path: Path) -> Table:
    try:
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
            sheets = {
                name: workbook.get_sheet_by_name(name, load_merged_cells=False)
                for name in workbook.sheet_names
            }
    except CalamineError as error:
        raise InputError(f"{path} is not a workbook that can be read: {error}") from error
    filled = {name: sheet for name, sheet in sheets.items() if sheet.start is not None}
    if len(filled) > 1:
        raise InputError(
            f"{path} has data on several sheets ({', '.join(filled)}). Save the one to read alone."
        )
    for sheet in filled.values():
        rows = [list(map(_as_cell, row)) for row in sheet.to_python()]
        first_line = sheet.start[0] + 1 if sheet.start else 1
        return Table(path, rows, list(range(first_line, first_line + len(rows))))
    return Table(path, [], [])


def _read_json(path: Path) -> Table:
    """JSON Lines, or one array of objects."""
    text = read_text_file(path)
    if text.lstrip().startswith("["):
        records = dict(enumerate(_parse_json(text, path, 1), 1))
    else:
        lines = enumerate(text.split("\n"), 1)
        records = {
            number: _parse_json(line, path, number) for number, line in lines if line.strip()
        }
    for number, record in records.items():
        if not isinstance(record, dict):
            raise InputError(f'Record {number} of {path} is not an object such as {{"text": ...}}.')
    if len(records) == 1 and all(isinstance(value, list | dict) for value in record.values()):
        raise InputError(f"{path} holds one nested object. Save one object per row instead.")
    names = list({name: None for record in records.values() for name in record})
    rows = [[_as_cell(record.get(name)) for name in names] for record in records.values()]
    return Table(path, [names, *rows], [0, *records], has_header=True)


def _parse_json(text: str, path: Path, first_line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise InputError(f"Line {line} of {path} is not valid JSON: {error.msg}.") from error


def _read_text(path: Path) -> Table:
    rows, delimiter = split_delimited(read_text_file(path), path)
    return Table(path, list(rows.values()), list(rows), delimiter=delimiter)
