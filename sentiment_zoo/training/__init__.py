"""One training path for every architecture."""

from sentiment_zoo.training.trainer import TrainingSettings, train
from sentiment_zoo.training.training_set import TrainingSet

__all__ = ["TrainingSet", "TrainingSettings", "train"]
