import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.errors import InputError
from ml.welltest.derivative import bourdet_derivative
from ml.welltest.well_test import RateHistory

DRAWDOWN = RateHistory(np.array([0.0]), np.array([1.0]), True)
TIMES = np.geomspace(0.01, 100, 200)


@given(st.lists(st.integers(1, 9), min_size=1, max_size=5), st.sampled_from([0.0, 0.5]), st.floats(0, 0.6))
def test_radial_flow_is_flat_after_any_rate_history(earlier, last, smoothing):
    rates, starts = np.array([*earlier, last]), 3.0 * np.arange(-len(earlier), 1)
    steps = np.diff(rates, prepend=0)
    change = 7 * np.log(TIMES[:, None] - starts) @ steps / steps[-1]
    derivative = bourdet_derivative(TIMES, change, RateHistory(starts, rates, True), smoothing)
    assert derivative == pytest.approx(7)


def test_linear_flow_has_half_the_pressure_change():
    derivative = bourdet_derivative(TIMES, np.sqrt(TIMES), DRAWDOWN, 0.1)
    assert derivative[3:-3] == pytest.approx(np.sqrt(TIMES[3:-3]) / 2, rel=1e-3)


def test_falling_pressure_gives_a_negative_derivative():
    assert bourdet_derivative(TIMES, -np.log(TIMES), DRAWDOWN, 0.2) == pytest.approx(-1)


def test_uneven_points_take_bourdets_weights():
    times, change = np.exp([0.0, 1.0, 4.0]), np.array([0.0, 2.0, 5.0])
    assert bourdet_derivative(times, change, DRAWDOWN, 0.5)[1] == pytest.approx((2 * 3 + 1 * 1) / 4)


def test_a_period_with_no_change_of_rate_is_refused():
    with pytest.raises(InputError, match="does not change"):
        bourdet_derivative(TIMES, TIMES, RateHistory(np.array([-1.0, 0.0]), np.ones(2), True), 0.2)
