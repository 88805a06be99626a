from argparse import Namespace
from contextlib import nullcontext, redirect_stdout
from io import StringIO

from sentiment_zoo.cli.display import print_json
from sentiment_zoo.cli.files import labelled_file, named_corpus
from sentiment_zoo.cli.models import start_tensorflow
from sentiment_zoo.console import say
from sentiment_zoo.data import Splits
from sentiment_zoo.data.summary import describe


def run(arguments: Namespace) -> None:
    data = named_corpus(arguments.data) or labelled_file(arguments)
    say(describe(data.train if isinstance(data, Splits) else data))

    start_tensorflow(for_bert="bert" in (arguments.arch or ()))
    from sentiment_zoo.studies.comparison import compare

    with redirect_stdout(StringIO()) if arguments.json else nullcontext():
        result = compare(data, arguments.out, arguments.arch, arguments.seeds, arguments.max_epochs)
    if arguments.json:
        print_json(result)
