"""A trained model, ready to answer."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from sentiment_zoo import saving
from sentiment_zoo.data.fingerprints import among
from sentiment_zoo.data.labels import LabelSet, as_label_rows
from sentiment_zoo.data.polarities import polarities_of
from sentiment_zoo.data.texts import as_texts
from sentiment_zoo.errors import InputError
from sentiment_zoo.files.class_names import POLARITIES
from sentiment_zoo.inference.explanation import Explanation, explain
from sentiment_zoo.inference.mentions import Topics
from sentiment_zoo.inference.topics import topic_table
from sentiment_zoo.models.precision import gains_from_bfloat16

logger = logging.getLogger(__name__)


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

    @property
    def only_chinese(self) -> bool:
        """Whether the model is known to read no other language."""
        return bool(self.saved.record.get("only_chinese"))

    def probabilities(self, texts: Any) -> np.ndarray:
        return self.saved.scorer.probabilities(as_texts(texts))

    def explain(self, text: str, label: Any = None) -> Explanation:
        if len(texts := as_texts(text)) != 1:
            raise InputError(f"explain takes one text, not {len(texts):,}.")
        column = None if label is None else int(self.labels.encode([[label]]).argmax())
        return explain(self.saved.scorer, texts[0], column)

    def topics(self, texts: Any, topics: Topics | None = None) -> pd.DataFrame:
        return topic_table(self.saved.scorer, as_texts(texts), topics)

    def trained_on(self, texts: Any) -> np.ndarray | None:
        seen = self.saved.seen_rows
        return None if seen is None else among(as_texts(texts), seen)

    def among(self, classes: Any) -> Self:
        classes = [classes] if isinstance(classes, str) else list(classes)
        [own_names] = self.labels.translate([classes])
        return type(self)(self.saved._replace(scorer=self.saved.scorer.among(own_names)))

    def for_labels(self, labels: Any) -> Self:
        """Return the model as these labels should score it: without neutral, if they lack it."""
        sides = polarities_of(self.labels.classes)
        if self.labels.multi_label or sorted(sides.values()) != list(POLARITIES):
            return self
        given = {str(label) for row in as_label_rows(labels)[0] for label in row}
        given_sides = polarities_of(given)
        is_two_class = len(given_sides) == len(given) and set(given_sides.values()) == {
            "negative",
            "positive",
        }
        if not is_two_class or len(sides) < len(self.labels.classes):
            return self
        logger.info(
            "No row is labelled neutral, so the model chooses between the other two classes."
        )
        return self.among([name for name, side in sides.items() if side != "neutral"])
