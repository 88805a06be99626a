"""BERT checkpoints in Hugging Face's layout, from the hub or from a folder."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from sentiment_zoo.errors import InputError
from sentiment_zoo.layers import BertEncoder
from sentiment_zoo.text.word_pieces import SPECIAL_PIECES, PieceVocabulary

logger = logging.getLogger(__name__)

DEFAULT_CHECKPOINT = "google-bert/bert-base-chinese"
_REVISIONS = {DEFAULT_CHECKPOINT: "8f23c25b06e129b6c986331a13d8d025a92cf0ea"}

_CONFIG, _VOCABULARY, _WEIGHTS = _REQUIRED_FILES = "config.json", "vocab.txt", "model.safetensors"
_TOKENIZER_CONFIG = "tokenizer_config.json"

# In the order of a `TransformerBlock`'s weights.
_BLOCK_PARTS = (
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "attention.output.LayerNorm",
    "intermediate.dense",
    "output.dense",
    "output.LayerNorm",
)


@dataclass(frozen=True)
class BertCheckpoint:
    folder: Path

    @classmethod
    def open(cls, source: str | Path) -> Self:
        """Find the checkpoint in this folder, or else download the one with this hub name."""
        folder = Path(source).expanduser()
        if not folder.is_dir():
            folder = _download(str(source))
        if missing := [name for name in _REQUIRED_FILES if not (folder / name).is_file()]:
            raise InputError(f"{source} is not a BERT checkpoint: it has no {missing[0]}.")
        return cls(folder)

    def vocabulary(self) -> PieceVocabulary:
        with self._reading():
            tokens = (self.folder / _VOCABULARY).read_text("utf-8").removesuffix("\n").split("\n")
            settings = self._json(_TOKENIZER_CONFIG) if self._has(_TOKENIZER_CONFIG) else {}
        if tokens[0] != SPECIAL_PIECES[0] or not set(SPECIAL_PIECES) <= set(tokens):
            raise InputError(
                f"{self.folder / _VOCABULARY} must hold {', '.join(SPECIAL_PIECES)}, "
                "and start with the first."
            )
        strips_accents = settings.get("strip_accents")
        if strips_accents is None:
            strips_accents = settings.get("do_lower_case", True)
        return PieceVocabulary(tokens, strips_accents)

    def encoder(self, depth: int | None, frozen: int | None, dropout: float) -> BertEncoder:
        """Return the first `depth` layers, by default all, with their pretrained weights."""
        with self._reading():
            config = self._bert_config()
            available = config["num_hidden_layers"]
        depth = available if depth is None else depth
        frozen = depth // 3 if frozen is None else frozen
        if not 1 <= depth <= available:
            raise InputError(
                f"layers must be from 1 to this checkpoint's {available}, not {depth}."
            )
        if not 0 <= frozen <= depth:
            raise InputError(f"frozen must be from 0 to the {depth} layers, not {frozen}.")
        with self._reading():
            encoder = BertEncoder(
                config["vocab_size"],
                config["hidden_size"],
                depth,
                config["num_attention_heads"],
                config["intermediate_size"],
                config["max_position_embeddings"],
                frozen,
                config.get("layer_norm_eps", 1e-12),
                dropout,
                name="bert",
            )
            encoder.build((None, None))
            self._assign_weights(encoder)
        return encoder

    def weights(self) -> dict[str, np.ndarray]:
        """Return every tensor, under one spelling of its name."""
        from safetensors.numpy import load_file

        def modern(name: str) -> str:
            return name.removeprefix("bert.").replace("gamma", "weight").replace("beta", "bias")

        return {modern(name): array for name, array in load_file(self.folder / _WEIGHTS).items()}

    def _assign_weights(self, encoder: BertEncoder) -> None:
        weights = self.weights()

        def pair(part: str) -> list[np.ndarray]:
            """PyTorch keeps a kernel as `(outputs, inputs)`."""
            return [weights[f"{part}.weight"].T, weights[f"{part}.bias"]]

        # Every token is of the first segment, so that segment's vector joins the positions'.
        first_segment = weights["embeddings.token_type_embeddings.weight"][0].astype(np.float32)
        encoder.tokens.assign(weights["embeddings.word_embeddings.weight"])
        encoder.positions.assign(weights["embeddings.position_embeddings.weight"] + first_segment)
        for weight, array in zip(encoder.norm, pair("embeddings.LayerNorm"), strict=True):
            weight.assign(array)
        for index, block in enumerate(encoder.blocks):
            parts = (pair(f"encoder.layer.{index}.{part}") for part in _BLOCK_PARTS)
            block.set_weights([array for part in parts for array in part])

    def _bert_config(self) -> dict[str, Any]:
        config = self._json(_CONFIG)
        supported = {
            "model_type": "bert",
            "hidden_act": "gelu",
            "position_embedding_type": "absolute",
        }
        for name, value in supported.items():
            if config.get(name, value) != value:
                raise InputError(
                    f"{self.folder} has {name} {config[name]!r}, and only {value!r} is supported."
                )
        return config

    def _has(self, name: str) -> bool:
        return (self.folder / name).is_file()

    def _json(self, name: str) -> dict[str, Any]:
        return dict(json.loads((self.folder / name).read_text("utf-8")))

    @contextmanager
    def _reading(self) -> Iterator[None]:
        from safetensors import SafetensorError

        try:
            yield
        except InputError:
            raise
        except (ValueError, KeyError, TypeError, SafetensorError) as error:
            raise InputError(f"The checkpoint in {self.folder} is damaged: {error!r}") from error


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import disable_progress_bars

    logger.info("Fetching %s, unless it is in the cache.", name)
    files = [*_REQUIRED_FILES, _TOKENIZER_CONFIG]
    try:
        with disable_progress_bars():
            return Path(
                snapshot_download(name, revision=_REVISIONS.get(name), allow_patterns=files)
            )
    except Exception as error:  # The hub's HTTP clients share no narrower class of error.
        raise InputError(
            f"{name} is not a folder, and could not be downloaded ({type(error).__name__}). Put "
            f"its {', '.join(files)} in a folder and pass the option "
            '{"checkpoint": "FOLDER"}, or set HF_ENDPOINT to a mirror of the Hugging Face hub.'
        ) from error
