"""Bringing a folder of format 1 or 2, which declare no parts, up to today's format."""

from typing import Any

import keras

from sentiment_zoo.layers import Vote


def migrated(manifest: dict[str, Any], model: keras.Model) -> tuple[dict[str, Any], keras.Model]:
    """Return a manifest and a network in today's format, which give the same answers."""
    vote = model.layers[-1]
    if not isinstance(vote, Vote):
        vote = Vote(name="migrated_vote")
        model = keras.Model(model.input, vote([model.output]))

    members = keras.tree.flatten(vote.input)
    producers = {id(layer.output): layer for layer in model.layers}
    heads: dict[str, str | None] = {}
    for number, logits in enumerate(members, 1):
        head = producers.get(id(logits))
        if head is None or not head.weights:
            heads[f"member_{number}"] = None
        else:
            heads["main" if len(members) == 1 else head.name.removesuffix("_head")] = head.name
    parts = {"heads": heads, "vote": vote.name}
    return manifest | {"parts": parts, "priorities": None, "columns": None}, model
