"""The Bourdet derivative on superposition time. It keeps its sign: falling pressure is a finding."""

import numpy as np

from ml.types import Floats
from ml.welltest.superposition import Steps
from ml.welltest.well_test import RateHistory, WellTest


def pressure_change(test: WellTest) -> Floats:
    """Positive in the direction that the change of rate should move the pressure."""
    return direction(test.history) * (test.pressure - test.start_pressure)


def direction(history: RateHistory) -> float:
    """+1 where the period's change of rate raises the pressure, as in a buildup, and otherwise -1."""
    return -1.0 if Steps.of(history).sizes[-1] > 0 else 1.0


def superposition_time(elapsed: Floats, history: RateHistory) -> Floats:
    """ln(elapsed) plus the terms of all earlier rates. For one flow and a shut-in, -ln of the Horner time."""
    return Steps.of(history).relative().radial_time(elapsed)


class Bourdet:
    """The derivative at these times, as an operator on any pressures there (time first).

    It is the weighted mean of the slopes to the nearest points at least `smoothing` before and after, in
    ln(elapsed). The slopes are taken against `axis`, which is superposition time.
    """

    def __init__(self, elapsed: Floats, axis: Floats, smoothing: float) -> None:
        logs, last = np.log(elapsed), len(elapsed) - 1
        reach = max(smoothing, 1e-12)
        # Interpolation finds sorted positions in one pass, which is several times faster than bisection.
        positions = np.arange(last + 1.0)
        self.before = np.interp(logs - reach, logs, positions).astype(np.intp)
        self.after = np.ceil(np.interp(logs + reach, logs, positions)).astype(np.intp)
        left, right = axis - axis[self.before], axis[self.after] - axis
        with np.errstate(divide="ignore", invalid="ignore"):
            self.left, self.right = right / (left * (left + right)), left / (right * (left + right))
        # Near the ends one side is too short to trust, and after a cut in rate superposition time can
        # turn round. Weighting each slope by its own span squared is safe in both.
        (odd,) = np.nonzero((left * right <= 0) | (logs - reach < logs[0]) | (logs + reach > logs[-1]))
        spread = np.maximum(left[odd] ** 2 + right[odd] ** 2, 1e-300)
        self.left[odd], self.right[odd] = left[odd] / spread, right[odd] / spread

    def __call__(self, change: Floats) -> Floats:
        rise_before, rise_after = change - change[self.before], change[self.after] - change
        return (rise_before.T * self.left + rise_after.T * self.right).T


def bourdet_derivative(elapsed: Floats, change: Floats, history: RateHistory, smoothing: float) -> Floats:
    return Bourdet(elapsed, superposition_time(elapsed, history), smoothing)(change)
