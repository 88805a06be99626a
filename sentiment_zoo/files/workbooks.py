"""Excel and OpenDocument files."""

import re
import zipfile
from collections.abc import Sequence
from datetime import date, datetime, time
from typing import IO, Any

import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from sentiment_zoo.errors import InputError
from sentiment_zoo.files.archives import check_unpacked_size
from sentiment_zoo.files.cells import as_column, as_string, common_type, type_of
from sentiment_zoo.files.header import ROWS_READ, column_names, find_header
from sentiment_zoo.files.sources import Source
from sentiment_zoo.files.table import Table

MAX_UNPACKED_BYTES = 1_000_000_000
MAX_CELLS = 30_000_000

# An address with a value after it: formatting alone takes no room.
_FILLED_CELL = re.compile(rb"""\sr=["']([A-Z]{1,3})(\d{1,9})["'][^<>]{0,200}(?<!/)>""")


def read_workbook(source: Source, sheet_name: str | None, given_names: Sequence[str]) -> Table:
    """The named sheet, or else the only one that is visible and filled."""
    with source.open() as file:
        try:
            if zipfile.is_zipfile(file):
                check_unpacked_size(file, MAX_UNPACKED_BYTES, source.name)
                _check_area(file, source.name)
            file.seek(0)
            sheet = _choose_sheet(CalamineWorkbook.from_filelike(file), sheet_name, source.name)
        except (CalamineError, zipfile.BadZipFile, RuntimeError) as error:
            raise InputError(
                f"{source.name} is not a workbook that can be read ({error}). "
                "If it is a zip archive, unpack it first."
            ) from error
    rows = [list(map(_plain, row)) for row in sheet.to_python()]
    top = [list(map(as_string, row)) for row in rows[:ROWS_READ]]
    header = find_header(top, given_names)
    start, above = 0 if header is None else header + 1, sheet.start[0] if sheet.start else 0
    columns = list(map(_column, zip(*rows[start:], strict=True)))
    batch = pa.record_batch(columns, column_names(top, header, len(columns)) if columns else [])
    return Table.of(source.name, batch, above + start + 1, above + header if header else 0)


def _choose_sheet(workbook: CalamineWorkbook, wanted: str | None, name: str) -> CalamineSheet:
    visible = [
        one.name for one in workbook.sheets_metadata if one.visible == SheetVisibleEnum.Visible
    ]
    if wanted is not None and wanted not in workbook.sheet_names:
        raise InputError(f"{name} has no sheet {wanted!r}. Its sheets: {', '.join(visible)}.")
    titles = [wanted] if wanted else visible or workbook.sheet_names
    sheets = [workbook.get_sheet_by_name(title, load_merged_cells=False) for title in titles]
    filled = [sheet for sheet in sheets if sheet.start is not None]
    if len(filled) > 1:
        listed = ", ".join(sheet.name for sheet in filled)
        raise InputError(f"{name} has data on several sheets ({listed}). Name one with --sheet.")
    if not filled:
        raise InputError(f"{name} is empty.")
    return filled[0]


def _plain(value: Any) -> Any:
    """Workbooks hold every number as a float, and a missing value as an empty string."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    return None if value == "" else value


def _column(values: Sequence[Any]) -> pa.Array:
    types = set(map(type_of, values))
    if datetime in types:  # A time of midnight is read as a bare date.
        values = [datetime.combine(one, time()) if type(one) is date else one for one in values]
        types.discard(date)
    return as_column(values, common_type(types - {int} if float in types else types))


def _check_area(file: IO[bytes], name: str) -> None:
    """calamine makes room for the whole rectangle, so one stray cell could take 500 GB."""
    cells = 0
    with zipfile.ZipFile(file) as archive:
        for member in archive.namelist():
            rows = columns = 0
            with archive.open(member) as sheet:
                while piece := sheet.read(1 << 20) + sheet.readline(256):
                    for letters, row in set(_FILLED_CELL.findall(piece)):
                        rows, columns = max(rows, int(row)), max(columns, _column_number(letters))
                    if cells + rows * columns > MAX_CELLS:
                        raise InputError(
                            f"{name} reaches row {rows:,} and column {columns:,}; the limit is "
                            f"{MAX_CELLS:,} cells. Delete any stray cell, or save it as CSV."
                        )
            cells += rows * columns


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))
