"""Text files, in any of the encodings in which Chinese is commonly saved."""

import re
from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import from_bytes

from sentiment_zoo.errors import InputError

MAX_LINE_CHARACTERS = 10_000_000
_HEAD_BYTES = 1 << 20
# Up to a space or punctuation mark at an even offset, where no encoding is inside a character.
_WHOLE_CHARACTERS = re.compile(rb"(?:..)*(?=[\x00-/])|.*", re.DOTALL)


class TextFile:
    """Its lines, with their endings, read afresh each time. `name` is for messages."""

    def __init__(self, path: Path, name: str | None = None) -> None:
        self._path, self.name = path, name or str(path)
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
        match = from_bytes(
            _WHOLE_CHARACTERS.findall(head)[0] if len(head) == _HEAD_BYTES else head,
            cp_isolation=["utf_8", "gb18030", "cp950", "utf_16"],
            threshold=1.0,  # Reviews full of symbols and emoji are still text.
        ).best()
        if match is None:
            raise InputError(
                f"{self.name} is not text in UTF-8, GBK, Big5 or UTF-16, or is cut short. "
                "Save it as UTF-8."
            )
        self._encoding = match.encoding
        self.head = str(match).removeprefix("\ufeff")  # up to a megabyte

    def __iter__(self) -> Iterator[str]:
        number = 0
        with self._path.open(encoding=self._encoding, newline="") as file:
            try:
                for number, line in enumerate(
                    iter(lambda: file.readline(MAX_LINE_CHARACTERS + 1), ""), 1
                ):
                    if len(line) > MAX_LINE_CHARACTERS:
                        raise InputError(
                            f"Line {number} of {self.name} is longer than the limit of "
                            f"{MAX_LINE_CHARACTERS:,} characters."
                        )
                    yield line.removeprefix("\ufeff") if number == 1 else line
            except UnicodeDecodeError as error:
                raise InputError(
                    f"{self.name} starts as {self._encoding}, but soon after line {number} it is "
                    "in another encoding, or cut short. Save it as UTF-8."
                ) from error


def read_text_file(path: Path) -> str:
    return "".join(TextFile(path))
