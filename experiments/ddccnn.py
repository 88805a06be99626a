"""Figures 4 to 8 of the dual-channel paper: its model against the five that it compares with."""

from sentiment_zoo.evaluation.claims import Beats
from sentiment_zoo.studies import Entry
from sentiment_zoo.studies.plots import plot_epochs

from . import protocols
from .dual_channel_paper import ON_WEIBO, WEIBO_NOTES
from .launch import launch, report

RIVALS = ["bow_svm", "word2vec_svm", "jbnn", "sdnn", "lscnn"]
ENTRIES = [Entry(name) for name in [*RIVALS, "ddccnn", "tfidf_svm"]]

CLAIMS = [
    *(Beats(f"ddccnn over {rival}: accuracy", ["ddccnn"], [rival]) for rival in RIVALS),
    Beats("ddccnn over all five: F1", ["ddccnn"], RIVALS, "f1"),
    Beats("ddccnn over all five: recall", ["ddccnn"], RIVALS, "recall"),
    Beats("word2vec_svm over bow_svm: accuracy", ["word2vec_svm"], ["bow_svm"]),
    Beats("jbnn is the worst network", ["sdnn", "lscnn", "ddccnn"], ["jbnn"]),
]


def main() -> None:
    table = report("ddccnn", f"The dual-channel CNN {ON_WEIBO}", protocols.weibo(), ENTRIES)
    table.save_plot("-epochs", plot_epochs(table.title, table.runs))
    table.publish(CLAIMS, WEIBO_NOTES)


if __name__ == "__main__":
    launch(main)
