"""A Keras model of logits, with the parts that it is made of declared."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import keras

from sentiment_zoo.layers import Vote
from sentiment_zoo.layers.common import Tensor


class Member(NamedTuple):
    """One opinion of a text. Each member is trained on a loss of its own.

    Attributes:
        name: A member inherits from its namesake in the model that training starts from.
        logits: `(batch, classes)`.
        head: The layer that gives the logits. Every layer before it is the member's encoder.
            With no head declared, the member cannot inherit or be inherited from.
    """

    name: str
    logits: Tensor
    head: keras.Layer | None = None

    @classmethod
    def of(cls, name: str, summary: Tensor, head: keras.Layer) -> Self:
        """Put a head on an encoder's summary of a text."""
        return cls(name, head(summary), head)

    def encoder(self) -> keras.Model:
        """Return the model from the features that this member reads to its head's input."""
        if self.head is None:
            raise ValueError(f"The member {self.name!r} declares no head.")
        summary = self.head.input
        inputs = {tensor.name: tensor for tensor in keras.utils.get_source_inputs(summary)}
        return keras.Model(inputs, summary, name=self.name)


@dataclass(frozen=True)
class Network:
    """Members, whose logits a `Vote` sums. `model` runs it all, from features to logits."""

    model: keras.Model
    members: Sequence[Member]
    vote: Vote

    @classmethod
    def of(cls, inputs: Mapping[str, Tensor], members: Sequence[Member]) -> Self:
        if len({member.name for member in members}) < len(members):
            raise ValueError("Every member needs a name of its own.")
        vote = Vote(use_offsets=True)
        return cls(keras.Model(inputs, vote([member.logits for member in members])), members, vote)

    def member_model(self) -> keras.Model:
        """Return the model from features to each member's logits. It shares this one's weights."""
        return keras.Model(self.model.input, [member.logits for member in self.members])

    def declaration(self) -> dict:
        """Say which layers are which part, for `from_declaration`."""
        heads = {member.name: member.head and member.head.name for member in self.members}
        return {"heads": heads, "vote": self.vote.name}

    @classmethod
    def from_declaration(cls, model: keras.Model, declaration: Mapping) -> Self:
        vote = model.get_layer(declaration["vote"])
        parts = zip(declaration["heads"].items(), keras.tree.flatten(vote.input), strict=True)
        members = [
            Member(name, logits, head and model.get_layer(head)) for (name, head), logits in parts
        ]
        return cls(model, members, vote)
