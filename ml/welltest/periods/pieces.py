"""The stretches between kinks, and which of them have the shape of a pressure transient."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

import numpy as np

from ml.types import Floats
from ml.welltest.periods.kinks import Kink, find_kinks, working_rows
from ml.welltest.periods.record import Record

MINOR = 0.05  # a kink that adds less than this part of a transient does not end it
BRIEF = 0.03  # a disturbance is over within this part of the elapsed time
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
    def _curve(self) -> tuple[Floats, Floats]:
        """Elapsed time and change in the piece's own direction, as means over widening bins."""
        rows = slice(self.kink.row + 1, self.last + 1)
        edges = (
            np.unique(np.r_[np.geomspace(1, self.rows, 60), np.linspace(1, self.rows, 40)].astype(int)) - 1
        )
        sizes = np.diff(edges, append=self.rows)
        time, pressure = (
            np.add.reduceat(v[rows], edges) / sizes for v in (self.record.time, self.record.pressure)
        )
        return np.r_[0, time - self.start], np.r_[0, self.direction * (pressure - self.kink.pressure)]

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
        rows = np.arange(self.kink.row + 1, self.last + 1, -(-self.rows // 400))
        if len(rows) < 40:
            return self.record.noise
        elapsed = np.log(self.record.time[rows] - self.start)
        knots = np.linspace(elapsed[0], elapsed[-1], 16)
        smooth = np.interp(elapsed, knots, np.interp(np.exp(knots), *self._curve))
        return float(
            np.quantile(
                np.abs(self.direction * (self.record.pressure[rows] - self.kink.pressure) - smooth), 0.68
            )
        )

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
        return self.size > 12 * self.wander and self.setback < 0.25 and self._curve[1][-1] > -0.5 * self.size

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
        """It is still moving when it ends."""
        return self.time_to(0.95) > 0.7 * self.duration and self.rows >= 10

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
        return self.is_clear and (not self.is_ramp or self.keeps_moving(0.001))


def added_pressure(pieces: list[Piece], index: int, spans: Floats) -> Floats:
    """What a piece adds to the trend before it, at these times from its start."""
    piece, before = pieces[index], pieces[index - 1]
    change = np.array([piece.direction * piece.change(span) for span in spans])
    if index == 0 or not before.is_clear:
        return change
    return change - before.late_slope * np.log1p(spans / before.duration)


def find_pieces(record: Record) -> list[Piece]:
    """The stretches between the kinks that matter, without the trips into and out of the hole."""
    kinks = [_opening(record), *find_kinks(record)]
    if len(kinks) > 1 and kinks[1].row == 0:
        del kinks[0]
    lasts = [*(kink.row for kink in kinks[1:]), len(record.time) - 1]
    pieces = [Piece(record, kink, last) for kink, last in zip(kinks, lasts, strict=True) if last > kink.row]
    if len(kinks) > 1 and kinks[0].row == 0:
        pieces[0] = replace(pieces[0], kink=_opening(record, pieces[0].last))
    return _joined(_at_depth(record, pieces))


def _opening(record: Record, last: int | None = None) -> Kink:
    """The first row, taken as the start of whatever the record opens with."""
    _, pressure, _ = record.averaged(0, last or len(record.time) - 1, 256)
    change = pressure - record.pressure[0]
    first_move = change[np.argmax(np.abs(change) >= np.abs(change).max() / 2)]
    return Kink(0, float(record.time[0]), float(record.pressure[0]), 1 if first_move > 0 else -1)


def _at_depth(record: Record, pieces: list[Piece]) -> list[Piece]:
    """A trip is a climb from the surface, or a descent to it, in ramps and stops."""
    if record.is_change or len(pieces) == 1:
        return pieces
    first, last, level = working_rows(record)

    def is_travel(piece: Piece, direction: int) -> bool:
        if piece.direction != direction or piece.size < 0.002 * level:
            return False
        at_surface = min(piece.kink.pressure, piece.end_pressure) < 0.03 * level and piece.kink.row > 0
        return (
            at_surface
            or not piece.is_clear
            or (piece.is_ramp and not (piece.is_jump and piece.keeps_moving(0.01)))
        )

    def is_real_rise(piece: Piece) -> bool:
        lasts = piece.direction > 0 and piece.is_clear and piece.duration > 0.02 * record.time[-1]
        return lasts and not is_travel(piece, 1) and piece.keeps_moving(0.002)

    if record.pressure[-1] < 0.6 * level:
        below = [i for i, piece in enumerate(pieces) if piece.last > last and is_travel(piece, -1)]
        least = 0.02 * record.time[-1]
        # A test may well run below the typical pressure. The trip out comes after its last real rise.
        rises = [
            i
            for i, p in enumerate(pieces)
            if p.direction > 0 and p.is_clear and p.duration > least and p.end_pressure > 0.5 * level
        ]
        pieces = pieces[: next((i for i in below if i > max(rises, default=0)), None)]
    if record.pressure[0] < 0.6 * level:
        before = takewhile(lambda piece: piece.kink.row <= first and not is_real_rise(piece), pieces)
        climb = [i for i, piece in enumerate(before) if is_travel(piece, 1)]
        if climb:
            return _arrival(pieces[climb[-1]]) + pieces[climb[-1] + 1 :]
    return pieces


def _arrival(piece: Piece) -> list[Piece]:
    """What is left of the last ramp's piece once the gauge has come to rest."""
    record = piece.record
    row = record.row(piece.start + 1.15 * piece.time_to(0.95)) + 1
    if row >= piece.last:
        return []
    direction = 1 if record.pressure[piece.last] > record.pressure[row] else -1
    return [
        Piece(record, Kink(row, float(record.time[row]), float(record.pressure[row]), direction), piece.last)
    ]


def _joined(pieces: list[Piece]) -> list[Piece]:
    """Let each transient run on through glitches, slight shifts and a slow leak."""
    joined: list[Piece] = []
    index = 0
    while index < len(pieces):
        piece = whole = pieces[index]
        index += 1
        while index < len(pieces):
            following = pieces[index]
            if _is_false_start(whole, following) or _is_minor(whole, following):
                whole, index = replace(whole, last=following.last), index + 1
            elif resumed := _resumes(whole, pieces, index):
                disturbance = (following.start, following.start + BRIEF * (following.start - whole.start))
                whole = replace(
                    whole, last=pieces[resumed].last, disturbances=(*whole.disturbances, disturbance)
                )
                index = resumed + 1
            else:
                break
            # The bumps of rigging up to pull the gauge, at the very end, are no part of the transient.
            if whole.end - following.start > 0.05 * whole.duration:
                piece = whole
        joined.append(piece)
    return joined


def _is_false_start(piece: Piece, following: Piece) -> bool:
    """A valve that closes in stages leaves kinks in the first moments of one transient."""
    return (
        piece.kink.row > 0
        and piece.direction == following.direction
        and piece.duration < 0.003 * following.duration
        and piece.size < following.size
        and following.is_transient
    )


def _is_minor(piece: Piece, following: Piece) -> bool:
    if not piece.is_transient:
        return False
    horizon = min(following.duration, piece.duration / 4)
    off_trend = max(
        abs(following.pressure(elapsed) - piece.trend(following.start + elapsed))
        for elapsed in (horizon, min(horizon, following.time_to(1.0)))
    )
    leaks = (
        following.direction != piece.direction
        and following.is_ramp
        and following.time_to(0.95) > max(following.duration, piece.duration / 2) / 2
        and following.size < piece.size
    )
    return off_trend < MINOR * piece.size or leaks


def _resumes(piece: Piece, pieces: list[Piece], index: int) -> int | None:
    """The piece in which pressure is back on trend after a brief disturbance, if it soon is."""
    if not piece.is_transient:
        return None
    times = pieces[index].start + BRIEF * piece.duration * np.array([1, 2])
    resumed = next((i for i in range(index, len(pieces)) if pieces[i].end > times[1]), None)
    if resumed is None or pieces[resumed].start > times[0]:
        return None
    off_trend = max(abs(piece.record.at(time) - piece.trend(time)) for time in times)
    return resumed if off_trend < 0.01 * piece.size + 3 * piece.record.noise else None
