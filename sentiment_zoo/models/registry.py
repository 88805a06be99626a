"""Architectures by name."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar

import keras

from sentiment_zoo.errors import InputError
from sentiment_zoo.models.inputs import TextInputs

Factory = TypeVar("Factory", bound=Callable[..., keras.Model])
Objective = Literal["softmax", "sigmoid", "svm"]


@dataclass(frozen=True)
class Architecture:
    """A factory, and how its model is trained.

    Attributes:
        factory: `factory(text: TextInputs, classes: int, **options)` gives a model of logits.
        objective: `"softmax"`; `"sigmoid"`, for one independent decision per class; or `"svm"`,
            to fit only the last dense layer, as a linear SVM.
        learning_rate: Adam's.
        augment: Whether augmented copies of the training rows are trained on too.
        start_from: The preset that training starts from, unless the user says otherwise.
    """

    factory: Callable[..., keras.Model]
    objective: Objective = "softmax"
    learning_rate: float = 2e-3
    augment: bool = False
    start_from: str | None = None

    def build(
        self, text: TextInputs, classes: int, options: Mapping[str, Any] | None
    ) -> keras.Model:
        resolved = self.resolve(options)
        try:
            return self.factory(text, classes, **resolved)
        except (ValueError, TypeError) as error:
            if not options or isinstance(error, InputError):
                raise
            raise InputError(
                f"{self.factory.__name__} cannot be built with {options}: {error}"
            ) from error

    def starting_point(self, asked: str | Path | None) -> str | Path | None:
        return self.start_from if asked == "auto" else asked

    def resolve(self, options: Mapping[str, Any] | None) -> dict[str, Any]:
        """The factory's default options, overridden by these."""
        _, _, *parameters = inspect.signature(self.factory).parameters.values()
        defaults = {parameter.name: parameter.default for parameter in parameters}
        if unknown := sorted(set(options or ()) - set(defaults)):
            raise InputError(
                f"{self.factory.__name__} has no option {unknown[0]!r}. "
                f"Its options: {', '.join(defaults) or 'none'}."
            )
        return defaults | dict(options or {})


_architectures: dict[str, Architecture] = {}


def register(**training: Any) -> Callable[[Factory], Factory]:
    """Add a factory to the zoo under its own name. The arguments are `Architecture`'s."""

    def add(factory: Factory) -> Factory:
        _architectures[factory.__name__] = Architecture(factory, **training)
        return factory

    return add


def list_architectures() -> list[str]:
    return sorted(_architectures)


def get_architecture(name: str) -> Architecture:
    if name not in _architectures:
        raise InputError(
            f"There is no architecture {name!r}. Choose from: {', '.join(list_architectures())}."
        )
    return _architectures[name]
