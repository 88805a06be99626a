"""A folder with a file per class, or a subfolder per class that holds a file per text."""

from pathlib import Path

from sentiment_zoo.errors import InputError
from sentiment_zoo.files.evidence import filled
from sentiment_zoo.files.formats import open_table
from sentiment_zoo.files.names import LABELS, is_named, plain_name
from sentiment_zoo.files.text_files import read_text_file, split_lines
from sentiment_zoo.files.text_tables import TextTable

_NOT_DATA = {"readme", "license", "licence", "thumbs", "desktop", "macosx"}
_SPLIT_NAMES = {"train", "training", "dev", "val", "valid", "validation", "test"}


def read_class_folder(
    folder: Path, text_column: str | None, sheet: str | None, encoding: str | None
) -> TextTable:
    """The columns `label`, which is each entry's name, and `text`."""

    def texts_in(entry: Path) -> list[str]:
        if entry.is_dir() and len(inside := _entries(entry)) == 1:  # as unzipping leaves a file
            return texts_in(inside[0])
        if entry.is_dir():
            return [read_text_file(path, encoding).strip() for path in inside]
        if entry.name.lower().endswith((".txt", ".txt.gz")):
            return filled(split_lines(read_text_file(entry, encoding)))
        with open_table(entry, sheet, encoding, [text_column or ""]) as table:
            found = TextTable.of(table, text_column)
            if any(is_named(name, LABELS) for name in found.names):
                raise _not_one_per_class(folder)
            return found.whole()[0].cells[found.text_column]

    entries = _entries(folder)
    classes = [
        one.name if one.is_dir() else Path(one.name.removesuffix(".gz")).stem for one in entries
    ]
    if len(classes) < 2 or not _SPLIT_NAMES.isdisjoint(map(plain_name, classes)):
        raise _not_one_per_class(folder)
    columns: dict[str, list[str]] = {"label": [], "text": []}
    for label, texts in zip(classes, map(texts_in, entries), strict=True):
        columns["label"] += [label] * len(texts)
        columns["text"] += texts
    return TextTable.in_memory(str(folder), columns)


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
