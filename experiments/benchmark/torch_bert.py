"""bert-base-chinese as a classifier: a teacher and a peer. It needs the `bert` extra."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
import transformers

from sentiment_zoo.atomic import draft_folder
from sentiment_zoo.console import say
from sentiment_zoo.data import Dataset

CHECKPOINT = "google-bert/bert-base-chinese"

# Of a longer text, the opening and the ending are read: verdicts stand there.
_OPENING_TOKENS, _ENDING_TOKENS = 96, 96
_EPOCHS = 3
_FROZEN_LAYERS = 4
_BATCH_SIZE = 24
_LEARNING_RATE = 5e-5
_HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()


class Bert:
    """Classes are 0 and 1."""

    classes_ = np.arange(2)

    def __init__(self, source: str | Path = CHECKPOINT) -> None:
        self.name = Path(source).name
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        torch.manual_seed(0)
        self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(
            source, do_lower_case=True
        )
        self._model = transformers.AutoModelForSequenceClassification.from_pretrained(source)

    @classmethod
    def fine_tuned(cls, rows: Dataset, folder: Path) -> Self:
        """Trained on these rows, or loaded from `folder` if that was done before."""
        recipe = f"{_EPOCHS}x{_OPENING_TOKENS + _ENDING_TOKENS}"
        stored = folder / f"bert-{recipe}-{rows.sha256()[:12]}"
        if not stored.is_dir():
            bert = cls()
            bert._fit(rows)
            with draft_folder(folder) as drafts:
                bert._model.save_pretrained(drafts / "bert")
                bert._tokenizer.save_pretrained(drafts / "bert")
                (drafts / "bert").rename(stored)
        return cls(stored)

    def _fit(self, rows: Dataset) -> None:
        texts, labels = zip(*dict.fromkeys(zip(rows.texts, rows.labels, strict=True)), strict=True)
        batches = list(self._batches(texts))
        encoder = self._model.train().bert
        for part in (encoder.embeddings, encoder.encoder.layer[:_FROZEN_LAYERS]):
            part.requires_grad_(False).eval()
        learning = [weight for weight in self._model.parameters() if weight.requires_grad]
        optimizer = torch.optim.AdamW(learning, _LEARNING_RATE, fused=True)
        chance = np.random.default_rng(0)
        order = np.concatenate([chance.permutation(len(batches)) for _ in range(_EPOCHS)])
        schedule = transformers.get_linear_schedule_with_warmup(
            optimizer, len(order) // 10, len(order)
        )
        for step, index in enumerate(order, 1):
            chosen, inputs = batches[index]
            with _fast_arithmetic():
                targets = torch.tensor([labels[row] for row in chosen])
                loss = self._model(**inputs, labels=targets).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(learning, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            if step % 25 == 0:
                say(f"BERT: step {step} of {len(order)}")

    def predict_proba(self, texts: Sequence[str]) -> np.ndarray:
        self._model.eval().to(torch.bfloat16 if _HAS_BFLOAT16 else torch.float32)
        probabilities = np.zeros((len(texts), len(self.classes_)), np.float32)
        with torch.inference_mode():
            for chosen, inputs in self._batches(texts):
                probabilities[chosen] = self._model(**inputs).logits.float().softmax(1).numpy()
        return probabilities

    def predict(self, texts: Sequence[str]) -> np.ndarray:
        return self.predict_proba(texts).argmax(axis=1)

    def _batches(self, texts: Sequence[str]) -> Iterator[tuple[np.ndarray, Any]]:
        """Rows of like length, and their padded tokens."""
        tokens = [
            ids[:_OPENING_TOKENS] + ids[_OPENING_TOKENS:][-_ENDING_TOKENS:]
            for ids in self._tokenizer(list(texts))["input_ids"]
        ]
        shuffled = np.random.default_rng(0).permutation(len(tokens))
        order = shuffled[np.argsort([len(tokens[row]) for row in shuffled], kind="stable")]
        for start in range(0, len(order), _BATCH_SIZE):
            rows = order[start : start + _BATCH_SIZE]
            unpadded = {"input_ids": [tokens[row] for row in rows]}
            yield rows, self._tokenizer.pad(unpadded, pad_to_multiple_of=4, return_tensors="pt")


def _fast_arithmetic() -> AbstractContextManager[Any]:
    return torch.autocast("cpu", torch.bfloat16, enabled=_HAS_BFLOAT16)
