"""The Python front door: a scikit-learn estimator over raw strings."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from sentiment_zoo import saving
from sentiment_zoo.data.texts import as_texts
from sentiment_zoo.errors import InputError, TrainingWarning
from sentiment_zoo.models import get_architecture
from sentiment_zoo.models.scorer import Scorer
from sentiment_zoo.text import TextOptions
from sentiment_zoo.text.dictionary import read_user_dictionary
from sentiment_zoo.text.lexicon_files import LexiconSource, read_lexicon
from sentiment_zoo.training import TrainingSet, TrainingSettings, train
from sentiment_zoo.training.devices import Devices
from sentiment_zoo.training.diagnosis import diagnose


class SentimentClassifier(ClassifierMixin, BaseEstimator):
    """Trains any architecture of the zoo on raw texts.

    Args:
        arch: One of `list_architectures()`.
        seed: With the same data on the same machine, one seed gives one model.
        max_epochs: Training stops here at the latest.
        patience: Or after this many epochs with no gain on the validation rows.
        options: Arguments for the architecture's factory, such as `{"filters": 64}`.
        batch_size: By default 64, and less for under 3,200 rows.
        learning_rate: By default the architecture's own.
        validation_fraction: The share of rows held out for early stopping.
        user_dictionary: A file of extra words, in jieba's format.
        lexicon: Files of emotion words, or `"ntusd"`, for the architectures that read a lexicon.
        han_only: Drop punctuation and Latin words, as the dual-channel paper does.
        devices: By default every visible GPU. Or a number of GPUs, or device names.
        log_dir: Where to write TensorBoard logs.
        verbose: Show progress on standard error.

    Attributes:
        classes_: The labels, in the order of `predict_proba`'s columns.
        model_: The `keras.Model`, from a dictionary of padded features to logits.
        preprocessor_: The Keras layer from raw strings to those features.
        history_: The loss and validation scores of each epoch.
        validation_scores_: Those of the weights that were kept.
    """

    def __init__(
        self,
        arch: str = "separable_cnn",
        seed: int = 0,
        max_epochs: int = 20,
        patience: int = 3,
        *,
        options: Mapping[str, Any] | None = None,
        batch_size: int | None = None,
        learning_rate: float | None = None,
        validation_fraction: float = 0.1,
        user_dictionary: str | Path | None = None,
        lexicon: LexiconSource = None,
        han_only: bool = False,
        devices: Devices = None,
        log_dir: str | Path | None = None,
        verbose: bool = True,
    ) -> None:
        self.arch = arch
        self.seed = seed
        self.max_epochs = max_epochs
        self.patience = patience
        self.options = options
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.validation_fraction = validation_fraction
        self.user_dictionary = user_dictionary
        self.lexicon = lexicon
        self.han_only = han_only
        self.devices = devices
        self.log_dir = log_dir
        self.verbose = verbose

    def fit(self, texts: Any, labels: Any, validation_data: tuple[Any, Any] | None = None) -> Self:
        """Train from scratch.

        Args:
            texts: A list, array or column of strings.
            labels: One a row, of any type; or a list of them a row; or an indicator matrix.
            validation_data: `(texts, labels)` to stop on, in place of rows held out.
        """
        return self.fit_prepared(self.prepare(texts, labels, validation_data))

    def prepare(
        self, texts: Any, labels: Any, validation_data: tuple[Any, Any] | None = None
    ) -> TrainingSet:
        """The split, vocabulary and vectors of `fit`, to share among several `fit_prepared`."""
        get_architecture(self.arch).resolve(self.options)  # A misspelling should fail at once.
        text_options = TextOptions(
            read_user_dictionary(self.user_dictionary), read_lexicon(self.lexicon), self.han_only
        )
        validation = self.validation_fraction if validation_data is None else tuple(validation_data)
        return TrainingSet.prepare(
            texts,
            labels,
            seed=self._settings().seed,
            validation=validation,
            text_options=text_options,
        )

    def fit_prepared(self, data: TrainingSet) -> Self:
        """Train from scratch on the result of `prepare`."""
        trained = train(get_architecture(self.arch), self.options, data, self._settings())
        self._adopt(trained.scorer, trained.history, trained.validation_scores)
        for remark in diagnose(data, trained):
            warnings.warn(remark, TrainingWarning, stacklevel=2)
        return self

    def predict_proba(self, texts: Any) -> np.ndarray:
        """Probabilities, `(texts, classes)`. A bare string is one text."""
        check_is_fitted(self)
        return self._folded_scorer.probabilities(as_texts(texts))

    def predict(self, texts: Any) -> np.ndarray:
        """Labels, in the form in which they were given to `fit`."""
        probabilities = self.predict_proba(texts)
        return self.labels_.decode(probabilities)

    def score(self, texts: Any, labels: Any, sample_weight: Any = None) -> float:
        """The share of rows whose labels are all predicted rightly."""
        check_is_fitted(self)
        right = self.labels_.matches(self.predict_proba(texts), labels)
        return float(np.average(right, weights=sample_weight))

    def save(self, folder: str | Path) -> None:
        """Write a self-contained model folder, which `load` reads."""
        check_is_fitted(self)
        # Paths and devices belong to this machine, and what was read from them is in the tables.
        local = {"user_dictionary", "lexicon", "devices", "log_dir"}
        record = {
            "parameters": {
                name: value for name, value in self.get_params().items() if name not in local
            },
            "history": self.history_,
            "validation_scores": self.validation_scores_,
        }
        saving.write_folder(Path(folder).expanduser(), self._scorer, record)

    def export(self, folder: str | Path) -> Path:
        """Write a SavedModel that takes raw text, and return its folder.

        `"serving/3"` is written as it stands, and `"serving"` gains the next version number.
        """
        check_is_fitted(self)
        return saving.export(self._scorer, Path(folder).expanduser())

    def _settings(self) -> TrainingSettings:
        return TrainingSettings(
            self.seed,
            self.max_epochs,
            self.patience,
            self.batch_size,
            self.learning_rate,
            self.devices,
            self.log_dir,
            self.verbose,
        )

    def _adopt(
        self, scorer: Scorer, history: list[dict[str, float]], validation_scores: dict[str, float]
    ) -> None:
        self._scorer, self._folded_scorer = scorer, scorer.folded()
        self.labels_, self.classes_ = scorer.labels, scorer.labels.classes
        self.model_, self.preprocessor_ = scorer.network, scorer.preprocessor
        self.history_, self.validation_scores_ = history, validation_scores

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.classifier_tags.multi_label = True
        return tags


def load(folder: str | Path) -> SentimentClassifier:
    """The classifier in a folder written by `SentimentClassifier.save`."""
    scorer, record = saving.read_folder(Path(folder).expanduser())
    try:
        classifier = SentimentClassifier(**record["parameters"])
        classifier._adopt(scorer, record["history"], record["validation_scores"])
    except (KeyError, TypeError) as error:
        raise InputError(f"{folder} is damaged: its record of training is unreadable.") from error
    return classifier
