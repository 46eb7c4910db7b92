"""The scalogram of the paper's complex Gaussian wavelet, scaled so that a tone of amplitude A reads A^2.

The wavelet is PyWavelets', and is applied in the frequency domain. There each scale needs only the band that
it passes, which makes the slow scales nearly free, and the same response serves a stretch of hours.
"""

from functools import cache

import numpy as np
import pywt
from scipy import fft

from ml.types import Floats
from ml.vibration.spectra import Image

WAVELET = "cgau8"
VOICES = 5  # in an octave
HIGHEST = 0.4  # of the sample rate
REACH_PERIODS = 2  # to either side of its centre, where the wavelet has faded
PASSBAND = 2  # of a scale's frequency; above that its gain is under 0.1%


def scale_edges_hz(lowest_hz: float, rate: float) -> Floats:
    """The edges of the rows. Each scale is tuned to the geometric mean of its two."""
    count = max(int(VOICES * np.log2(HIGHEST * rate / lowest_hz)), VOICES)
    return HIGHEST * rate * 2 ** ((np.arange(-count, 1) + 0.5) / VOICES)


def wavelet_power(live: Floats, edges: Floats, edges_hz: Floats, rate: float) -> Floats:
    """The mean of |W|^2 between each two `edges`, in samples, of one axis, as (scales, columns)."""
    absent = np.isnan(live)
    if absent.all():
        return np.full((len(edges_hz) - 1, len(edges) - 1), np.nan)
    size = fft.next_fast_len(len(live), real=True)
    spectrum = fft.rfft(np.where(absent, 0, live - np.nanmean(live)), size)
    rows = []
    for tuned in _tuned_hz(edges_hz) * size / rate:
        passed = spectrum[: int(PASSBAND * tuned) + 2]
        length = fft.next_fast_len(max(len(passed), min(size, 2 * len(edges))))
        coefficients = fft.ifft(passed * _gain(np.arange(len(passed)) / tuned), length)
        power = np.abs(coefficients) ** 2
        rows.append(_means(power, (edges - 0.5) * length / size + 0.5) * (2 * length / size) ** 2)
    return np.where(_means(absent, edges) > 0.5, np.nan, rows)


def wavelet_power_from(stft: Image, edges_hz: Floats) -> Image:
    """By Parseval, a scale's mean power over a long column is that column's spectrum through its gain."""
    weights = 2 * _gain(stft.frequency_hz / _tuned_hz(edges_hz)[:, None]) ** 2 * np.diff(stft.edges_hz)
    return Image(stft.edges_s, edges_hz, weights @ stft.power)


def _tuned_hz(edges_hz: Floats) -> Floats:
    return np.sqrt(edges_hz[:-1] * edges_hz[1:])


def _means(values: np.ndarray, edges: Floats) -> Floats:
    totals = np.cumulative_sum(values, dtype=float, include_initial=True)
    whole = np.clip(edges.astype(int), 0, len(values) - 1)
    return np.asarray(np.diff(totals[whole] + (edges - whole) * values[whole]) / np.diff(edges))


def _gain(of_tuned: Floats) -> Floats:
    return np.interp(of_tuned, *_response(), right=0).astype(np.float32)


@cache
def _response() -> tuple[Floats, Floats]:
    """Frequency and gain, both 1 at the peak. The wavelet's mirror lobe, under 2% of it, is left out."""
    values, _ = pywt.ContinuousWavelet(WAVELET).wavefun(8)
    gain = np.abs(fft.fft(values.conj(), 1 << 14))
    peak = int(gain.argmax())
    return np.arange(PASSBAND * peak) / peak, gain[: PASSBAND * peak] / gain[peak]
