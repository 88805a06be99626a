"""Time our models against their peers, through each interface, and at scale."""

import itertools
import os
import statistics
from collections.abc import Mapping
from pathlib import Path

from absl import flags
from matplotlib.figure import Figure

from sentiment_zoo.evaluation.plots import save_figure

from ..launch import OUT, QUICK, launch, publish
from ..zoo import trained_models
from . import against_bert, interfaces, matches

ALL_PARTS = ["scoring", "bert", "training", "interfaces", "scale"]
PARTS = flags.DEFINE_multi_enum("part", ALL_PARTS, ALL_PARTS, "What to time.")


def plot(standings: Mapping[str, matches.Standing]) -> Figure:
    figure = Figure((10, 5), dpi=110, layout="constrained")
    panel = figure.subplots()
    shown = [name for name in standings if not name.endswith(("two processes", "XLA"))]
    for name, marker in zip(shown, itertools.cycle("oDs^vP*X<>ph")):
        point = statistics.median(standings[name].rates["medium"]), 100 * standings[name].accuracy
        colour = "C0" if name in matches.MATCHES else "dimgrey"
        panel.plot(*point, marker, color=colour, markersize=9, label=name)
    figure.legend(loc="outside right center", frameon=False, labelspacing=1)
    panel.set(xscale="log", xlabel="texts a second, from raw text", ylabel="test accuracy, %")
    panel.set_title(f"ChnSentiCorp, on {os.cpu_count()} cores. Ours are blue.")
    panel.grid(alpha=0.3)
    panel.spines[["top", "right"]].set_visible(False)
    return figure


def main() -> None:
    folder = Path(OUT.value, "benchmark")
    folder.mkdir(parents=True, exist_ok=True)
    rounds, rows = (1, 10_000) if QUICK.value else (5, 1_000_000)
    if "scoring" in PARTS.value:
        standings = matches.score_in_turn(trained_models(matches.MATCHES), folder, rounds)
        save_figure(plot(standings), Path(OUT.value, "benchmark.png"))
        publish("benchmark-scoring", "Bulk scoring", matches.scoring_grids(standings))
    if "bert" in PARTS.value:
        grids = [
            against_bert.scoring_grid(min(rounds, 3)),
            against_bert.training_grid(min(rounds, 3)),
        ]
        publish("benchmark-bert", "Against BERT-base in PyTorch", grids)
    if "training" in PARTS.value:
        publish("benchmark-training", "Training", [matches.training_grid(folder, min(rounds, 3))])
    if "interfaces" in PARTS.value:
        grids = interfaces.every_architecture(trained_models(), folder)
        publish(
            "benchmark-interfaces", "Each interface", [*grids, interfaces.odds_and_ends(folder)]
        )
    if "scale" in PARTS.value:
        fusion = trained_models(["fusion_cnn", "fusion_cnn_small"])
        grids = [
            interfaces.large_files(fusion, folder, rows),
            interfaces.large_training("fusion_cnn", rows),
        ]
        publish("benchmark-scale", "At scale", grids)


if __name__ == "__main__":
    launch(main)
