"""The jobs of a live feed: naming the rock in its new chunks, and keeping it as an upload."""

import math
import tempfile
from functools import partial
from pathlib import Path

import soundfile
from django.conf import settings
from django.db import transaction

from ml.lithology.classification import classify
from ml.lithology.preprocessing import Preprocessing
from webapp.live import services, signal
from webapp.live.models import Feed, LiveWindow
from webapp.training.models import ModelVersion
from webapp.training.services import project_model
from webapp.uploads.services import add_upload
from webapp.uploads.storage import keep
from worker.bodies.lithology import loaded_model
from worker.runner import Attempt

_CONTEXT = 4  # windows on each side of a chunk whose smoothed label it can change
_NEARBY_S = 30  # one run names no more than this, so that clicks do not wait behind a backlog
_PIECE = 1 << 20  # samples


def name_rock(attempt: Attempt) -> None:
    """Name the newest chunks that have no names yet, and run again if older ones remain."""
    feed = attempt.job.named_feed
    version = project_model(feed.well.project)
    waiting = feed.chunks.filter(is_named=False).order_by("-start")
    chunks = list(waiting[:200])
    chunks = [chunk for chunk in chunks if chunks[0].start - chunk.start < _NEARBY_S * feed.sample_rate_hz]
    feed.refresh_from_db()  # after the chunks, so that its length takes them all in
    windows = []
    if version and chunks and not feed.closing_id:
        windows = _windows(feed, version, chunks[-1].start, max(chunk.stop for chunk in chunks))
    with transaction.atomic():
        feed = services.locked(feed)
        with attempt.finishing():
            LiveWindow.objects.bulk_create(
                windows,
                update_conflicts=True,
                unique_fields=["feed", "model_version", "number"],
                update_fields=["label", "reason", "confidence"],
            )
            feed.chunks.filter(pk__in=[chunk.pk for chunk in chunks]).update(is_named=True)
        if waiting.exists() and not feed.closing_id:
            services.wake_naming(attempt.job.created_by, feed)
        feed.changes += 1
        feed.save()


def close_feed(attempt: Attempt) -> None:
    """Write the samples as they came, in a float WAV with NaN for those that never did."""
    feed = attempt.job.closed_feed
    rate = round(feed.sample_rate_hz)
    with tempfile.NamedTemporaryFile(dir=settings.DATA_DIR / "incoming") as draft:
        with soundfile.SoundFile(draft.name, "w", rate, feed.axes, "FLOAT", format="WAV") as wav:
            for start in range(0, feed.samples, _PIECE):
                attempt.progress(start / feed.samples, "Saving the log")
                wav.write(signal.read(feed, start, min(start + _PIECE, feed.samples)).T)
        stored = keep(Path(draft.name))
    inputs = {} if rate == feed.sample_rate_hz else {"sample_rate": f"{feed.sample_rate_hz!r} Hz"}
    with transaction.atomic():
        feed = services.locked(feed)
        with attempt.finishing():
            name = f"{feed.name.replace('/', '-')}.wav"
            feed.upload, _ = add_upload(attempt.job.created_by, feed.well, name, stored, inputs)
            feed.save()
            feed.windows.all().delete()
            transaction.on_commit(partial(feed.path.unlink, missing_ok=True))


def _windows(feed: Feed, version: ModelVersion, start: int, stop: int) -> list[LiveWindow]:
    """The whole windows that samples [start, stop) bear on, each seen with those around it."""
    span = feed.sample_rate_hz * Preprocessing.of(version.card).window_s
    whole = int((feed.samples + 0.49) / span)
    first, end = max(0, int(start / span) - _CONTEXT), min(whole, math.ceil(stop / span) + _CONTEXT)
    if end <= first:
        return []
    seen_from, seen_to = max(0, first - 2 * _CONTEXT), min(whole, end + _CONTEXT)
    log = signal.stretch(feed, round(seen_from * span), math.ceil(seen_to * span))
    track = classify(log, loaded_model(version.path))
    return [
        LiveWindow(
            feed=feed,
            model_version=version,
            number=number,
            label=window.label,
            reason=window.reason or "",
            confidence=track.confidence(window),
        )
        for number, window in enumerate(track.windows, seen_from)
        if first <= number < end
    ]
