"""A table together with the column that holds its texts."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from sentiment_zoo.errors import InputError
from sentiment_zoo.files.columns import Columns
from sentiment_zoo.files.table import MAX_CHARACTERS, Part, Table

_SAMPLE_ROWS = 5_000

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class TextTable:
    table: Table
    names: list[str]
    text_column: int

    @classmethod
    def of(cls, table: Table, text_column: str | None = None) -> Self:
        """Unless the texts' column is named, the table's first rows decide which it is."""
        first = next(table.parts(), None)
        sample = table.columns([first._replace(batch=first.batch[:_SAMPLE_ROWS])] if first else [])
        if text_column is None:
            return cls(table, sample.names, sample.choose_texts())
        return cls(table, sample.names, sample.find(text_column, "--text_column"))

    @classmethod
    def in_memory(cls, name: str, columns: Mapping[str, Sequence[str]]) -> Self:
        """From columns of strings, one of which is called `text`."""
        batch = pa.record_batch({key: pa.array(columns[key], pa.string()) for key in columns})
        return cls.of(replace(Table.of(name, batch), may_repeat_header=False), "text")

    def texts(self, batch: pa.RecordBatch) -> pa.Array:
        return self.table.strings(batch, self.text_column)

    def parts(self) -> Iterator[Part]:
        """The table's parts, up to any text that is too long."""
        for batch, lines in self.table.parts():
            lengths = pc.utf8_length(self.texts(batch)).to_numpy()
            if lengths.max() > MAX_CHARACTERS:
                raise InputError(
                    f"The text on line {lines[lengths.argmax()]} of {self.table.name} has "
                    f"{lengths.max():,} characters; the limit is {MAX_CHARACTERS:,}."
                )
            yield Part(batch, lines)

    def check(self) -> int:
        """Find any row that cannot be read, and count the rows."""
        return self.table.checked_rows or sum(len(batch) for batch, _ in self.parts())

    def whole(self) -> tuple[Columns, list[int]]:
        """Every cell as a string, and the line on which each row starts."""
        parts = list(self.parts())
        return self.table.columns(parts), [line for _, lines in parts for line in lines.tolist()]

    def log_reading(self, rows: int, label_columns: Sequence[int] = ()) -> None:
        if self.table.title_lines:
            logger.info(f"Took {self.table.name} up to line {self.table.title_lines} for a title.")
        labels = ", ".join(repr(self.names[column]) for column in label_columns)
        logger.info(
            f"Read {rows:,} rows of {self.table.name}: texts from column "
            f"{self.names[self.text_column]!r}" + (f", labels from {labels}." if labels else ".")
        )
