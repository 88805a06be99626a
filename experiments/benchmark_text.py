"""The in-graph segmenter beside jieba."""

import random
import statistics
import tempfile
from pathlib import Path

import jieba

import sentiment_zoo as sz
from sentiment_zoo.console import print_table
from sentiment_zoo.data import list_corpora, load_corpus
from sentiment_zoo.data.corpora import load_eprstmt

from .benchmark.interfaces import seconds
from .launch import launch

TIMED_TEXTS, ROUNDS = 10_000, 3
TIMED_CORPORA = ("chnsenticorp", "weibo2018", "waimai_10k", "douban_book_review")


def new_jieba(scratch: Path) -> jieba.Tokenizer:
    tokenizer = jieba.Tokenizer()
    tokenizer.tmp_dir = str(scratch)
    return tokenizer


def write_user_dictionary(corpora: dict[str, list[str]], path: Path) -> None:
    """Random stretches of the texts: with no frequency, with one and a tag, or banned."""
    chance = random.Random(0)
    stretches = (
        text[3 : chance.randint(5, 9)] for texts in corpora.values() for text in texts[:150]
    )
    words = [word for word in stretches if word.isalnum()]
    path.write_text(
        "".join(word + chance.choice(["\n", " 50 n\n", " 0\n"]) for word in words), "utf-8"
    )


def compare_segmenters(corpora: dict[str, list[str]], scratch: Path) -> None:
    tokenizer, user_dictionary = new_jieba(scratch), scratch / "words.txt"
    write_user_dictionary(corpora, user_dictionary)

    def with_jieba(texts: list[str]) -> list[list[str]]:
        return [tokenizer.lcut(text) for text in texts]

    def differences(texts: list[str], dictionary: Path | None) -> str:
        return str(
            sum(
                a != b
                for a, b in zip(sz.segment(texts, dictionary), with_jieba(texts), strict=True)
            )
        )

    rows = {
        name: [name, f"{len(texts):,}", differences(texts, None)] for name, texts in corpora.items()
    }
    speeds = []
    for name in TIMED_CORPORA:
        texts = corpora[name][:TIMED_TEXTS]
        rounds = [[seconds(cut, texts) for cut in (sz.segment, with_jieba)] for _ in range(ROUNDS)]
        rates = (
            f"{len(texts) / statistics.median(times):,.0f}" for times in zip(*rounds, strict=True)
        )
        speeds.append([name, *rates, f"{statistics.median(b / a for a, b in rounds):.1f}"])

    tokenizer.load_userdict(str(user_dictionary))
    for name, texts in corpora.items():
        rows[name].append(differences(texts, user_dictionary))
    print_table(
        ["corpus", "texts", "cut differently", "with a user dictionary"], list(rows.values())
    )
    print_table(["corpus", "sz.segment, texts/s", "jieba.lcut, texts/s", "ratio"], speeds)


def main() -> None:
    jieba.setLogLevel("ERROR")
    corpora = {name: load_corpus(name).pooled().texts for name in list_corpora()}
    corpora["eprstmt"] = load_eprstmt()
    with tempfile.TemporaryDirectory() as scratch:
        compare_segmenters(corpora, Path(scratch))


if __name__ == "__main__":
    launch(main)
