"""Other tools for the same job, each as a function from raw texts to labels 0 and 1.

Settings are chosen on the validation rows. Trained peers are kept in a folder, so that they can
be timed in a process that has not trained them. They need the `benchmark` extra.
"""

import functools
import itertools
import pickle
from collections.abc import Callable, Sequence
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np

from sentiment_zoo.atomic import replacing_file
from sentiment_zoo.data import Splits, load_corpus

Predict = Callable[[list[str]], Sequence[int] | np.ndarray]


def corpus() -> Splits:
    return load_corpus("chnsenticorp")


def accuracy(predict: Predict) -> float:
    """On the validation rows."""
    rows = corpus().validation
    assert rows is not None
    return float(np.mean(np.asarray(predict(rows.texts)) == rows.labels))


def jieba_words(folder: Path) -> Callable[[str], list[str]]:
    import jieba

    jieba.setLogLevel("ERROR")
    tokenizer = jieba.Tokenizer()
    tokenizer.tmp_dir = str(folder)
    tokenizer.initialize()
    return tokenizer.lcut


def fasttext(folder: Path, width: int, words: bool = False) -> Predict:
    """On characters, or on jieba's words. It scores on one core."""
    import fasttext as package

    cut: Callable[[str], Sequence[str]] = jieba_words(folder) if words else str

    def predictor(model: Any) -> Predict:
        def predict(texts: list[str]) -> list[int]:
            labels, _ = model.predict([" ".join(cut(text)) for text in texts])
            return [int(label[-1]) for (label,) in labels]

        return predict

    path = folder / f"fasttext-{width}-{'words' if words else 'characters'}.bin"
    if not path.is_file():
        texts, labels = corpus().train.as_pair()
        lines = (f"__label__{y} {' '.join(cut(x))}\n" for x, y in zip(texts, labels, strict=True))
        path.with_suffix(".txt").write_text("".join(lines), "utf-8")
        train = functools.partial(
            package.train_supervised, str(path.with_suffix(".txt")), dim=width
        )
        # A quarter of the default buckets: faster, as more of the table stays in the cache.
        # On ten threads or fewer, fastText leaves part of the table uninitialised, and hits NaN.
        models = (
            train(wordNgrams=order, epoch=epochs, lr=0.5, bucket=500_000, thread=12, verbose=0)
            for order, epochs in itertools.product([2, 3], [8, 20])
        )
        with replacing_file(path) as draft:
            max(models, key=lambda model: accuracy(predictor(model))).save_model(str(draft))
    return predictor(package.load_model(str(path)))


def fasttext_in_two_processes(folder: Path, width: int) -> Predict:
    global _inherited
    _inherited = fasttext(folder, width)
    pool = get_context("fork").Pool(2)  # Its processes end with this one.

    def predict(texts: list[str]) -> np.ndarray:
        parts = [texts[start : start + 500] for start in range(0, len(texts), 500)]
        return np.concatenate(pool.map(_predict_with_inherited, parts))

    return predict


_inherited: Predict


def _predict_with_inherited(texts: list[str]) -> np.ndarray:
    return np.array(_inherited(texts))


def tfidf_svm(folder: Path) -> Predict:
    """scikit-learn's, on character n-grams up to 3."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    path = folder / "svm.pickle"
    if not path.is_file():
        texts, labels = corpus().train.as_pair()
        vectorizer = TfidfVectorizer(
            analyzer="char", ngram_range=(1, 3), sublinear_tf=True, min_df=2
        )
        matrix = vectorizer.fit_transform(texts)
        models = (
            make_pipeline(vectorizer, LinearSVC(C=cost, random_state=0).fit(matrix, labels))
            for cost in (0.3, 1, 3)
        )
        with replacing_file(path) as draft:
            draft.write_bytes(pickle.dumps(max(models, key=lambda model: accuracy(model.predict))))
    return pickle.loads(path.read_bytes()).predict


def snownlp(_: Path) -> Predict:
    """As shipped. It was trained on most of ChnSentiCorp's test texts."""
    from snownlp import SnowNLP

    return lambda texts: [int(SnowNLP(text).sentiments > 0.5) for text in texts]
