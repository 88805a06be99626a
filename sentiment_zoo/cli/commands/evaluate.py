from argparse import Namespace

from sentiment_zoo.cli.display import print_details, print_json, print_scores
from sentiment_zoo.cli.files import check_output, labelled_file, named_corpus
from sentiment_zoo.cli.models import load_model
from sentiment_zoo.console import say
from sentiment_zoo.errors import InputError
from sentiment_zoo.evaluation.assessment import assess
from sentiment_zoo.evaluation.plots import plot_assessment, save_figure


def run(arguments: Namespace) -> None:
    if arguments.out:
        check_output(arguments.out, (".png", ".svg", ".pdf"), arguments.data)
    corpus = named_corpus(arguments.data)
    data = corpus.test if corpus else labelled_file(arguments)
    model = load_model(arguments)
    if not arguments.classes:
        model = model.for_labels(data.labels)
    labels = model.labels
    probabilities = model.probabilities(data.texts)
    assessment = assess(probabilities, data, labels, model.trained_on(data.texts))
    if unknown := assessment["unknown_labels"]:
        problem = f"The model never saw the labels {unknown[:10]}; it knows {labels.names}."
        if not any(assessment["classes"][name]["support"] for name in labels.names):
            raise InputError(problem)
        say(f"{problem} Rows with those labels count as mistakes.")
    if arguments.json:
        print_json(assessment)
    else:
        print_scores(assessment)
        print_details(assessment)
    if arguments.out:
        save_figure(plot_assessment(assessment), arguments.out)
        say(f"Drew the confusion matrix and the calibration plot in {arguments.out}")
