"""Splitting text into rows, where a quotation mark may enclose a cell or just be part of it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sentiment_zoo.files.evidence import is_code_or_class
from sentiment_zoo.files.text_files import MAX_LINE_CHARACTERS, PIECE_CHARACTERS, split_lines


class Dialect(NamedTuple):
    delimiter: str
    is_padded: bool = False  # with a space after each delimiter


WHOLE_LINES = Dialect("\x1f")  # Texts seldom hold the unit separator, and are rejoined if they do.


class Block(NamedTuple):
    """Whole rows of a file."""

    text: str
    dialect: Dialect
    well_quoted_up_to: int

    @property
    def is_quoted(self) -> bool:
        """Whether its quotation marks enclose cells. If not, they belong to the texts."""
        text, delimiter = self.text, self.dialect.delimiter
        if '"' not in text or self.well_quoted_up_to < len(text) or self.dialect == WHOLE_LINES:
            return False
        # Two stray marks can pass for a pair. Then every line between is a row in its own right.
        lines = list(filter(None, split_lines(text)))
        cuts = lines[-1].count(delimiter)
        are_even = cuts > 0 and all(line.count(delimiter) == cuts for line in lines)
        if not (are_even and any(line.count('"') % 2 for line in lines)):
            return True
        columns = zip(*(line.split(delimiter) for line in lines[1:]), strict=True)
        return not any(map(_is_a_key, columns))

    @property
    def is_broken(self) -> bool:
        """Whether some cells are plainly quoted, though the quoting goes wrong elsewhere."""
        mark = re.escape(self.dialect.delimiter)
        quoted_cell = rf'(?m)(^|{mark})"[^"\n{mark}]*{mark}[^"\n]*"({mark}|\r?$)|"{mark}"'
        is_faulty = self.well_quoted_up_to < len(self.text) and self.dialect.delimiter != "\t"
        return is_faulty and re.search(quoted_cell, self.text) is not None

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each with the number of lines above it."""
        csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_LINE_CHARACTERS))
        reader = csv.reader(
            io.StringIO(self.text, newline=""),
            delimiter=self.dialect.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.is_quoted else csv.QUOTE_NONE,
            skipinitialspace=self.dialect.is_padded,
        )
        above = 0
        for row in reader:
            yield above, row
            above = reader.line_num


def split_blocks(pieces: Iterable[str], dialect: Dialect) -> Iterator[Block]:
    """Cut pieces of whole lines again, so that no cut falls inside a quoted cell."""
    inside = rf"[^{re.escape(dialect.delimiter)}\r\n{' ' if dialect.is_padded else ''}]"
    marks = rf'(?<!{inside})"(?:[^"]++|"")*+"(?!{inside})|(?<={inside})"'
    whole_rows = re.compile(
        rf'(?:[^"]*[\r\n]|(?:[^"\r\n]*+(?:{marks}))*+[^"\r\n]*+(?:\r?\n|\r|\Z))*+'
    )

    def block(text: str) -> Block:
        found = whole_rows.match(text)
        return Block(text, dialect, found.end() if found else 0)

    held = block("")
    for piece in pieces:
        is_cut_inside_a_cell = len(held.text) - held.well_quoted_up_to < PIECE_CHARACTERS / 2
        end = held.well_quoted_up_to if is_cut_inside_a_cell else len(held.text)
        if end:
            yield held._replace(text=held.text[:end])
        held = block(held.text[end:] + piece)
    if last := held.text.rstrip("\r\n"):  # Editors add blank lines at a file's end.
        yield held._replace(text=last)


def _is_a_key(cells: Sequence[str]) -> bool:
    """Whether every cell is an id or a label."""
    return all(map(is_code_or_class, cells)) or (all(cells) and 4 * len(set(cells)) <= len(cells))
