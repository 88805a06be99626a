"""Train the presets' teacher: a three-class `bert`, saved as an ordinary model folder."""

from pathlib import Path

import sentiment_zoo as sz
from sentiment_zoo.console import say
from sentiment_zoo.saving import holds_model

from ..launch import OUT, QUICK, launch
from . import sources
from .lessons import training_set

_QUICK_ROWS = 20  # of each source


def trained_teacher() -> Path:
    """Return the teacher's folder. Training resumes, or is skipped, if it was begun before."""
    folder = Path(OUT.value, "teacher-trial" if QUICK.value else "teacher")
    if holds_model(folder):
        return folder
    rows = {name: sources.parts(name).for_teacher for name in sources.SOURCES}
    if QUICK.value:
        rows = {name: some.sample(_QUICK_ROWS) for name, some in rows.items()}
    lessons = [sources.lesson(name, some) for name, some in rows.items()]
    data = training_set(lessons, sources.validation_rows())
    characters = sum(map(len, data.train.texts))
    say(f"The teacher learns {len(data.targets):,} rows, of {characters:,} characters.")
    teacher = sz.SentimentClassifier(
        "bert",
        max_epochs=1,
        options={"layers": 10, "frozen": 3},
        batch_size=48,
        learning_rate=6e-5,
        checkpoint_dir=folder,
    )
    teacher.fit_prepared(data).save(folder)
    return folder


def main() -> None:
    print(f"The teacher is in {trained_teacher()}")


if __name__ == "__main__":
    launch(main)
