"""Text with a row a line: cells between commas, tabs, semicolons or bars, or just one text."""

import io
import itertools
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from sentiment_zoo.errors import InputError
from sentiment_zoo.files.evidence import filled
from sentiment_zoo.files.layout import Layout
from sentiment_zoo.files.quoting import Block, split_blocks
from sentiment_zoo.files.table import Part
from sentiment_zoo.files.text_files import TextFile


def delimited_parts(file: TextFile, layout: Layout) -> Iterator[Part]:
    pieces, line = file.pieces(), layout.lines_above_rows + 1
    first = io.StringIO(next(pieces), newline="")
    for _ in range(layout.lines_above_rows):
        first.readline()
    for block in split_blocks(itertools.chain([first.read()], pieces), layout.dialect):
        yield _parse(block, layout, line, file.name)
        line += block.text.count("\n") or block.text.count("\r")


def _parse(block: Block, layout: Layout, line: int, source: str) -> Part:
    names, (delimiter, is_padded) = layout.names, layout.dialect
    if block.is_broken:
        line += block.text.count("\n", 0, block.well_quoted_up_to)
        raise InputError(
            f"The row that starts on line {line} of {source} has a quotation mark that is not "
            'closed, or one inside a quoted cell that is not doubled ("").'
        )
    if not is_padded:
        with suppress(pa.ArrowInvalid):  # Arrow takes only rows of one width.
            return _parse_even_rows(block, names, line)
    width, rows, lines = len(names), [], []
    for above, row in block.rows():
        if len(row) > width and filled(row[width:]):
            if not layout.ends_in_text:
                raise InputError(
                    f"Line {line + above} of {source} has {len(row)} cells, and not {width}. "
                    f"Put quotation marks around a text that holds {delimiter!r}."
                )
            row[width - 1] = delimiter.join(row[width - 1 :])
        rows.append(row[:width] + [""] * (width - len(row)))
        lines.append(line + above)
    columns = [pa.array(cells, pa.string()) for cells in zip(*rows, strict=True)]
    return Part(pa.record_batch(columns, names), np.array(lines))


def _parse_even_rows(block: Block, names: list[str], line: int) -> Part:
    content, quote = block.text.encode(), '"' if block.is_quoted else False
    reading = csv.ReadOptions(column_names=names, block_size=len(content) + 1, use_threads=False)
    parsing = csv.ParseOptions(
        delimiter=block.dialect.delimiter,
        quote_char=quote,
        newlines_in_values=True,
        ignore_empty_lines=False,
    )
    types = csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()))
    table = csv.read_csv(pa.BufferReader(content), reading, parsing, types)
    (batch,) = table.combine_chunks().to_batches()
    heights = np.ones(len(batch), int)
    for column in batch.columns if quote else []:
        heights += pc.count_substring(column, "\n").to_numpy()
    return Part(batch, line + np.cumsum(heights) - heights)
