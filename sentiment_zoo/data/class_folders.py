"""A folder with a file per class, or a subfolder per class that holds a file per text."""

from collections.abc import Iterator
from pathlib import Path

from sentiment_zoo.data.cells import LABEL_NAMES, filled, plain_name
from sentiment_zoo.data.columns import Sheet
from sentiment_zoo.data.delimited import Rows, whole_lines
from sentiment_zoo.data.tables import Table, open_table
from sentiment_zoo.data.text_files import TextFile, read_text_file
from sentiment_zoo.errors import InputError

_NOT_DATA = {"readme", "license", "licence", "thumbs", "desktop", "macosx"}
_SPLIT_NAMES = {"train", "training", "dev", "val", "valid", "validation", "test"}


def read_class_folder(folder: Path, text_column: str | None) -> Table:
    """The columns `label`, which is each entry's name, and `text`."""
    classes = _entries(folder)
    if len(classes) < 2 or any(plain_name(entry.stem) in _SPLIT_NAMES for entry in classes):
        raise _not_one_per_class(folder)

    def rows() -> Rows:
        yield 0, ["label", "text"]
        for entry in classes:
            label = entry.name if entry.is_dir() else entry.stem
            yield from ((line, [label, text]) for line, text in _texts(entry, text_column))

    return Table(str(folder), rows, has_header=True)


def _texts(entry: Path, text_column: str | None) -> Iterator[tuple[int, str]]:
    if entry.is_dir() and len(inside := _entries(entry)) == 1:  # as unzipping leaves a class's file
        yield from _texts(inside[0], text_column)
    elif entry.is_dir():
        yield from ((1, read_text_file(path).strip()) for path in inside)
    elif entry.suffix.lower() == ".txt":
        yield from ((line, row[0]) for line, row in whole_lines(TextFile(entry)) if filled(row))
    else:
        with open_table(entry) as table:
            sheet = Sheet.of(table.rows(), table, [text_column] if text_column else [])
        if not LABEL_NAMES.isdisjoint(map(plain_name, sheet.names)):
            raise _not_one_per_class(entry.parent)
        column = sheet.text_column(text_column)
        yield from zip(sheet.line_numbers, sheet.squared(column).column(column), strict=True)


def _entries(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.iterdir()
        if not path.name.startswith((".", "~$")) and plain_name(path.stem) not in _NOT_DATA
    )


def _not_one_per_class(folder: Path) -> InputError:
    return InputError(
        f"{folder} is a folder, but does not hold a file per class, such as pos.txt and neg.txt. "
        "Name one of its files."
    )
