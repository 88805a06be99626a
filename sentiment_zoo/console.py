"""The terminal: results go to standard output, progress and remarks to standard error."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console, RenderableType
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table

# Markup is off because messages quote users' text, in which "[doge]" is an emoticon.
_console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)


def say(message: str) -> None:
    _console.print(printable(message))


class _TerminalHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def showing_log(visible: bool = True) -> Iterator[None]:
    """Show the library's log on standard error, unless the program handles its logs itself."""
    logger = logging.getLogger(__package__)
    if not visible or (logger.hasHandlers() and logger.isEnabledFor(logging.INFO)):
        yield
        return
    handler, level, propagate = _TerminalHandler(), logger.level, logger.propagate
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
        logger.propagate = propagate


def printable(text: str) -> str:
    """Without control characters, with which users' text could command a terminal."""
    return re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", " ", text)


def print_table(names: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    table = Table(*map(printable, names), box=box.SIMPLE_HEAD)
    for column in table.columns:
        column.overflow = "fold"  # A narrow terminal must not cut digits off.
    for row in rows:
        table.add_row(*map(printable, row))
    print_styled(table)


def print_styled(result: RenderableType) -> None:
    results = Console(markup=False, emoji=False, highlight=False)
    if not results.is_terminal:
        results.width = 200
    results.print(result)


def progress_bar(visible: bool) -> Progress:
    """A bar that vanishes when done, and never shows in a log file."""
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TimeElapsedColumn(),
        console=_console,
        transient=True,
        disable=not (visible and (_console.is_terminal or _console.is_jupyter)),
    )
