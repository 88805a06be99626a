"""The networks on ChnSentiCorp's standard split, where others' published figures apply."""

from sentiment_zoo.studies import Entry

from . import protocols
from .launch import launch, report

MODELS = ["text_cnn", "bilstm", "separable_cnn", "ddccnn", "jbnn", "sdnn", "lscnn", "tfidf_svm"]


def main() -> None:
    entries = [Entry(name) for name in MODELS]
    title = "ChnSentiCorp's standard split"
    report("standard-split", title, protocols.standard_split(), entries).publish()


if __name__ == "__main__":
    launch(main)
