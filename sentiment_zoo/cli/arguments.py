"""The commands' flags. Nothing heavy is imported here."""

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sentiment_zoo import __version__


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("sentiment-zoo", description="Chinese sentiment analysis.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str, takes_model: bool = True) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=purpose, description=purpose)
        if takes_model:
            meaning = (
                "a folder written by train, or a preset: general (the default) or general_small"
            )
            added.add_argument("--model", metavar="DIR", help=meaning)
            meaning = "choose among these of its classes only, such as negative,positive"
            added.add_argument("--classes", type=_class_names, metavar="A,B", help=meaning)
        added.add_argument("--json", action="store_true", help="print the results as JSON")
        return added

    predict = command("predict", "label texts, or every row of a file")
    predict.add_argument("texts", nargs="*", metavar="TEXT")
    _add_data(predict, labelled=False, required=False)
    _add_out(
        predict, "FILE", ".csv, .tsv, .xlsx, .jsonl or .parquet (default: standard output)", False
    )

    train = command("train", "train a model on labelled texts", takes_model=False)
    _add_data(train, labelled=True)
    _add_out(train, "DIR", "the model folder to write; interrupted training resumes from it")
    train.add_argument("--unlabelled", metavar="FILE", help="more texts, for the vectors")
    train.add_argument("--teacher", metavar="FILE", help="soft labels, as predict writes them")
    _add_training(train)

    evaluate = command("evaluate", "score a model on labelled texts")
    _add_data(evaluate, labelled=True)
    _add_out(evaluate, "FILE", "draw confusion and calibration in a .png, .svg or .pdf", False)

    compare = command("compare", "train several models, and keep the best", takes_model=False)
    _add_data(compare, labelled=True)
    _add_out(compare, "DIR", "for the tables and the best model")
    add = compare.add_argument
    add("--arch", type=_names, metavar="A,B", help="default: Table 3's and the fusion models")
    add("--seeds", type=_at_least(1), default=1, metavar="N", help="trainings of each (default: 1)")
    add("--max_epochs", type=_at_least(1), metavar="N", help="default: 20, and 2 for bert")

    explain = command("explain", "show which words moved a text's score")
    explain.add_argument("text", metavar="TEXT")
    explain.add_argument("--label", metavar="CLASS", help="default: the predicted one")

    topics = command("topics", "find what texts talk about, and the sentiment of each mention")
    _add_data(topics, labelled=False)
    _add_topics(topics)
    _add_out(topics, "FILE", "a table, as for predict (default: standard output)", False)

    report = command("report", "write a page on how people feel, about what, and what changed")
    _add_data(report, labelled=False)
    _add_topics(report)
    _add_out(report, "FILE.html", "the page to write")
    add = report.add_argument
    add("--date_column", metavar="C", help="adds shares over time")
    add("--group_column", metavar="C", help="adds shares by group")
    add(
        "--label_column",
        metavar="C",
        help="true labels of a random few rows, to correct the shares",
    )
    add("--language", choices=["zh", "en"], help="the page's (default: that of the texts)")
    meaning = "quote up to N texts on each topic, with contact details masked (default: 0)"
    add("--examples", type=_at_least(0), default=0, metavar="N", help=meaning)
    meaning = "show no group, period or topic with fewer texts (default: 10)"
    add("--min_size", type=_at_least(5), default=10, metavar="N", help=meaning)

    export = command("export", "write a SavedModel that takes raw text")
    _add_out(export, "DIR", "gains the next version number, unless its own name is one")
    return parser


def _add_data(parser: argparse.ArgumentParser, labelled: bool, required: bool = True) -> None:
    add = parser.add_argument
    add(
        "--data",
        required=required,
        metavar="FILE",
        help="CSV, TSV, Excel, Parquet, JSON or fastText lines, gzipped or not; a folder with a "
        "file per class; - for standard input; or a corpus name such as chnsenticorp",
    )
    add("--text_column", metavar="C", help="a name, or a number from 1 (default: worked out)")
    add("--sheet", metavar="NAME", help="a workbook's sheet, if several are filled")
    add("--encoding", metavar="NAME", help="default: whichever of UTF-8, GBK, Big5 and UTF-16 fits")
    if labelled:
        add("--label_column", metavar="C", help="likewise")
        add("--label_separator", metavar="S", help="splits a cell into several labels")


def _add_topics(parser: argparse.ArgumentParser) -> None:
    meaning = "a topic a line, as in '物流: 快递 发货' (default: discovered in the texts)"
    parser.add_argument("--topics", type=_path, metavar="FILE", help=meaning)


def _add_out(
    parser: argparse.ArgumentParser, kind: str, meaning: str, required: bool = True
) -> None:
    parser.add_argument("--out", type=_path, required=required, metavar=kind, help=meaning)


def _add_training(parser: argparse.ArgumentParser) -> None:
    """Flags named as `SentimentClassifier`'s parameters, which also hold their defaults."""
    group = parser.add_argument_group("training", argument_default=argparse.SUPPRESS)
    add = group.add_argument
    add("--arch", metavar="NAME", help="such as fusion_cnn (the default), separable_cnn or bert")
    add(
        "--options", type=_json_object, metavar="JSON", help='for the architecture: {"filters": 64}'
    )
    add("--start_from", metavar="DIR", help="a model to fine-tune (default: a preset, for fusion)")
    add("--from_scratch", dest="start_from", action="store_const", const=None, help="or none")
    add("--word_vectors", type=_path, metavar="FILE", help="word2vec text or binary, or gzipped")
    add("--seed", type=int, metavar="N")
    add("--max_epochs", type=int, metavar="N")
    add("--patience", type=int, metavar="N", help="epochs without a gain before stopping")
    add("--batch_size", type=int, metavar="N")
    add("--learning_rate", type=float, metavar="R")
    add("--user_dictionary", type=_path, metavar="FILE", help="extra words, in jieba's format")
    add("--lexicon", nargs="+", metavar="FILE", help="HowNet, NTUSD or DUTIR files, or ntusd")
    add("--han_only", action="store_true", help="drop punctuation and Latin words")
    add("--gpus", dest="devices", type=int, metavar="N", help="default: all that are visible")
    add("--mixed_precision", action="store_true", help="train in bfloat16")
    add("--jit_compile", action="store_true", help="compile the training step with XLA")
    add("--log_dir", type=_path, metavar="DIR", help="write TensorBoard logs here")


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _names(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _class_names(text: str) -> list[str]:
    return [name.strip() for name in text.replace("，", ",").split(",") if name.strip()]


def _at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"expected at least {least}")
        return int(text)

    return whole_number


def _json_object(text: str) -> dict[str, Any]:
    try:
        return dict(json.loads(text).items())
    except (ValueError, AttributeError):
        raise argparse.ArgumentTypeError('expected a JSON object such as {"filters": 64}') from None
