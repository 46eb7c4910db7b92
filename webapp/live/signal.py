"""A feed's samples, with NaN wherever no chunk has arrived."""

import numpy as np

from ml.formats.reading import Vibration
from ml.formats.store import read_frames
from ml.types import Floats
from webapp.live.models import Feed


def missing(feed: Feed, start: int, stop: int) -> list[tuple[int, int]]:
    """The stretches of [start, stop) that no chunk covers."""
    gaps = []
    chunks = feed.chunks.filter(stop__gt=start, start__lt=stop).order_by("start")
    for first, end in [*chunks.values_list("start", "stop"), (stop, stop)]:
        if first > start:
            gaps.append((start, first))
        start = max(start, end)
    return gaps


def read(feed: Feed, start: int, stop: int) -> Floats:
    gaps = missing(feed, start, stop)  # first, as a chunk is on disk before it has a row
    samples = np.full((feed.axes, stop - start), np.nan, np.float32)
    stored = read_frames(feed.path, feed.axes, start, stop)
    samples[:, : stored.shape[1]] = stored
    for first, end in gaps:
        samples[:, first - start : end - start] = np.nan
    return samples


def stretch(feed: Feed, start: int, stop: int) -> Vibration:
    """Samples [start, stop) as a log of their own."""
    return Vibration(
        feed.sample_rate_hz,
        tuple(f"Channel {axis + 1}" for axis in range(feed.axes)),
        stop - start,
        lambda first, end: read(feed, start + first, min(start + end, stop)),
    )
