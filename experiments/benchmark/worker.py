"""A contender in a process of its own, so that its memory and its libraries' threads are too."""

import re
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, Self

_work: Callable[..., Any]


class Worker:
    """Keeps the function that `make(*arguments)` returns, and times calls to it."""

    def __init__(self, make: Callable[..., Any], *arguments: Any) -> None:
        self._pool = ProcessPoolExecutor(1, get_context("spawn"))
        self.load_seconds = self._pool.submit(_load, make, arguments).result()

    def seconds(self, *arguments: Any, repeats: int = 1) -> float:
        """With `repeats`, the one argument is a list, repeated before the clock starts."""
        return self._pool.submit(_time, arguments, repeats).result()

    def call(self, *arguments: Any) -> Any:
        return self._pool.submit(_call, arguments).result()

    def peak_megabytes(self) -> float:
        return self._pool.submit(peak_megabytes).result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown()


def peak_megabytes(process: int | str = "self") -> float:
    """Linux only. `getrusage` would give the parent's peak, which a new process inherits."""
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())
    return int(found[1]) / 1000 if found else 0


def _load(make: Callable[..., Any], arguments: Sequence[Any]) -> float:
    global _work
    started = time.perf_counter()
    _work = make(*arguments)
    return time.perf_counter() - started


def _call(arguments: Sequence[Any]) -> Any:
    return _work(*arguments)


def _time(arguments: Sequence[Any], repeats: int = 1) -> float:
    arguments = [argument * repeats for argument in arguments]
    started = time.perf_counter()
    _work(*arguments)
    return time.perf_counter() - started
