"""Python's values to and from Arrow's columns, so that each keeps its type."""

import json
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

_ANY_VALUE = pa.json_()  # for a column of mixed or nested values
_TYPES = {
    str: pa.string(),
    int: pa.int64(),
    float: pa.float64(),
    bool: pa.bool_(),
    date: pa.date32(),
    datetime: pa.timestamp("us"),
    time: pa.time64("us"),
    timedelta: pa.duration("us"),
}


def type_of(value: Any) -> type:
    return object if isinstance(value, int) and value.bit_length() > 63 else type(value)


def common_type(types: set[type]) -> pa.DataType:
    """The type of a column that holds values of these types."""
    first, *others = types - {type(None)} or {str}
    return _ANY_VALUE if others else _TYPES.get(first, _ANY_VALUE)


def as_column(values: Sequence[Any], kind: pa.DataType) -> pa.Array:
    if kind == _ANY_VALUE:
        values = [None if value is None else _as_json(value) for value in values]
    try:
        return pa.array(values, kind)
    except UnicodeEncodeError:  # JSON can spell half an emoji, which UTF-8 cannot.
        return pa.array([one and one.encode(errors="replace").decode() for one in values], kind)


def as_values(column: pa.Array) -> list[Any]:
    values = column.to_pylist()
    return [one and json.loads(one) for one in values] if column.type == _ANY_VALUE else values


def as_strings(column: pa.Array) -> pa.Array:
    """Each cell as a person would write it. A missing one is empty."""
    if pa.types.is_floating(column.type):  # Arrow writes 5.0 as 5.
        numbers = pc.if_else(pc.is_nan(column), None, column).cast(pa.string())
        is_whole = pc.ascii_is_decimal(pc.ascii_ltrim(numbers, "-"))
        column = pc.if_else(is_whole, pc.binary_join_element_wise(numbers, ".0", ""), numbers)
    elif column.type in (pa.large_string(), pa.string_view()) or pa.types.is_integer(column.type):
        column = column.cast(pa.string())
    elif column.type != pa.string():
        column = as_column(list(map(as_string, as_values(column))), pa.string())
    return column.fill_null("")


def as_string(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, list | dict):
        return _as_json(value)
    return "" if value is None else str(value)


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
