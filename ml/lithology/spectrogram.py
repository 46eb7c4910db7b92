"""Windows of vibration to the paper's images: Butterworth high-pass, then a Gaussian-window STFT."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, signal

from ml.lithology.preprocessing import CHANNELS, FFT_SIZE, SIZE, Preprocessing
from ml.lithology.sensor import Flags
from ml.types import Floats

DB_PER_UNIT = 20 / float(np.log(10))  # an image holds the natural logarithm of amplitude
FLOOR = 1e-3  # of an axis's mean amplitude, so that a short dropout is not a bottomless stripe


@dataclass(frozen=True)
class Images:
    pixels: Floats  # (windows, CHANNELS, frequency, time), each window with a mean of zero
    level_db: Floats  # the mean that was taken out, on the log's own scale


def images(windows: Floats, live: Flags, sample_rate_hz: float, settings: Preprocessing) -> Images:
    """Images of (windows, axes, samples), of which the (windows, axes) in `live` hold a signal.

    The level is taken out because it tells of the sensor's gain and the file's unit. A channel with no
    live axis of its own gets the mean of the live ones.
    """
    amplitude = stft(high_pass(windows, sample_rate_hz, settings), sample_rate_hz, settings)
    amplitude += FLOOR * amplitude.mean(axis=(2, 3), keepdims=True) + np.finfo(np.float32).tiny
    logs = np.log(amplitude, out=amplitude)
    weights = mixing(live)
    level = (weights @ logs.mean(axis=(2, 3))[..., None]).mean(axis=(1, 2))
    pixels = (weights @ logs.reshape(*live.shape, -1)).reshape(-1, CHANNELS, SIZE, SIZE)
    pixels -= level[:, None, None, None]
    return Images(pixels.swapaxes(2, 3), level * DB_PER_UNIT)


def mixing(live: Flags) -> Floats:
    """The share of each axis in each channel, as (windows, CHANNELS, axes)."""
    own = np.eye(CHANNELS, live.shape[1]) * live[:, None]
    mean = live / np.maximum(live.sum(axis=1, keepdims=True), 1)
    return np.where(own.any(axis=2, keepdims=True), own, mean[:, None]).astype(np.float32)


def high_pass(windows: Floats, sample_rate_hz: float, settings: Preprocessing) -> Floats:
    """Each window is filtered alone, so that its image owes nothing to how the log was sliced.

    Starting from the first sample's value keeps gravity and sensor offset from ringing the filter.
    """
    sections = _butterworth(settings.filter_order, settings.cutoff_hz / sample_rate_hz)
    return signal.sosfilt(sections, windows - windows[..., :1])


def stft(windows: Floats, sample_rate_hz: float, settings: Preprocessing) -> Floats:
    """Amplitudes as (..., time, frequency), on the model's grid whatever the log's sample rate.

    A faster log gets frames of the same duration and loses its upper bins, which needs no resampling.
    """
    samples = windows.shape[-1]
    size = round(FFT_SIZE * sample_rate_hz / settings.sample_rate_hz)
    frame = min(size, samples // 4)  # a slow log's frames are padded, or time would not be resolved
    starts = np.linspace(0, samples - frame, SIZE).round().astype(int)
    frames = sliding_window_view(windows, frame, axis=-1)[..., starts, :]
    frames *= gaussian(frame, settings.sigma_of_frame)
    return np.abs(fft.rfft(frames, size)[..., 1 : SIZE + 1], order="C")


@lru_cache(maxsize=16)
def gaussian(frame: int, sigma_of_frame: float) -> Floats:
    return signal.windows.gaussian(frame, frame * sigma_of_frame).astype(np.float32)


@lru_cache(maxsize=16)
def _butterworth(order: int, cutoff_of_rate: float) -> Floats:
    return signal.butter(order, cutoff_of_rate, "highpass", fs=1, output="sos").astype(np.float32)
