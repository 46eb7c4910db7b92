import numpy as np
import pytest
import pywt
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.vibration.comparison import Named, compare
from ml.vibration.stretch import CLOSE_WAVEFORM, Stretch

RATE = 2000
CLOSE_AND_WIDE = pytest.mark.parametrize("range_s", [(10, 30), (3.21, 290)])


def tone(hertz, seconds=300):
    return np.sin(2 * np.pi * hertz * np.arange(seconds * RATE) / RATE)


@pytest.fixture(scope="module")
def humming(surveyed, noise):
    """X is a tone of amplitude 3 on gravity, and Y is white noise of variance 4."""
    return surveyed([9.81 + 3 * tone(201.3), 2 * noise(300 * RATE)])


@CLOSE_AND_WIDE
def test_a_sine_has_its_closed_form_indicators_whatever_its_offset(humming, range_s):
    found = Stretch.of(humming, *range_s).indicators()
    root = (0.7627597635) ** 2  # the mean of sqrt|sin| is gamma(3/4) / (sqrt(pi) gamma(5/4))
    values = [getattr(found, name)[0] for name in list(vars(found))[:6]]
    assert values == pytest.approx([9.81, 3 / 2**0.5, 3, 3 * root, 2**0.5, np.pi / 2], rel=2e-3)


def test_wide_indicators_follow_the_samples_when_the_offset_drifts(surveyed, noise):
    samples = noise(600_000) + np.linspace(0, 6, 600_000)
    found = Stretch.of(surveyed(samples), 1.0005, 299).indicators()
    distance = np.abs(samples[2001:598_000] - samples[2001:598_000].mean())
    assert [found.rms[0], found.peak[0]] == pytest.approx([np.mean(distance**2) ** 0.5, distance.max()], 1e-5)
    assert found.root_amplitude[0] == pytest.approx(np.sqrt(distance).mean() ** 2, rel=0.005)
    assert found.pulse_indicator[0] == pytest.approx(distance.max() / distance.mean(), rel=0.005)
    assert not found.is_exact


@CLOSE_AND_WIDE
def test_the_spectrum_finds_the_tone_and_sums_to_the_variance(humming, range_s):
    spectrum = Stretch.of(humming, *range_s).spectrum()
    peak = spectrum.density[0].argmax()
    assert spectrum.edges_hz[peak] <= 201.3 <= spectrum.edges_hz[peak + 1]
    assert spectrum.density @ np.diff(spectrum.edges_hz) == pytest.approx([4.5, 4], rel=0.02)


@CLOSE_AND_WIDE
def test_a_tone_reads_its_amplitude_in_the_scalogram(humming, range_s):
    image = Stretch.of(humming, *range_s).scalogram(0)
    row = image.power.mean(axis=1).argmax()
    assert image.edges_hz[row] <= 201.3 <= image.edges_hz[row + 1]
    assert image.power[row] == pytest.approx(9, rel=0.02)


def test_the_scalogram_is_that_of_pywavelets(surveyed, noise):
    samples = noise(4000)
    image = Stretch.of(surveyed(samples), 0.8, 1.1).scalogram(0)
    tuned_hz = np.sqrt(image.edges_hz[5] * image.edges_hz[6])
    scale = (1 + 65**0.5) / 2 / (2 * np.pi) * RATE / tuned_hz  # where w^8 exp(-(w - 1)^2 / 4) peaks
    (theirs,), _ = pywt.cwt(samples, [scale], "cgau8")
    assert np.corrcoef(np.abs(theirs[1600:2200]) ** 2, image.power[5])[0, 1] > 0.99


@pytest.mark.parametrize("range_s", [(140, 160), (0, 300)])
def test_the_stft_follows_a_change_of_tone(surveyed, range_s):
    image = Stretch.of(surveyed(np.r_[tone(125, 150), tone(500, 150)]), *range_s).stft(0)
    loudest = image.frequency_hz[image.power.argmax(axis=0)]
    assert loudest[image.time_s < 149] == pytest.approx(125, rel=0.03)
    assert loudest[image.time_s > 151] == pytest.approx(500, rel=0.03)


def test_one_spike_shows_at_every_zoom_and_no_view_reads_much(surveyed, noise):
    samples, reads = noise(5_000_000), []
    samples[3_000_001] = 50
    survey = surveyed(samples, reads=reads)
    for half_s in 5000 / 6.0 ** np.arange(9):
        reads.clear()
        stretch = Stretch.of(survey, 1500 - half_s, 1500 + half_s)
        wave = stretch.waveform()
        assert wave.high.max() == 50 and wave.high.size <= 2500
        assert 0 <= 1500.0005 - wave.time_s[wave.high.argmax()] + 1e-9 < wave.samples_in_bucket / RATE
        stretch.indicators(), stretch.spectrum(), stretch.stft(0), stretch.scalogram(0)
        assert sum(reads) < 2.5 * CLOSE_WAVEFORM
    assert wave.samples_in_bucket == 1


@settings(max_examples=25)
@given(count=st.integers(2, 30_000), cut=st.integers(700, 9000), rate=st.sampled_from([8, 333.3, 48_000]))
def test_any_log_gives_the_same_survey_however_it_is_sliced(surveyed, noise, count, cut, rate):
    samples = noise(2, count)
    samples[0, count // 3 : count // 2], samples[1, count // 4 : count // 3] = 7, np.nan
    sliced, whole = (surveyed(samples, rate, slice_samples=n) for n in (cut, 10**6))
    assert (sliced.faults, len(sliced.zones)) == (whole.faults, len(whole.zones))
    one, other = (np.vstack(list(survey.pyramid.stream(0))) for survey in (sliced, whole))
    np.testing.assert_array_equal(one["tally"]["count"], other["tally"]["count"])
    np.testing.assert_allclose(one["tally"]["moments"], other["tally"]["moments"], rtol=1e-4, atol=1e-9)
    np.testing.assert_allclose(one["density"], other["density"], rtol=1e-2, atol=1e-4 / rate)
    stretch = Stretch.of(sliced)
    assert stretch.indicators().rms[1] == pytest.approx(np.nanstd(samples[1]), rel=1e-4)
    assert np.isfinite(stretch.stft(1).power).any() or count < 16
    assert stretch.scalogram(1).power.shape[1] == min(count, 600) and stretch.spectrum().density.size


def test_each_rock_pools_its_own_stretches(surveyed, noise):
    samples = noise(200 * RATE) * np.repeat([1, 3, 1, 3], 50 * RATE)
    named = [Named("hard" if start % 100 else "soft", start, start + 50) for start in range(0, 200, 50)]
    comparison = compare(surveyed(samples), [*named, Named("speck", 7, 7.001), Named("beyond", 300, 400)])
    assert [(rock.name, rock.duration_s) for rock in comparison.rocks] == [("soft", 100), ("hard", 100)]
    assert comparison.left_out == 2
    for rock, sigma in zip(comparison.rocks, (1, 3), strict=True):
        assert rock.indicators.rms[0] == pytest.approx(sigma, rel=0.01)
        assert rock.spectrum.density.mean() == pytest.approx(sigma**2 / 1000, rel=0.05)
        assert rock.excerpt.indicators().rms[0] == pytest.approx(sigma, rel=0.1)
