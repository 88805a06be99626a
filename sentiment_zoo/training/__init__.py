"""One training path for every architecture."""

from sentiment_zoo.training.settings import TrainingSettings
from sentiment_zoo.training.trainer import train
from sentiment_zoo.training.training_set import TrainingSet

__all__ = ["TrainingSet", "TrainingSettings", "train"]
