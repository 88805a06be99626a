"""A plain Text-CNN and BiLSTM as tutorials write them, at the sizes of ours, as peers.

Texts are cut by jieba, and padded or truncated to the training texts' 95th percentile.
"""

import functools
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sentiment_zoo.atomic import replacing_file

from .peers import Predict, accuracy, corpus, jieba_words

_WIDTH, _FILTERS, _KERNEL_SIZES, _UNITS, _DROPOUT = 100, 100, (3, 4, 5), 64, 0.3
_BATCH_SIZE, _SCORING_BATCH_SIZE, _LEARNING_RATE, _EPOCHS = 64, 128, 2e-3, 4


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._cut = jieba_words(folder)
        texts, labels = corpus().train.as_pair()
        words = list(map(self._cut, texts))
        counts = Counter(word for text in words for word in text)
        known = [word for word, count in counts.most_common() if count > 1]
        self._ids = {word: id_ for id_, word in enumerate(known, 2)}
        self.id_count = len(known) + 2
        self.length = int(np.percentile(list(map(len, words)), 95))
        self.training_ids, self.training_labels = self._padded(words), np.array(labels)

    def __call__(self, texts: list[str]) -> np.ndarray:
        return self._padded(list(map(self._cut, texts)))

    def _padded(self, texts: list[list[str]]) -> np.ndarray:
        ids = np.zeros((len(texts), self.length), np.int32)
        for row, words in zip(ids, texts, strict=True):
            row[: len(words)] = [self._ids.get(word, 1) for word in words[: self.length]]
        return ids


class Network(NamedTuple):
    train_epoch: Callable[[], object]
    predict: Predict
    get_weights: Callable[[], list[np.ndarray]]
    set_weights: Callable[[list[np.ndarray]], object]


def in_keras(folder: Path, arch: str = "text_cnn", xla: bool = False) -> Network:
    import keras
    from keras import layers

    keras.utils.set_random_seed(0)
    encode = Encoder(folder)
    ids = keras.Input((encode.length,), dtype="int32")
    words = layers.Embedding(encode.id_count, _WIDTH)(ids)
    if arch == "bilstm":
        sequences = [layers.Bidirectional(layers.LSTM(_UNITS, return_sequences=True))(words)]
    else:
        sequences = [layers.Conv1D(_FILTERS, k, activation="relu")(words) for k in _KERNEL_SIZES]
    pooled = keras.ops.concatenate([layers.GlobalMaxPooling1D()(one) for one in sequences], -1)
    model = keras.Model(ids, layers.Dense(2, "softmax")(layers.Dropout(_DROPOUT)(pooled)))
    optimizer = keras.optimizers.Adam(_LEARNING_RATE)
    model.compile(optimizer, "sparse_categorical_crossentropy", jit_compile=xla)

    def predict(texts: list[str]) -> np.ndarray:
        batches = _batches(encode(texts))
        return np.concatenate([model.predict_on_batch(batch).argmax(1) for batch in batches])

    rows = encode.training_ids, encode.training_labels
    epoch = functools.partial(model.fit, *rows, _BATCH_SIZE, verbose=0)
    return Network(epoch, predict, model.get_weights, model.set_weights)


def in_pytorch(folder: Path) -> Network:
    import torch
    from torch import nn

    torch.manual_seed(0)
    encode = Encoder(folder)
    embed = nn.Embedding(encode.id_count, _WIDTH)
    nn.init.uniform_(embed.weight, -0.05, 0.05)
    convolutions = [nn.Conv1d(_WIDTH, _FILTERS, size) for size in _KERNEL_SIZES]
    head = nn.Sequential(nn.Dropout(_DROPOUT), nn.Linear(_FILTERS * len(convolutions), 2))
    model = nn.ModuleList([embed, *convolutions, head])
    optimizer = torch.optim.Adam(model.parameters(), _LEARNING_RATE, fused=True)

    def logits(ids: np.ndarray) -> Any:
        words = embed(torch.from_numpy(ids)).transpose(1, 2)
        return head(torch.cat([one(words).relu().max(2).values for one in convolutions], 1))

    def train_epoch() -> None:
        model.train()
        for rows in torch.randperm(len(encode.training_ids)).split(_BATCH_SIZE):
            labels = torch.from_numpy(encode.training_labels)[rows]
            optimizer.zero_grad()
            nn.functional.cross_entropy(logits(encode.training_ids[rows]), labels).backward()
            optimizer.step()

    @torch.no_grad()
    def predict(texts: list[str]) -> np.ndarray:
        model.eval()
        return torch.cat([logits(batch).argmax(1) for batch in _batches(encode(texts))]).numpy()

    arrays = [weight.detach().numpy() for weight in model.parameters()]  # views, not copies
    return Network(
        train_epoch,
        predict,
        lambda: [array.copy() for array in arrays],
        lambda weights: list(map(np.copyto, arrays, weights)),
    )


def epoch_of(make: Callable[..., Network], *options: Any) -> Callable[[], object]:
    return make(*options).train_epoch


def keras_text_cnn(folder: Path, xla: bool) -> Predict:
    return _trained(in_keras(folder, xla=xla), folder / "keras.npz")


def pytorch_text_cnn(folder: Path) -> Predict:
    return _trained(in_pytorch(folder), folder / "pytorch.npz")


def _trained(network: Network, path: Path) -> Predict:
    """With the weights of the epoch that validated best."""

    def epoch() -> tuple[float, list[np.ndarray]]:
        network.train_epoch()
        return accuracy(network.predict), network.get_weights()

    if not path.is_file():
        _, best = max((epoch() for _ in range(_EPOCHS)), key=lambda result: result[0])
        with replacing_file(path) as draft:
            np.savez(draft, *best)
    with np.load(path) as file:
        network.set_weights(list(file.values()))
    return network.predict


def _batches(ids: np.ndarray) -> list[np.ndarray]:
    return np.split(ids, range(_SCORING_BATCH_SIZE, len(ids), _SCORING_BATCH_SIZE))
