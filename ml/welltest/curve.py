"""From any number of gauge readings to a few points a decade, in the test's own scales."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import median_filter

from ml.types import Floats
from ml.welltest.derivative import Bourdet, pressure_change
from ml.welltest.superposition import Steps
from ml.welltest.well_test import WellTest

PLOTTED_PER_DECADE = 20
FEWEST_STEPS = 12
DECADES = 8  # anything earlier than this before the end is clock error, not reservoir


@dataclass(frozen=True)
class Points:
    """Time is in units of `duration` and pressure in units of `scale`."""

    elapsed: Floats
    change: Floats
    readings: Floats  # how many each point averages
    noise: float  # the scatter of one reading
    steps: Steps  # relative to the period's own
    duration: float
    scale: float

    @classmethod
    def of(cls, test: WellTest) -> Self:
        """All the readings but the spikes."""
        duration, change = float(test.elapsed[-1]), pressure_change(test)
        elapsed = test.elapsed / duration
        noise = _scatter(elapsed, change)
        kept = ~_spikes(change, noise) & (elapsed >= 10.0**-DECADES)
        elapsed, change = elapsed[kept], change[kept]
        scale = float(np.abs(change).max()) or 1.0
        steps = Steps.of(test.history).relative(duration)
        return cls(elapsed, change / scale, np.ones(len(elapsed)), noise / scale, steps, duration, scale)

    def thinned(self, per_decade: int) -> "Points":
        """Means over equal steps of log time."""
        logs = np.log(self.elapsed)
        step = min(math.log(10) / per_decade, (logs[-1] - logs[0]) / FEWEST_STEPS) or 1.0
        # The odd offset keeps round times off the edges, where rounding would decide their side.
        bins = np.floor(logs / step - 0.0137)
        firsts = np.flatnonzero(np.diff(bins, prepend=-np.inf))
        readings = np.add.reduceat(self.readings, firsts)
        logs, change = (np.add.reduceat(x * self.readings, firsts) / readings for x in (logs, self.change))
        return Points(np.exp(logs), change, readings, self.noise, self.steps, self.duration, self.scale)

    @cached_property
    def axis(self) -> Floats:
        """Superposition time."""
        return self.steps.radial_time(self.elapsed)

    def bourdet(self, smoothing: float) -> Bourdet:
        return Bourdet(self.elapsed, self.axis, smoothing)

    def derivative(self, smoothing: float) -> Floats:
        return self.bourdet(smoothing)(self.change)

    def suitable_smoothing(self) -> float:
        """The least of the usual windows at which the derivative is not ragged."""
        for smoothing in (0.1, 0.2, 0.3):
            derivative = self.derivative(smoothing)
            ragged = np.abs(np.diff(derivative, 2)) > 0.2 * np.abs(derivative[1:-1])
            if ragged.sum() <= 0.2 * len(ragged):
                return smoothing
        return 0.4


def _scatter(elapsed: Floats, change: Floats) -> float:
    """From fourth divided differences in log time, which leave little of any smooth trend."""
    if len(change) < 6:
        return 0.0
    windows = np.arange(0, len(change) - 4, 1 + len(change) // 2000)[:, None] + np.arange(5)
    logs = np.log(elapsed[windows])
    weights = 1 / (logs[:, :, None] - logs[:, None, :] + np.eye(5)).prod(axis=2)
    errors = np.sort(np.abs((weights * change[windows]).sum(axis=1)) / np.linalg.norm(weights, axis=1))
    # A trimmed mean, because most differences of a coarsely rounded record are zero, and so is their median.
    return float(errors[: math.ceil(0.8 * len(errors))].mean() / 0.559)


def _spikes(change: Floats, noise: float) -> NDArray[np.bool_]:
    """A running median leaves a monotonic curve as it is, however steep or sparse."""
    smooth = median_filter(change, 5, mode="nearest")
    step = np.abs(np.diff(smooth, prepend=smooth[0])) + np.abs(np.diff(smooth, append=smooth[-1]))
    return np.abs(change - smooth) > 5 * noise + step
