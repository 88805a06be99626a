"""Text files, in any of the encodings in which Chinese is commonly saved."""

import io
from collections.abc import Iterator
from pathlib import Path

import chardet

from sentiment_zoo.errors import InputError
from sentiment_zoo.files.sources import Source, open_source

MAX_LINE_CHARACTERS = 10_000_000
PIECE_CHARACTERS = 2_000_000
_ENCODINGS = ["utf-8", "utf-8-sig", "gb18030", "big5hkscs", "utf-16", "utf-16-le", "utf-16-be"]
_ADVICE = "If it is in another encoding, name that with --encoding."


class TextFile:
    def __init__(self, source: Source, encoding: str | None = None) -> None:
        self._source, self.name, self.suffix = source, source.name, source.suffix
        self._encoding = encoding or _detect_encoding(source)
        self.head = next(self.pieces(), "")

    def pieces(self) -> Iterator[str]:
        """The text, in runs of whole lines."""
        with self._source.open() as binary:
            try:
                file = io.TextIOWrapper(binary, self._encoding, newline="")
                while piece := file.read(PIECE_CHARACTERS):
                    if len(ending := file.readline(MAX_LINE_CHARACTERS)) == MAX_LINE_CHARACTERS:
                        raise InputError(
                            f"{self.name} has a line past the limit of "
                            f"{MAX_LINE_CHARACTERS:,} characters."
                        )
                    # On Windows, Python's csv module doubles the carriage return by default.
                    yield (piece + ending).removeprefix("\ufeff").replace("\r\r\n", "\r\n")
            except LookupError:
                raise InputError(f"There is no text encoding {self._encoding!r}.") from None
            except UnicodeError as error:
                raise InputError(
                    f"{self.name} is not {self._encoding} throughout: it mixes encodings, or is "
                    f"damaged or cut short. {_ADVICE}"
                ) from error


def split_lines(text: str) -> list[str]:
    """Not `str.splitlines`, which also breaks at control characters that some texts hold."""
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")


def read_text_file(path: Path, encoding: str | None = None) -> str:
    with open_source(path) as source:
        return "".join(TextFile(source, encoding).pieces())


def _detect_encoding(source: Source) -> str:
    with source.open() as file:
        found = chardet.detect(
            file.read(1 << 20), include_encodings=_ENCODINGS, no_match_encoding=None
        )
    if found["encoding"]:
        return found["encoding"]
    if found["mime_type"] not in (None, "application/octet-stream"):
        raise InputError(f"{source.name} is not text or a table: it holds {found['mime_type']}.")
    raise InputError(
        f"{source.name} is not text in UTF-8, GBK, Big5 or UTF-16, or mixes them. {_ADVICE}"
    )
