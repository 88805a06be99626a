"""Telling a file's format, from its first bytes and its name."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from sentiment_zoo.errors import InputError
from sentiment_zoo.files.cells import as_string
from sentiment_zoo.files.delimited import delimited_parts
from sentiment_zoo.files.json_files import JSON_OPENING, read_json
from sentiment_zoo.files.layout import Layout, find_layout
from sentiment_zoo.files.quoting import WHOLE_LINES
from sentiment_zoo.files.sources import Source, open_source
from sentiment_zoo.files.table import BATCH_ROWS, Part, Table
from sentiment_zoo.files.text_files import TextFile
from sentiment_zoo.files.workbooks import read_workbook

_WORKBOOK_OPENINGS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__([^\s,]+)(?:\s|$)")
_MARKUP = re.compile(r"\s*<(\?xml|!doctype|html|table|meta)", re.IGNORECASE)


@contextmanager
def open_table(
    path: str | Path,
    sheet: str | None = None,
    encoding: str | None = None,
    given_names: Sequence[str] = (),
) -> Iterator[Table]:
    """A file, or `"-"`. Column names that the user has given help to find its header."""
    with open_source(path) as source:
        with source.open() as file:
            opening = file.read(4)
        if opening in _WORKBOOK_OPENINGS:
            yield read_workbook(source, sheet, given_names)
        elif sheet is not None or source.suffix in (".xlsx", ".xlsm", ".xls", ".ods"):
            raise InputError(
                f"{source.name} is not a workbook, and has no sheets. "
                "If it is text, end its name in .csv or .txt."
            )
        elif opening == b"PAR1" or source.suffix == ".parquet":
            yield Table(source.name, lambda: _parquet_parts(source))
        else:
            yield _read_text(TextFile(source, encoding), given_names)


def _read_text(file: TextFile, given_names: Sequence[str]) -> Table:
    if not file.head.strip():
        raise InputError(f"{file.name} is empty.")
    if _MARKUP.match(file.head):
        raise InputError(f"{file.name} is HTML or XML. Save its table as CSV or .xlsx.")
    if file.suffix in (".jsonl", ".ndjson", ".json") or JSON_OPENING.match(file.head):
        return read_json(file)
    if _FASTTEXT_LABEL.search(file.head.lstrip().partition("\n")[0]):
        return Table(file.name, lambda: _fasttext_parts(file))
    layout = find_layout(file, given_names)
    return Table(file.name, lambda: delimited_parts(file, layout), layout.title_lines)


def _fasttext_parts(file: TextFile) -> Iterator[Part]:
    for batch, numbers in delimited_parts(file, Layout(WHOLE_LINES, ["line"])):
        lines = batch.column(0).to_pylist()
        found = map(_FASTTEXT_LABEL.findall, lines)
        labels = [as_string(some) if len(some) > 1 else "".join(some) for some in found]
        texts = [_FASTTEXT_LABEL.sub("", line).strip() for line in lines]
        yield Part(pa.record_batch({"label": labels, "text": texts}), numbers)


def _parquet_parts(source: Source) -> Iterator[Part]:
    above = 0
    with source.open() as file:
        try:
            for batch in parquet.ParquetFile(file, pre_buffer=False).iter_batches(BATCH_ROWS):
                yield Part(batch, np.arange(len(batch)) + above + 1)
                above += len(batch)
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"{source.name} is not Parquet, or is damaged: {error}") from error
