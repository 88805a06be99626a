import sys
from argparse import Namespace

import pyarrow as pa

from sentiment_zoo.cli.files import check_output, rows_to_label
from sentiment_zoo.cli.models import load_model
from sentiment_zoo.console import say
from sentiment_zoo.files.cells import as_column, as_string
from sentiment_zoo.files.names import PREDICTED_LABEL
from sentiment_zoo.files.topic_files import read_topics
from sentiment_zoo.files.writing import (
    TABLE_SUFFIXES,
    write_delimited,
    write_json_lines,
    write_table,
)

_DECIMALS = 6


def run(arguments: Namespace) -> None:
    if arguments.out:
        for given in filter(None, [arguments.data, arguments.topics]):
            check_output(arguments.out, TABLE_SUFFIXES, str(given))
    topics = read_topics(arguments.topics) if arguments.topics else None
    with rows_to_label(arguments) as table:
        columns, lines = table.whole()
    table.log_reading(len(lines))
    texts = columns.cells[table.text_column]

    mentions = load_model(arguments).topics(texts, topics)
    for topic, count in mentions["topic"].value_counts().items():
        say(f"{topic}: {count:,} mentions, as {' '.join(mentions.attrs['topics'][topic])}")
    if mentions.empty:
        say("No topic is mentioned.")

    cells = {
        name: pa.array(column.to_numpy())
        for name, column in mentions.round(_DECIMALS).items()
        if name != PREDICTED_LABEL
    }
    labels = mentions[PREDICTED_LABEL].to_numpy().tolist()
    cells[PREDICTED_LABEL] = as_column(list(map(as_string, labels)), pa.string())
    batch = pa.record_batch({name: cells[name] for name in mentions})
    if arguments.out:
        write_table(arguments.out, [batch])
        say(f"Wrote {len(mentions):,} mentions to {arguments.out}")
    elif arguments.json:
        write_json_lines(sys.stdout.buffer, [batch])
    else:
        write_delimited(sys.stdout.buffer, [batch], ",", "\n")
