"""The commands' flags. Nothing heavy is imported here."""

import argparse
import json
from pathlib import Path
from typing import Any

from sentiment_zoo import __version__


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("sentiment-zoo", description="Chinese sentiment analysis.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=purpose, description=purpose)
        if name != "train":
            added.add_argument(
                "--model", type=Path, required=True, metavar="DIR", help="a folder written by train"
            )
        return added

    train = command("train", "train a model on labelled texts")
    _add_data(train, labelled=True)
    train.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the model folder to write"
    )
    _add_training(train)

    predict = command("predict", "label texts, or every row of a file")
    predict.add_argument("texts", nargs="*", metavar="TEXT")
    _add_data(predict, labelled=False)
    predict.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help=".csv, .tsv, .xlsx or .jsonl (default: standard output)",
    )

    evaluate = command("evaluate", "score a model on labelled texts")
    _add_data(evaluate, labelled=True)
    for reporting in (predict, evaluate):
        reporting.add_argument("--json", action="store_true", help="print the results as JSON")

    export = command("export", "write a SavedModel that takes raw text")
    export.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="DIR",
        help="gains the next version number, unless its own name is one",
    )
    return parser


def _add_data(parser: argparse.ArgumentParser, labelled: bool) -> None:
    add = parser.add_argument
    add(
        "--data",
        required=labelled,
        metavar="FILE",
        help="CSV, TSV, Excel, JSON Lines, or a corpus name such as chnsenticorp",
    )
    add("--text_column", metavar="C", help="a name, or a number from 1 (default: worked out)")
    if labelled:
        add("--label_column", metavar="C", help="likewise")
        add("--label_separator", metavar="S", help="splits a cell into several labels")


def _add_training(parser: argparse.ArgumentParser) -> None:
    """Flags named as `SentimentClassifier`'s parameters, which also hold their defaults."""
    group = parser.add_argument_group("training", argument_default=argparse.SUPPRESS)
    add = group.add_argument
    add("--arch", metavar="NAME", help="such as separable_cnn (the default), ddccnn or tfidf_svm")
    add(
        "--options", type=_json_object, metavar="JSON", help='for the architecture: {"filters": 64}'
    )
    add("--seed", type=int, metavar="N")
    add("--max_epochs", type=int, metavar="N")
    add("--patience", type=int, metavar="N", help="epochs without a gain before stopping")
    add("--batch_size", type=int, metavar="N")
    add("--learning_rate", type=float, metavar="R")
    add("--user_dictionary", type=Path, metavar="FILE", help="extra words, in jieba's format")
    add("--lexicon", nargs="+", metavar="FILE", help="HowNet, NTUSD or DUTIR files, or ntusd")
    add("--han_only", action="store_true", help="drop punctuation and Latin words")
    add("--gpus", dest="devices", type=int, metavar="N", help="default: all that are visible")
    add("--log_dir", type=Path, metavar="DIR", help="write TensorBoard logs here")


def _json_object(text: str) -> dict[str, Any]:
    try:
        return dict(json.loads(text).items())
    except (ValueError, AttributeError):
        raise argparse.ArgumentTypeError('expected a JSON object such as {"filters": 64}') from None
