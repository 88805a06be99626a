"""JSON Lines, which stream, and JSON documents, which are read whole."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from sentiment_zoo.errors import InputError
from sentiment_zoo.files.cells import as_column, common_type, type_of
from sentiment_zoo.files.table import BATCH_ROWS, MAX_CHARACTERS, Part, Table
from sentiment_zoo.files.text_files import TextFile, split_lines

JSON_OPENING = re.compile(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:')
_SECOND_OBJECT = re.compile(r"\s*\{.*\}\s*[\r\n]\s*\{")

Records = dict[int, Any]  # by line, or by place in a list


def read_json(file: TextFile) -> Table:
    is_lines = file.suffix in (".jsonl", ".ndjson") and not file.head.lstrip().startswith("[")
    if is_lines or _SECOND_OBJECT.match(file.head):
        return _table(file.name, lambda: _lines(file))
    records = list(enumerate(_rows_in(_parse("".join(file.pieces()), file.name), file.name), 1))
    runs = [dict(records[at : at + BATCH_ROWS]) for at in range(0, len(records), BATCH_ROWS)]
    return _table(file.name, lambda: iter(runs))


def _lines(file: TextFile) -> Iterator[Records]:
    above = 0
    for lines in map(split_lines, file.pieces()):
        numbered = enumerate(lines, above + 1)
        yield {at: _parse(line, file.name, at) for at, line in numbered if line.strip()}
        above += len(lines)


def _rows_in(document: Any, name: str) -> list[Any]:
    """A list itself; the one list of objects inside an object; or else a flat object as one row."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    lists, values = [], list(document.values())
    for value in values:
        if isinstance(value, dict):
            values.extend(value.values())
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            lists.append(value)
    if len(lists) > 1 or not (lists or str in map(type, document.values())):
        raise InputError(f"{name} is nested, with no one list of rows. Save one object per row.")
    return lists[0] if lists else [document]


def _table(name: str, runs: Callable[[], Iterator[Records]]) -> Table:
    """A first pass checks the records, and finds every column and its type."""
    types: dict[str, set[type]] = defaultdict(set)
    rows, has_long_text = 0, False
    for records in runs():
        rows += len(records)
        for number, record in records.items():
            if not isinstance(record, dict):
                raise InputError(
                    f'Record {number} of {name} is not an object such as {{"text": ...}}.'
                )
            for key, value in record.items():
                types[key].add(type_of(value))
                has_long_text |= isinstance(value, str) and len(value) > MAX_CHARACTERS

    names = as_column(list(types), pa.string()).to_pylist()

    def parts() -> Iterator[Part]:
        for records in filter(None, runs() if types else []):
            columns = [
                as_column([record.get(key) for record in records.values()], common_type(kinds))
                for key, kinds in types.items()
            ]
            yield Part(pa.record_batch(columns, names), np.array(list(records)))

    return Table(name, parts, checked_rows=None if has_long_text else rows)


def _parse(text: str, name: str, first_line: int = 1) -> Any:
    try:
        return json.loads(text, parse_constant=lambda _: None)
    except (ValueError, RecursionError) as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        cause = getattr(error, "msg", "a value is too large")
        raise InputError(f"Line {line} of {name} is not valid JSON: {cause}.") from error
