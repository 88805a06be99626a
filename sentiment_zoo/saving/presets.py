"""The trained models that come inside the package."""

from pathlib import Path

PRESETS_FOLDER = Path(__file__).parents[1] / "presets"
PRESETS = ("general",)


def locate(model: str | Path) -> Path:
    """A preset's folder, given its name as a string; anything else is a path."""
    return PRESETS_FOLDER / model if model in PRESETS else Path(model).expanduser()
