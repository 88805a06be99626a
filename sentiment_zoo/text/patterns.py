"""What normalisation looks for in a text."""

import functools
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources


@dataclass(frozen=True)
class Patterns:
    """Regular expressions. `patterns.toml` holds them, and says what each is for."""

    telltales: str
    ignored: Sequence[str]
    link: str
    mention: str
    emoticon: str


@functools.cache
def named_patterns(name: str = "current") -> Patterns:
    """Read one table of `patterns.toml`."""
    tables = tomllib.loads((resources.files(__package__) / "patterns.toml").read_text("utf-8"))
    return Patterns(**tables[name])
