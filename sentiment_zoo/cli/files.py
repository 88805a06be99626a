"""What `--data` and `--out` name."""

import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from sentiment_zoo.data import Dataset, Splits, list_corpora, load_corpus, read_labelled
from sentiment_zoo.data.tables import STANDARD_INPUT, Table
from sentiment_zoo.data.user_files import Sheets, open_sheets
from sentiment_zoo.errors import InputError


def named_corpus(name: str) -> Splits | None:
    """The corpus of this name, or None if it names a file."""
    if name in list_corpora() and not Path(name).is_file():
        return load_corpus(name)
    if name != STANDARD_INPUT and not Path(name).expanduser().exists():
        raise InputError(
            f"There is no file {name}, and no such corpus ({', '.join(list_corpora())})."
        )
    return None


def labelled_file(arguments: Namespace) -> Dataset:
    return read_labelled(
        arguments.data, arguments.text_column, arguments.label_column, arguments.label_separator
    )


@contextmanager
def rows_to_label(arguments: Namespace, other_columns: Sequence[str] = ()) -> Iterator[Sheets]:
    """A file's rows, or a corpus's test rows."""
    if corpus := named_corpus(arguments.data):
        pairs = zip(corpus.test.texts, map(str, corpus.test.labels), strict=True)
        yield in_memory(arguments.data, [["text", "label"], *map(list, pairs)])
    else:
        with open_sheets(arguments.data, arguments.text_column, other_columns) as sheets:
            yield sheets


def in_memory(name: str, header_and_rows: list[list[str]]) -> Sheets:
    return Sheets(Table(name, lambda: enumerate(header_and_rows), has_header=True), "text")


def check_output(path: Path, suffixes: Sequence[str], data: str | None) -> None:
    """Before any work is done for it."""
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder.")
    if path.suffix.lower() not in suffixes:
        raise InputError(f"Cannot write {path}: its name must end in {', '.join(suffixes)}.")
    if data is None:
        return
    source = Path(data).expanduser()
    if data != STANDARD_INPUT and source.resolve() in path.resolve().parents:
        raise InputError(f"{path} is inside the input folder. Choose another place for --out.")
    if path.exists() and (data == STANDARD_INPUT or source.exists()):
        status = os.fstat(0) if data == STANDARD_INPUT else source.stat()
        if os.path.samestat(path.stat(), status):
            raise InputError(f"{path} is the input. Choose another name for --out.")
