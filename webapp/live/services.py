"""Opening, feeding and closing a live log. Each call is safe to repeat."""

import hashlib
import os
from datetime import timedelta

import numpy as np
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models.functions import Now

from ml.errors import InputError
from ml.formats.limits import MAX_FILE_BYTES
from ml.types import Floats
from webapp.data_folder import sync
from webapp.jobs.models import Job, JobKind, Queue
from webapp.jobs.services import run_again, submit
from webapp.live import signal
from webapp.live.models import Feed
from webapp.training.services import project_model
from webapp.wells.models import Role, Well
from webapp.wells.services import checked_name

NAME_LIVE_ROCK = JobKind("name-live-rock", "Naming the rock in", Queue.INTERACTIVE, timedelta(minutes=2))
CLOSE = JobKind("close-feed", "Closing", Queue.ANALYSIS, timedelta(hours=1))

MAX_CHUNK_BYTES = 2_000_000
MAX_FEED_BYTES = MAX_FILE_BYTES - 1000  # so that it is still an upload with a WAV header


class Conflict(InputError):
    """The request disagrees with what the feed already holds."""


def open_feed(user: User, well: Well, name: str, sample_rate_hz: float, axes: int) -> Feed:
    well.project.require(user, Role.FIELD)
    if not (1 <= sample_rate_hz <= 1e6 and 1 <= axes <= 3):
        raise InputError("A feed has one to three axes, and a sample rate from 1 Hz to 1 MHz.")
    shape = {"sample_rate_hz": sample_rate_hz, "axes": axes}
    feed, _ = well.feeds.get_or_create(name=checked_name(name), defaults={**shape, "created_by": user})
    if feed.closing_id or (feed.sample_rate_hz, feed.axes) != (sample_rate_hz, axes):
        raise Conflict(f'The feed "{feed}" is closed, or has another rate or other axes. Use another name.')
    return feed


@transaction.atomic
def append(user: User, feed: Feed, start: int, samples: Floats) -> Feed:
    """Store (axes, n) samples from sample `start`. Chunks may repeat, overlap and come in any order."""
    feed.well.project.require(user, Role.FIELD)
    content = _frames(feed, start, samples)
    chunk = {"start": start, "stop": start + samples.shape[1], "sha256": hashlib.sha256(content).hexdigest()}
    feed = locked(feed)
    if feed.chunks.filter(**chunk).exists():
        return feed
    if feed.closing_id:
        raise Conflict("This feed is closed, so the chunk was not stored. Open a new feed for it.")
    _write(feed, start, samples)
    feed.chunks.create(**chunk)
    if start + samples.shape[1] > feed.samples:
        feed.samples, feed.advanced = start + samples.shape[1], Now()
    feed.changes += 1
    if project_model(feed.well.project):
        wake_naming(user, feed)
    feed.save()
    return feed


@transaction.atomic
def close(user: User, feed: Feed) -> Feed:
    feed.well.project.require(user, Role.FIELD)
    feed = locked(feed)
    if feed.closing_id is None:
        if not feed.samples:
            raise InputError("This feed has received nothing, so there is no log to keep.")
        feed.closing = submit(CLOSE, feed.well.project, user, feed.name)
        feed.save()
    return feed


def locked(feed: Feed) -> Feed:
    """The feed as it is now. Whoever changes both it and one of its jobs takes this lock first."""
    return Feed.objects.select_for_update(no_key=True).get(pk=feed.pk)


def wake_naming(user: User, feed: Feed) -> None:
    """One job serves the whole feed, and runs again whenever there is more to name."""
    if feed.naming is None:
        feed.naming = submit(NAME_LIVE_ROCK, feed.well.project, user, feed.name)
    else:
        run_again(feed.naming, [Job.State.DONE])


def _frames(feed: Feed, start: int, samples: Floats) -> bytes:
    if samples.ndim != 2 or len(samples) != feed.axes or not samples.size:
        raise InputError(f"A chunk of this feed holds one or more samples of {feed.axes} values each.")
    if samples.size * 4 > MAX_CHUNK_BYTES:
        raise InputError(f"A chunk holds at most {MAX_CHUNK_BYTES // 4:,} values. Send shorter ones.")
    if (start * feed.axes + samples.size) * 4 > MAX_FEED_BYTES:
        raise InputError("This would take the feed past the limit for one log. Close it, and open another.")
    if np.isinf(samples).any():
        raise InputError("The chunk holds a value that is infinite or too large. Send NaN for a lost sample.")
    return samples.T.astype("<f4").tobytes()


def _write(feed: Feed, start: int, samples: Floats) -> None:
    """Bytes that were acknowledged are never changed."""
    with open(os.open(feed.path, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:  # noqa: PTH123
        held = signal.read(feed, start, start + samples.shape[1])
        if (np.isfinite(held) & np.isfinite(samples) & (held != samples)).any():
            raise Conflict(f"The feed already holds other values between sample {start} and the chunk's end.")
        file.seek(start * feed.axes * 4)
        file.write(np.where(np.isfinite(held), held, samples).T.astype("<f4").tobytes())
        file.flush()
        os.fsync(file.fileno())
    if not feed.samples:
        sync(feed.path.parent)
