"""A trained model, ready to answer."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from sentiment_zoo import saving
from sentiment_zoo.data.fingerprints import among
from sentiment_zoo.data.labels import LabelSet
from sentiment_zoo.data.texts import as_texts
from sentiment_zoo.errors import InputError
from sentiment_zoo.inference.explanation import Explanation, explain
from sentiment_zoo.models.precision import gains_from_bfloat16


class Predictor:
    """What `SentimentClassifier` does once it is fitted, without scikit-learn or training."""

    def __init__(self, saved: saving.Saved) -> None:
        self.saved = saved

    @classmethod
    def load(cls, model: str | Path | None = None) -> Self:
        """Open a model folder, or a preset by its name. By default, the preset `"general"`."""
        saved = saving.read_folder(saving.locate(model))
        if saved.record.get("parameters", {}).get("mixed_precision") is not False:
            bfloat16 = gains_from_bfloat16(saved.scorer.network.model)
            saved = saved._replace(scorer=replace(saved.scorer, bfloat16=bfloat16))
        return cls(saved)

    @property
    def labels(self) -> LabelSet:
        return self.saved.scorer.labels

    def probabilities(self, texts: Any) -> np.ndarray:
        return self.saved.scorer.probabilities(as_texts(texts))

    def explain(self, text: str, label: Any = None) -> Explanation:
        if len(texts := as_texts(text)) != 1:
            raise InputError(f"explain takes one text, not {len(texts):,}.")
        column = None if label is None else int(self.labels.encode([[label]]).argmax())
        return explain(self.saved.scorer, texts[0], column)

    def trained_on(self, texts: Any) -> np.ndarray | None:
        seen = self.saved.seen_rows
        return None if seen is None else among(as_texts(texts), seen)

    def among(self, classes: Any) -> Self:
        classes = [classes] if isinstance(classes, str) else list(classes)
        return type(self)(self.saved._replace(scorer=self.saved.scorer.among(classes)))
