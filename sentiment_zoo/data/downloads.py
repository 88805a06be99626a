"""Finding a public file: in `SENTIMENT_ZOO_DATA`, else in the cache, else on the network."""

import functools
import logging
import os
import tomllib
from importlib import resources
from pathlib import Path
from urllib.parse import quote

import pooch

from sentiment_zoo.errors import InputError

logger = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 10


class UnavailableError(InputError):
    """A public file is not on this machine and could not be downloaded."""


@functools.cache
def _sources() -> dict[str, dict[str, str]]:
    return tomllib.loads((resources.files(__package__) / "sources.toml").read_text("utf-8"))


def fetch_folder(folder: str) -> list[Path]:
    return [fetch(name) for name in _sources() if name.startswith(f"{folder}/")]


def fetch(name: str) -> Path:
    """The file with this path in `sources.toml`."""
    source = _sources()[name]
    own_folder = os.environ.get("SENTIMENT_ZOO_DATA")
    if own_folder and (own := Path(own_folder, name).expanduser()).is_file():
        if pooch.file_hash(own) != source["sha256"]:
            logger.warning(
                f"Note: {own} differs from the published file, so results may differ too."
            )
        return own

    mirror = os.environ.get("SENTIMENT_ZOO_MIRROR")
    url = f"{mirror.rstrip('/')}/{quote(name)}" if mirror else source["url"]
    cached = Path(pooch.os_cache("sentiment-zoo"), name)
    if not cached.is_file():
        logger.info(f"Downloading {url}")
    pooch.get_logger().setLevel(logging.ERROR)
    try:
        downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
        pooch.retrieve(url, source["sha256"], cached.name, cached.parent, downloader=downloader)
    except (OSError, ValueError) as error:
        cause = type(error).__name__ if isinstance(error, OSError) else "wrong sha256 or address"
        raise UnavailableError(
            f"Could not download {url} ({cause}). Put the file at FOLDER/{name} and set "
            "SENTIMENT_ZOO_DATA=FOLDER, or set SENTIMENT_ZOO_MIRROR to a server that has it."
        ) from error
    return cached
