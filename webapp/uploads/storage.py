"""Uploaded bytes, kept unchanged under their SHA-256."""

import hashlib
import os
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from ml.formats import limits
from webapp.data_folder import sync


@dataclass(frozen=True)
class StoredFile:
    sha256: str
    size: int


def stored_path(sha256: str) -> Path:
    return settings.DATA_DIR / "uploads" / sha256


def check_size(size: int) -> None:
    limits.check_size(size, limits.MAX_FILE_BYTES, "The file")


def keep(path: Path) -> StoredFile:
    """Link a complete file in the data folder into the store. It is safely on disk when this returns."""
    with path.open("rb") as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    sync(path)
    with suppress(FileExistsError):
        os.link(path, stored_path(sha256))
    sync(stored_path(sha256).parent)
    return StoredFile(sha256, path.stat().st_size)


def keep_chunks(chunks: Iterable[bytes]) -> StoredFile:
    with tempfile.NamedTemporaryFile(dir=settings.DATA_DIR / "incoming") as draft:
        draft.writelines(chunks)
        draft.flush()
        return keep(Path(draft.name))
