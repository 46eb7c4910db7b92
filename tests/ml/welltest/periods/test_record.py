import numpy as np
import pytest

from ml.formats.reading import Gauge
from ml.welltest.periods.record import clean_record
from tests.simulated_wells import record


@pytest.mark.parametrize("noise", [10, 1000])
def test_noise_is_measured_through_the_transients(noise):
    assert clean_record(record(noise=noise)).noise == pytest.approx(noise, rel=0.15)


def test_spikes_go_and_the_corners_at_rate_changes_stay():
    gauge = record(lag=15)
    rows = [100, 2000, 2001, 4690, 9000]
    gauge.pressure[rows] += [5e4, -1e6, -9e5, 2e6, -3e3]
    assert clean_record(gauge).spikes.tolist() == gauge.time[rows].tolist()


def test_a_flickering_last_digit_is_no_spike():
    pressure = np.round(np.random.default_rng(0).normal(3000.2, 0.15, 5000))
    assert len(clean_record(Gauge(np.arange(5000.0), pressure, None)).spikes) == 0
