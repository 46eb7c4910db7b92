"""A gauge's pressures without their spikes, and the scales against which they are judged."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ml.formats.reading import Gauge
from ml.types import Floats

SAMPLE = 20_000  # rows that are enough for a statistic


@dataclass(frozen=True, eq=False)
class Record:
    time: Floats
    pressure: Floats
    noise: float  # one standard deviation
    resolution: float  # the gauge's smallest step, or 0 where rounding is lost in the noise
    spikes: Floats  # the times of the readings that were dropped
    is_change: bool = False
    first_elapsed: float = 0.0  # what the file's own clock shows on its first row

    def inverted(self) -> "Record":
        """A file of pressure change counts a drawdown upward. This turns it into a fall."""
        return replace(self, pressure=-self.pressure)

    def at(self, time: float) -> float:
        return float(np.interp(time, *self._around(time)))

    def _around(self, time: float) -> tuple[Floats, Floats]:
        row = self.row(time)
        return self.time[row : row + 2], self.pressure[row : row + 2]

    def row(self, time: float) -> int:
        """The last row at or before `time`, or the first row."""
        return max(int(np.searchsorted(self.time, time, "right")) - 1, 0)

    def step_at(self, time: float) -> float:
        """The time between the readings either side, or the nearest two."""
        row = min(self.row(time), len(self.time) - 2)
        return float(self.time[row + 1] - self.time[row])

    def averaged(self, first: int, last: int, points: int) -> tuple[Floats, Floats, int]:
        """Rows `first` to `last` as at most `points` means, and the number of rows in each."""
        size = -(-(last - first + 1) // points)
        if size == 1:
            return self.time[first : last + 1], self.pressure[first : last + 1], 1
        edges = np.arange(first, last + 2, size)
        time, pressure = (np.diff(total[edges]) / size for total in self._totals)
        return time, pressure + self.pressure[0], size

    def pressure_arriving_at(self, time: float) -> float:
        """From the readings up to `time` alone, since the next may already be on a steep new trend."""
        row = self.row(time)
        first = max(row - 15, self.row(self.time[row] - (self.time[row] - self.time[0]) / 20) + 1)
        if row - first < 5:
            return float(self.pressure[row])
        elapsed, pressure = self.time[first : row + 1] - time, self.pressure[first : row + 1]
        line = np.polyfit(elapsed, pressure, 1)
        on_line = np.std(pressure - np.polyval(line, elapsed)) < 2 * self.noise
        return float(line[1] if on_line else self.pressure[row])

    @property
    def lacks_zero_row(self) -> bool:
        """A table of elapsed times that starts at 0.01 h, say, began that long before its first row."""
        return self.first_elapsed > 0 and (
            self.is_change
            or self.first_elapsed < min(12 * (self.time[1] - self.time[0]), 0.2 * self.time[-1])
        )

    def pressure_before_first_row(self, time: float) -> float | None:
        """At the start of a transient. It is known only while storage keeps the first readings in a line."""
        if self.is_change:
            return 0.0
        steps = np.diff(self.pressure[:3])
        first, second = steps / np.diff(self.time[:3])
        in_line = abs(steps[0]) > 10 * self.noise and abs(second / first - 1) < 0.1
        near = self.time[0] - time < 3 * (self.time[2] - self.time[0])
        return float(self.pressure[0] - first * (self.time[0] - time)) if in_line and near else None

    def noise_of_mean(self, rows: int) -> float:
        """Rounding does not average away where the gauge is quiet."""
        return max(self.noise / np.sqrt(rows), self.resolution / 4)

    def wander_over(self, span: float) -> float:
        """How much the whole record usually bends within a short span, beyond its noise."""
        around = min(span, (self.time[-1] - self.time[0]) / 100) * np.array([[-1], [0], [1]])
        times = np.linspace(self.time[0], self.time[-1], 400) + around
        bend = np.median(np.abs(np.diff(np.interp(times, self.time, self.pressure), 2, axis=0)))
        return float(np.sqrt(max(bend**2 - (1.65 * self.noise) ** 2, 0)))  # noise alone gives 1.65

    @cached_property
    def _totals(self) -> tuple[Floats, Floats]:
        totals = np.zeros((2, len(self.time) + 1))
        np.cumsum(self.time, out=totals[0, 1:])
        np.cumsum(self.pressure - self.pressure[0], out=totals[1, 1:])
        return totals[0], totals[1]


def clean_record(gauge: Gauge) -> Record:
    time, pressure = np.asarray(gauge.time, float), np.asarray(gauge.pressure, float)
    resolution = _resolution(pressure)
    noise = max(noise_level(time, pressure), resolution / 4)
    spikes = find_spikes(pressure, noise)
    kept = ~spikes if spikes.any() else slice(None)
    return Record(
        time[kept],
        pressure[kept],
        noise,
        resolution,
        time[spikes],
        gauge.is_change,
        gauge.first_elapsed,
    )


def noise_level(time: Floats, values: Floats) -> float:
    """The standard deviation of the scatter. A gauge that filters shows it only some rows apart."""
    lags = (1, 5) if len(time) > 500 else (1,) if len(time) > 2 else ()
    return max((_scatter(time, values, lag) for lag in lags), default=0.0)


def _scatter(time: Floats, values: Floats, lag: int) -> float:
    rows = np.arange(lag, len(time) - lag, -(-len(time) // SAMPLE))
    before, here, after = values[rows - lag], values[rows], values[rows + lag]
    weight = (time[rows] - time[rows - lag]) / (time[rows + lag] - time[rows - lag])
    # Each divisor is what its statistic comes to for normal noise of deviation 1.
    off_line = np.quantile(np.abs(here - before - weight * (after - before)), 0.8) / 1.57
    # Readings that thin out with time are smooth by row, so fourth differences leave none of their curve.
    fourth = np.diff(values.take(rows[:, None] + lag * np.arange(-2, 3), mode="clip"), 4)
    off_line = min(off_line, 2 * np.quantile(np.abs(fourth), 0.8) / 10.7)
    if lag == 1 and len(time) > 200:
        return float(off_line)
    # In a sparse table that is mostly curvature, but only noise makes a reading turn back.
    turned_back = np.mean(np.abs(here - _middle(before, here, after))) / 0.564
    return float(min(off_line, turned_back))


def _resolution(values: Floats) -> float:
    rows = np.arange(1, len(values), max(len(values) // SAMPLE, 1))
    steps = np.abs(values[rows] - values[rows - 1])
    moves = steps[steps > 0]
    return float(moves.min()) if 3 < len(moves) < 0.95 * len(steps) else 0.0


def _middle(a: Floats, b: Floats, c: Floats) -> Floats:
    return np.maximum(np.minimum(a, b), np.minimum(np.maximum(a, b), c))


def find_spikes(values: Floats, noise: float) -> np.ndarray:
    """Marks runs of up to three readings that leave the curve and come straight back."""
    spikes = np.zeros(len(values), bool)
    if len(values) < 20:
        return spikes
    steps = np.diff(values)
    jumps = np.flatnonzero(np.abs(steps) > 6 * noise)
    # A spike starts or ends with a jump that stands out from the step beyond it.
    sizes = np.abs(steps[jumps])
    beyond = np.minimum(*(np.abs(steps.take(jumps + side, mode="clip")) for side in (-3, 3)))
    jumps = jumps[sizes > 2 * beyond]
    rows = np.unique(jumps[:, None] + np.arange(-1, 3))
    rows = rows[(rows > 0) & (rows < len(values) - 1)]
    near = values.take(rows[:, None] + np.arange(-5, 6), mode="clip")
    off_curve = np.abs(values[rows] - np.median(near[:, 2:9], axis=1))
    # The corner at a shut-in is off the median too, but by no more than a few steps of its gentler side.
    left, right = (np.median(np.abs(np.diff(side)), axis=1) for side in (near[:, :4], near[:, 7:]))
    gentler = np.where(rows < 5, right, np.where(rows > len(values) - 6, left, np.minimum(left, right)))
    # In a table that thins out with time the corner stands out more, but one side still leads up to it.
    approaches = np.abs(np.diff([near[:, 1:6], near[:, 5:10]]))
    led_up_to = (approaches.max(axis=2) < 3 * approaches.min(axis=2) + 4 * noise).any(axis=0)
    spikes[rows] = (off_curve > 6 * noise + 6 * gentler) & ~led_up_to
    return spikes
