"""Watching training: a progress bar, a line per epoch, and TensorBoard logs."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import tensorflow as tf

from sentiment_zoo.console import progress_bar
from sentiment_zoo.training.devices import is_chief

logger = logging.getLogger(__name__)


class Monitor:
    def __init__(self, name: str, verbose: bool, log_dir: str | Path | None = None) -> None:
        self._name = name
        self._verbose = verbose and is_chief()
        self._log_dir = log_dir if is_chief() else None
        if self._log_dir is not None:
            Path(self._log_dir).mkdir(parents=True, exist_ok=True)  # A bad path fails at once.

    @contextmanager
    def epoch(self, epoch: int) -> Iterator[Callable[[float], None]]:
        """Show a bar, and give the function that sets it to a share of the epoch."""
        with progress_bar(self._verbose) as bar:
            task = bar.add_task(f"{self._name} epoch {epoch}", total=1)
            yield lambda share: bar.update(task, completed=share)

    def record(self, epoch: int, scores: dict[str, float]) -> None:
        line = f"{self._name} epoch {epoch}: loss {scores['loss']:.3f}"
        if "accuracy" in scores:
            line += f", validation accuracy {scores['accuracy']:.1%}"
            line += f", macro-F1 {scores['macro_f1']:.1%}"
        if is_chief():
            logger.info(line)
        if self._log_dir is not None:
            writer = tf.summary.create_file_writer(str(self._log_dir))
            with writer.as_default(step=epoch):
                for name, value in scores.items():
                    part = "train" if name == "loss" else "validation"
                    tf.summary.scalar(f"{part}/{name}", value)
            writer.close()
