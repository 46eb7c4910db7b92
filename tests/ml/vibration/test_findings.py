import numpy as np
import pytest
from scipy import signal

from ml.vibration.faults import MOST_STRETCHES, Fault
from ml.vibration.stretch import Stretch

TIME = np.arange(200_000) / 2000


def test_planted_faults_are_found_and_kept_out_of_the_indicators(surveyed, noise):
    samples = noise(3, 200_000) + 9.81
    samples[0, 20_001:30_000] = samples[1, 20_005:29_990] = 0
    samples[1, 60_000:60_500] = np.nan
    samples[2, 100_000:120_000] = np.clip(9.81 + 5 * noise(20_000), 1.81, 17.81)
    survey = surveyed(samples)
    dead, missing, clipped = survey.faults
    assert dead == Fault("dead", (0, 1), 10.0005, 15, True)
    assert missing == Fault("missing", (1,), 30, 30.25, True)
    assert (clipped.kind, clipped.axes) == ("clipped", (2,))
    assert (clipped.start_s, clipped.end_s) == pytest.approx((50, 60), abs=0.15)
    assert Stretch.of(survey).indicators().rms[:2] == pytest.approx(1, rel=0.01)
    image = Stretch.of(survey).stft(0)
    assert np.isnan(image.power[:, abs(image.time_s - 12.5) < 2.3]).all()
    assert np.isfinite(image.power[:, image.time_s > 15.5]).all()


def test_a_dead_converter_that_flips_its_last_bit_is_dead(surveyed):
    samples = np.zeros(20_000)
    samples[50::100] = 1
    assert surveyed(samples).faults == (Fault("dead", (0,), 0, 10, True),)


def test_scattered_holes_make_a_short_list_and_leave_the_spectrum(surveyed, noise):
    samples = noise(1_000_000)
    samples[np.cumsum(np.random.default_rng(1).integers(1100, 3000, 400))] = np.nan
    survey = surveyed(samples)
    assert len(survey.faults) <= MOST_STRETCHES and {fault.kind for fault in survey.faults} == {"missing"}
    assert Stretch.of(survey).spectrum().density.mean() == pytest.approx(1 / 1000, rel=0.03)


@pytest.mark.parametrize(
    "make",
    [
        lambda white: white,
        lambda white: white**3,
        lambda white: np.round(3 * white),
        lambda white: signal.lfilter([1], [1, -0.98], white),
        lambda white: white * (1 + 0.3 * np.sin(2 * np.pi * 0.2 * TIME)),
        lambda white: np.sin(2 * np.pi * 100 * TIME),
        lambda white: np.round(1000.49 * np.sin(2 * np.pi * 3.1 * TIME)),
    ],
    ids=["white", "impulsive", "coarse", "red", "stick-slip", "tone", "slow quantised tone"],
)
def test_a_clean_steady_signal_has_no_faults_and_no_zones(surveyed, noise, make):
    for seed in range(2):
        survey = surveyed(make(noise(200_000, seed=seed)))
        assert (survey.faults, survey.zones) == ((), ())


def test_zones_follow_changes_of_loudness_and_of_spectrum(surveyed, noise):
    samples = noise(2, 200_000)
    samples[:, 40_000:80_000] *= 3
    samples[:, 140_000:] = signal.lfilter([0.8], [1, -0.6], samples[:, 140_000:])  # as loud, but duller
    samples[0, 100_000:120_000] = 0  # a dead axis is no change of rock
    zones = surveyed(samples).zones
    assert [zone.start_s for zone in zones] == pytest.approx([0, 20, 40, 70], abs=1.1)
    assert [zone.character for zone in zones] == [0, 1, 0, 2]
    assert zones[0].median_hz == pytest.approx(500, rel=0.05) and zones[3].median_hz < 250
