"""Every architecture on the behaviour suite, and how faithful its explanations are."""

import numpy as np

import sentiment_zoo as sz
from sentiment_zoo.data import load_corpus
from sentiment_zoo.inference.explanation import Span
from sentiment_zoo.studies.markup import Grid

from . import behaviour_suite
from .launch import launch, publish
from .zoo import trained_models

_TEXTS_EXPLAINED, _SPANS_DELETED = 60, 3


def without(text: str, spans: list[Span]) -> str:
    for span in sorted(spans, reverse=True):
        text = text[: span.start] + text[span.end :]
    return text


def faithfulness(classifier: sz.SentimentClassifier, texts: list[str]) -> np.ndarray:
    """The mean fall in the label's probability with the top spans deleted, and with random ones."""
    chance = np.random.default_rng(0)
    falls = []
    for text in texts:
        explanation = classifier.explain(text)
        ranked = sorted(explanation, key=lambda span: -span.contribution)
        shuffled = [explanation[at] for at in chance.permutation(len(explanation))]
        shortened = [without(text, spans[:_SPANS_DELETED]) for spans in (ranked, shuffled)]
        column = classifier.labels_.names.index(explanation.label)
        falls.append(explanation.probability - classifier.predict_proba(shortened)[:, column])
    return np.mean(falls, axis=0)


def main() -> None:
    reviews = load_corpus("chnsenticorp").test.sample(_TEXTS_EXPLAINED).texts
    behaviours, explanations = [], []
    for name, model in {"the preset": None, **trained_models()}.items():
        classifier = sz.load(model)
        classifier = classifier if model else classifier.among(["negative", "positive"])
        rates = behaviour_suite.pass_rates(classifier.predict_proba(behaviour_suite.TEXTS))
        behaviours.append([name, *(f"{100 * rate:.1f}" for rate in rates.values())])
        explanations.append([name, *(f"{100 * x:.1f}" for x in faithfulness(classifier, reviews))])
    document = [
        Grid(["model", *(kind.replace("_", " ") for kind in rates)], behaviours),
        Grid(["model", "top three words deleted", "three at random"], explanations),
    ]
    publish("behaviour", "The behaviour suite, and the fall in probability, in points", document)


if __name__ == "__main__":
    launch(main)
