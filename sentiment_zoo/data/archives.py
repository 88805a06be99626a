"""A guard for zip files, which can unpack to a thousand times their size."""

import zipfile
from pathlib import Path

from sentiment_zoo.errors import InputError


def check_unpacked_size(path: Path, limit: int) -> None:
    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
    if size > limit:
        raise InputError(
            f"{path} unpacks to {size / 1e6:,.0f} MB; the limit is {limit / 1e6:,.0f} MB."
        )
