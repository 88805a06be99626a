"""A finished study, as files and on the terminal."""

import json
from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from sentiment_zoo.atomic import replacing_file
from sentiment_zoo.data.metrics import METRICS, positive_class
from sentiment_zoo.evaluation.bootstrap import Estimate
from sentiment_zoo.evaluation.claims import Claim, percent_with_interval
from sentiment_zoo.evaluation.plots import save_figure
from sentiment_zoo.files.writing import as_inert_cell
from sentiment_zoo.studies.markup import Document, Grid, as_latex, as_markdown, print_document
from sentiment_zoo.studies.plots import plot_scores
from sentiment_zoo.studies.results import as_frame, score
from sentiment_zoo.studies.study import Study


class Report:
    """Runs a study. Every file that it writes has a name that starts with `name`."""

    def __init__(self, name: str, title: str, study: Study) -> None:
        self.name, self.title, self._study = name, title, study
        self.runs = study.run()
        self.scores = {model: score(runs, study.protocol) for model, runs in self.runs.items()}
        self._frame = as_frame(self.runs, self.scores)

    def publish(self, claims: Sequence[Claim] = (), notes: Sequence[str] = ()) -> None:
        """Write CSV, Markdown, LaTeX, a plot and the config, and print the tables."""
        document: Document = [
            self._method(),
            *notes,
            self._scores_grid(),
            self._timing(),
            self._costs_grid(),
            *self._claims(claims),
        ]
        self._write(
            ".csv",
            self._frame.assign(study=as_inert_cell(self.title)).to_csv(
                index=False, float_format="%.6g", lineterminator="\n"
            ),
        )
        self._write(".md", as_markdown(self.title, document))
        self._write(".tex", as_latex(self.title, document))
        self._write("-config.json", json.dumps(self._study.config(), ensure_ascii=False, indent=2))
        self.save_plot("", plot_scores(self.title, self.scores))
        print_document(self.title, document)
        print(f"Wrote {self._path('.csv')}, with .md, .tex, .png and -config.json beside it.")

    def save_plot(self, suffix: str, figure: Figure) -> None:
        save_figure(figure, self._path(f"{suffix}.png"))

    def _path(self, ending: str) -> Path:
        return self._study.folder / f"{self.name}{ending}"

    def _write(self, ending: str, content: str) -> None:
        with replacing_file(self._path(ending)) as draft:
            draft.write_text(content, "utf-8")

    def _method(self) -> str:
        protocol, seeds = self._study.protocol, self._study.seeds
        rows = (
            f"{len(protocol.train):,} training rows and {len(protocol.test):,} test rows, "
            f"of which {protocol.unseen.sum():,} are unseen in training"
        )
        repeats = "One seed" if seeds == 1 else f"Means of {seeds} seeds ± their standard deviation"
        macro = positive_class(protocol.labels) is None
        whose = "averaged over the classes" if macro else "the positive class's"
        return (
            f"{protocol.description}: {rows}. {repeats}. Scores are percentages, with 95% "
            f"bootstrap intervals in brackets. Precision, recall and F1 are {whose}."
        )

    def _scores_grid(self) -> Grid:
        def cell(metric: str, found: Estimate) -> str:
            if metric not in METRICS:
                return f"{100 * found.value:.1f}"
            if metric == "accuracy" and self._study.seeds > 1:
                return percent_with_interval(found).replace(" ", f" ± {100 * found.spread:.1f} ", 1)
            return percent_with_interval(found)

        metrics = next(iter(self.scores.values()))
        return Grid(
            ["model", *(name.replace("_", " ").replace("f1", "F1") for name in metrics)],
            [[model, *map(cell, scores, scores.values())] for model, scores in self.scores.items()],
        )

    def _timing(self) -> str:
        return (
            f"Training times leave out word2vec, which the models share "
            f"({self._frame['word2vec_seconds'].sum():.0f} s a seed). "
            "Scoring is from raw text, for all the test rows."
        )

    def _costs_grid(self) -> Grid:
        formats = {
            "model": ("model", ""),
            "parameters": ("parameters", ","),
            "multiply_adds": ("multiply-adds per token", ","),
            "epochs": ("epochs", ".0f"),
            "train_seconds": ("training, s", ".0f"),
            "score_seconds": ("scoring, s", ".2f"),
        }
        return Grid(
            [heading for heading, _ in formats.values()],
            [
                [format(row[column], style) for column, (_, style) in formats.items()]
                for row in self._frame.to_dict("records")
            ],
        )

    def _claims(self, claims: Sequence[Claim]) -> Document:
        if not claims:
            return []
        return [
            "The claims, in points, each with the 95% interval of a paired bootstrap. "
            "A claim holds if the interval is above zero and our figure reaches the claimed one; "
            "it does not hold if the whole interval falls short of that. "
            "Of several models or pairs, the least favourable is shown.",
            Grid(
                ["claim", "claimed", "ours", "verdict"],
                [claim.judge(self.scores) for claim in claims],
            ),
        ]
