"""One function per command. Results go to standard output, and the rest to standard error."""

import json
import re
import sys
from argparse import Namespace
from pathlib import Path

import sentiment_zoo as sz  # whose names import TensorFlow only when used, after input is checked
from sentiment_zoo.cli.display import prediction_table, print_assessment
from sentiment_zoo.console import say
from sentiment_zoo.data import Dataset, Splits, list_corpora, load_corpus, read_labelled
from sentiment_zoo.data.labels import as_label_rows
from sentiment_zoo.data.user_files import read_sheet
from sentiment_zoo.data.writing import (
    check_table_format,
    write_delimited,
    write_json_lines,
    write_table,
)
from sentiment_zoo.errors import InputError
from sentiment_zoo.evaluation.assessment import assess

_FILE_NAME = re.compile(r".{1,60}\.(csv|tsv|txt|xlsx?|jsonl?)")


def train(arguments: Namespace) -> None:
    corpus = _corpus(arguments.data)
    data = corpus.train if corpus else _labelled_file(arguments)
    held_out = corpus and corpus.validation

    from sentiment_zoo.saving import check_destination

    check_destination(arguments.out)
    classifier = sz.SentimentClassifier()
    given = vars(arguments).keys() & classifier.get_params().keys()
    classifier.set_params(**{name: getattr(arguments, name) for name in given})
    prepared = classifier.prepare(
        data.texts, data.labels, (held_out.texts, held_out.labels) if held_out else None
    )
    counts = prepared.labels.encode(as_label_rows(data.labels)[0]).sum(axis=0)
    sizes = (
        f"{name} ({count:,.0f})" for name, count in zip(prepared.labels.names, counts, strict=True)
    )
    say(f"Classes: {', '.join(sizes)}. Training {classifier.arch}.")
    classifier.fit_prepared(prepared).save(arguments.out)
    if prepared.validation:
        texts, targets = prepared.validation
        truth = [prepared.labels.classes[row > 0].tolist() for row in targets]
        say("On the validation rows, which also decided when to stop:")
        print_assessment(assess(classifier.predict_proba(texts), truth, prepared.labels))
    print(f"Saved the model in {arguments.out}")


def predict(arguments: Namespace) -> None:
    if bool(arguments.texts) == bool(arguments.data):
        raise InputError("Give either texts or --data FILE.")
    if files := [
        text for text in arguments.texts if _FILE_NAME.fullmatch(text) and Path(text).is_file()
    ]:
        raise InputError(f"{files[0]} is a file. To label its rows, pass it with --data.")
    if arguments.out:
        check_table_format(arguments.out)
    names, rows, column = _rows_to_label(arguments)
    classifier = sz.load(arguments.model)
    texts = [row[column] for row in rows]
    table = prediction_table(
        names, rows, texts, classifier.predict_proba(texts), classifier.labels_
    )
    if arguments.out:
        write_table(arguments.out, *table)
        say(f"Wrote {len(rows):,} rows to {arguments.out}")
    elif arguments.json:
        write_json_lines(sys.stdout, *table)
    else:
        write_delimited(sys.stdout, [table[0], *table[1]], "\t" if arguments.texts else ",", "\n")


def evaluate(arguments: Namespace) -> None:
    corpus = _corpus(arguments.data)
    data = corpus.test if corpus else _labelled_file(arguments)
    classifier = sz.load(arguments.model)
    assessment = assess(classifier.predict_proba(data.texts), data.labels, classifier.labels_)
    if unknown := assessment["unknown_labels"]:
        problem = (
            f"The model never saw the labels {unknown[:10]}; it knows {classifier.labels_.names}."
        )
        if not any(assessment["classes"][name]["support"] for name in classifier.labels_.names):
            raise InputError(problem)
        say(f"{problem} Rows with those labels count as mistakes.")
    if arguments.json:
        print(json.dumps(assessment, ensure_ascii=False))
    else:
        print_assessment(assessment)


def export(arguments: Namespace) -> None:
    written = sz.load(arguments.model).export(arguments.out)
    say("The export was loaded again, and it agrees with the model.")
    print(written)


def _corpus(name: str) -> Splits | None:
    """The corpus of this name, or None if it names a file."""
    if name in list_corpora() and not Path(name).is_file():
        return load_corpus(name)
    if not Path(name).exists():
        raise InputError(
            f"There is no file {name}, and no such corpus ({', '.join(list_corpora())})."
        )
    return None


def _labelled_file(arguments: Namespace) -> Dataset:
    return read_labelled(
        arguments.data, arguments.text_column, arguments.label_column, arguments.label_separator
    )


def _rows_to_label(arguments: Namespace) -> tuple[list[str], list[list[str]], int]:
    """Column names, rows, and the index of the texts' column."""
    if arguments.texts:
        return ["text"], [[text] for text in arguments.texts], 0
    if corpus := _corpus(arguments.data):
        pairs = zip(corpus.test.texts, corpus.test.labels, strict=True)
        return ["text", "label"], [[text, str(label)] for text, label in pairs], 0
    if arguments.out and arguments.out.exists() and arguments.out.samefile(arguments.data):
        raise InputError(f"{arguments.out} is the input. Choose another name for --out.")
    sheet, column = read_sheet(arguments.data, arguments.text_column)
    say(
        f"Read {len(sheet.rows):,} rows of {sheet.path}: texts from column {sheet.names[column]!r}."
    )
    return sheet.names, sheet.rows, column
