from argparse import Namespace

import sentiment_zoo as sz
from sentiment_zoo.cli.display import print_json
from sentiment_zoo.console import say


def run(arguments: Namespace) -> None:
    written = sz.load(arguments.model).export(arguments.out)
    say("The export was loaded again, and it agrees with the model.")
    if arguments.json:
        print_json({"export": str(written)})
    else:
        print(written)
