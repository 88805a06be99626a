from argparse import Namespace

from sentiment_zoo.cli.display import print_json
from sentiment_zoo.cli.models import load_model
from sentiment_zoo.console import print_styled, print_table

_SPANS_LISTED = 10


def run(arguments: Namespace) -> None:
    explanation = load_model(arguments).explain(arguments.text, arguments.label)
    if arguments.json:
        print_json(vars(explanation) | {"spans": [span._asdict() for span in explanation]})
        return
    print(f"{explanation.label} ({explanation.probability:.1%})")
    print_styled(explanation)
    print_table(
        ["words", "characters", f"log-odds for {explanation.label}"],
        [
            [span.text, f"{span.start}–{span.end}", f"{span.contribution:+.2f}"]
            for span in explanation.strongest(_SPANS_LISTED)
        ],
    )
