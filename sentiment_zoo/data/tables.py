"""A user's file as rows of strings, whatever its format. No cell is reinterpreted."""

import json
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sentiment_zoo.data.cells import as_cell
from sentiment_zoo.data.delimited import Reading, Rows, split_delimited
from sentiment_zoo.data.text_files import TextFile
from sentiment_zoo.data.workbooks import read_workbook
from sentiment_zoo.errors import InputError

STANDARD_INPUT = "-"

_WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}
_JSON = {".jsonl", ".ndjson", ".json"}
_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+)\s?")


@dataclass(frozen=True)
class Table:
    """Rows are as the file has them: blank ones are kept, and their widths may differ."""

    name: str
    rows: Reading
    has_header: bool = False  # True only when the format says so
    delimiter: str | None = None


@contextmanager
def open_table(source: str | Path) -> Iterator[Table]:
    """A file, or `"-"`. A pipe is first copied to disk, because it is read more than once."""
    path = Path(source).expanduser()
    if source != STANDARD_INPUT and not (path.is_fifo() or path.is_char_device()):
        yield _read(path, str(source))
        return
    with ExitStack() as stack:
        pipe = (
            sys.stdin.buffer if source == STANDARD_INPUT else stack.enter_context(path.open("rb"))
        )
        copy = Path(stack.enter_context(tempfile.TemporaryDirectory()), "input")
        with copy.open("wb") as file:
            shutil.copyfileobj(pipe, file)
        yield _read(copy, "standard input" if source == STANDARD_INPUT else str(source))


def _read(path: Path, name: str) -> Table:
    suffix = path.suffix.lower()
    if suffix in _WORKBOOKS:
        first_line, rows = read_workbook(path)
        return Table(name, lambda: enumerate(rows, first_line))
    file = TextFile(path, name)
    opening = file.head.lstrip()
    if suffix in _JSON or re.match(r'(\[\s*)?\{\s*"[^"]*"\s*:', opening):
        return _read_json(file)
    if _FASTTEXT_LABEL.search(opening.partition("\n")[0]) and suffix != ".csv":
        return Table(name, lambda: _fasttext_rows(file), has_header=True)
    reading, delimiter = split_delimited(file, is_csv=suffix == ".csv")
    return Table(name, reading, delimiter=delimiter)


def _fasttext_rows(file: TextFile) -> Rows:
    yield 0, ["label", "text"]
    for number, line in enumerate(file, 1):
        labels = _FASTTEXT_LABEL.findall(line)
        label = as_cell(labels) if len(labels) > 1 else "".join(labels)
        yield number, [label, _FASTTEXT_LABEL.sub("", line).strip()]


def _read_json(file: TextFile) -> Table:
    """JSON Lines, or one array of objects, which is read whole."""
    is_array = file.head.lstrip().startswith("[")
    array = _parse_json("".join(file), file.name, 1) if is_array else []

    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        lines = ((number, line) for number, line in enumerate(file, 1) if line.strip())
        parsed = ((number, _parse_json(line.rstrip(), file.name, number)) for number, line in lines)
        for number, record in enumerate(array, 1) if is_array else parsed:
            if not isinstance(record, dict):
                raise InputError(
                    f'Record {number} of {file.name} is not an object such as {{"text": ...}}.'
                )
            yield number, record

    names: dict[str, Any] = {}
    for _, record in records():
        names |= record
    if names and all(isinstance(value, list | dict) for value in names.values()):
        raise InputError(f"{file.name} holds one nested object. Save one object per row instead.")

    def rows() -> Rows:
        yield 0, list(names)
        for number, record in records():
            yield number, [as_cell(record.get(name)) for name in names]

    return Table(file.name, rows, has_header=True)


def _parse_json(text: str, name: str, first_line: int) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        cause = getattr(error, "msg", "a value is too large")
        raise InputError(f"Line {line} of {name} is not valid JSON: {cause}.") from error
