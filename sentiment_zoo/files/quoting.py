"""Splitting text into rows, where a quotation mark may enclose a cell or just be part of it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sentiment_zoo.files.evidence import is_code_or_class
from sentiment_zoo.files.text_files import MAX_LINE_CHARACTERS, PIECE_CHARACTERS, split_lines


class Block(NamedTuple):
    """Whole rows of a file."""

    text: str
    delimiter: str
    is_padded: bool  # with a space after each delimiter
    well_quoted_up_to: int

    @property
    def is_quoted(self) -> bool:
        """Whether its quotation marks enclose cells. If not, they belong to the texts."""
        if '"' not in self.text or self.well_quoted_up_to < len(self.text):
            return False
        # Two stray marks can pass for a pair. Then every line between is a row in its own right.
        lines = list(filter(None, split_lines(self.text)))
        delimiters = lines[-1].count(self.delimiter)
        if not delimiters or any(line.count(self.delimiter) != delimiters for line in lines):
            return True
        if not any(line.count('"') % 2 for line in lines):
            return True
        columns = zip(*(line.split(self.delimiter) for line in lines[1:]), strict=True)
        return self.delimiter != "\t" and not any(all(map(is_code_or_class, c)) for c in columns)

    @property
    def is_broken(self) -> bool:
        """Whether some cells are plainly quoted, though the quoting goes wrong elsewhere."""
        mark = re.escape(self.delimiter)
        quoted_cell = rf'(?m)(^|{mark})"[^"\n{mark}]*{mark}[^"\n]*"({mark}|\r?$)|"{mark}"'
        is_faulty = self.well_quoted_up_to < len(self.text) and self.delimiter != "\t"
        return is_faulty and re.search(quoted_cell, self.text) is not None

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each with the number of lines above it."""
        csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_LINE_CHARACTERS))
        reader = csv.reader(
            io.StringIO(self.text, newline=""),
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.is_quoted else csv.QUOTE_NONE,
            skipinitialspace=self.is_padded,
        )
        above = 0
        for row in reader:
            yield above, row
            above = reader.line_num


def split_blocks(pieces: Iterable[str], delimiter: str, is_padded: bool) -> Iterator[Block]:
    """Cut pieces of whole lines again, so that no cut falls inside a quoted cell."""
    inside = rf"[^{re.escape(delimiter)}\r\n{' ' if is_padded else ''}]"
    marks = rf'(?<!{inside})"(?:[^"]++|"")*+"(?!{inside})|(?<={inside})"'
    whole_rows = re.compile(
        rf'(?:[^"]*[\r\n]|(?:[^"\r\n]*+(?:{marks}))*+[^"\r\n]*+(?:\r?\n|\r|\Z))*+'
    )

    def block(text: str) -> Block:
        found = whole_rows.match(text)
        return Block(text, delimiter, is_padded, found.end() if found else 0)

    held = block("")
    for piece in pieces:
        is_cut_inside_a_cell = len(held.text) - held.well_quoted_up_to < PIECE_CHARACTERS / 2
        end = held.well_quoted_up_to if is_cut_inside_a_cell else len(held.text)
        if end:
            yield held._replace(text=held.text[:end])
        held = block(held.text[end:] + piece)
    if last := held.text.rstrip("\r\n"):  # Editors add blank lines at a file's end.
        yield held._replace(text=last)
