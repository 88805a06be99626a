"""A learning rate that warms up and decays."""

import keras
import tensorflow as tf

from sentiment_zoo.models import Recipe


class LinearSchedule(keras.optimizers.schedules.LearningRateSchedule):
    """Rises from zero over the recipe's warm-up, and then stays, or falls back to zero."""

    def __init__(self, recipe: Recipe, total_steps: int, share: float = 1.0) -> None:
        self._highest = share * recipe.learning_rate
        self._recipe = recipe
        self._total_steps = total_steps

    def __call__(self, step: tf.Tensor) -> tf.Tensor:
        recipe = self._recipe
        done = (tf.cast(step, tf.float32) + 0.5) / self._total_steps
        rising = done / recipe.warm_up if recipe.warm_up else 1.0
        falling = (1 - done) / (1 - recipe.warm_up) if recipe.decay else 1.0
        return self._highest * tf.clip_by_value(tf.minimum(rising, falling), 0.0, 1.0)
