"""A log as windows that do not overlap, read a few at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ml.errors import InputError
from ml.formats.reading import Vibration
from ml.lithology.preprocessing import Preprocessing
from ml.lithology.sensor import SHORTEST_FLAT, Flags, has_gap, is_flat, sample_rate
from ml.lithology.spectrogram import Images, Signals, compact_images, signals
from ml.types import Floats

SLICE_SAMPLES = 160_000  # small enough for a slice's frames to stay in the processor's cache
FLAT_PARTS = 20  # an axis is dead in a window if one of this many parts of it is flat


@dataclass(frozen=True)
class Windows:
    signals: Signals
    images: Images  # the compact ones
    gap: Flags  # (windows, axes)
    flat: Flags  # (windows, axes)


def check_log(log: Vibration, settings: Preprocessing) -> None:
    """Refuse a log whose sample rate, axes or length cannot serve the model."""
    settings.adaptations(sample_rate(log), len(log.axes))
    window_count(log, settings)


def window_count(log: Vibration, settings: Preprocessing) -> int:
    """The whole windows in a log. What is left over at its end is not classified."""
    rate = sample_rate(log)
    count = int((log.samples + 0.49) / (rate * settings.window_s))  # a measured rate is never exact
    if not count:
        raise InputError(
            f"The log lasts {log.samples / rate:.3g} s, and the model needs at least "
            f"{settings.window_s:g} s. Record for longer."
        )
    return count


def stream_windows(
    log: Vibration, settings: Preprocessing, slice_samples: int = SLICE_SAMPLES
) -> Iterator[Windows]:
    count = window_count(log, settings)
    step = max(1, round(slice_samples / (sample_rate(log) * settings.window_s)))
    for first in range(0, count, step):
        yield read_windows(log, settings, first, min(first + step, count))


def read_windows(log: Vibration, settings: Preprocessing, first: int, stop: int) -> Windows:
    """Windows [first, stop)."""
    return windows_at(log, settings, np.arange(first, stop) * settings.window_s)


def windows_at(log: Vibration, settings: Preprocessing, starts_s: Floats) -> Windows:
    """Windows whose starts rise and lie close together. Each depends on its own samples alone."""
    rate = sample_rate(log)
    length = int(rate * settings.window_s + 0.01)
    starts = np.minimum(np.round(starts_s * rate).astype(int), log.samples - length)
    piece = log.read(int(starts[0]), int(starts[-1]) + length)
    samples = np.stack([piece[:, start : start + length] for start in starts - starts[0]])
    gap = has_gap(samples)
    samples[gap] = 0
    flat = _flat_anywhere(samples) & ~gap
    filtered = signals(samples, ~(gap | flat), rate, settings)
    return Windows(filtered, compact_images(filtered, settings), gap, flat)


def _flat_anywhere(samples: Floats) -> Flags:
    length = samples.shape[-1]
    part = min(length, max(SHORTEST_FLAT, length // FLAT_PARTS))
    parts = samples[..., : length - length % part].reshape(*samples.shape[:2], -1, part)
    return np.asarray(is_flat(parts).any(axis=-1))
