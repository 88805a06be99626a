"""A tiny BERT checkpoint with random weights, and plain references for what BERT computes."""

import json
import string

import numpy as np
from safetensors.numpy import save_file
from scipy.special import erf, softmax

from tests.samples import reviews

WIDTH, HEADS, DEPTH, WINDOW = 16, 2, 2, 32
TOKENS = [
    *["[PAD]", "[UNK]", "[CLS]", "[SEP]", "好", ",", "!", "un", "##able", "##aff", "ab", "abc"],
    *string.ascii_lowercase[:20],
    *(f"##{letter}" for letter in string.ascii_lowercase[:20]),
    *sorted(set("".join(reviews(200)[0])) - {"，"}),
]


def write_checkpoint(folder, scale=0.15, lower_case=True):
    random = np.random.default_rng(0)
    shapes = {
        "embeddings.word_embeddings": (len(TOKENS), WIDTH),
        "embeddings.position_embeddings": (WINDOW, WIDTH),
        "embeddings.token_type_embeddings": (2, WIDTH),
        "embeddings.LayerNorm": (WIDTH,),
    }
    for layer in range(DEPTH):
        square = [
            "attention.output.dense",
            *(f"attention.self.{x}" for x in ("query", "key", "value")),
        ]
        parts = dict.fromkeys(square, (WIDTH, WIDTH)) | {
            "intermediate.dense": (2 * WIDTH, WIDTH),
            "output.dense": (WIDTH, 2 * WIDTH),
            "attention.output.LayerNorm": (WIDTH,),
            "output.LayerNorm": (WIDTH,),
        }
        shapes |= {f"encoder.layer.{layer}.{name}": shape for name, shape in parts.items()}
    weights = {}
    for name, shape in shapes.items():
        weights[f"{name}.weight"] = random.normal(len(shape) == 1, scale, shape)
        if not name.endswith("_embeddings"):
            weights[f"{name}.bias"] = random.normal(0, scale, shape[0])
    folder.mkdir(exist_ok=True)
    tensors = {f"bert.{name}": array.astype("float32") for name, array in weights.items()}
    save_file(tensors, folder / "model.safetensors")
    config = {
        "model_type": "bert",
        "vocab_size": len(TOKENS),
        "hidden_size": WIDTH,
        "num_hidden_layers": DEPTH,
        "num_attention_heads": HEADS,
        "intermediate_size": 2 * WIDTH,
        "max_position_embeddings": WINDOW,
    }
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer_config.json").write_text(json.dumps({"do_lower_case": lower_case}))
    (folder / "vocab.txt").write_text("\n".join(TOKENS) + "\n", "utf-8")
    return weights


def hidden_states(weights, ids, depth=DEPTH):
    """BERT's equations, for one text."""

    def dense(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        standard = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return standard * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    x = weights["embeddings.word_embeddings.weight"][ids]
    x = x + weights["embeddings.position_embeddings.weight"][: len(ids)]
    x = norm(x + weights["embeddings.token_type_embeddings.weight"][0], "embeddings")
    for layer in (f"encoder.layer.{index}" for index in range(depth)):
        parts = (dense(x, f"{layer}.attention.self.{name}") for name in ("query", "key", "value"))
        heads = zip(*(np.split(part, HEADS, axis=1) for part in parts), strict=True)
        attended = np.hstack([softmax(q @ k.T / len(q.T) ** 0.5, axis=1) @ v for q, k, v in heads])
        x = norm(
            x + dense(attended, f"{layer}.attention.output.dense"), f"{layer}.attention.output"
        )
        inner = dense(x, f"{layer}.intermediate.dense")
        inner = inner * (1 + erf(inner / 2**0.5)) / 2
        x = norm(x + dense(inner, f"{layer}.output.dense"), f"{layer}.output")
    return x


def pieces(word):
    """WordPiece, for one word."""
    found, start = [], 0
    while start < len(word):
        options = (("##" if start else "") + word[start:end] for end in range(len(word), start, -1))
        piece = next((option for option in options if option in TOKENS), None)
        if piece is None or len(word) > 100:
            return ["[UNK]"]
        found.append(piece)
        start += len(piece.removeprefix("##"))
    return found
