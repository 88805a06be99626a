"""The flags that every experiment takes, and how one is started."""

from collections.abc import Callable, Sequence
from pathlib import Path

from absl import app, flags, logging

from sentiment_zoo.atomic import replacing_file
from sentiment_zoo.cli import plain_errors
from sentiment_zoo.studies import Entry, Protocol, Report, Study
from sentiment_zoo.studies.markup import Document, as_markdown, print_document

SEEDS = flags.DEFINE_integer("seeds", 1, "How many times to train each model.", lower_bound=1)
QUICK = flags.DEFINE_bool("quick", False, "A short trial, on few rows and for few epochs.")
OUT = flags.DEFINE_string("out", "results", "The folder to write to.")

_QUICK_ROWS, _QUICK_EPOCHS = 2_000, 3


def study(protocol: Protocol, entries: Sequence[Entry], max_epochs: int | None = None) -> Study:
    if QUICK.value:
        protocol, max_epochs = protocol.with_training_rows(_QUICK_ROWS), _QUICK_EPOCHS
    return Study(protocol, entries, SEEDS.value, max_epochs, Path(OUT.value))


def report(
    name: str,
    title: str,
    protocol: Protocol,
    entries: Sequence[Entry],
    max_epochs: int | None = None,
) -> Report:
    return Report(name, _marked(title), study(protocol, entries, max_epochs))


def publish(name: str, title: str, document: Document) -> None:
    """Print the document, and write it as Markdown."""
    path = Path(OUT.value, f"{name}.md")
    with replacing_file(path) as draft:
        draft.write_text(as_markdown(_marked(title), document), "utf-8")
    print_document(_marked(title), document)
    print(f"Wrote {path}")


def _marked(title: str) -> str:
    return f"{title} (quick trial, not a result)" if QUICK.value else title


def launch(main: Callable[[], None]) -> None:
    def run(arguments: Sequence[str]) -> None:
        if arguments[1:]:
            raise app.UsageError(f"Unexpected argument: {arguments[1]}")
        logging.set_verbosity(logging.WARNING)  # absl would let gensim narrate every step.
        with plain_errors():
            main()

    app.run(run)
