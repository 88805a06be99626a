"""A guard for zip files, which can unpack to a thousand times their size."""

import zipfile
from pathlib import Path
from typing import IO

from sentiment_zoo.errors import InputError


def check_unpacked_size(file: Path | IO[bytes], limit: int, name: str | None = None) -> None:
    with zipfile.ZipFile(file) as archive:
        size = sum(member.file_size for member in archive.infolist())
    if size > limit:
        raise InputError(
            f"{name or file} unpacks to {size / 1e6:,.0f} MB; the limit is {limit / 1e6:,.0f} MB."
        )
