"""How an architecture is trained."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import keras

Objective = Literal["softmax", "sigmoid", "svm"]


@dataclass(frozen=True)
class Recipe:
    """An architecture's defaults for training. A user's own settings prevail over them.

    Attributes:
        objective: `"softmax"`; `"sigmoid"`, for one independent decision per class; or `"svm"`,
            to fit only the head, as a linear SVM.
        optimizer: Makes a Keras optimiser from a learning rate. By default, a fast Adam.
        learning_rate: At its highest.
        inherited_rate: The share of that rate at which an inherited encoder learns.
        warm_up: The share of all the steps over which the rate rises from zero.
        decay: Whether the rate then falls, to reach zero after `max_epochs`.
        max_epochs: Training stops here at the latest.
        batch_size: The most rows in a batch. Small sets get smaller batches.
        positions_per_row: A batch closes early rather than pad its rows to more than this.
        max_gradient_norm: A longer gradient is shortened to this.
        averaged_epochs: How far back the running average of the weights reaches; 0 for none.
        augment: Whether augmented copies of the training rows are trained on too.
        refit: Whether, once the held-out rows have said when to stop, the model is trained
            again with them.
        start_from: The preset that training starts from.
    """

    objective: Objective = "softmax"
    optimizer: Callable[[Any], keras.optimizers.Optimizer] | None = None
    learning_rate: float = 2e-3
    inherited_rate: float = 1.0
    warm_up: float = 0.0
    decay: bool = False
    max_epochs: int = 20
    batch_size: int = 64
    positions_per_row: int = 256
    max_gradient_norm: float = 5.0
    averaged_epochs: float = 0.5
    augment: bool = False
    refit: bool = False
    start_from: str | None = None
