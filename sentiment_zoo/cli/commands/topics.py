import sys
from argparse import Namespace

import pyarrow as pa

from sentiment_zoo.cli.files import check_output, rows_to_label
from sentiment_zoo.cli.models import load_model
from sentiment_zoo.console import say
from sentiment_zoo.files.names import PREDICTED_LABEL, PROBABILITY_PREFIX
from sentiment_zoo.files.topic_files import read_topics
from sentiment_zoo.files.writing import (
    TABLE_SUFFIXES,
    write_delimited,
    write_json_lines,
    write_table,
)


def run(arguments: Namespace) -> None:
    if arguments.out:
        for given in filter(None, [arguments.data, arguments.topics]):
            check_output(arguments.out, TABLE_SUFFIXES, str(given))
    topics = read_topics(arguments.topics) if arguments.topics else None
    with rows_to_label(arguments) as table:
        columns, lines = table.whole()
    table.log_reading(len(lines))
    texts = columns.cells[table.text_column]

    model = load_model(arguments)
    from sentiment_zoo.inference.tables import DECIMALS

    mentions = model.topics(texts, topics)
    for topic, count in mentions["topic"].value_counts().items():
        say(f"{topic}: {count:,} mentions, as {' '.join(mentions.attrs['topics'][topic])}")
    if mentions.empty:
        say("No topic is mentioned.")

    probabilities = mentions.filter(like=PROBABILITY_PREFIX).to_numpy()
    named = mentions.assign(
        **{PREDICTED_LABEL: model.labels.joined_names(probabilities).to_pandas()}
    )
    batch = pa.RecordBatch.from_pandas(named.round(DECIMALS), preserve_index=False)
    if arguments.out:
        write_table(arguments.out, [batch])
        say(f"Wrote {len(mentions):,} mentions to {arguments.out}")
    elif arguments.json:
        write_json_lines(sys.stdout.buffer, [batch])
    else:
        write_delimited(sys.stdout.buffer, [batch], ",", "\n")
