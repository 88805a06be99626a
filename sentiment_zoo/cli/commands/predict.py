import re
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from sentiment_zoo.cli.files import check_output, rows_to_label
from sentiment_zoo.cli.models import load_model
from sentiment_zoo.console import progress_bar, say
from sentiment_zoo.errors import InputError
from sentiment_zoo.files.sources import STANDARD_INPUT
from sentiment_zoo.files.text_tables import TextTable
from sentiment_zoo.files.writing import (
    TABLE_SUFFIXES,
    write_delimited,
    write_json_lines,
    write_table,
)

_FILE_NAME = re.compile(r".{1,60}\.(csv|tsv|txt|xlsx?|jsonl?|parquet|gz)")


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
        _label(TextTable.in_memory("the command line", {"text": texts}), arguments)
        return
    with rows_to_label(arguments) as table:
        _label(table, arguments)


def _label(table: TextTable, arguments: Namespace) -> None:
    total = table.check()  # before minutes are spent, and before anything is printed
    if arguments.data:
        table.log_reading(total)

    model = load_model(arguments)
    from sentiment_zoo.inference.tables import score_batches

    batches = (part.batch for part in table.parts())
    scored = score_batches(
        batches, table.texts, model.probabilities, model.labels, model.only_chinese
    )
    if arguments.out:
        write_table(arguments.out, _with_progress(scored, total))
        say(f"Wrote {total:,} rows to {arguments.out}")
    elif arguments.json:
        write_json_lines(sys.stdout.buffer, scored)
    else:
        write_delimited(sys.stdout.buffer, scored, "\t" if arguments.texts else ",", "\n")


def _with_progress(batches: Iterator[pa.RecordBatch], total: int) -> Iterator[pa.RecordBatch]:
    with progress_bar(visible=True) as bar:
        task = bar.add_task("Labelling", total=total)
        for batch in batches:
            yield batch
            bar.advance(task, len(batch))
