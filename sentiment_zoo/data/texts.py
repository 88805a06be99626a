"""Whatever a caller passes as texts, checked and turned into a list of strings."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from sentiment_zoo.errors import InputError
from sentiment_zoo.files.table import MAX_CHARACTERS


def is_missing(value: Any) -> bool:
    """True for None, NaN, pandas' NA and blank strings."""
    if isinstance(value, str):
        return not value.strip()
    return pd.api.types.is_scalar(value) and bool(pd.isna(value))


def as_python_column(column: Any) -> Any:
    """An Arrow column as a list, since iterating over one gives Arrow's own scalars."""
    return column.to_pylist() if isinstance(column, pa.Array | pa.ChunkedArray) else column


def as_texts(texts: Any) -> list[str]:
    """One string per row. A bare string is one text, and a missing value is an empty one."""
    if isinstance(texts, str | bytes) or texts is None:
        texts = [texts]
    texts = as_python_column(texts)
    if (shape := getattr(texts, "shape", [0]))[1:] == (1,):
        texts = np.asarray(texts)[:, 0]
    elif len(shape) != 1 or isinstance(texts, Mapping) or not np.iterable(texts):
        raise InputError(
            f"Expected a list or one column of texts, but got a {type(texts).__name__}"
            + (f" of shape {texts.shape}." if hasattr(texts, "shape") else ".")
        )
    return [
        value if type(value) is str and len(value) <= MAX_CHARACTERS else _as_text(value, position)
        for position, value in enumerate(texts, 1)
    ]


def _as_text(value: Any, position: int) -> str:
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    elif not isinstance(value, str):
        if not pd.api.types.is_scalar(value):
            raise InputError(f"Text {position} is a {type(value).__name__}; expected a string.")
        value = "" if is_missing(value) else str(value)
    if len(value) > MAX_CHARACTERS:
        raise InputError(
            f"Text {position} has {len(value):,} characters; the limit is {MAX_CHARACTERS:,}."
        )
    return value
