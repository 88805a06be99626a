"""Pretrained vectors in word2vec's text or binary format, read without holding the file."""

import gzip
import itertools
import zlib
from collections.abc import Collection, Iterator
from io import BufferedReader
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sentiment_zoo.data.same_text import fold
from sentiment_zoo.errors import InputError

MAX_WIDTH = 4_096
_MAX_TOKEN_BYTES = 4_096
_MAX_LINE_BYTES = _MAX_TOKEN_BYTES + 32 * MAX_WIDTH
_GZIP_MAGIC = b"\x1f\x8b"
_NUMERALS = b"0123456789+-.eE \t\r\n"


class FoundVectors(NamedTuple):
    vectors: dict[str, np.ndarray]  # by the token's normalised spelling
    broken: int  # entries that could not be read


def read_vectors(path: Path, wanted: Collection[str]) -> FoundVectors:
    """The vectors of the wanted tokens. Of several spellings of one, the file's first is kept."""
    vectors: dict[str, np.ndarray] = {}
    broken = 0
    try:
        with path.open("rb") as raw, gzip.open(raw) as unzipped:
            file: Any = BufferedReader(unzipped) if raw.peek(2)[:2] == _GZIP_MAGIC else raw
            width, binary, entries = _open_entries(file, path)
            for token, numbers in entries:
                try:
                    word = fold(token.decode())
                    if word in wanted and word not in vectors:
                        vectors[word] = _as_vector(numbers, width, binary)
                except ValueError:
                    broken += 1
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path} is damaged or cut short: {error}") from error
    if not vectors:
        raise InputError(
            f"{path} has a vector for none of the training texts' words. "
            "Expected word2vec's text or binary format, in UTF-8."
        )
    return FoundVectors(vectors, broken)


def _open_entries(
    file: BufferedReader, path: Path
) -> tuple[int, bool, Iterator[tuple[bytes, bytes]]]:
    """The vectors' width, whether they are binary, and each token with its unparsed numbers."""
    first = file.readline(_MAX_LINE_BYTES).removeprefix(b"\xef\xbb\xbf")
    fields = first.split()
    has_header = len(fields) == 2 and all(map(bytes.isdigit, fields))  # GloVe's files have none.
    width = int(fields[1][:18]) if has_header else len(fields) - 1
    if not 1 <= width <= MAX_WIDTH:
        raise InputError(
            f"{path} claims vectors of {width:,} dimensions; from 1 to {MAX_WIDTH:,} are read. "
            "Is it a word2vec file?"
        )
    first_numbers = b"".join(file.peek(_MAX_TOKEN_BYTES).split(None, 1)[1:])[: 2 * width]
    if has_header and first_numbers.translate(None, _NUMERALS):
        return width, True, _binary_entries(file, width)
    lines = itertools.chain([first][has_header:], iter(lambda: file.readline(_MAX_LINE_BYTES), b""))
    # As bytes, so that only ASCII spaces split: U+3000 is a token in some files.
    pairs = (line.split(None, 1) for line in lines)
    return width, False, ((pair[0], b"".join(pair[1:])) for pair in pairs if pair)


def _binary_entries(file: BufferedReader, width: int) -> Iterator[tuple[bytes, bytes]]:
    size, pending, start = 4 * width, b"", 0
    while more := file.read(1 << 20):
        pending, start = pending[start:] + more, 0
        while 0 <= (space := pending.find(b" ", start)) < len(pending) - size:
            yield pending[start:space].lstrip(b"\n"), pending[space + 1 : space + 1 + size]
            start = space + 1 + size
        if len(pending) - start > _MAX_TOKEN_BYTES + size:
            break
    if pending[start:].strip():
        raise EOFError("its last entry is incomplete")


def _as_vector(numbers: bytes, width: int, binary: bool) -> np.ndarray:
    vector = np.frombuffer(numbers, "<f4") if binary else np.array(numbers.split(), np.float32)
    if len(vector) != width or not np.isfinite(vector).all():
        raise ValueError("not a vector of this file's width")
    return vector
