"""Two labels are the same if they differ only in case, width, outer spaces or number format."""

import functools
import re
import unicodedata
from decimal import Decimal
from typing import Any

_NUMBER = re.compile(r"[+-]?(0|[1-9]\d{0,17})(\.\d{1,17})?", re.ASCII)


def label_key(label: Any) -> str | Decimal:
    """Return what a label's spellings share: `1`, `"1.0"` and `True`, or `"Good "` and `"good"`."""
    return _key_of(str(label))


@functools.lru_cache(maxsize=4_000)
def _key_of(spelling: str) -> str | Decimal:
    spelling = unicodedata.normalize("NFKC", spelling).strip().casefold()
    spelling = {"false": "0", "true": "1"}.get(spelling, spelling)
    return Decimal(spelling) if _NUMBER.fullmatch(spelling) else spelling
