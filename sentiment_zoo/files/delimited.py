"""Text whose cells stand between commas, tabs, semicolons or bars."""

import io
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from sentiment_zoo.errors import InputError
from sentiment_zoo.files.evidence import are_codes_or_classes, are_sentences, filled
from sentiment_zoo.files.header import ROWS_READ, find_header
from sentiment_zoo.files.quoting import Block, split_blocks
from sentiment_zoo.files.table import Part, Table, column_names
from sentiment_zoo.files.text_files import TextFile

_DELIMITERS = "\t,;|"


def read_delimited(file: TextFile, given_names: Sequence[str]) -> Table | None:
    """The table, or None if the lines are texts and not rows."""
    heads = {mark: _head(file, mark) for mark in _DELIMITERS}
    opening, numbered = max(heads.values(), key=lambda head: _regularity(head[1]))
    if is_one_column := not _are_cells(
        [row for _, row in numbered], opening.delimiter, given_names
    ):
        if file.suffix != ".csv":
            return None
        opening, numbered = heads[","]
        numbered = [(above, [",".join(row)]) for above, row in numbered]
    rows = [row for _, row in numbered]
    header = find_header(rows, given_names)
    start = 0 if header is None else header + 1
    if start == len(rows):
        return Table(file.name, lambda: iter([]))
    body = list(filter(filled, rows[start:]))
    width = 1 if is_one_column else min(_usual_widths(body), default=1)
    names = column_names(rows, header, width)
    ends_in_text = _ends_in_text(body, len(names))
    if len(names) < width and not ends_in_text and all(filled(r[len(names) :]) for r in body):
        raise InputError(
            f"The header of {file.name} is short: it has {len(names)} names, and the rows have "
            f"{width} cells. Add the missing names."
        )

    def parts() -> Iterator[Part]:
        pieces, line = file.pieces(), numbered[start][0] + 1
        first = io.StringIO(next(pieces), newline="")
        below_header = itertools.chain(["".join(itertools.islice(first, line - 1, None))], pieces)
        for block in split_blocks(below_header, opening.delimiter, opening.is_padded):
            yield _parse(block, names, ends_in_text, line, file.name)
            line += block.text.count("\n") or block.text.count("\r")

    return Table(file.name, parts, numbered[header][0] if header else 0)


def _head(file: TextFile, delimiter: str) -> tuple[Block, list[tuple[int, list[str]]]]:
    top = file.head.partition("\n")[0]
    is_padded = top.count(delimiter) == top.count(f"{delimiter} ") > 0
    # The empty piece after a long head shows that the file goes on.
    pieces = [file.head, ""] if file.is_long else [file.head]
    block = next(split_blocks(pieces, delimiter, is_padded), Block("", delimiter, False, 0))
    return block, list(itertools.islice(block.rows(), ROWS_READ))


def _regularity(numbered: list[tuple[int, list[str]]]) -> tuple[float, int]:
    """The share of the rows that have the commonest width above 1, and that width."""
    widths = Counter(len(row) for _, row in numbered if filled(row))
    shares = [(count / widths.total(), width) for width, count in widths.items() if width > 1]
    return max(shares, default=(0, 1))


def _usual_widths(rows: list[list[str]]) -> list[int]:
    widths = Counter(map(len, rows))
    return [width for width, count in widths.items() if width > 1 and count >= len(rows) / 10]


def _are_cells(rows: list[list[str]], delimiter: str, given_names: Sequence[str]) -> bool:
    """Whether these are a table's cells, and not sentences cut at their commas."""
    header = find_header(rows, given_names)
    if header is not None and len(rows[header]) > 1:
        return True
    wide = [row for row in rows if len(row) > 1]
    if 2 * len(wide) <= len(list(filter(filled, rows))):
        return False
    columns = [*zip(*wide, strict=False), [row[-1] for row in wide]]
    has_classes = any(3 * len(set(cells)) <= len(set(map(tuple, wide))) for cells in columns)
    return delimiter == "\t" or has_classes or any(map(are_codes_or_classes, columns))


def _ends_in_text(rows: list[list[str]], width: int) -> bool:
    """Whether only the last column can hold sentences, so that surplus cells are pieces of it."""
    earlier = list(itertools.zip_longest(*rows, fillvalue=""))[: width - 1]
    last = [row[-1] for row in rows]
    return width == 1 or not (any(map(are_sentences, earlier)) or are_codes_or_classes(last))


def _parse(block: Block, names: list[str], ends_in_text: bool, line: int, source: str) -> Part:
    if block.is_broken:
        line += block.text.count("\n", 0, block.well_quoted_up_to)
        raise InputError(
            f"The row that starts on line {line} of {source} has a quotation mark that is not "
            'closed, or one inside a quoted cell that is not doubled ("").'
        )
    if not block.is_padded:
        with suppress(pa.ArrowInvalid):  # Arrow takes only rows of one width.
            return _parse_even_rows(block, names, line)
    width, rows, lines = len(names), [], []
    for above, row in block.rows():
        if len(row) > width and filled(row[width:]):
            if not ends_in_text:
                raise InputError(
                    f"Line {line + above} of {source} has {len(row)} cells, and not {width}. "
                    f"Put quotation marks around a text that holds {block.delimiter!r}."
                )
            row[width - 1] = block.delimiter.join(row[width - 1 :])
        rows.append(row[:width] + [""] * (width - len(row)))
        lines.append(line + above)
    columns = [pa.array(cells, pa.string()) for cells in zip(*rows, strict=True)]
    return Part(pa.record_batch(columns, names), np.array(lines))


def _parse_even_rows(block: Block, names: list[str], line: int) -> Part:
    content, quote = block.text.encode(), '"' if block.is_quoted else False
    reading = csv.ReadOptions(column_names=names, block_size=len(content) + 1, use_threads=False)
    parsing = csv.ParseOptions(
        delimiter=block.delimiter,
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
