"""What the network sees: the log-log plot on a fixed grid that ends where the test ends."""

import math

import numpy as np

from ml.types import Floats
from ml.welltest.curve import Points
from ml.welltest.well_test import WellTest

LENGTH = 64
PER_DECADE = 9
GRID = np.arange(1 - LENGTH, 1) * math.log(10) / PER_DECADE  # ln(elapsed / duration)
CHANNELS = (
    "covered",
    "gap between points",
    "pressure change",
    "derivative",
    "smoothed derivative",
    "its slope",
    "its ratio to the pressure change",
    "pace of superposition time",
    "earlier flow",
    "producing time unknown",
    "start pressure unknown",
)
FLOOR = 3e-4  # of the whole pressure change: below it, the logarithmic scale turns linear and keeps the sign


def encode(points: Points, test: WellTest) -> Floats:
    """(channels, LENGTH), zero before the first point."""
    logs = np.log(points.elapsed)
    covered = logs[0] - 0.1 <= GRID
    middles = (logs[1:] + logs[:-1]) / 2

    def logarithmic(values: Floats) -> Floats:
        return np.interp(GRID, logs, np.arcsinh(values / FLOOR))

    change = logarithmic(points.change)
    sharp, smooth = (logarithmic(points.derivative(smoothing)) for smoothing in (0.15, 0.45))
    level = smooth[covered].mean()
    channels = np.empty((len(CHANNELS), LENGTH), np.float32)
    channels[0] = 1
    channels[1] = np.interp(GRID, middles, np.diff(logs))
    channels[2] = change / 2 - 3.5
    channels[3] = np.clip(sharp - level, -6, 6)
    channels[4] = np.clip(smooth - level, -6, 6)
    channels[5] = np.clip(np.gradient(smooth, GRID[1] - GRID[0]), -2, 2) * 2
    channels[6] = np.clip(smooth - change, -8, 2) / 2 + 1
    channels[7] = 1 - np.clip(np.interp(GRID, middles, np.diff(points.axis) / np.diff(logs)), -2, 3)
    channels[8] = np.clip(1 - points.steps.sizes.sum(), -2, 2)
    channels[9] = not test.producing_time_known
    channels[10] = not test.start_pressure_known
    return channels * covered
