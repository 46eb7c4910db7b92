"""Power spectral density through a Gaussian window: the paper's Gabor transform."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from ml.types import Floats, Integers

SIGMA_OF_FRAME = 1 / 6
LEAST_COVER = 0.45  # of a window's energy; under a half, so that a frame centred on the log's end counts
BAND_OF_FREQUENCY = 1 / 32
FEWEST_BANDS = 128


@dataclass(frozen=True)
class Spectrum:
    edges_hz: Floats  # of the bands
    density: (
        Floats  # (axes, bands), one-sided, in the log's unit squared per Hz; NaN where there is no signal
    )

    @property
    def frequency_hz(self) -> Floats:
        return (self.edges_hz[:-1] + self.edges_hz[1:]) / 2


@dataclass(frozen=True)
class Image:
    """Power against time and frequency, on one axis."""

    edges_s: Floats
    edges_hz: Floats
    power: Floats  # (frequency, time); NaN where there is no signal

    @property
    def time_s(self) -> Floats:
        return (self.edges_s[:-1] + self.edges_s[1:]) / 2

    @property
    def frequency_hz(self) -> Floats:
        return (self.edges_hz[:-1] + self.edges_hz[1:]) / 2


def frame_densities(live: Floats, frame: int, hop: int, rate: float) -> tuple[Floats, Floats]:
    """Each frame's density, (frames, axes, bins) without the bin at 0 Hz, and its weight in a mean.

    A frame with holes is scaled by the share of its window that has samples, and that share is its weight.
    """
    window, absent = _window(frame), np.isnan(live)
    if absent.any():
        taper = _frames(~absent, frame, hop) * window
        frames = _frames(np.where(absent, 0, live), frame, hop)
    else:
        taper, frames = window, _frames(live, frame, hop)
    level = np.vecdot(frames, taper) / np.maximum(taper.sum(axis=-1), 1e-9)
    centred = frames - level[..., None]
    centred *= taper
    energy = np.broadcast_to(np.vecdot(taper, taper), level.shape)
    cover = energy / (window @ window)
    density = np.abs(fft.rfft(centred)[..., 1:])
    density *= density
    density *= (2 / (rate * np.maximum(energy, 1e-9)))[..., None]
    return density, np.where(cover >= LEAST_COVER, cover, 0)


def mean_densities(density: Floats, weight: Floats, starts: Integers) -> tuple[Floats, Floats]:
    """Welch's mean over each group of frames, and the group's weight."""
    total = np.add.reduceat(weight, starts)
    return np.add.reduceat(density * weight[..., None], starts) / np.maximum(total, 1e-9)[..., None], total


def where_heard(density: Floats, weight: Floats) -> Floats:
    return np.where(weight[..., None] > 0, density, np.nan)


@lru_cache(maxsize=32)
def bands(frame: int) -> Integers:
    """The edges of the bands among a frame's bins: single bins at first, then about 1/22 of an octave."""
    bins, edges = frame // 2, [0]
    while edges[-1] < bins:
        edges.append(edges[-1] + max(1, min(round(edges[-1] * BAND_OF_FREQUENCY), bins // FEWEST_BANDS)))
    return np.minimum(edges, bins)


def banded(density: Floats) -> Floats:
    edges = bands(2 * density.shape[-1])
    return np.add.reduceat(density, edges[:-1], axis=-1) / np.diff(edges).astype(np.float32)


def edges_hz(bins: Integers, frame: int, rate: float) -> Floats:
    """The last bin is only half as wide as the others, since it ends at the Nyquist frequency."""
    return np.minimum((bins + 0.5) * rate / frame, rate / 2)


def decibels(power: Floats) -> Floats:
    return 10 * np.log10(np.where((power > 0) & np.isfinite(power), power, np.nan))


def _frames(samples: np.ndarray, frame: int, hop: int) -> np.ndarray:
    return sliding_window_view(samples, frame, axis=1)[:, ::hop].swapaxes(0, 1)


@lru_cache(maxsize=32)
def _window(frame: int) -> Floats:
    return np.exp(-0.5 * (np.linspace(-0.5, 0.5, frame) / SIGMA_OF_FRAME) ** 2).astype(np.float32)
