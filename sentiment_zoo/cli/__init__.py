"""The command-line front door."""

import gc
import importlib
import os
import re
import signal
import sys
import threading
import warnings
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sentiment_zoo.cli.arguments import build_parser
from sentiment_zoo.console import showing_log
from sentiment_zoo.errors import InputError

_INTERRUPTED, _TERMINATED = 130, 143
# The file system takes back whatever bytes it gave, so a path need not be text.
_PATH_ARGUMENTS = {"data", "model", "unlabelled", "teacher", "start_from", "lexicon"}
# At Python's default, a large file's rows set off walk after walk over TensorFlow's objects.
_OBJECTS_PER_COLLECTION = 100_000


def main(argv: Sequence[str] | None = None) -> None:
    arguments = build_parser().parse_args(argv)
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    with plain_errors():
        _refuse_undecodable(arguments)
        # Only now, so that `--help` is instant.
        importlib.import_module(f"{__name__}.commands.{arguments.command}").run(arguments)


@contextmanager
def plain_errors() -> Iterator[None]:
    """Show what a user can mend as one line, without a traceback, and exit with status 1."""
    if hasattr(sys.stdout, "reconfigure"):  # Results are UTF-8 in any locale.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        with warnings.catch_warnings(), showing_log(), _unwinding_on_sigterm():
            warnings.showwarning = lambda message, *_, **__: print(
                f"Warning: {message}", file=sys.stderr
            )
            yield
        sys.stdout.flush()
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except InputError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(
            f"Error: {error.filename}: {error.strerror}" if error.filename else f"Error: {error}"
        )
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


@contextmanager
def _unwinding_on_sigterm() -> Iterator[None]:
    """By default, SIGTERM ends Python at once, with its drafts still on the disk."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    usual = signal.signal(signal.SIGTERM, lambda *_: sys.exit(_TERMINATED))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, usual)


def _refuse_undecodable(arguments: Namespace) -> None:
    """Python turns each byte that the locale cannot decode into a lone surrogate."""
    values = (value for name, value in vars(arguments).items() if name not in _PATH_ARGUMENTS)
    words = (word for value in values for word in (value if isinstance(value, list) else [value]))
    if any(isinstance(word, str) and re.search("[\ud800-\udfff]", word) for word in words):
        raise InputError(
            f"An argument is not valid {sys.getfilesystemencoding()}, which is this locale's "
            "encoding. Set the terminal to that encoding, or pass the texts in a file with --data."
        )
