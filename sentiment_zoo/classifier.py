"""The Python front door: a scikit-learn estimator over raw strings."""

import tempfile
import warnings
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from sentiment_zoo import saving
from sentiment_zoo.atomic import CHECKPOINT_NAME
from sentiment_zoo.data.texts import as_texts
from sentiment_zoo.errors import InputError, TrainingWarning
from sentiment_zoo.evaluation.explanation import Explanation, explain
from sentiment_zoo.models import get_architecture
from sentiment_zoo.text import TextOptions
from sentiment_zoo.text.dictionary import read_user_dictionary
from sentiment_zoo.text.fingerprints import among, fingerprints
from sentiment_zoo.text.lexicon_files import LexiconSource, read_lexicon
from sentiment_zoo.training import TrainingSet, TrainingSettings, train
from sentiment_zoo.training.devices import Devices, is_chief, strategy_for
from sentiment_zoo.training.diagnosis import diagnose
from sentiment_zoo.training.distillation import Teacher

# These belong to one machine, and what was read from them is in the saved tables and weights.
_LOCAL = {"user_dictionary", "lexicon", "word_vectors", "devices", "checkpoint_dir", "log_dir"}


class SentimentClassifier(ClassifierMixin, BaseEstimator):
    """Trains any architecture of the zoo on raw texts.

    Args:
        arch: One of `list_architectures()`.
        seed: With the same data on the same machine, one seed gives one model.
        max_epochs: Training stops here at the latest.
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
        mixed_precision: Train in bfloat16. The weights, and the finished model, stay in float32.
        jit_compile: Compile the training step with XLA.
        checkpoint_dir: Where to keep the last epoch's state, to resume from, until `save`.
        log_dir: Where to write TensorBoard logs.
        verbose: Show progress on standard error.

    Attributes:
        classes_: The labels, in the order of `predict_proba`'s columns.
        model_: The `keras.Model`, from a dictionary of padded features to logits.
        preprocessor_: The Keras layer from raw strings to those features.
        history_: The loss and validation scores of each epoch.
        validation_scores_: Those of the finished model.
    """

    def __init__(
        self,
        arch: str = "fusion_cnn",
        seed: int = 0,
        max_epochs: int = 20,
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
        devices: Devices = None,
        mixed_precision: bool = False,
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
        teacher: Teacher = None,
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
        teacher: Teacher = None,
    ) -> TrainingSet:
        """The split, vocabulary and vectors of `fit`, to share among several `fit_prepared`."""
        get_architecture(self.arch).resolve(self.options)  # A misspelling should fail at once.
        strategy_for(self.devices)  # A cluster must be joined before TensorFlow runs anything.
        text_options = TextOptions(
            read_user_dictionary(self.user_dictionary), read_lexicon(self.lexicon), self.han_only
        )
        start = self._start_folder()
        validation = self.validation_fraction if validation_data is None else tuple(validation_data)
        return TrainingSet.prepare(
            texts,
            labels,
            seed=self._settings().seed,
            validation=validation,
            text_options=text_options,
            unlabelled=unlabelled,
            teacher=teacher,
            word_vectors=Path(self.word_vectors).expanduser() if self.word_vectors else None,
            learned=saving.read_seen_rows(start) if start else None,
        )

    def fit_prepared(self, data: TrainingSet) -> Self:
        """Train a new model on the result of `prepare`."""
        architecture, start = get_architecture(self.arch), self._start_folder()
        load_start = (lambda: saving.read_folder(start).scorer) if start else None
        trained = train(architecture, self.options, data, self._settings(), load_start)
        record = {"history": trained.history, "validation_scores": trained.validation_scores}
        seen = fingerprints(data.corpus.texts[: len(data.targets)])
        inherited = saving.read_seen_rows(start) if start else None
        seen = np.union1d(seen, seen if inherited is None else inherited)
        self._adopt(saving.Saved(trained.scorer, record, seen))
        self.word2vec_seconds_ = trained.word2vec_seconds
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

    def explain(self, text: str, label: Any = None) -> Explanation:
        """The text's words, with their offsets and how far each moves the label's log-odds.

        The label is by default the most probable one. Jupyter shows the result in colour.
        """
        check_is_fitted(self)
        if len(texts := as_texts(text)) != 1:
            raise InputError(f"explain takes one text, not {len(texts):,}.")
        column = None if label is None else int(self.labels_.encode([[label]]).argmax())
        return explain(self._folded_scorer, texts[0], column)

    def trained_on(self, texts: Any) -> np.ndarray | None:
        """Which texts were training rows, here or in `start_from`; None if that is not known."""
        check_is_fitted(self)
        seen = self._saved.seen_rows
        return None if seen is None else among(as_texts(texts), seen)

    def save(self, folder: str | Path) -> None:
        """Write a self-contained model folder, which `load` reads. In a cluster, the chief does."""
        check_is_fitted(self)
        parameters = {name: v for name, v in self.get_params().items() if name not in _LOCAL}
        if parameters["start_from"] not in (None, *saving.PRESETS):
            del parameters["start_from"]
        record = self._saved.record | {"parameters": parameters}
        if not is_chief():
            return
        destination = Path(folder).expanduser()
        saving.write_folder(destination, self._saved._replace(record=record))
        if self.checkpoint_dir:
            Path(self.checkpoint_dir, CHECKPOINT_NAME).expanduser().unlink(missing_ok=True)

    def export(self, folder: str | Path) -> Path:
        """Write a SavedModel that takes raw text, and return its folder.

        `"serving/3"` is written as it stands, and `"serving"` gains the next version number.
        """
        check_is_fitted(self)
        destination = Path(folder).expanduser()
        return saving.export(self._saved.scorer, destination) if is_chief() else destination

    def _start_folder(self) -> Path | None:
        start = get_architecture(self.arch).starting_point(self.start_from)
        return saving.locate(start) if start else None

    def _settings(self) -> TrainingSettings:
        return TrainingSettings(*(getattr(self, field.name) for field in fields(TrainingSettings)))

    def _adopt(self, saved: saving.Saved) -> None:
        scorer, record, _ = self._saved = saved
        self._folded_scorer = scorer.folded()
        self.labels_, self.classes_ = scorer.labels, scorer.labels.classes
        self.model_, self.preprocessor_ = scorer.network, scorer.preprocessor
        self.history_, self.validation_scores_ = record["history"], record["validation_scores"]

    def __getstate__(self) -> dict[str, Any]:
        """Graphs cannot be pickled, so a fitted model travels as its folder's files."""
        state: dict[str, Any] = {"parameters": self.get_params()}
        if hasattr(self, "classes_"):
            with tempfile.TemporaryDirectory() as folder:
                saving.write_folder(Path(folder), self._saved)
                state["files"] = {path.name: path.read_bytes() for path in Path(folder).iterdir()}
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state["parameters"])
        if "files" in state:
            with tempfile.TemporaryDirectory() as folder:
                for name, content in state["files"].items():
                    Path(folder, name).write_bytes(content)
                self._adopt(saving.read_folder(Path(folder)))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.classifier_tags.multi_label = True
        return tags


def load(model: str | Path | None = None) -> SentimentClassifier:
    """The classifier that `save` wrote to this folder, or else the preset of this name.

    By default, the preset `"general"`.
    """
    if model is not None and saving.holds_model(Path(model)):
        model = Path(model)
    saved = saving.read_folder(saving.locate("general" if model is None else model))
    try:
        classifier = SentimentClassifier(**saved.record["parameters"])
        classifier._adopt(saved)
    except (KeyError, TypeError) as error:
        raise InputError(f"{model} is damaged: its record of training is unreadable.") from error
    return classifier
