"""A table, whatever format it came from."""

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sentiment_zoo.errors import InputError
from sentiment_zoo.files.cells import as_strings
from sentiment_zoo.files.columns import Columns

MAX_CHARACTERS = 200_000  # in one text
BATCH_ROWS = 20_000
_PADDING = ' \t"\ufeff'


class Part(NamedTuple):
    batch: pa.RecordBatch
    lines: np.ndarray  # on which each row starts


@dataclass(frozen=True)
class Table:
    """Every row below the header, blank ones included. `parts` reads them afresh each time."""

    name: str
    parts: Callable[[], Iterator[Part]]
    title_lines: int = 0
    checked_rows: int | None = None  # their number, if opening the table checked them all
    may_repeat_header: bool = True

    @classmethod
    def of(cls, name: str, batch: pa.RecordBatch, first_line: int = 1, titles: int = 0) -> Self:
        """A table that is already in memory."""
        lines = np.arange(len(batch)) + first_line
        spans = [slice(start, start + BATCH_ROWS) for start in range(0, len(batch), BATCH_ROWS)]
        return cls(name, lambda: (Part(batch[span], lines[span]) for span in spans), titles)

    def columns(self, parts: Sequence[Part]) -> Columns:
        """These parts' cells as strings. A repeated header's are blank."""
        if not parts:
            raise InputError(f"{self.name} is empty, or has a header but no rows.")
        names = parts[0].batch.schema.names
        cells = ([self.strings(batch, at) for batch, _ in parts] for at in range(len(names)))
        return Columns(self.name, names, [pa.chunked_array(one).to_pylist() for one in cells])

    def strings(self, batch: pa.RecordBatch, column: int) -> pa.Array:
        """A column as strings. Files joined end to end repeat their header, which is left blank."""
        cells = as_strings(batch.column(column))

        def repeats_name(at: int) -> pa.Array:
            return pc.equal(
                pc.utf8_trim(as_strings(batch.column(at)), _PADDING), batch.field(at).name
            )

        has_header = self.may_repeat_header and not batch.field(column).name.isdecimal()
        if not (has_header and repeats_name(column).true_count):
            return cells
        is_header = functools.reduce(pc.and_, map(repeats_name, range(batch.num_columns)))
        return pc.if_else(is_header, "", cells)
