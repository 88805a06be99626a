from argparse import Namespace

import sentiment_zoo as sz
from sentiment_zoo.cli.display import print_json, print_scores
from sentiment_zoo.cli.files import labelled_file, named_corpus
from sentiment_zoo.cli.models import start_tensorflow
from sentiment_zoo.console import say
from sentiment_zoo.data import Dataset
from sentiment_zoo.data.summary import describe
from sentiment_zoo.data.user_files import read_texts
from sentiment_zoo.errors import InputError
from sentiment_zoo.evaluation.assessment import assess


def run(arguments: Namespace) -> None:
    corpus = named_corpus(arguments.data)
    data = corpus.train if corpus else labelled_file(arguments)
    say(describe(data))
    unlabelled = read_texts(arguments.unlabelled) if arguments.unlabelled else None

    start_tensorflow(for_bert=getattr(arguments, "arch", None) == "bert")
    from sentiment_zoo.saving import check_destination, locate
    from sentiment_zoo.training.devices import is_chief

    check_destination(arguments.out)
    classifier = sz.SentimentClassifier(checkpoint_dir=arguments.out)
    given = vars(arguments).keys() & classifier.get_params().keys()
    classifier.set_params(**{name: getattr(arguments, name) for name in given})
    if classifier.start_from and locate(classifier.start_from).resolve() == arguments.out.resolve():
        raise InputError(f"{arguments.out} is the model to start from. Choose another for --out.")
    prepared = classifier.prepare(
        *data.as_pair(),
        corpus.validation.as_pair() if corpus and corpus.validation else None,
        unlabelled=unlabelled,
        teacher=arguments.teacher,
    )
    say(f"Training {classifier.arch}.")
    classifier.fit_prepared(prepared).save(arguments.out)
    if not is_chief():
        return

    assessment = None
    if prepared.validation and classifier.validation_probabilities_ is not None:
        texts, targets = prepared.validation
        held_out = Dataset(texts, [prepared.labels.classes[row > 0].tolist() for row in targets])
        assessment = assess(classifier.validation_probabilities_, held_out, classifier.labels_)
    if arguments.json:
        print_json({"model": str(arguments.out), "validation": assessment})
        return
    if assessment:
        say("On the validation rows, which also decided when to stop:")
        print_scores(assessment)
    print(f"Saved the model in {arguments.out}")
