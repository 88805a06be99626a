"""One training path for every architecture."""

from sentiment_zoo.training.devices import is_chief, strategy_for
from sentiment_zoo.training.diagnosis import diagnose
from sentiment_zoo.training.settings import TrainingSettings
from sentiment_zoo.training.trainer import train
from sentiment_zoo.training.training_set import TrainingSet

__all__ = ["TrainingSet", "TrainingSettings", "diagnose", "is_chief", "strategy_for", "train"]
