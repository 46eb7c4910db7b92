"""The stretch between two kinks, and whether it has the shape of a pressure transient."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ml.types import Floats
from ml.welltest.periods.kinks import Kink
from ml.welltest.periods.record import Record

RAMP = 2.6  # time to 95% of the change over time to half: 1.9 for a steady ramp, 4.3 for storage dying away


@dataclass(frozen=True, eq=False)
class Piece:
    record: Record
    kink: Kink
    last: int
    disturbances: tuple[tuple[float, float], ...] = ()

    @property
    def start(self) -> float:
        return self.kink.time

    @property
    def end(self) -> float:
        return float(self.record.time[self.last])

    @property
    def duration(self) -> float:
        return self.end - self.start

    @property
    def rows(self) -> int:
        return self.last - self.kink.row

    @property
    def direction(self) -> int:
        return self.kink.direction

    @cached_property
    def _readings(self) -> tuple[Floats, Floats]:
        """Elapsed time, and change in the piece's own direction."""
        rows = slice(self.kink.row + 1, self.last + 1)
        time, pressure = self.record.time[rows], self.record.pressure[rows]
        for first, last in self.disturbances:
            kept = (time < first) | (time > last)
            time, pressure = time[kept], pressure[kept]
        return time - self.start, self.direction * (pressure - self.kink.pressure)

    @cached_property
    def _curve(self) -> tuple[Floats, Floats]:
        """The readings as means over widening bins, from the origin."""
        count = len(self._readings[0])
        edges = np.unique(np.r_[np.geomspace(1, count, 60), np.linspace(1, count, 40)].astype(int)) - 1
        sizes = np.diff(edges, append=count)
        elapsed, change = (np.r_[0, np.add.reduceat(values, edges) / sizes] for values in self._readings)
        return elapsed, change

    def change(self, elapsed: float) -> float:
        return float(np.interp(elapsed, *self._curve))

    def pressure(self, elapsed: float) -> float:
        return self.kink.pressure + self.direction * self.change(elapsed)

    @property
    def end_pressure(self) -> float:
        return self.pressure(0.98 * self.duration)

    @cached_property
    def size(self) -> float:
        return float(self._curve[1].max())

    @property
    def weight(self) -> float:
        """For choosing the main one of several."""
        return self.size * self.duration

    @cached_property
    def late_slope(self) -> float:
        """Pressure per unit of ln(elapsed time) as the piece ends."""
        return (self.end_pressure - self.pressure(0.6 * self.duration)) / np.log(0.98 / 0.6)

    def trend(self, time: float) -> float:
        """Where pressure would have been at a later time, had nothing changed."""
        return self.end_pressure + self.late_slope * np.log((time - self.start) / (0.98 * self.duration))

    def time_to(self, part: float) -> float:
        elapsed, change = self._curve
        reached = max(int(np.argmax(change >= part * self.size)), 1)
        return float(
            np.interp(part * self.size, change[reached - 1 : reached + 1], elapsed[reached - 1 : reached + 1])
        )

    @cached_property
    def wander(self) -> float:
        """How far the readings stray from a curve that is smooth on log time."""
        elapsed, change = (values[:: -(-self.rows // 400)] for values in self._readings)
        if len(elapsed) < 40:
            return self.record.noise
        knots = np.geomspace(elapsed[0], elapsed[-1], 16)
        smooth = np.interp(np.log(elapsed), np.log(knots), np.interp(knots, *self._curve))
        return float(np.quantile(np.abs(change - smooth), 0.68))

    @cached_property
    def setback(self) -> float:
        """The farthest that it turns back on the way to its peak, beyond noise, as a part of its size."""
        change = self._curve[1]
        up_to_peak = change[: int(np.argmax(change)) + 1]
        turned_back = (np.maximum.accumulate(up_to_peak) - up_to_peak).max() - 5 * self.record.noise
        return float(turned_back / self.size) if turned_back > 0 else 0.0

    @cached_property
    def is_clear(self) -> bool:
        """It moves one way, and by far more than noise, tide or the settling of a gauge would."""
        if self.rows < 3 or self.size <= max(8 * self.record.noise, 1e-4 * abs(self.kink.pressure)):
            return False
        holds = self._curve[1][-1] > -0.5 * self.size or self.time_to(0.9) < 0.1 * self.duration  # or leaks
        return self.size > 12 * self.wander and self.setback < 0.25 and holds

    @property
    def is_ramp(self) -> bool:
        """It arrives at full speed, as a gauge on a wire does. A transient slows as it goes."""
        arrives = any(
            (self.time_to(high) - self.time_to(low)) / (high - low) < 1.3 * self.time_to(low) / low
            for low, high in ((0.7, 0.85), (0.85, 0.97))
        )
        return arrives or self.time_to(0.95) < RAMP * self.time_to(0.5)

    @property
    def runs_on(self) -> bool:
        """It sets off at once, as a tide does not, and is still moving when it ends."""
        at_once = self.change(self.duration / 8) > 0.09 * self.size
        return at_once and self.time_to(0.95) > 0.7 * self.duration and self.rows >= 10

    @property
    def slows(self) -> bool:
        quarters = np.diff([self.change(self.duration * n / 4) for n in range(5)])
        return bool((quarters[1:] < 0.97 * quarters[:-1]).all())

    @property
    def is_jump(self) -> bool:
        """Most of the change falls between two readings, so its shape is not seen."""
        return self.time_to(0.5) < 1.5 * self._curve[0][min(2, self.rows)]

    def keeps_moving(self, part: float) -> bool:
        """After the first rush it goes on by a like amount in each log cycle, as radial flow does."""
        early, middle, late = (self.change(self.duration / n) for n in (16, 4, 1.02))
        least = max(part * self.size, 4 * self.record.noise_of_mean(max(self.rows // 40, 1)))
        return late - middle > least and middle - early > 0.3 * (late - middle) and middle > 0.4 * late

    @cached_property
    def is_transient(self) -> bool:
        # A small closed reservoir is nearly all ramp, after a first rush.
        rushes = self.runs_on and self.change(self.duration / 50) > 0.06 * self.size + 8 * self.record.noise
        return self.is_clear and (not self.is_ramp or self.keeps_moving(0.001) or rushes)


def added_pressure(pieces: list[Piece], index: int, spans: Floats) -> Floats:
    """What a piece adds to the trend before it, at these times from its start."""
    piece, before = pieces[index], pieces[index - 1]
    change = np.array([piece.direction * piece.change(span) for span in spans])
    if index == 0 or not before.is_clear:
        return change
    return change - before.late_slope * np.log1p(spans / before.duration)
