"""Tables written so that they open correctly in Excel, and so that text stays text."""

import codecs
import gzip
import itertools
import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from sentiment_zoo.atomic import replacing_file
from sentiment_zoo.files.cells import as_column, as_strings, as_values
from sentiment_zoo.files.names import PROBABILITY_PREFIX

BinaryFile = IO[bytes] | gzip.GzipFile

TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".xlsx", ".parquet", ".csv.gz", ".tsv.gz", ".jsonl.gz")

# Both Python and Arrow read these patterns.
_FORMULA = r"^(?:[\t\r]|[\s　]*[=+@-])"
_NUMBER = r"^[+-]?[0-9]*\.?[0-9]+([eE][+-]?[0-9]+)?$"


def write_table(path: Path, batches: Iterable[pa.RecordBatch]) -> None:
    """Write batches that share a schema, one at a time, in the format of the path's suffix."""
    name = path.name.lower()
    suffix = Path(name.removesuffix(".gz")).suffix
    with replacing_file(path) as draft:
        if suffix == ".xlsx":
            from sentiment_zoo.files.workbook_writing import write_workbook  # slow to import

            write_workbook(draft, batches)
            return
        with (gzip.open if name.endswith(".gz") else open)(draft, "wb") as file:
            if suffix == ".parquet":
                _write_parquet(file, batches)
            elif suffix == ".jsonl":
                write_json_lines(file, batches)
            else:
                file.write(codecs.BOM_UTF8)  # Without it, Chinese Excel reads a CSV as GBK.
                write_delimited(file, batches, "\t" if suffix == ".tsv" else ",", "\r\n")


def write_soft_labels(
    path: Path, texts: Sequence[str], classes: Iterable[object], probabilities: np.ndarray
) -> None:
    names = ["text", *(f"{PROBABILITY_PREFIX}{name}" for name in classes)]
    columns = [as_column(texts, pa.string()), *np.asarray(probabilities, float).T]
    write_table(path, [pa.record_batch(columns, names)])


def write_delimited(
    file: BinaryFile, batches: Iterable[pa.RecordBatch], delimiter: str, line_end: str
) -> None:
    """Arrow's own writer would quote every string, so its kernels join the cells."""

    def write_rows(columns: Sequence[pa.Array]) -> None:
        cells = [_as_safe_cells(column, delimiter) for column in columns]
        rows = pc.binary_join_element_wise(*cells, delimiter)
        joined = pc.binary_join(pa.ListArray.from_arrays([0, len(rows)], rows), line_end)
        file.write(joined[0].as_buffer())
        file.write(line_end.encode())

    for number, batch in enumerate(batches):
        if number == 0:
            write_rows([pa.array([name]) for name in batch.schema.names])
        if len(batch):
            write_rows(batch.columns)


def _as_safe_cells(column: pa.Array, delimiter: str) -> pa.Array:
    """Strings that a spreadsheet neither runs as formulas nor splits."""
    cells = as_strings(column)
    if pa.types.is_floating(column.type) or pa.types.is_integer(column.type):
        return cells
    if (is_formula := pc.match_substring_regex(cells, _FORMULA)).true_count:
        is_formula = pc.and_not(is_formula, pc.match_substring_regex(cells, _NUMBER))
        cells = pc.if_else(is_formula, pc.binary_join_element_wise("'", cells, ""), cells)
    if (needs_quotes := pc.match_substring_regex(cells, f'["\r\n{delimiter}]')).true_count:
        quoted = pc.binary_join_element_wise('"', pc.replace_substring(cells, '"', '""'), '"', "")
        cells = pc.if_else(needs_quotes, quoted, cells)
    return cells


def as_inert_cell(cell: str | float) -> str | float:
    """An apostrophe in front stops a spreadsheet from running a text as a formula."""
    is_formula = isinstance(cell, str) and re.match(_FORMULA, cell) and not re.match(_NUMBER, cell)
    return f"'{cell}" if is_formula else cell


def from_inert_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and as_inert_cell(cell[1:]) == cell else cell


def write_json_lines(file: BinaryFile, batches: Iterable[pa.RecordBatch]) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    for batch in batches:
        names = batch.schema.names
        rows = zip(*map(_json_values, batch.columns), strict=True)
        lines = (encode(dict(zip(names, row, strict=True))) + "\n" for row in rows)
        file.write("".join(lines).encode(errors="replace"))


def _json_values(column: pa.Array) -> list[Any]:
    if pa.types.is_floating(column.type):  # JSON has no NaN or infinity.
        column = pc.if_else(pc.is_finite(column), column, None)
    return as_values(column)


def _write_parquet(file: BinaryFile, batches: Iterable[pa.RecordBatch]) -> None:
    remaining = iter(batches)
    first = next(remaining)
    with parquet.ParquetWriter(file, first.schema) as writer:
        for batch in itertools.chain([first], remaining):
            writer.write_batch(batch)
