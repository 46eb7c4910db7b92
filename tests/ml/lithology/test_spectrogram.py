import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

from ml.lithology.preprocessing import Preprocessing
from ml.lithology.spectrogram import high_pass, paper_images, stft
from ml.lithology.windows import read_windows, window_count

SETTINGS = Preprocessing(20_000)


def tone(hz, rate, seconds=1):
    return np.sin(2 * np.pi * hz * np.arange(round(rate * seconds)) / rate).astype(np.float32)


def test_the_transform_agrees_with_scipys():
    samples = np.random.default_rng(0).standard_normal(320 + 155 * 127).astype(np.float32)
    scipys = signal.ShortTimeFFT(signal.windows.gaussian(320, 320 / 6), hop=127, fs=20_000)
    expected = np.abs(scipys.stft(samples, p0=0, p1=156, k_offset=160))[1:]
    np.testing.assert_allclose(stft(samples, 320, 320, 156, SETTINGS).T, expected, atol=1e-4)


@pytest.mark.parametrize("hz", [50, 100, 200, 2000])
def test_the_filter_has_butterworths_response(hz):
    filtered = high_pass(tone(hz, 20_000) + 9.81, 20_000, SETTINGS)[10_000:]
    assert filtered.std() * 2**0.5 == pytest.approx((1 + (200 / hz) ** 8) ** -0.5, rel=0.02)


@pytest.mark.parametrize("rate", [20_000, 25_600, 32_000, 44_100, 48_828.125])
def test_a_tone_lands_in_the_same_row_at_any_faster_rate(as_log, rate):
    windows = read_windows(as_log(tone(2500, rate), rate), SETTINGS, 0, 1)
    for images in (windows.images, paper_images(windows.signals, windows.images, SETTINGS)):
        assert images.pixels[0, 0].mean(axis=1).argmax() == np.abs(images.frequency_hz - 2500).argmin()


@given(rate=st.floats(64, 4000), axes=st.integers(1, 3), window_s=st.sampled_from([1, 3, 4]))
def test_any_rate_and_axes_give_whole_images(as_log, rate, axes, window_s):
    settings = Preprocessing(rate, window_s)
    log = as_log(np.random.default_rng(0).standard_normal((axes, round(2 * rate * window_s) + 1)), rate)
    windows = read_windows(log, settings, 0, window_count(log, settings))
    ours, papers = windows.images.pixels, paper_images(windows.signals, windows.images, settings).pixels
    assert (ours.shape, papers.shape) == ((2, 4, 64, 32), (2, 3, 156, 156))
    assert np.isfinite(ours).all() and np.isfinite(papers).all()


def test_a_knock_lands_in_its_column(as_log):
    samples = np.random.default_rng(0).standard_normal(20_000)
    samples[15_000] = 1000
    image = read_windows(as_log(samples), SETTINGS, 0, 1).images.pixels[0, 0]
    assert image.mean(axis=0).argmax() == pytest.approx(0.75 * 32, abs=1)


@pytest.mark.parametrize(("kind", "form_factor"), [("normal", (np.pi / 2) ** 0.5), ("laplace", 2**0.5)])
def test_impulsiveness_is_the_form_factor_over_that_of_gaussian_noise(as_log, kind, form_factor):
    samples = getattr(np.random.default_rng(0), kind)(size=(3, 20_000))
    channel = read_windows(as_log(samples), Preprocessing(20_000, cutoff_of_rate=1e-3), 0, 1).images.pixels[
        0, 3
    ]
    assert channel[0].mean() == pytest.approx(20 * np.log10(form_factor / (np.pi / 2) ** 0.5), abs=0.1)


def test_ten_times_the_amplitude_is_twenty_decibels(as_log, samples):
    quiet, loud = (read_windows(as_log(gain * samples), SETTINGS, 0, 1).images for gain in (1, 10))
    assert loud.level_db - quiet.level_db == pytest.approx(20, abs=0.01)
