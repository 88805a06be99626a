"""Building a model, training it, and calibrating it."""

import gc
import random
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from sentiment_zoo.data.error_counts import count_errors
from sentiment_zoo.models import Architecture, Member, Recipe, TextInputs
from sentiment_zoo.models.precision import gains_from_bfloat16
from sentiment_zoo.models.scorer import Scorer
from sentiment_zoo.training.batches import Examples
from sentiment_zoo.training.checkpoint import Checkpoint
from sentiment_zoo.training.class_balance import (
    favouring_rare_classes,
    fully_balanced,
    log_frequencies,
)
from sentiment_zoo.training.descent import Descent
from sentiment_zoo.training.devices import chiefs_value
from sentiment_zoo.training.early_stopping import descend
from sentiment_zoo.training.examples import training_examples, with_rows
from sentiment_zoo.training.monitor import Monitor
from sentiment_zoo.training.settings import TrainingSettings
from sentiment_zoo.training.svm import fit_svm
from sentiment_zoo.training.training_set import TrainingSet
from sentiment_zoo.training.transfer import transfer
from sentiment_zoo.training.validation import Validator, is_worse, validation_scores

History = list[dict[str, float]]  # a row per epoch

# With fewer validation rows outside the largest class, a start that is this good is not risked.
_FEWEST_ROWS_TO_JUDGE, _GOOD_RECALL = 3, 0.9


class Trained(NamedTuple):
    scorer: Scorer
    history: History
    # These two are of the finished model, before any refit with the validation rows.
    validation_scores: dict[str, float]
    validation_probabilities: np.ndarray | None
    kept_start: bool  # whether the starting model was kept, because training could not beat it
    refitted: bool
    word2vec_seconds: float

    def record(self, data: TrainingSet) -> dict[str, Any]:
        """Return what a model folder keeps of the training."""
        record: dict[str, Any] = {
            "history": self.history,
            "validation_scores": self.validation_scores,
        }
        if data.validation and self.validation_probabilities is not None:
            truth, labels = data.validation.targets, self.scorer.labels
            record["errors"] = [count_errors(self.validation_probabilities, truth, labels)]
        return record


def train(
    architecture: Architecture,
    options: Mapping[str, Any] | None,
    data: TrainingSet,
    settings: TrainingSettings,
    load_start: Callable[[], Scorer] | None = None,
) -> Trained:
    """Train a new model. `load_start` gives the trained model to start from."""
    gc.collect()  # Earlier models' graphs hold cycles, and much memory.
    with _seeded(settings.seed):
        start = load_start() if load_start else None
        data = data.extending(start.preprocessor.tables) if start else data
        seconds_before = data.vectors.seconds
        scorer = build(architecture, options, data)
        own_share = 0.5 if data.vectors.pretrained else 0
        heirs = transfer(start, scorer, data.train, own_share) if start else []
        if settings.mixed_precision is not False:
            scorer = replace(scorer, bfloat16=gains_from_bfloat16(scorer.network.model))
        course = _Course(architecture, options, scorer, heirs, data, settings)
        trained = course.run()
    return trained._replace(word2vec_seconds=data.vectors.seconds - seconds_before)


def build(
    architecture: Architecture,
    options: Mapping[str, Any] | None,
    data: TrainingSet,
) -> Scorer:
    """Return a classifier that knows only how common the classes are."""
    text = TextInputs(data.corpus, data.vectors)
    network = architecture.build(text, len(data.labels.classes), options)
    scorer = Scorer(text.preprocessor(), network, data.labels, architecture.recipe.objective)
    if scorer.objective != "svm":
        network.vote.offsets.assign(log_frequencies(data.targets, scorer.independent_classes))
    return scorer


class _Course:
    """One model's way from its first weights to its last."""

    def __init__(
        self,
        architecture: Architecture,
        options: Mapping[str, Any] | None,
        scorer: Scorer,
        heirs: list[Member],
        data: TrainingSet,
        settings: TrainingSettings,
    ) -> None:
        self._scorer, self._data, self._settings = scorer, data, settings
        self._heirs = heirs
        self._identity = architecture.name, architecture.resolve(options)
        self._recipe = settings.applied_to(architecture.recipe, len(data.targets))
        self._monitor = Monitor(architecture.name, settings.verbose, settings.log_dir)
        self._examples = training_examples(data, scorer, self._recipe.augment)
        self._members = scorer.network.member_model()

    def run(self) -> Trained:
        data, scorer = self._data, self._scorer
        if self._heirs and not self._can_judge() and self._start_is_good():
            return self._keep_start()
        if data.validation is None:
            return Trained(scorer, self._fit(None), {}, None, False, False, 0.0)

        validator = Validator(scorer, data.validation)
        truth = data.validation.targets
        untrained = validator.calibrated() if self._heirs else None
        first_weights = self._members.get_weights() if self._heirs or self._recipe.refit else []
        history = self._fit(validator)
        calibration, probabilities = validator.calibrated()

        kept_start = False
        if untrained is not None:
            kept_start = bool(chiefs_value(is_worse(probabilities, untrained[1], truth)))
            if kept_start:
                calibration, probabilities = untrained
                self._members.set_weights(first_weights)
        refitted = self._recipe.refit and data.may_learn_validation and not kept_start
        if refitted:
            self._members.set_weights(first_weights)
            self._refit(
                epochs=1 + int(chiefs_value(int(np.argmin([one["brier"] for one in history]))))
            )
        scorer.network.vote.set_weights(calibration)

        labels = favouring_rare_classes(data.labels, data.train.targets, probabilities, truth)
        scores = validation_scores(probabilities, truth, labels)
        scorer = replace(scorer, labels=labels)
        return Trained(scorer, history, scores, probabilities, kept_start, refitted, 0.0)

    def _can_judge(self) -> bool:
        validation = self._data.validation
        counts = validation.targets.sum(axis=0) if validation else np.zeros(1)
        return counts.sum() - counts.max() >= _FEWEST_ROWS_TO_JUDGE

    def _start_is_good(self) -> bool:
        """Score the start on the training rows, with its own members alone voting."""
        voters = np.array([member in self._heirs for member in self._scorer.network.members])
        rows, vote = self._data.train, self._scorer.network.vote
        equal_shares = vote.shares.numpy()
        vote.shares.assign(voters / voters.sum())
        labels = fully_balanced(self._data.labels, rows.targets)
        scores = validation_scores(self._scorer.probabilities(rows.texts), rows.targets, labels)
        is_good = chiefs_value(scores["macro_recall"]) >= _GOOD_RECALL
        if not is_good:
            vote.shares.assign(equal_shares)
        return is_good

    def _keep_start(self) -> Trained:
        labels, held = (
            fully_balanced(self._data.labels, self._data.train.targets),
            self._data.validation,
        )
        scorer = replace(self._scorer, labels=labels)
        probabilities = scorer.probabilities(held.texts) if held else None
        scores = (
            {}
            if held is None or probabilities is None
            else validation_scores(probabilities, held.targets, labels)
        )
        return Trained(scorer, [], scores, probabilities, True, False, 0.0)

    def _fit(self, validator: Validator | None) -> History:
        recipe, settings = self._recipe, self._settings
        if recipe.objective == "svm":
            fit_svm(self._scorer, self._examples, validator, settings.seed)
            return []
        # A finished run can be taken further, unless the learning rate was planned for its length.
        course = replace(
            recipe, optimizer=None, max_epochs=recipe.max_epochs if recipe.decay else 0
        )
        validation = validator and (validator.features, validator.targets)
        inputs = [self._identity, course, settings.seed, settings.mixed_precision, validation]
        checkpoint = Checkpoint(settings.checkpoint_dir, [inputs, self._examples], self._members)
        return self._descend(self._examples, recipe, validator, checkpoint, self._monitor)

    def _refit(self, epochs: int) -> None:
        assert self._data.validation is not None
        examples = with_rows(self._examples, self._data.validation, self._scorer)
        monitor = Monitor(f"{self._identity[0]}, with the held-out rows,", self._settings.verbose)
        recipe = replace(self._recipe, max_epochs=epochs)
        self._descend(examples, recipe, None, Checkpoint(None, [], self._members), monitor)

    def _descend(
        self,
        examples: Examples,
        recipe: Recipe,
        validator: Validator | None,
        checkpoint: Checkpoint,
        monitor: Monitor,
    ) -> History:
        descent = Descent(self._scorer, examples, recipe, self._settings, self._heirs)
        validate = validator.scores if validator else dict
        patience = self._settings.patience
        return descend(self._members, descent, validate, checkpoint, monitor, patience)


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Keras draws its layers' seeds from `random`. The caller's own sequence is put back."""
    state = random.getstate()
    random.seed(int(seed))
    try:
        yield
    finally:
        random.setstate(state)
