"""Files with a text a line, alone or with fastText's labels."""

import itertools
import re
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from sentiment_zoo.files.cells import as_string
from sentiment_zoo.files.header import ROWS_READ, find_header
from sentiment_zoo.files.table import Part, Table, column_names
from sentiment_zoo.files.text_files import TextFile, split_lines

FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__([^\s,]+)(?:\s|$)")


def read_lines(file: TextFile, given_names: Sequence[str]) -> Table:
    rows = [[line] for line in split_lines(file.head)[:ROWS_READ]]
    header = find_header(rows, given_names)
    names, start = column_names(rows, header, 1), 0 if header is None else header + 1

    def parts() -> Iterator[Part]:
        return (Part(pa.record_batch([texts], names), at) for texts, at in _runs(file, start))

    return Table(file.name, parts, header or 0)


def read_fasttext(file: TextFile) -> Table:
    def parts() -> Iterator[Part]:
        for lines, numbers in _runs(file, 0):
            found = map(FASTTEXT_LABEL.findall, lines)
            labels = [as_string(some) if len(some) > 1 else "".join(some) for some in found]
            texts = [FASTTEXT_LABEL.sub("", line).strip() for line in lines]
            yield Part(pa.record_batch({"label": labels, "text": texts}), numbers)

    return Table(file.name, parts)


def _runs(file: TextFile, start: int) -> Iterator[tuple[list[str], np.ndarray]]:
    """Lines from `start` on, with their numbers. Editors add blank ones at a file's end."""
    above = 0
    for piece, following in itertools.pairwise(itertools.chain(file.pieces(), [""])):
        lines = split_lines(piece if following else piece.rstrip("\r\n"))
        if (above or piece.strip()) and (kept := lines[max(start - above, 0) :]):
            yield kept, np.arange(len(kept)) + max(start, above) + 1
        above += len(lines)
