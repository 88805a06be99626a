"""How a user wants a model trained."""

from dataclasses import dataclass
from numbers import Integral
from pathlib import Path

from sentiment_zoo.errors import InputError
from sentiment_zoo.training.devices import Devices


@dataclass(frozen=True)
class TrainingSettings:
    """See `SentimentClassifier`, whose parameters these are."""

    seed: int
    max_epochs: int
    patience: int
    batch_size: int | None
    learning_rate: float | None
    devices: Devices
    mixed_precision: bool
    jit_compile: bool
    checkpoint_dir: str | Path | None
    log_dir: str | Path | None
    verbose: bool

    def __post_init__(self) -> None:
        counts = {"seed": 0, "max_epochs": 1, "patience": 0, "batch_size": 1}
        for name, least in counts.items():
            value = getattr(self, name)
            is_count = isinstance(value, Integral) and least <= int(value) < 2**32
            if not is_count and (name, value) != ("batch_size", None):
                raise InputError(
                    f"{name} must be a whole number from {least} to 2**32 - 1, not {value!r}."
                )
        if self.learning_rate is not None and not self.learning_rate > 0:
            raise InputError(f"learning_rate must be positive, not {self.learning_rate!r}.")

    @property
    def course(self) -> tuple[object, ...]:
        """The settings that shape each epoch, and not only how many there are."""
        return self.seed, self.batch_size, self.learning_rate, self.mixed_precision
