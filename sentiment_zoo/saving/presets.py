"""The trained models that come inside the package: each folder of `presets` is one."""

from pathlib import Path

from sentiment_zoo.saving.folder import holds_model

PRESETS_FOLDER = Path(__file__).parents[1] / "presets"
DEFAULT_PRESET = "general"


def list_presets() -> list[str]:
    return sorted(folder.name for folder in PRESETS_FOLDER.iterdir() if holds_model(folder))


def locate(model: str | Path | None) -> Path:
    """Return the model folder at this path, or else the preset of this name.

    With None, return the default preset, whatever folders there are.
    """
    if model is None:
        return PRESETS_FOLDER / DEFAULT_PRESET
    folder = Path(model).expanduser()
    is_preset = model in list_presets() and not holds_model(folder)
    return PRESETS_FOLDER / model if is_preset else folder
