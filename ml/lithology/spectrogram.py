"""Windows of vibration to images: a Butterworth high-pass, then a Gaussian-window STFT."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, optimize, signal

from ml.lithology.examples import NetworkName
from ml.lithology.preprocessing import CHANNELS, Preprocessing
from ml.lithology.sensor import Flags
from ml.types import Floats

DB_PER_UNIT = 20 / float(np.log(10))  # an image holds the natural logarithm of amplitude
FLOOR = 1e-6  # of an axis's mean power, so that a short dropout is not a bottomless stripe
ROWS, COLUMNS, LONGEST_FRAME = 64, 32, 1024
HOP_OF_FRAME = 0.35  # at which Gaussian frames miss no part of the signal
PAPER_SIZE, PAPER_FFT = 156, 320  # the paper's square, and the smallest fast transform with so many bins
TINY = np.finfo(np.float32).tiny


@dataclass(frozen=True)
class Signals:
    """Filtered windows at the model's sample rate, each scaled to a peak of one."""

    samples: Floats  # (windows, axes, samples)
    live: Flags  # (windows, axes): which hold a signal
    peak_db: Floats  # what the scaling took out


@dataclass(frozen=True)
class Images:
    pixels: Floats  # (windows, channels, frequency, time). The first CHANNELS are axes, with a mean of zero
    level_db: Floats  # the mean that was taken out, on the log's own scale
    frequency_hz: Floats  # of the rows, lowest first


def signals(windows: Floats, live: Flags, sample_rate_hz: float, settings: Preprocessing) -> Signals:
    samples = high_pass(windows, sample_rate_hz, settings)
    if settings.is_faster(sample_rate_hz):
        samples = signal.resample(samples, settings.window_samples, axis=-1)
    peak = np.abs(samples).max(axis=(1, 2)) + TINY
    samples /= peak[:, None, None]
    return Signals(samples, live, np.log(peak) * DB_PER_UNIT)


def high_pass(windows: Floats, sample_rate_hz: float, settings: Preprocessing) -> Floats:
    """Each window is filtered alone, so that its image owes nothing to how the log was sliced.

    Starting from the first sample's value keeps gravity and sensor offset from ringing the filter.
    """
    cutoff_of_rate = settings.cutoff_of_rate * settings.sample_rate_hz / sample_rate_hz
    return signal.sosfilt(_butterworth(settings.filter_order, cutoff_of_rate), windows - windows[..., :1])


def compact_images(signals: Signals, settings: Preprocessing) -> Images:
    """Our image. Rows widen with frequency, and power is averaged where the paper's image would be speckle.

    Averaging hides whatever is briefer than a column, so a last channel says how impulsive each column is.
    """
    frame = min(settings.window_samples // 4, LONGEST_FRAME)
    size = max(2 * ROWS, fft.next_fast_len(frame, real=True))
    per_column = max(1, round(settings.window_samples / (COLUMNS * HOP_OF_FRAME * frame)))
    bands = _bands(size // 2)
    frames = stft(signals.samples, frame, size, COLUMNS * per_column, settings)
    columns = frames.reshape(-1, per_column, len(bands))
    power = np.einsum("cfb,cfb->cb", columns, columns) @ bands / per_column
    pixels, level_db = _channels(power.reshape(*signals.live.shape, COLUMNS, ROWS), signals)
    return Images(
        np.concatenate([pixels, _impulsiveness(signals)], axis=1),
        level_db,
        fft.rfftfreq(size, 1 / settings.sample_rate_hz)[1:] @ bands,
    )


def paper_images(signals: Signals, compact: Images, settings: Preprocessing) -> Images:
    frame = min(settings.window_samples // 4, PAPER_FFT)  # a short window's frames are padded
    power = stft(signals.samples, frame, PAPER_FFT, PAPER_SIZE, settings)[..., :PAPER_SIZE] ** 2
    rows_hz = fft.rfftfreq(PAPER_FFT, 1 / settings.sample_rate_hz)[1 : PAPER_SIZE + 1]
    return Images(_channels(power, signals)[0], compact.level_db, rows_hz)


# What each network reads. The compact images are always made, as the checks on a window need them.
NETWORK_IMAGES: dict[NetworkName, Callable[[Signals, Images, Preprocessing], Images]] = {
    "wellread": lambda signals, compact, settings: compact,
    "paper-cnn": paper_images,
}


def stft(samples: Floats, frame: int, size: int, count: int, settings: Preprocessing) -> Floats:
    """Amplitudes above zero frequency, as (..., time, frequency), of frames spread from end to end."""
    starts = np.linspace(0, samples.shape[-1] - frame, count).round().astype(int)
    frames = sliding_window_view(samples, frame, axis=-1)[..., starts, :]
    frames *= gaussian(frame, settings.sigma_of_frame)
    return np.abs(fft.rfft(frames, size)[..., 1:], order="C")


def _channels(power: Floats, signals: Signals) -> tuple[Floats, Floats]:
    """Pixels and level from (windows, axes, time, frequency). A channel with no live axis gets their mean."""
    live = signals.live
    logs = np.log(power + FLOOR * power.mean(axis=(2, 3), keepdims=True) + TINY) / 2
    own = np.eye(CHANNELS, live.shape[1]) * live[:, None]
    weights = np.where(own.any(axis=2, keepdims=True), own, shares(live)[:, None]).astype(np.float32)
    pixels = (weights @ logs.reshape(*live.shape, -1)).reshape(-1, CHANNELS, *logs.shape[2:])
    level = pixels.mean(axis=(1, 2, 3))
    pixels -= level[:, None, None, None]
    return pixels.swapaxes(2, 3), level * DB_PER_UNIT + signals.peak_db


def _impulsiveness(signals: Signals) -> Floats:
    """Each column's form factor (RMS over mean magnitude) in dB above Gaussian noise's, as one channel.

    The lower rows hold the signal's. The upper hold that of its steps, which stress the high frequencies.
    """
    factors = []
    for samples in (signals.samples, np.diff(signals.samples)):
        length = samples.shape[-1] // COLUMNS
        columns = samples[..., : length * COLUMNS].reshape(*signals.live.shape, COLUMNS, length)
        power = np.einsum("...i,...i", columns, columns) / length
        factor = np.log((power + TINY) / (np.abs(columns).mean(axis=-1) ** 2 * np.pi / 2 + TINY)) / 2
        factors.append(shares(signals.live)[:, None] @ factor * DB_PER_UNIT)
    return np.repeat(np.stack(factors, axis=2), ROWS // 2, axis=2)


def shares(live: Flags) -> Floats:
    """The weights of a mean over the live axes."""
    return (live / np.maximum(live.sum(axis=1, keepdims=True), 1)).astype(np.float32)


@lru_cache(maxsize=16)
def _bands(bins: int) -> Floats:
    """Each bin's share of each row, as (bins, ROWS). The first row is a bin wide, and widths grow evenly."""
    powers = np.arange(ROWS)
    growth = optimize.brentq(lambda growth: np.sum(growth**powers) - bins, 1, 2)
    edges = np.r_[0, np.cumsum(growth**powers)]
    shares = np.diff(np.clip(edges - np.arange(bins)[:, None], 0, 1))
    return (shares / shares.sum(axis=0)).astype(np.float32)


@lru_cache(maxsize=16)
def gaussian(frame: int, sigma_of_frame: float) -> Floats:
    return signal.windows.gaussian(frame, frame * sigma_of_frame).astype(np.float32)


@lru_cache(maxsize=16)
def _butterworth(order: int, cutoff_of_rate: float) -> Floats:
    return signal.butter(order, cutoff_of_rate, "highpass", fs=1, output="sos").astype(np.float32)
