import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.errors import InputError
from ml.lithology.overview import Overview, overview


def noise(*shape):
    return np.random.default_rng(0).standard_normal(shape).astype(np.float32)


@given(count=st.integers(4, 60_000), slice_samples=st.integers(500, 20_000))
def test_any_length_keeps_its_extremes_however_it_is_sliced(as_log, count, slice_samples):
    samples = noise(2, count)
    sliced, whole = (overview(as_log(samples, 100), slice_samples=n) for n in (slice_samples, 10**6))
    buckets = np.split(samples[1], np.round(sliced.bucket_s[1:] * 100).astype(int))
    assert sliced.high[1].tolist() == [bucket.max() for bucket in buckets]
    assert sliced.low.min() == samples.min()
    np.testing.assert_allclose(sliced.power_db, whole.power_db, atol=0.1)
    assert sliced.notes == ()


def test_the_spectrogram_follows_a_tone_and_ignores_gravity(as_log):
    time = np.arange(200_000) / 20_000
    view = overview(as_log(9.81 + np.sin(2 * np.pi * np.where(time < 4, 1250, 5000) * time)))
    loudest = view.frequency_hz[view.power_db[0].argmax(axis=0)]
    assert set(loudest[view.time_s < 3.95]) == {1250}
    assert set(loudest[view.time_s > 4.05]) == {5000}


def test_white_noise_has_its_known_density(as_log):
    view = overview(as_log(noise(400_000), 2000))
    assert np.mean(10 ** (view.power_db.astype(float) / 10)) == pytest.approx(1 / 1000, rel=0.02)


def test_dead_and_missing_stretches_are_noted_and_left_blank(as_log):
    samples = noise(3, 200_000)
    samples[0] = 1
    samples[1, 40_000:100_000] = 0
    samples[2, 120_000:140_000] = np.nan
    view = Overview.from_bytes(overview(as_log(samples)).to_bytes())
    dead, flat, missing = view.notes
    assert dead.startswith("X: no signal")
    assert flat.startswith("Y: the signal is flat for about 3.0 s in all, first near 2.0 s")
    assert missing.startswith("Z: samples are missing for about 1.0 s in all, first near 6.0 s")
    assert np.isnan(view.power_db[1][:, abs(view.time_s - 3.5) < 1.4]).all()
    assert np.isfinite(view.power_db[1][:, view.time_s > 5.1]).all()


def test_three_samples_are_too_few(as_log):
    with pytest.raises(InputError, match="too few samples"):
        overview(as_log(noise(3)))
