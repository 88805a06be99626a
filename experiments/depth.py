"""Table 1 of the dual-channel paper: 8 to 56 layers, with and without the through channel."""

from sentiment_zoo.evaluation.claims import Beats
from sentiment_zoo.studies import Entry
from sentiment_zoo.studies.plots import plot_sweep

from . import protocols
from .dual_channel_paper import ON_WEIBO, WEIBO_NOTES
from .launch import QUICK, launch, report

# Narrow networks and few epochs keep fourteen deep models within reach of a laptop.
NARROW = {"block_filters": 16, "filters": 32}
MAX_EPOCHS = 4
KINDS = {"through": True, "plain": False}

CLAIMS = [
    Beats("plain networks improve up to 32 layers", ["plain_32"], ["plain_8"]),
    Beats("plain networks get worse after that", ["plain_32"], ["plain_56"]),
    Beats("with the through channel, 56 layers beat 8", ["through_56"], ["through_8"]),
    Beats("at 56 layers, the through channel helps", ["through_56"], ["plain_56"]),
]


def main() -> None:
    depths = range(8, 57, 24 if QUICK.value else 8)
    entries = [
        Entry(f"{kind}_{depth}", "ddccnn", {"depth": depth, "through_channel": through, **NARROW})
        for kind, through in KINDS.items()
        for depth in depths
    ]
    table = report("depth", f"Depth {ON_WEIBO}", protocols.weibo(), entries, MAX_EPOCHS)
    lines = {
        kind: {depth: table.scores[f"{kind}_{depth}"]["accuracy"] for depth in depths}
        for kind in KINDS
    }
    table.save_plot("-sweep", plot_sweep(table.title, "convolutional layers", lines))
    table.publish(CLAIMS, WEIBO_NOTES)


if __name__ == "__main__":
    launch(main)
