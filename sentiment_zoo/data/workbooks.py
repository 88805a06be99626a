"""Excel and OpenDocument files."""

import re
import zipfile
import zlib
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from sentiment_zoo.data.archives import check_unpacked_size
from sentiment_zoo.data.cells import as_cell
from sentiment_zoo.errors import InputError

MAX_UNPACKED_BYTES = 1_000_000_000
MAX_CELLS = 30_000_000

# An address with a value after it: formatting alone takes no room.
_FILLED_CELL = re.compile(rb"""\sr=["']([A-Z]{1,3})(\d{1,9})["'][^<>]{0,200}(?<!/)>""")


def read_workbook(path: Path) -> tuple[int, list[list[str]]]:
    """The one filled sheet: the number of its first row, and its rows."""
    try:
        if zipfile.is_zipfile(path):
            check_unpacked_size(path, MAX_UNPACKED_BYTES)
            _check_area(path)
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
            sheets = {
                name: workbook.get_sheet_by_name(name, load_merged_cells=False)
                for name in workbook.sheet_names
            }
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{path} is not a workbook that can be read: {error}") from error
    filled = {name: sheet for name, sheet in sheets.items() if sheet.start is not None}
    if len(filled) > 1:
        raise InputError(
            f"{path} has data on several sheets ({', '.join(filled)}). Save the one to read alone."
        )
    for sheet in filled.values():
        first_line = sheet.start[0] + 1 if sheet.start else 1
        return first_line, [list(map(as_cell, row)) for row in sheet.to_python()]
    return 1, []


def _check_area(path: Path) -> None:
    """calamine makes room for the whole rectangle, so one stray cell could take 500 GB."""
    cells = 0
    with zipfile.ZipFile(path) as archive:
        for member in archive.namelist():
            rows = columns = 0
            with archive.open(member) as file:
                while piece := file.read(1 << 20) + file.readline(256):
                    for letters, row in set(_FILLED_CELL.findall(piece)):
                        rows, columns = max(rows, int(row)), max(columns, _column_number(letters))
                    if cells + rows * columns > MAX_CELLS:
                        raise InputError(
                            f"{path} reaches row {rows:,} and column {columns:,}; the limit is "
                            f"{MAX_CELLS:,} cells. Delete any stray cell, or save it as CSV."
                        )
            cells += rows * columns


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))
