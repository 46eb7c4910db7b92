"""A simulated run of a memory gauge: at the surface, down the hole, through the test and back out."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ml.formats.units import ATMOSPHERE, HOUR
from ml.types import Floats

TIDE = 12.42 * HOUR

# A trip, as the part of its time gone against the part of the way down: rigging up, then two gradient stops.
TRIP_TIME = np.array([0, 0.15, 0.17, 0.25, 0.45, 0.55, 0.72, 0.8, 1])
TRIP_DEPTH = np.array([0, 0, 0.12, 0.12, 0.5, 0.5, 0.8, 0.8, 1])


@dataclass(frozen=True)
class GaugeRun:
    """Times are in s from the first row, and pressures in Pa."""

    duration: float
    step: float
    trip: float = 0.0  # how long each trip takes; 0 for a gauge that stays at depth
    noise: float = 0.0
    tide: float = 0.0
    spikes: int = 0

    def record(self, well: Callable[[Floats], Floats], rng: np.random.Generator) -> tuple[Floats, Floats]:
        """What the gauge stores, given the pressure at its depth as a function of time."""
        time = np.arange(0.0, self.duration, self.step)
        pressure = well(time) + self.tide * np.sin(2 * np.pi * (time / TIDE + rng.random()))
        swing = np.ptp(pressure)
        if self.trip:
            depth = np.interp(np.minimum(time, self.duration - time) / self.trip, TRIP_TIME, TRIP_DEPTH)
            pressure = ATMOSPHERE + depth * (pressure - ATMOSPHERE)
        pressure = pressure + rng.normal(0, self.noise, len(time))
        pressure[rng.integers(1, len(time) - 1, self.spikes)] += rng.uniform(-0.3, 0.3, self.spikes) * swing
        return time, pressure
