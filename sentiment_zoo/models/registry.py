"""Architectures by name."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from sentiment_zoo.errors import InputError
from sentiment_zoo.models.inputs import TextInputs
from sentiment_zoo.models.network import Network
from sentiment_zoo.models.recipe import Recipe

Factory = TypeVar("Factory", bound=Callable[..., Network])


@dataclass(frozen=True)
class Architecture:
    """A factory, and how its network is trained.

    Attributes:
        factory: `factory(text: TextInputs, classes: int, **options)` gives `text.model(...)`.
        recipe: Its defaults for training.
    """

    factory: Callable[..., Network]
    recipe: Recipe

    @property
    def name(self) -> str:
        return self.factory.__name__

    def build(self, text: TextInputs, classes: int, options: Mapping[str, Any] | None) -> Network:
        resolved = self.resolve(options)
        try:
            return self.factory(text, classes, **resolved)
        except (ValueError, TypeError) as error:
            if not options or isinstance(error, InputError):
                raise
            raise InputError(f"{self.name} cannot be built with {options}: {error}") from error

    def starting_point(self, asked: str | Path | None) -> str | Path | None:
        return self.recipe.start_from if asked == "auto" else asked

    def resolve(self, options: Mapping[str, Any] | None) -> dict[str, Any]:
        """The factory's default options, overridden by these."""
        _, _, *parameters = inspect.signature(self.factory).parameters.values()
        defaults = {parameter.name: parameter.default for parameter in parameters}
        if unknown := sorted(set(options or ()) - set(defaults)):
            raise InputError(
                f"{self.name} has no option {unknown[0]!r}. "
                f"Its options: {', '.join(defaults) or 'none'}."
            )
        return defaults | dict(options or {})


_architectures: dict[str, Architecture] = {}


def register(**recipe: Any) -> Callable[[Factory], Factory]:
    """Add a factory to the zoo under its own name. The arguments are `Recipe`'s."""

    def add(factory: Factory) -> Factory:
        _architectures[factory.__name__] = Architecture(factory, Recipe(**recipe))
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
