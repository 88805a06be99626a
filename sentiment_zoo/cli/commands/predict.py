import re
import sys
from argparse import Namespace
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np

import sentiment_zoo as sz
from sentiment_zoo.cli.files import check_output, in_memory, rows_to_label
from sentiment_zoo.console import progress_bar, say
from sentiment_zoo.data.columns import Sheet
from sentiment_zoo.data.labels import LabelSet
from sentiment_zoo.data.tables import STANDARD_INPUT
from sentiment_zoo.data.user_files import Sheets, say_what_was_read
from sentiment_zoo.data.writing import (
    PROBABILITY_PREFIX,
    TABLE_SUFFIXES,
    Row,
    write_delimited,
    write_json_lines,
    write_table,
)
from sentiment_zoo.errors import InputError

_FILE_NAME = re.compile(r".{1,60}\.(csv|tsv|txt|xlsx?|jsonl?)")


def run(arguments: Namespace) -> None:
    texts = arguments.texts
    if not (texts or arguments.data or sys.stdin.isatty()):
        arguments.data = STANDARD_INPUT
    if bool(texts) == bool(arguments.data):
        raise InputError("Give either texts or --data FILE.")
    if files := [text for text in texts if _FILE_NAME.fullmatch(text) and Path(text).is_file()]:
        raise InputError(f"{files[0]} is a file. To label its rows, pass it with --data.")
    if arguments.out:
        check_output(arguments.out, TABLE_SUFFIXES, arguments.data)
    if texts:
        _label(in_memory("the command line", [["text"], *([text] for text in texts)]), arguments)
        return
    with rows_to_label(arguments) as sheets:
        _label(sheets, arguments)


def _label(sheets: Sheets, arguments: Namespace) -> None:
    # A first pass finds any bad row before minutes are spent, and before anything is printed.
    total, has_empty_text = 0, False
    for sheet, column in sheets:
        total += len(sheet.rows)
        has_empty_text |= not all(map(str.strip, sheet.column(column)))
    if arguments.data:
        say_what_was_read(sheet, total, column)

    classifier = sz.load(arguments.model)
    labels = classifier.labels_
    added = ["predicted_label", *(PROBABILITY_PREFIX + name for name in labels.names)]
    names = _without_repeats([*sheet.names, *added, *["note"] * has_empty_text])

    def rows() -> Iterator[Row]:
        with progress_bar(visible=bool(arguments.out)) as bar:
            task = bar.add_task("Labelling", total=total)
            for part, probabilities in _scored(sheets, classifier.predict_proba):
                texts = part.column(column)
                columns = _answers(probabilities, labels)
                if has_empty_text:
                    columns.append(["" if text.strip() else "empty text" for text in texts])
                yield from ([*row, *cells] for row, *cells in zip(part.rows, *columns, strict=True))
                bar.advance(task, len(texts))

    if arguments.out:
        write_table(arguments.out, names, rows())
        say(f"Wrote {total:,} rows to {arguments.out}")
    elif arguments.json:
        write_json_lines(sys.stdout, names, rows())
    else:
        write_delimited(sys.stdout, names, rows(), "\t" if arguments.texts else ",", "\n")


def _scored(
    sheets: Sheets, score: Callable[[list[str]], np.ndarray]
) -> Iterator[tuple[Sheet, np.ndarray]]:
    """Each part is scored while the one before it is written."""
    with ThreadPoolExecutor(1) as pool:
        pending: deque[tuple[Sheet, Future[np.ndarray]]] = deque()
        for part, column in sheets:
            pending.append((part, pool.submit(score, part.column(column))))
            if len(pending) > 1:
                done, job = pending.popleft()
                yield done, job.result()
        yield from ((done, job.result()) for done, job in pending)


def _answers(probabilities: np.ndarray, labels: LabelSet) -> list[Row]:
    """The column of labels, and a column per class."""
    names = np.array(labels.names)
    if labels.multi_label:
        predicted = [",".join(names[row]) for row in labels.choose(probabilities)]
    else:
        predicted = names[probabilities.argmax(axis=1)].tolist()
    return [predicted, *probabilities.astype(float).round(6).T.tolist()]


def _without_repeats(names: Sequence[str]) -> list[str]:
    distinct: list[str] = []
    for name in names:
        numbered = (f"{name}_{number}" for number in range(2, len(names) + 2))
        distinct.append(next(one for one in (name, *numbered) if one not in distinct))
    return distinct
