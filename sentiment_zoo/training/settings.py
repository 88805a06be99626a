"""How a user wants a model trained."""

from dataclasses import dataclass, replace
from numbers import Integral
from pathlib import Path

from sentiment_zoo.errors import InputError
from sentiment_zoo.models import Recipe
from sentiment_zoo.training.devices import Devices


@dataclass(frozen=True)
class TrainingSettings:
    """See `SentimentClassifier`, whose parameters these are. None leaves one to the recipe."""

    seed: int = 0
    max_epochs: int | None = None
    patience: int = 3
    batch_size: int | None = None
    learning_rate: float | None = None
    devices: Devices = None
    mixed_precision: bool | None = None
    jit_compile: bool = False
    checkpoint_dir: str | Path | None = None
    log_dir: str | Path | None = None
    verbose: bool = True

    def __post_init__(self) -> None:
        counts = {"seed": 0, "max_epochs": 1, "patience": 0, "batch_size": 1}
        for name, least in counts.items():
            value = getattr(self, name)
            is_count = isinstance(value, Integral) and least <= int(value) < 2**32
            is_left_out = value is None and name in ("max_epochs", "batch_size")
            if not (is_count or is_left_out):
                raise InputError(
                    f"{name} must be a whole number from {least} to 2**32 - 1, not {value!r}."
                )
        if self.learning_rate is not None and not self.learning_rate > 0:
            raise InputError(f"learning_rate must be positive, not {self.learning_rate!r}.")

    def applied_to(self, recipe: Recipe, rows: int) -> Recipe:
        """Return the recipe for this many rows, with the user's settings in place of its own."""
        # Small sets get small batches, or they would make too few updates to learn.
        default_batch_size = min(max(rows // 50, 4), recipe.batch_size)
        return replace(
            recipe,
            max_epochs=self.max_epochs or recipe.max_epochs,
            batch_size=self.batch_size or default_batch_size,
            learning_rate=self.learning_rate or recipe.learning_rate,
        )
