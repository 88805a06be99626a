"""BERT-base in PyTorch, set up for its best speed on a CPU. It needs the `benchmark` extra."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

_FROZEN_LAYERS = 4  # as in our own `bert`
_WINDOW = 512


def scorer(checkpoint: Path, positions: int) -> Callable[[list[str]], np.ndarray]:
    """Return a function from texts to labels, in batches of about this many positions."""
    import torch

    tokenizer, model = _load(checkpoint)
    model.eval().to(torch.bfloat16 if _has_bfloat16() else torch.float32)

    def predict(texts: list[str]) -> np.ndarray:
        labels = np.zeros(len(texts), int)
        with torch.inference_mode():
            for rows, inputs in _batches(tokenizer, texts, positions, most_rows=len(texts)):
                labels[rows] = model(**inputs).logits.argmax(1).numpy()
        return labels

    return predict


def epoch(checkpoint: Path, texts: list[str], labels: list[int]) -> Callable[[], None]:
    """Return a function that trains on these rows once, with the recipe of our own `bert`."""
    import torch

    tokenizer, model = _load(checkpoint)
    encoder = model.train().bert
    for part in (encoder.embeddings, encoder.encoder.layer[:_FROZEN_LAYERS]):
        part.requires_grad_(False).eval()
    learning = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(learning, 5e-5, fused=True)
    batches = list(_batches(tokenizer, texts, positions=4096, most_rows=24))

    def run() -> None:
        for rows, inputs in batches:
            with torch.autocast("cpu", torch.bfloat16, enabled=_has_bfloat16()):
                loss = model(**inputs, labels=torch.tensor([labels[row] for row in rows])).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(learning, 1.0)
            optimizer.step()
            optimizer.zero_grad()

    return run


def _load(checkpoint: Path) -> tuple[Any, Any]:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint, do_lower_case=True)
    # Dropping attention scores would rule out the fused kernel, and ours drops none either.
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        checkpoint, attention_probs_dropout_prob=0.0
    )
    return tokenizer, model


def _has_bfloat16() -> bool:
    import torch

    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _batches(
    tokenizer: Any, texts: Sequence[str], positions: int, most_rows: int
) -> Iterator[tuple[np.ndarray, Any]]:
    """Yield rows of like length, and their padded tokens."""
    tokens = tokenizer(list(texts), truncation=True, max_length=_WINDOW)["input_ids"]
    order = np.argsort([-len(ids) for ids in tokens])
    while len(order):
        count = np.clip(positions // len(tokens[order[0]]), 1, most_rows)
        rows, order = order[:count], order[count:]
        yield rows, tokenizer.pad({"input_ids": [tokens[row] for row in rows]}, return_tensors="pt")
