"""Which words moved a score: each is deleted in turn, and the text is scored again."""

import functools
import html
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from rich.text import Text
from scipy.special import log_expit, logsumexp

from sentiment_zoo.console import printable
from sentiment_zoo.models.scorer import Scorer
from sentiment_zoo.text import Corpus, TextPreprocessor
from sentiment_zoo.text.chunks import Graph, as_tensor, trace

# The work is the text's length times its spans, so a long text's words are taken in groups.
_MAX_CHARACTERS_SCORED = 5_000_000
_FOR, _AGAINST = (70, 160, 255), (255, 140, 40)
_FULL_COLOUR = 1.0  # No smaller contribution is drawn at full strength.


class Span(NamedTuple):
    start: int  # in characters, so that `text[start:end]` is the span
    end: int
    text: str
    contribution: float  # how far the label's log-odds fall when the span is deleted


class Explanation(list[Span]):
    """A text's spans, in order. Blue ones speak for `label`, and orange ones against it."""

    def __init__(self, spans: Sequence[Span], text: str, label: str, probability: float) -> None:
        super().__init__(spans)
        self.text, self.label, self.probability = text, label, probability

    def strongest(self, count: int) -> list[Span]:
        return sorted(self, key=lambda span: -abs(span.contribution))[:count]

    def __rich__(self) -> Text:
        text = Text()
        for piece, colour in self._coloured():
            text.append(printable(piece), f"black on {colour}" if colour else "")
        return text

    def _repr_html_(self) -> str:
        pieces = (
            f'<span style="color:black;background:{colour}">{html.escape(piece)}</span>'
            if colour
            else html.escape(piece)
            for piece, colour in self._coloured()
        )
        # The classes keep MathJax from reading two dollar signs as a formula.
        return (
            '<p class="mathjax_ignore tex2jax_ignore" style="white-space:pre-wrap">'
            f"<b>{html.escape(self.label)}</b> ({self.probability:.1%}): {''.join(pieces)}</p>"
        )

    def _coloured(self) -> Iterator[tuple[str, str | None]]:
        full = max([_FULL_COLOUR, *(abs(span.contribution) for span in self)])
        done = 0
        for span in self:
            hue = np.array(_FOR if span.contribution > 0 else _AGAINST)
            red, green, blue = (255 - (255 - hue) * abs(span.contribution) / full).astype(int)
            yield self.text[done : span.start], None
            yield span.text, f"#{red:02x}{green:02x}{blue:02x}"
            done = span.end
        yield self.text[done:], None


def explain(scorer: Scorer, text: str, column: int | None = None) -> Explanation:
    """For the class in `column`; by default the predicted one."""
    (probabilities,) = scorer.probabilities([text])
    if column is None:
        column = int((probabilities * scorer.labels.class_priorities).argmax())
    words = _word_finder(scorer.preprocessor)(as_tensor([text])).numpy()[:-1].tolist()
    size = max(math.ceil(len(words) * len(text) / _MAX_CHARACTERS_SCORED), 1)
    groups = [words[first : first + size] for first in range(0, len(words), size)]
    bounds = [(group[0][0], group[-1][1]) for group in groups]

    whole, *without = _log_odds(scorer, [text, *(text[:a] + text[b:] for a, b in bounds)], column)
    spans = [
        Span(start, end, text[start:end], float(whole - odds))
        for (start, end), odds in zip(bounds, without, strict=True)
    ]
    return Explanation(spans, text, scorer.labels.names[column], float(probabilities[column]))


def _log_odds(scorer: Scorer, texts: list[str], column: int) -> np.ndarray:
    """From the logits, because a probability near 1 has no digits left."""
    logits = scorer.logits(texts).astype(float)
    if scorer.labels.multi_label:
        return logits[:, column]
    logits = log_expit(logits) if scorer.objective == "sigmoid" else logits
    return logits[:, column] - logsumexp(np.delete(logits, column, axis=1), axis=1)


@functools.lru_cache(maxsize=1)
def _word_finder(preprocessor: TextPreprocessor) -> Graph:
    """The model's own segmenter, or the standard one if it reads only characters."""
    if preprocessor.tables.dictionary:
        finder = TextPreprocessor(["offsets"], preprocessor.tables)
    else:
        finder = Corpus([]).preprocessor(["offsets"])
    return trace(lambda texts: finder.call(texts)["offsets"].values)
