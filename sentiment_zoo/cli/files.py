"""What `--data` and `--out` name."""

import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from sentiment_zoo.data import Dataset, Splits, list_corpora, load_corpus, read_labelled
from sentiment_zoo.data.user_files import open_texts
from sentiment_zoo.errors import InputError
from sentiment_zoo.files.sources import STANDARD_INPUT
from sentiment_zoo.files.text_tables import TextTable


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
        arguments.data,
        arguments.text_column,
        arguments.label_column,
        arguments.label_separator,
        sheet=arguments.sheet,
        encoding=arguments.encoding,
    )


@contextmanager
def rows_to_label(
    arguments: Namespace, other_columns: Sequence[str | None] = ()
) -> Iterator[TextTable]:
    """A file's rows, or a corpus's test rows."""
    if corpus := named_corpus(arguments.data):
        labels = list(map(str, corpus.test.labels))
        yield TextTable.in_memory(arguments.data, {"text": corpus.test.texts, "label": labels})
        return
    with open_texts(
        arguments.data, arguments.text_column, arguments.sheet, arguments.encoding, other_columns
    ) as table:
        yield table


def check_output(path: Path, suffixes: Sequence[str], data: str | None) -> None:
    """Refuse a path that cannot be written, or that would overwrite the input."""
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder.")
    if not path.name.lower().endswith(tuple(suffixes)):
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
