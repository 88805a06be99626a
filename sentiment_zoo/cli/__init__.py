"""The command-line front door."""

import gc
import importlib
import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sentiment_zoo.cli.arguments import build_parser
from sentiment_zoo.console import showing_log
from sentiment_zoo.errors import InputError

_INTERRUPTED = 130
# At Python's default, a large file's rows set off walk after walk over TensorFlow's objects.
_OBJECTS_PER_COLLECTION = 100_000


def main(argv: Sequence[str] | None = None) -> None:
    arguments = build_parser().parse_args(argv)
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    with plain_errors():
        # Only now, so that `--help` is instant.
        importlib.import_module(f"{__name__}.commands.{arguments.command}").run(arguments)


@contextmanager
def plain_errors() -> Iterator[None]:
    """Show what a user can mend as one line, without a traceback, and exit with status 1."""
    if hasattr(sys.stdout, "reconfigure"):  # Results are UTF-8 in any locale.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        with warnings.catch_warnings(), showing_log():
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
