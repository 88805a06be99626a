"""Table 4 of the separable CNN paper: 12,000 of 16,268 posts to train on."""

from sentiment_zoo.evaluation.claims import Beats, Claim, Exceeds
from sentiment_zoo.studies import Entry

from . import protocols
from .launch import launch, report
from .own_data import DATA, load_own_data
from .separable_paper import NETWORKS, gain

ENTRIES = [Entry(name) for name in [*NETWORKS, "fasttext", "lexicon", "tfidf_svm"]]

CLAIMS: list[Claim] = [
    Exceeds("every network's accuracy", NETWORKS, 0.90),
    Beats("rnn is the worst network", [name for name in NETWORKS if name != "rnn"], ["rnn"]),
    gain("text_cnn", "accuracy", 2.27),
    gain("text_cnn", "precision", 2.19),
    gain("text_cnn", "recall", 3.95),
    gain("bilstm", "accuracy", 2.55),
    gain("bilstm", "precision", 2.21),
    gain("bilstm", "recall", 4.5),
]

NOT_COMPARABLE = (
    "The paper's campus posts are private. These scores are not comparable with its own, "
    "and a verdict says only whether a claim carries over to this corpus."
)


def main() -> None:
    if DATA.value:
        data, name, notes = load_own_data(DATA.value)
        stem, title = "table4", "Table 4 on your own data"
    else:
        data, notes = protocols.table4_stand_in(), []
        name = "SMP2020 (happy against angry, sad and fearful)"
        stem, title = "table4-stand-in", "Table 4 on a stand-in corpus, SMP2020"
    table = report(stem, title, protocols.table4(data, name), ENTRIES)
    table.publish(CLAIMS, [*notes, NOT_COMPARABLE])


if __name__ == "__main__":
    launch(main)
