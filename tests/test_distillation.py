import numpy as np
import pytest

import sentiment_zoo as sz
from sentiment_zoo.files.writing import write_soft_labels
from tests.samples import reviews

OTHERS = [
    f"{text[:-3]}{word}。" for text in reviews(60, seed=5)[0] for word in ("给力", "拉胯")
]  # with verdicts that no labelled row has


class Teacher:
    classes_ = ("Positive", "Negative")  # not the student's order, nor its case

    def __init__(self):
        self.asked = []

    def predict_proba(self, texts):
        self.asked += texts
        good = [any(word in text for word in "给力 满意 不错 干净 喜欢".split()) for text in texts]
        return np.where(np.array(good)[:, None], [0.9, 0.1], [0.1, 0.9])


@pytest.mark.parametrize(("arch", "as_file"), [("cnn", False), ("bow_svm", True)])
def test_a_student_learns_words_that_only_the_teacher_knows(arch, as_file, tmp_path):
    teacher = Teacher()
    if as_file:
        write_soft_labels(
            tmp_path / "t.csv", OTHERS, teacher.classes_, teacher.predict_proba(OTHERS)
        )
    student = sz.SentimentClassifier(arch, max_epochs=4, verbose=False).fit(
        *reviews(200),
        unlabelled=None if as_file else OTHERS,
        teacher=tmp_path / "t.csv" if as_file else teacher,
    )
    good, bad = student.predict_proba(["周末，房间，给力。", "周末，房间，拉胯。"])[:, 1]
    assert good > 0.6 > 0.4 > bad


def test_validation_rows_reach_neither_the_teacher_nor_the_vectors():
    texts, labels = reviews(200)
    teacher = Teacher()
    respelled = [text.replace("间", "間") for text in texts]
    data = sz.SentimentClassifier().prepare(
        texts, labels, unlabelled=respelled + OTHERS, teacher=teacher
    )
    used = {text.replace("間", "间") for text in [*teacher.asked, *data.corpus.texts]}
    assert set(OTHERS) <= used
    assert used.isdisjoint(data.validation.texts)


def test_unlabelled_texts_give_vectors_but_are_not_trained_on():
    classifier = sz.SentimentClassifier("lscnn", max_epochs=1, verbose=False)
    classifier.fit(*reviews(200), unlabelled=OTHERS)
    assert "给力" in classifier.preprocessor_.tables.words
    assert not classifier.trained_on(OTHERS).any()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"classes_": (0, 1)}, "Give them the same names"),
        ({"predict_proba": lambda texts: np.ones((1, 2))}, r"shape \(1, 2\)"),
        ({"predict_proba": lambda texts: np.full((len(texts), 2), 3.0)}, "must be probabilities"),
    ],
)
def test_a_teacher_that_does_not_fit_is_explained(changes, message):
    teacher = Teacher()
    vars(teacher).update(changes)
    with pytest.raises(sz.InputError, match=message):
        sz.SentimentClassifier().prepare(*reviews(200), teacher=teacher)
