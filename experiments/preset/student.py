"""Rebuild the presets, in place, from the teacher's stored outputs."""

import logging
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from absl import flags

import sentiment_zoo as sz
from sentiment_zoo import saving
from sentiment_zoo.atomic import CHECKPOINT_NAME, replacing_file
from sentiment_zoo.data.error_counts import count_errors
from sentiment_zoo.data.fingerprints import fingerprints
from sentiment_zoo.embeddings import WordVectors
from sentiment_zoo.models import Architecture, Recipe, get_architecture
from sentiment_zoo.models.checkpoints import DEFAULT_CHECKPOINT, BertCheckpoint
from sentiment_zoo.models.scorer import Scorer
from sentiment_zoo.training import TrainingSet, TrainingSettings, train

from ..launch import OUT, QUICK, launch
from . import disguises, sources
from .corpora import NEGATIVE, NEUTRAL, POSITIVE
from .evaluation_rows import left_out_domains, protected
from .grammar import made_up_sentences
from .lessons import Lesson, training_set
from .polar_words import polar_words
from .taught_texts import taught_texts
from .teacher_outputs import TeacherOutputs

logger = logging.getLogger("sentiment_zoo.experiments")

MAX_BYTES = 16_000_000  # of both presets together

# The rows that the teacher had no time for teach long texts. Only reviews' labels are worth it.
_MORE_REVIEWS = ("online_shopping_10_cats", "waimai_10k", "douban_book_review", "taptap")
_GRAMMAR_SENTENCES, _DISGUISED_TEXTS, _EMPTY_TEXTS = 300_000, 60_000, 6_000
_QUICK_SHARE = 0.02
_LEVELS = 63  # on each side of zero


@dataclass(frozen=True)
class Student:
    arch: str
    options: dict[str, Any]
    learning_rate: float
    epochs: int


STUDENTS = {
    "general": Student(
        "fusion_cnn", {"members": ["context"], "character_dropout": 0.02, "dropout": 0.1}, 4e-3, 4
    ),
    "general_small": Student("fusion_cnn_small", {"character_dropout": 0.02}, 4e-3, 3),
}
NAMES = flags.DEFINE_multi_enum("preset", list(STUDENTS), list(STUDENTS), "Which to rebuild.")


def labelled_lessons() -> dict[str, Lesson]:
    parts = {name: sources.parts(name) for name in sources.SOURCES}
    lessons = {name: sources.lesson(name, one.for_teacher) for name, one in parts.items()}
    more = {
        f"more of {name}": sources.lesson(name, parts[name].rest, 0.7) for name in _MORE_REVIEWS
    }
    return lessons | more


def taught_lessons() -> dict[str, Lesson]:
    """Return the texts that the teacher has labelled, and those that are made up from them."""
    outputs = TeacherOutputs.read()
    lessons = {}
    for kind, texts in taught_texts().items():
        covered = [text for text, known in zip(texts, outputs.covers(texts), strict=True) if known]
        lessons[kind] = Lesson(covered, outputs.probabilities(covered))
    words, clauses = lessons["words"], lessons["clauses"]
    made_up = {
        "grammar": made_up_sentences(polar_words(words, clauses), clauses, _GRAMMAR_SENTENCES),
        "disguised": disguises.disguised(clauses, _DISGUISED_TEXTS),
        "saying nothing": disguises.saying_nothing(words, _EMPTY_TEXTS),
    }
    for kind, lesson in made_up.items():
        # An empty text is nobody's row, though an evaluation may hold one.
        allowed = [not text or text not in protected() for text in lesson.texts]
        lessons[kind] = lesson.where(np.array(allowed))
    return lessons


def character_vectors(folder: Path) -> Path:
    """Write BERT's table of characters and emoji as a binary word2vec file."""
    path = folder / "bert-characters.bin"
    if path.is_file():
        return path
    checkpoint = BertCheckpoint.open(DEFAULT_CHECKPOINT)
    table = checkpoint.weights()["embeddings.word_embeddings.weight"].astype("<f4")
    entries = [
        token.encode() + b" " + (vector / np.linalg.norm(vector)).tobytes()
        for token, vector in zip(checkpoint.vocabulary().tokens, table, strict=True)
        if len(token) == 1 and token.strip()
    ]
    with replacing_file(path) as draft:
        draft.write_bytes(b"\n".join([f"{len(entries)} {table.shape[1]}".encode(), *entries]))
    return path


def teach(student: Student, data: TrainingSet, checkpoints: Path) -> saving.Saved:
    """Train one student, and record how."""
    recipe = Recipe(
        learning_rate=student.learning_rate,
        warm_up=0.02,
        decay=True,
        max_epochs=student.epochs,
        batch_size=256,
        positions_per_row=64,
        averaged_epochs=0,
    )
    architecture = Architecture(get_architecture(student.arch).factory, recipe)
    settings = TrainingSettings(patience=student.epochs, checkpoint_dir=checkpoints)
    trained = train(architecture, student.options, data, settings)
    (checkpoints / CHECKPOINT_NAME).unlink()
    for weight in trained.scorer.network.model.trainable_weights:
        weight.assign(coarsened(weight.numpy()))
    parameters = {"arch": student.arch, "options": student.options, "start_from": None}
    parameters |= {
        name: getattr(recipe, name) for name in ("max_epochs", "batch_size", "learning_rate")
    }
    record = trained.record(data) | {"parameters": parameters, "recipe": asdict(recipe)}
    record["errors"] = measured_errors(trained.scorer)
    return saving.Saved(trained.scorer, record, None)


def measured_errors(scorer: Scorer) -> list[dict[str, Any]]:
    """Count mistakes on each domain that it did not train on: with neutral, and without."""
    held_out = (sources.parts(name).validation for name in sources.SOURCES)
    counts = []
    for rows in filter(len, [*left_out_domains().values(), *held_out]):
        polar = rows.where(np.array(rows.labels) != NEUTRAL)
        for model, some in [(scorer, rows), (scorer.among([NEGATIVE, POSITIVE]), polar)]:
            truth = model.labels.encode([[label] for label in some.labels])
            counts.append(count_errors(model.probabilities(some.texts), truth, model.labels))
    return counts


def coarsened(weights: np.ndarray) -> np.ndarray:
    """Round weights to a few hundred values, which compress to about a byte each."""
    step = 2 ** np.ceil(np.log2(np.abs(weights).max() / _LEVELS / 2 + 1e-12))
    return np.round(weights / step) * step + 0.0  # The sum turns -0 into 0.


def main() -> None:
    out, labelled = Path(OUT.value), labelled_lessons()
    lessons = labelled | taught_lessons()
    if QUICK.value:
        random = np.random.default_rng(0)
        lessons = {
            name: one.where(random.random(len(one.texts)) < _QUICK_SHARE)
            for name, one in lessons.items()
        }
    sizes = {name: len(lesson.texts) for name, lesson in lessons.items()}
    logger.info("The students learn from %s", sizes)
    data = training_set(list(lessons.values()), sources.validation_rows())
    data = replace(data, vectors=WordVectors(data.corpus, data.seed, character_vectors(out)))
    seen_rows = np.unique(fingerprints(text for one in labelled.values() for text in one.texts))

    presets = out if QUICK.value else saving.PRESETS_FOLDER
    for name in NAMES.value:
        scorer, record, _ = teach(STUDENTS[name], data, out / f"training-{name}")
        record |= {"texts": sizes, "only_chinese": True}
        saving.write_folder(presets / name, saving.Saved(scorer, record, seen_rows), compress=True)
    size = sum(path.stat().st_size for path in presets.glob("general*/*"))
    if size > MAX_BYTES:
        raise sz.InputError(f"The presets take {size:,} bytes; the limit is {MAX_BYTES:,}.")
    print(f"The presets in {presets} take {size / 1e6:.1f} MB.")


if __name__ == "__main__":
    launch(main)
