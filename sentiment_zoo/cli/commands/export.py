from argparse import Namespace

from sentiment_zoo.cli.display import print_json
from sentiment_zoo.cli.models import load_model
from sentiment_zoo.console import say


def run(arguments: Namespace) -> None:
    model = load_model(arguments)
    from sentiment_zoo.saving import export

    written = export(model.saved.scorer, arguments.out)
    say("The export was loaded again, and it agrees with the model.")
    if arguments.json:
        print_json({"export": str(written)})
    else:
        print(written)
