"""A log of any length at the size of a screen, from one streamed pass. It needs no model and no torch."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from ml.errors import InputError
from ml.formats.reading import Vibration
from ml.lithology.preprocessing import Preprocessing
from ml.lithology.sensor import SHORTEST_FLAT, has_gap, is_flat, sample_rate
from ml.lithology.spectrogram import gaussian
from ml.lithology.stored import Stored
from ml.lithology.windows import SLICE_SAMPLES
from ml.types import Floats, Integers, Progress, no_progress

BUCKETS = 1500
COLUMNS = 720
LONGEST_FRAME, SHORTEST_FRAME = 256, 4


@dataclass(frozen=True)
class Overview(Stored):
    axes: tuple[str, ...]
    bucket_s: Floats  # where each bucket of the waveform starts
    low: Floats  # (axes, buckets): the least sample in each, or NaN where there is none
    high: Floats
    time_s: Floats
    frequency_hz: Floats
    power_db: Floats  # (axes, frequency, time): spectral density, or NaN where there is no signal
    notes: tuple[str, ...]


def overview(
    log: Vibration, progress: Progress = no_progress, slice_samples: int = SLICE_SAMPLES
) -> Overview:
    rate = sample_rate(log)
    if log.samples < SHORTEST_FRAME:
        raise InputError("The log has too few samples to plot. Record for longer.")
    envelope, spectra = _Envelope(log), _Spectra(log)
    step = max(1, slice_samples // spectra.hop) * spectra.hop
    for start in range(0, log.samples, step):
        piece = log.read(start, min(start + step + spectra.frame - spectra.hop, log.samples))
        envelope.add(start, piece[:, :step])
        spectra.add(start, piece)
        progress(min(1.0, (start + step) / log.samples), "Plotting the log")
    return Overview(
        axes=log.axes,
        bucket_s=envelope.starts / rate,
        low=envelope.low,
        high=envelope.high,
        time_s=spectra.centres() / rate,
        frequency_hz=fft.rfftfreq(spectra.frame, 1 / rate)[1:],
        power_db=spectra.power_db(rate),
        notes=_notes(log, spectra),
    )


class _Envelope:
    """The least and greatest sample in each bucket, so that no spike is thinned away."""

    def __init__(self, log: Vibration) -> None:
        self.starts = _starts(log.samples, BUCKETS)
        self.low = np.full((len(log.axes), len(self.starts)), np.nan, np.float32)
        self.high = self.low.copy()

    def add(self, start: int, piece: Floats) -> None:
        buckets, offsets = _overlap(self.starts, start, piece.shape[1])
        for extreme, pick in ((self.low, np.fmin), (self.high, np.fmax)):
            extreme[:, buckets] = pick(extreme[:, buckets], pick.reduceat(piece, offsets, axis=1))


class _Spectra:
    """Welch's mean of the frames in each column, and a count of the frames that hold no signal."""

    def __init__(self, log: Vibration) -> None:
        self.frame = int(np.clip(2 ** int(np.log2(log.samples / 32)), SHORTEST_FRAME, LONGEST_FRAME))
        self.hop = int(np.clip(log.samples // COLUMNS, 1, self.frame // 2))
        self.frames = (log.samples - self.frame) // self.hop + 1
        self.starts = _starts(self.frames, COLUMNS)
        self.window = gaussian(self.frame, Preprocessing.sigma_of_frame)
        self.power = np.zeros((len(log.axes), len(self.starts), self.frame // 2))
        self.live, self.flat, self.gap = np.zeros((3, len(log.axes), len(self.starts)), int)

    def add(self, start: int, piece: Floats) -> None:
        if piece.shape[1] < self.frame:
            return
        frames = sliding_window_view(piece, self.frame, axis=1)[:, :: self.hop]
        gap = has_gap(frames)
        flat = is_flat(frames) & ~gap
        centred = frames - frames.mean(axis=2, keepdims=True)
        centred[gap | flat] = 0
        centred *= self.window
        power = np.abs(fft.rfft(centred)[..., 1:]) ** 2
        columns, offsets = _overlap(self.starts, start // self.hop, frames.shape[1])
        for total, part in (
            (self.power, power),
            (self.live, ~(gap | flat)),
            (self.flat, flat),
            (self.gap, gap),
        ):
            total[:, columns] += np.add.reduceat(part, offsets, axis=1)

    def centres(self) -> Floats:
        """Of the columns, in samples. They are evenly spaced to within one frame."""
        middles = (np.arange(len(self.starts)) + 0.5) * self.frames / len(self.starts) - 0.5
        return middles * self.hop + self.frame / 2

    def power_db(self, rate: float) -> Floats:
        density = 2 * self.power / (np.maximum(self.live, 1)[..., None] * rate * np.sum(self.window**2))
        return (10 * np.log10(np.where(density > 0, density, np.nan))).swapaxes(1, 2).astype(np.float16)


def _notes(log: Vibration, spectra: _Spectra) -> tuple[str, ...]:
    """A sentence for each fault, naming together the axes that share it."""
    faults: dict[str, list[str]] = {}
    for index, axis in enumerate(log.axes):
        for fault in _faults(index, spectra, sample_rate(log)):
            faults.setdefault(fault, []).append(axis)
    return tuple(
        f"{'Every axis' if len(axes) == len(log.axes) > 1 else ', '.join(axes)}: {fault}"
        for fault, axes in faults.items()
    )


def _faults(axis: int, spectra: _Spectra, rate: float) -> list[str]:
    def extent(counts: Integers) -> str:
        first_s = spectra.starts[counts.nonzero()[0][0]] * spectra.hop / rate
        total_s = counts.sum() * spectra.hop / rate
        total = f"about {total_s:,.1f} s" if total_s >= 0.1 else "under 0.1 s"
        return f"for {total} in all, first near {first_s:,.1f} s"

    if not spectra.live[axis].any():
        return ["no signal from start to end. The sensor is dead or was not connected."]
    faults = []
    if spectra.flat[axis].any() and spectra.frame >= SHORTEST_FLAT:
        faults.append(f"the signal is flat {extent(spectra.flat[axis])}. The sensor was dead or stuck.")
    if spectra.gap[axis].any():
        faults.append(f"samples are missing {extent(spectra.gap[axis])}.")
    return faults


def _starts(count: int, most: int) -> Integers:
    """Where each of up to `most` nearly equal groups of `count` items starts."""
    groups = min(count, most)
    return np.arange(groups) * count // groups


def _overlap(starts: Integers, first: int, count: int) -> tuple[slice, Integers]:
    """The groups that items [first, first + count) fall in, and where each begins among those items."""
    groups = slice(np.searchsorted(starts, first, "right") - 1, np.searchsorted(starts, first + count))
    return groups, np.maximum(starts[groups] - first, 0)
