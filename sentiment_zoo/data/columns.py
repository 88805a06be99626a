"""Choosing which of a table's columns hold the texts and the labels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from sentiment_zoo.data.cells import (
    LABEL_NAMES,
    TEXT_NAMES,
    are_numeric,
    filled,
    may_name_texts,
    mean_length,
    plain_name,
    repeat,
)
from sentiment_zoo.data.delimited import Rows, usual_width
from sentiment_zoo.data.header import Start, find_start
from sentiment_zoo.data.labels import polarity_of
from sentiment_zoo.data.tables import Table
from sentiment_zoo.errors import InputError

_FEW_CLASSES = 10


@dataclass(frozen=True)
class Sheet:
    """A table's data rows, under a name for each column. With no header, the names are 1, 2, ..."""

    source: str
    names: list[str]
    rows: list[list[str]]
    line_numbers: list[int]
    delimiter: str | None
    title_lines: int

    @classmethod
    def of(cls, opening: Rows, table: Table, expected_names: Sequence[str] = ()) -> Self:
        """From the table's first rows, or all. The user's `expected_names` help spot a header."""
        numbered = list(opening)
        rows = [row for _, row in numbered]
        if not any(map(filled, rows)):
            raise InputError(f"{table.name} is empty.")
        width = usual_width(rows)[0]
        start = Start(0, True) if table.has_header else find_start(rows, width, expected_names)
        if start.is_header:
            names = [name.strip() for name in rows[start.row]]
        else:
            names = [str(number) for number in range(1, width + 1)]
        titles = [line for line, row in numbered[: start.row] if filled(row)]
        empty = cls(table.name, names, [], [], table.delimiter, max(titles, default=0))
        sheet = empty.holding(numbered[start.row + start.is_header :])
        if not sheet.rows:
            raise InputError(f"{table.name} has a header but no rows.")
        return sheet

    def holding(self, numbered: Iterable[tuple[int, list[str]]]) -> Self:
        """The same columns over other rows. In a single column, a blank line is an empty text."""
        width = len(self.names)
        kept = [(line, row) for line, row in numbered if width == 1 or any(map(str.strip, row))]
        rows = [row if len(row) >= width else row + [""] * (width - len(row)) for _, row in kept]
        return replace(self, rows=rows, line_numbers=[line for line, _ in kept])

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.rows]

    def find(self, name: str, flag: str) -> int:
        """The column with this name, or this number."""
        for spell in (str.strip, plain_name):
            matches = [i for i, other in enumerate(self.names) if spell(other) == spell(name)]
            if len(matches) == 1:
                return matches[0]
        if name.isdecimal() and 1 <= int(name) <= len(self.names):
            return int(name) - 1
        raise self._cannot_choose(f"{self.source} has no one column {name!r}", flag)

    def text_column(self, name: str | None) -> int:
        if name is not None:
            return self.find(name, "--text_column")
        if len(self.names) == 1:
            return 0
        prose = [i for i in range(len(self.names)) if not are_numeric(self.column(i))]
        longest = max((mean_length(self.column(i)) for i in prose), default=0)
        likely = [i for i in prose if 3 * mean_length(self.column(i)) > longest]
        varied = [i for i in likely if not repeat(self.column(i))]
        hinted = [i for i in prose if may_name_texts(self.names[i]) and not repeat(self.column(i))]
        hinted = [
            i for i in hinted if "回复" not in self.names[i]
        ]  # the shop's, not the customer's
        named = self._named(TEXT_NAMES)
        if len(named) == 1 and _may_be_counts_or_classes(cells := self.column(named[0])):
            named += [i for i in varied if _are_fuller_texts(self.column(i), than=cells)]
        return self._choose(named or hinted or varied or likely, "texts", "--text_column")

    def label_column(self, name: str | None, text_column: int) -> int:
        if name is not None:
            return self.find(name, "--label_column")
        if len(self.names) == 1:
            raise InputError(
                f"{self.source} has one column, and labels need another. "
                "Separate the two with a tab or an ASCII comma."
            )
        others = [i for i in range(len(self.names)) if i != text_column and any(self.column(i))]
        named = [i for i in self._named(LABEL_NAMES) if i != text_column]
        likely = [i for i in others if _may_be_labels(self.column(i)) or len(others) == 1]
        verdicts = [i for i in likely if _are_verdicts(self.column(i))]
        return self._choose(named or verdicts or likely, "labels", "--label_column")

    def squared(self, text_column: int) -> Self:
        """Every row at the header's width. Unquoted delimiters in a last-column text rejoin it."""
        width, rows = len(self.names), []
        if set(map(len, self.rows)) == {width}:
            return self
        for row, line in zip(self.rows, self.line_numbers, strict=True):
            if len(row) == width or not filled(row[width:]):
                rows.append(row[:width])
            elif text_column == width - 1 and self.delimiter:
                rows.append([*row[:text_column], self.delimiter.join(row[text_column:])])
            else:
                raise InputError(
                    f"Line {line} of {self.source} has {len(row)} cells, and not {width}. "
                    f"Put quotation marks around a text that holds {self.delimiter!r}."
                )
        return replace(self, rows=rows)

    def _named(self, known: frozenset[str]) -> list[int]:
        return [index for index, name in enumerate(self.names) if plain_name(name) in known]

    def _choose(self, candidates: list[int], what: str, flag: str) -> int:
        if len(candidates) != 1:
            raise self._cannot_choose(
                f"Cannot tell which column of {self.source} holds the {what}", flag
            )
        return candidates[0]

    def _cannot_choose(self, problem: str, flag: str) -> InputError:
        shown = (
            f"{name!r} ({cell[:12]!r})"
            for name, cell in zip(self.names, self.rows[0], strict=False)
        )
        return InputError(f"{problem}. Its columns: {', '.join(shown)}. Name one with {flag}.")


def _may_be_labels(cells: Sequence[str]) -> bool:
    """In a small file, even a few classes need not repeat much."""
    return repeat(cells) or len(set(cells)) < min(len(cells), _FEW_CLASSES)


def _are_verdicts(cells: Sequence[str]) -> bool:
    """Whether words such as 好评 and 差评 are both there. Any flag could be 0 and 1."""
    return {"negative", "positive"} <= {polarity_of(cell) for cell in set(cells) if cell.isalpha()}


def _may_be_counts_or_classes(cells: Sequence[str]) -> bool:
    """A column called 评论 may hold the number of comments, or 好评 and 差评."""
    return are_numeric(cells) or _are_verdicts(cells)


def _are_fuller_texts(cells: Sequence[str], than: Sequence[str]) -> bool:
    return mean_length(cells) > 2 * mean_length(than)
