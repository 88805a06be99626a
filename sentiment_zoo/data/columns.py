"""Finding a table's header, and which of its columns hold the texts and the labels."""

import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sentiment_zoo.data.delimited import usual_width
from sentiment_zoo.data.labels import label_key
from sentiment_zoo.data.tables import Table
from sentiment_zoo.errors import InputError

_TEXT_NAMES = frozenset(
    "text texts texta review reviews reviewtext comment comments content sentence post message "
    "评论 评论内容 评价内容 内容 文本 正文 句子 留言 微博内容 評論 評論內容 內容".split()
)
_LABEL_NAMES = frozenset(
    "label labels sentiment class polarity emotion target "
    "标签 情感 情感倾向 情感标签 情绪 极性 標籤 情緒".split()
)
_MAX_TITLE_ROWS = 20
_NUMERIC = re.compile(r"[\d\s.,:/+%eET-]*\d[\d\s.:Z%]*")


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


@dataclass(frozen=True)
class Sheet:
    """A table's data rows, under a name for each column. With no header, the names are 1, 2, ..."""

    path: Path
    names: list[str]
    rows: list[list[str]]
    line_numbers: list[int]
    delimiter: str | None

    @classmethod
    def of(cls, table: Table, expected_names: Sequence[str] = ()) -> Self:
        """`expected_names` are those the user gave, which help to spot the header."""
        filled = [index for index, row in enumerate(table.rows) if any(map(str.strip, row))]
        width = usual_width(table.rows)[0]
        known = (
            _TEXT_NAMES
            | _LABEL_NAMES
            | {_plain(name) for name in expected_names if not name.isdigit()}
        )
        start, has_header = _find_start(table, filled, width, known - {""})
        if has_header:
            names = [name.strip() for name in table.rows[start]]
            start += 1
        else:
            names = [str(number) for number in range(1, width + 1)]
        # In a single column, a blank line is a row whose text is empty.
        kept = [i for i in (range(filled[-1] + 1) if len(names) == 1 else filled) if i >= start]
        if not kept:
            raise InputError(f"{table.path} has a header but no rows.")
        rows = [table.rows[i] + [""] * (len(names) - len(table.rows[i])) for i in kept]
        return cls(table.path, names, rows, [table.line_numbers[i] for i in kept], table.delimiter)

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.rows]

    def find(self, name: str, flag: str) -> int:
        """The column with this name, or this number."""
        for spell in (str.strip, _plain):
            matches = [i for i, other in enumerate(self.names) if spell(other) == spell(name)]
            if len(matches) == 1:
                return matches[0]
        if name.isdecimal() and 1 <= int(name) <= len(self.names):
            return int(name) - 1
        raise self._cannot_choose(f"{self.path} has no one column {name!r}", flag)

    def text_column(self, name: str | None) -> int:
        if name is not None:
            return self.find(name, "--text_column")
        if len(self.names) == 1:
            return 0
        prose = [i for i in range(len(self.names)) if not _is_numeric(self.column(i))]
        longest = max((_mean_length(self.column(i)) for i in prose), default=0)
        likely = [i for i in prose if 2 * _mean_length(self.column(i)) > longest]
        varied = [i for i in likely if not _repeats(self.column(i))]
        return self._choose(self._named(_TEXT_NAMES) or varied or likely, "texts", "--text_column")

    def label_column(self, name: str | None, text_column: int) -> int:
        if name is not None:
            return self.find(name, "--label_column")
        others = [i for i in range(len(self.names)) if i != text_column and any(self.column(i))]
        named = [i for i in self._named(_LABEL_NAMES) if i != text_column]
        likely = [i for i in others if _repeats(self.column(i)) or len(others) == 1]
        return self._choose(named or likely, "labels", "--label_column")

    def squared(self, text_column: int) -> Self:
        """Every row at the header's width. Unquoted delimiters in a last-column text rejoin it."""
        width, rows = len(self.names), []
        for row, line in zip(self.rows, self.line_numbers, strict=True):
            if not any(map(str.strip, row[width:])):
                rows.append(row[:width])
            elif text_column == width - 1 and self.delimiter:
                rows.append([*row[:text_column], self.delimiter.join(row[text_column:])])
            else:
                raise InputError(
                    f"Line {line} of {self.path} has {len(row)} cells, where {width} are expected. "
                    f"Put quotation marks around a text that holds {self.delimiter!r}."
                )
        return type(self)(self.path, self.names, rows, self.line_numbers, self.delimiter)

    def _named(self, known: frozenset[str]) -> list[int]:
        return [index for index, name in enumerate(self.names) if _plain(name) in known]

    def _choose(self, candidates: list[int], what: str, flag: str) -> int:
        if len(candidates) != 1:
            raise self._cannot_choose(
                f"Cannot tell which column of {self.path} holds the {what}", flag
            )
        return candidates[0]

    def _cannot_choose(self, problem: str, flag: str) -> InputError:
        shown = (
            f"{name!r} ({cell[:12]!r})"
            for name, cell in zip(self.names, self.rows[0], strict=False)
        )
        return InputError(f"{problem}. Its columns: {', '.join(shown)}. Name one with {flag}.")


def _find_start(
    table: Table, filled: list[int], width: int, known: frozenset[str]
) -> tuple[int, bool]:
    """The first row below any title, and whether it is a header."""
    if table.has_header:
        return 0, True
    top = filled[:_MAX_TITLE_ROWS]
    full = (
        next((i for i in top if sum(map(bool, table.rows[i])) > 1), top[0]) if width > 1 else top[0]
    )
    below = [table.rows[index] for index in filled if index > full]
    for index in top:
        row = table.rows[index]
        names_known = sum(_plain(cell) in known for cell in row)
        # One known word may be a title, or a text, unless it stands where a header would.
        alone_in_row = sum(map(bool, row)) == 1 and len(row) > 1
        if names_known > 1 or (
            names_known
            and index <= full
            and not alone_in_row
            and (index == full or _plain(row[0]) in _TEXT_NAMES)
        ):
            return index, True
    if width == 1:
        return 0, False
    return full, _stands_apart(table.rows[full], below)


def _stands_apart(first: list[str], rest: list[list[str]]) -> bool:
    """Whether a row has a word above numbers, or a value that a repetitive column lacks."""
    for index, cell in enumerate(first):
        column = [row[index] for row in rest if index < len(row) and row[index].strip()]
        if not column or _is_numeric([cell]) or not cell.strip():
            continue
        if _is_numeric(column):
            return True
        keys = set(map(label_key, column))
        if (
            3 * len(keys) <= len(column)
            and label_key(cell) not in keys
            and _mean_length(column) < 12
        ):
            return True
    return False


def _is_numeric(cells: Sequence[str]) -> bool:
    """Numbers, dates and times."""
    return all(len(cell) < 40 and _NUMERIC.fullmatch(cell) for cell in cells if cell.strip())


def _repeats(cells: Sequence[str]) -> bool:
    return 2 * len(set(cells)) <= len(cells)


def _mean_length(cells: Sequence[str]) -> float:
    return statistics.fmean(map(len, cells))
