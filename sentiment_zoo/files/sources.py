"""The bytes of a file, a gzipped file or a pipe, which can be read more than once."""

import gzip
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

from sentiment_zoo.errors import InputError

STANDARD_INPUT = "-"


@dataclass(frozen=True)
class Source:
    name: str
    suffix: str  # in lower case, and without .gz
    descriptor: int

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes from their start, unpacked. Readings share a position, so they take turns."""
        with open(self.descriptor, "rb", closefd=False) as file:
            file.seek(0)
            is_packed = file.peek(2).startswith(b"\x1f\x8b")
            try:
                yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if is_packed else file
            except (gzip.BadGzipFile, zlib.error, EOFError) as error:
                raise InputError(f"{self.name} is damaged or cut short: {error}") from error


@contextmanager
def open_source(source: str | Path) -> Iterator[Source]:
    """A pipe is copied to a file that has no name, so that not even a kill leaves it behind."""
    path, is_piped = Path(source).expanduser(), source == STANDARD_INPUT
    with ExitStack() as stack:
        file = sys.stdin.buffer if is_piped else stack.enter_context(path.open("rb"))
        if is_piped or not path.is_file():
            pipe, file = file, stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(pipe, file)
            file.flush()
        suffix = Path(path.name.lower().removesuffix(".gz")).suffix
        yield Source("standard input" if is_piped else str(source), suffix, file.fileno())
