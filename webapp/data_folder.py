"""Where an installation keeps everything that it stores."""

import os
import secrets
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings


def data_folder() -> Path:
    """`WELLREAD_DATA_DIR`, made if need be. What it holds is for its owner alone."""
    folder = Path(os.environ.get("WELLREAD_DATA_DIR") or "~/.local/share/wellread").expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for name in ("broker", "incoming", "live", "models", "readings", "static", "uploads"):
            (folder / name).mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        sys.exit(f"{folder} cannot be the data folder: {error.strerror}. Set WELLREAD_DATA_DIR to another.")
    return folder


def secret_in(path: Path) -> str:
    """The random secret kept in a file. Processes that start together all get the same one."""
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()


@contextmanager
def whole_folder(target: Path) -> Iterator[Path]:
    """A draft to fill, which then appears as `target` whole or not at all, and is safely on disk."""
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR / "incoming") as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir()
        yield draft
        for path in (*draft.iterdir(), draft):
            sync(path)
        with suppress(OSError):  # another process made the same one first
            draft.rename(target)
    sync(target)
    sync(target.parent)


def sync(path: Path) -> None:
    """Wait until a file's bytes, or a folder's names, would survive a power cut."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
