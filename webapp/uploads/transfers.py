"""Receiving a file in pieces. An offset is acknowledged only once its bytes are on disk."""

import fcntl
import os
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import BinaryIO

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from ml.errors import InputError
from webapp.data_folder import sync
from webapp.uploads.models import Transfer
from webapp.uploads.services import add_upload, file_name
from webapp.uploads.storage import check_size, keep
from webapp.wells.models import Role, Well

ABANDONED_AFTER = timedelta(days=7)
_PIECE_BYTES = 1 << 16


class OutOfStep(Exception):
    """The sender's offset is not ours, or another request holds the transfer. It should ask again."""


def begin(user: User, well: Well, name: str, size: int) -> Transfer:
    well.project.require(user, Role.FIELD)
    check_size(size)
    if size > shutil.disk_usage(settings.DATA_DIR).free:
        raise InputError("The server's disk has no room for this file. Tell whoever runs Wellread.")
    transfer = Transfer(well=well, user=user, key=uuid.uuid4(), name=file_name(name), size=size)
    transfer.path.touch(mode=0o600)
    sync(transfer.path.parent)
    transfer.save()
    return transfer


def append(transfer: Transfer, offset: int, read: Callable[[int], bytes]) -> None:
    with _held(transfer) as file:
        if offset != transfer.received:
            raise OutOfStep
        file.truncate(offset)  # bytes past it were never acknowledged
        file.seek(offset)
        try:
            while (left := transfer.size - file.tell()) and (piece := read(min(left, _PIECE_BYTES))):
                file.write(piece)
        finally:  # on a poor link, what arrived before it dropped may be all the progress that there is
            file.flush()
            os.fsync(file.fileno())
            transfer.received = file.tell()
            transfer.save(update_fields=["received", "touched"])


def finish_if_whole(transfer: Transfer) -> None:
    """Turn a whole transfer into an upload. Any request may do so, in case the last one was cut short."""
    if transfer.upload_id or transfer.received < transfer.size:
        return
    with _held(transfer):
        stored = keep(transfer.path)
        with transaction.atomic():
            transfer.upload, is_new = add_upload(transfer.user, transfer.well, transfer.name, stored, {})
            transfer.is_repeat = not is_new
            transfer.save()
        transfer.path.unlink()


def forget_abandoned() -> None:
    """Clear away transfers that nobody resumed, and the scratch files of processes that were killed."""
    cutoff = timezone.now() - ABANDONED_AFTER
    for transfer in Transfer.objects.filter(touched__lt=cutoff):
        transfer.delete()
        transfer.path.unlink(missing_ok=True)
    for path in (settings.DATA_DIR / "incoming").iterdir():
        with suppress(FileNotFoundError):
            if path.suffix != ".part" and path.stat().st_mtime < cutoff.timestamp():
                (shutil.rmtree if path.is_dir() else os.unlink)(path)


@contextmanager
def _held(transfer: Transfer) -> Iterator[BinaryIO]:
    try:
        with transfer.path.open("r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            transfer.refresh_from_db()
            if transfer.upload_id:
                raise OutOfStep
            yield file
    except (BlockingIOError, FileNotFoundError):
        raise OutOfStep from None
