"""The Python front door: a scikit-learn estimator over raw strings."""

import tempfile
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import keras
import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from sentiment_zoo import saving
from sentiment_zoo.atomic import CHECKPOINT_NAME
from sentiment_zoo.console import showing_log
from sentiment_zoo.data.fingerprints import fingerprints
from sentiment_zoo.errors import InputError, TrainingWarning
from sentiment_zoo.inference.explanation import Explanation
from sentiment_zoo.inference.mentions import Topics
from sentiment_zoo.inference.predictor import Predictor
from sentiment_zoo.models import get_architecture
from sentiment_zoo.text import TextOptions
from sentiment_zoo.text.dictionary import read_user_dictionary
from sentiment_zoo.text.lexicon_files import LexiconSource, read_lexicon

# The methods that train import `training` themselves, so that loading a model does not.
if TYPE_CHECKING:
    from sentiment_zoo.training import TrainingSet, TrainingSettings

# These belong to one machine, and what was read from them is in the saved tables and weights.
_LOCAL = {"user_dictionary", "lexicon", "word_vectors", "devices", "checkpoint_dir", "log_dir"}


class SentimentClassifier(ClassifierMixin, BaseEstimator):
    """Trains any architecture of the zoo on raw texts.

    Args:
        arch: One of `list_architectures()`.
        seed: With the same data on the same machine, one seed gives one model.
        max_epochs: Training stops here at the latest: by default 20, and 2 for `bert`.
        patience: Or after this many epochs with no gain on the validation rows.
        options: Arguments for the architecture's factory, such as `{"filters": 64}`.
        start_from: A preset or a model folder to fine-tune, or None to start from nothing.
            By default the fusion models start from the preset `"general"`.
        word_vectors: A word2vec file: text or binary, gzipped or not.
        batch_size: By default 64, and less for under 3,200 rows.
        learning_rate: By default the architecture's own.
        validation_fraction: The share of rows held out for early stopping.
        user_dictionary: A file of extra words, in jieba's format.
        lexicon: Files of emotion words, or `"ntusd"`, for the architectures that read a lexicon.
        han_only: Drop punctuation and Latin words, as the dual-channel paper does.
        devices: By default every visible GPU. Or a number of GPUs, or device names.
        mixed_precision: True trains in bfloat16, and False never uses it. By default, `bert` trains
            and predicts in it where that is faster. Weights and exports stay in float32.
        jit_compile: Compile the training step with XLA.
        checkpoint_dir: Where to keep the state of training, to resume from, until `save`.
        log_dir: Where to write TensorBoard logs.
        verbose: Show progress on standard error.

    Attributes:
        classes_: The labels, in the order of `predict_proba`'s columns.
        model_: The `keras.Model`, from a dictionary of padded features to logits.
        preprocessor_: The Keras layer from raw strings to those features.
        encoders_: Each member's `keras.Model`, from its features to its summary of a text.
        history_: The loss and validation scores of each epoch.
        validation_scores_: Those of the finished model, before it learned any held-out row.
    """

    def __init__(
        self,
        arch: str = "fusion_cnn",
        seed: int = 0,
        max_epochs: int | None = None,
        patience: int = 3,
        *,
        options: Mapping[str, Any] | None = None,
        start_from: str | Path | None = "auto",
        word_vectors: str | Path | None = None,
        batch_size: int | None = None,
        learning_rate: float | None = None,
        validation_fraction: float = 0.1,
        user_dictionary: str | Path | None = None,
        lexicon: LexiconSource = None,
        han_only: bool = False,
        devices: int | Sequence[str] | None = None,
        mixed_precision: bool | None = None,
        jit_compile: bool = False,
        checkpoint_dir: str | Path | None = None,
        log_dir: str | Path | None = None,
        verbose: bool = True,
    ) -> None:
        self.arch = arch
        self.seed = seed
        self.max_epochs = max_epochs
        self.patience = patience
        self.options = options
        self.start_from = start_from
        self.word_vectors = word_vectors
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.validation_fraction = validation_fraction
        self.user_dictionary = user_dictionary
        self.lexicon = lexicon
        self.han_only = han_only
        self.devices = devices
        self.mixed_precision = mixed_precision
        self.jit_compile = jit_compile
        self.checkpoint_dir = checkpoint_dir
        self.log_dir = log_dir
        self.verbose = verbose

    def fit(
        self,
        texts: Any,
        labels: Any,
        validation_data: tuple[Any, Any] | None = None,
        *,
        unlabelled: Any = None,
        teacher: Any = None,
    ) -> Self:
        """Train a new model, whatever this object held before.

        Args:
            texts: A list, array or column of strings.
            labels: One a row, of any type; or a list of them a row; or an indicator matrix.
            validation_data: `(texts, labels)` to stop on, in place of rows held out.
            unlabelled: More texts, for the vocabulary, the vectors and any teacher.
            teacher: An object with `predict_proba`, or a file of soft labels, to learn from too.
        """
        return self.fit_prepared(
            self.prepare(texts, labels, validation_data, unlabelled=unlabelled, teacher=teacher)
        )

    def prepare(
        self,
        texts: Any,
        labels: Any,
        validation_data: tuple[Any, Any] | None = None,
        *,
        unlabelled: Any = None,
        teacher: Any = None,
    ) -> "TrainingSet":
        """The split, vocabulary and vectors of `fit`, to share among several `fit_prepared`."""
        from sentiment_zoo.training import TrainingSet, strategy_for

        get_architecture(self.arch).resolve(self.options)  # A misspelling should fail at once.
        strategy_for(self.devices)  # A cluster must be joined before TensorFlow runs anything.
        with showing_log(self.verbose):
            user_words, lexicon = (
                read_user_dictionary(self.user_dictionary),
                read_lexicon(self.lexicon),
            )
        start = self._start_folder()
        validation = self.validation_fraction if validation_data is None else tuple(validation_data)
        return TrainingSet.prepare(
            texts,
            labels,
            seed=self._settings().seed,
            validation=validation,
            text_options=TextOptions(user_words, lexicon, self.han_only),
            unlabelled=unlabelled,
            teacher=teacher,
            word_vectors=Path(self.word_vectors).expanduser() if self.word_vectors else None,
            learned=saving.read_seen_rows(start) if start else None,
        )

    def fit_prepared(self, data: "TrainingSet") -> Self:
        """Train a new model on the result of `prepare`."""
        from sentiment_zoo.training import diagnose, train

        architecture, start = get_architecture(self.arch), self._start_folder()
        load_start = (lambda: saving.read_folder(start).scorer) if start else None
        with showing_log(self.verbose):
            trained = train(architecture, self.options, data, self._settings(), load_start)

        learned = list(data.corpus.texts[: len(data.targets)])
        if data.validation and trained.refitted:
            learned += data.validation.texts
        seen = fingerprints(learned)
        inherited = saving.read_seen_rows(start) if start else None
        seen = np.union1d(seen, seen if inherited is None else inherited)
        record = trained.record(data)
        self._adopt(Predictor(saving.Saved(trained.scorer, record, seen)))
        self.validation_probabilities_ = trained.validation_probabilities
        self.word2vec_seconds_ = trained.word2vec_seconds
        for remark in diagnose(data, trained):
            warnings.warn(remark, TrainingWarning, stacklevel=2)
        return self

    def predict_proba(self, texts: Any) -> np.ndarray:
        """Return probabilities, `(texts, classes)`. A bare string is one text."""
        return self._fitted().probabilities(texts)

    def predict(self, texts: Any) -> np.ndarray:
        """Return labels, in the form in which they were given to `fit`.

        Each is the most probable class, except that a rare class needs a lower probability.
        """
        probabilities = self.predict_proba(texts)
        return self.labels_.decode(probabilities)

    def score(self, texts: Any, labels: Any, sample_weight: Any = None) -> float:
        """Return the share of rows whose labels are all predicted rightly.

        If every label is negative or positive, a model that also knows neutral chooses between
        those two, as in `evaluate`.
        """
        model = self._fitted().for_labels(labels)
        right = model.labels.matches(model.probabilities(texts), labels)
        return float(np.average(right, weights=sample_weight))

    def explain(self, text: str, label: Any = None) -> Explanation:
        """The text's words, with their offsets and how far each moves the label's log-odds.

        The label is by default the predicted one. Jupyter shows the result in colour.
        """
        return self._fitted().explain(text, label)

    def topics(self, texts: Any, topics: Topics | None = None) -> pd.DataFrame:
        """Find what the texts talk about, and the sentiment of each mention.

        Args:
            texts: A list, array or column of strings.
            topics: Each topic's words, as in `{"物流": ["快递", "发货"]}`, or a list of words that
                are each a topic. By default, up to 20 topics are discovered in the texts.

        Returns:
            A row per mention, with the columns `row` (the text's position, from 0), `topic`,
            `start` and `end` (in characters), `predicted_label` and `probability_CLASS`.
            Its `attrs["topics"]` holds each topic's words.

        Raises:
            InputError: If a topic's word is blank, or is not a string.
        """
        return self._fitted().topics(texts, topics)

    def among(self, classes: Sequence[Any]) -> Self:
        """Return the same model, choosing among these of its classes only.

        Args:
            classes: At least two of `classes_`, such as `["negative", "positive"]`.

        Returns:
            A fitted classifier that shares this one's weights. Its probabilities sum to 1.

        Raises:
            InputError: If the model has no such class.
        """
        restricted = clone(self)
        restricted._adopt(self._fitted().among(classes))
        return restricted

    def trained_on(self, texts: Any) -> np.ndarray | None:
        """Mark the texts that were training rows, here or in `start_from`; None if not known."""
        return self._fitted().trained_on(texts)

    @property
    def encoders_(self) -> dict[str, keras.Model]:
        members = self._fitted().saved.scorer.network.members
        return {member.name: member.encoder() for member in members if member.head}

    def save(self, folder: str | Path) -> None:
        """Write a self-contained model folder, which `load` reads. In a cluster, the chief does."""
        from sentiment_zoo.training import is_chief

        saved = self._to_save()
        if not is_chief():
            return
        saving.write_folder(Path(folder).expanduser(), saved)
        if self.checkpoint_dir:
            Path(self.checkpoint_dir, CHECKPOINT_NAME).expanduser().unlink(missing_ok=True)

    def export(self, folder: str | Path) -> Path:
        """Write a SavedModel that takes raw text, and return its folder.

        `"serving/3"` is written as it stands, and `"serving"` gains the next version number.
        """
        from sentiment_zoo.training import is_chief

        scorer, destination = self._fitted().saved.scorer, Path(folder).expanduser()
        return saving.export(scorer, destination) if is_chief() else destination

    def _fitted(self) -> Predictor:
        check_is_fitted(self)
        return self._predictor

    def _to_save(self) -> saving.Saved:
        saved = self._fitted().saved
        if "recipe" in saved.record:  # A preset keeps the record of how it was made.
            return saved
        parameters = {name: v for name, v in self.get_params().items() if name not in _LOCAL}
        if parameters["start_from"] not in (None, *saving.list_presets()):
            del parameters["start_from"]
        return saved._replace(record=saved.record | {"parameters": parameters})

    def _start_folder(self) -> Path | None:
        if self.start_from != "auto":
            return saving.locate(self.start_from) if self.start_from else None
        preset = get_architecture(self.arch).recipe.start_from
        return saving.PRESETS_FOLDER / preset if preset else None

    def _settings(self) -> "TrainingSettings":
        from sentiment_zoo.training import TrainingSettings

        return TrainingSettings(*(getattr(self, field.name) for field in fields(TrainingSettings)))

    def _adopt(self, predictor: Predictor) -> None:
        self._predictor = predictor
        scorer, record, _ = predictor.saved
        self.labels_, self.classes_ = scorer.labels, scorer.labels.classes
        self.model_, self.preprocessor_ = scorer.network.model, scorer.preprocessor
        self.history_, self.validation_scores_ = record["history"], record["validation_scores"]

    def __getstate__(self) -> dict[str, Any]:
        """Graphs cannot be pickled, so a fitted model travels as its folder's files."""
        state: dict[str, Any] = {"parameters": self.get_params()}
        if hasattr(self, "classes_"):
            with tempfile.TemporaryDirectory() as folder:
                saving.write_folder(Path(folder), self._to_save())
                state["files"] = {path.name: path.read_bytes() for path in Path(folder).iterdir()}
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state["parameters"])
        if "files" in state:
            with tempfile.TemporaryDirectory() as folder:
                for name, content in state["files"].items():
                    Path(folder, name).write_bytes(content)
                self._adopt(Predictor.load(folder))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.classifier_tags.multi_label = True
        return tags


def load(model: str | Path | None = None) -> SentimentClassifier:
    """The classifier that `save` wrote to this folder, or else the preset of this name.

    By default, the preset `"general"`.
    """
    predictor = Predictor.load(model)
    try:
        parameters = predictor.saved.record["parameters"]
        if "recipe" in predictor.saved.record:  # A preset's would make `fit` start from nothing.
            parameters = {"arch": parameters["arch"]}
        classifier = SentimentClassifier(**parameters)
        classifier._adopt(predictor)
    except (KeyError, TypeError) as error:
        raise InputError(f"{model} is damaged: its record of training is unreadable.") from error
    return classifier
