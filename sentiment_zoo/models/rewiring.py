"""Replacing chains of a model's layers, through Keras's public `clone_model` alone."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import keras

from sentiment_zoo.layers.common import Tensor


class Step(NamedTuple):
    """A layer's call on one tensor, with no mask of the caller's own."""

    layer: keras.Operation
    input: Tensor
    is_sole_reader: bool  # of its input


# Given a step and then those that lead to it, latest first, a rule may give the step's output anew.
Rule = Callable[[Sequence[Step]], Tensor | None]


def rewire(model: keras.Model, rule: Rule) -> keras.Model:
    """Return a model that shares this one's layers, apart from the calls that `rule` replaces."""
    sole_readers = iter(_sole_readers(model))
    chains: dict[int, tuple[Tensor, list[Step]]] = {}

    def call(layer: keras.Operation, *args: Any, **kwargs: Any) -> Any:
        is_sole_reader = next(sole_readers)
        if len(args) != 1 or not isinstance(args[0], keras.KerasTensor) or _tensors(kwargs):
            return layer(*args, **kwargs)
        _, earlier = chains.get(id(args[0]), (None, []))
        chain = [Step(layer, args[0], is_sole_reader), *earlier]
        output = rule(chain)
        if output is None:
            output = layer(*args, **kwargs)
        chains[id(output)] = output, chain
        return output

    return _clone(model, call)


def _sole_readers(model: keras.Model) -> list[bool]:
    """Say of each call, in order, whether nothing else reads its inputs."""
    inputs: list[list[Tensor]] = []

    def record(layer: keras.Operation, *args: Any, **kwargs: Any) -> Any:
        inputs.append(_tensors([args, kwargs]))
        return layer(*args, **kwargs)

    outputs = _clone(model, record).outputs
    readers = Counter(id(tensor) for tensors in [*inputs, outputs] for tensor in tensors)
    return [all(readers[id(tensor)] == 1 for tensor in tensors) for tensors in inputs]


def _clone(model: keras.Model, call: Callable[..., Any]) -> keras.Model:
    return keras.models.clone_model(model, clone_function=lambda layer: layer, call_function=call)


def _tensors(arguments: Any) -> list[Tensor]:
    return [one for one in keras.tree.flatten(arguments) if isinstance(one, keras.KerasTensor)]
