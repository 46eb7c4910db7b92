"""Where the rate changed.

At a steady rate pressure bends ever more gently. So a change of rate is a kink: over some span, pressure
leaves the line that it was on by far more than it bent over the spans before.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ml.types import Floats
from ml.welltest.periods.record import Record

POINTS = 768  # each stretch is searched at this resolution, so the cost does not grow with its rows
SPANS = np.array([1, 2, 4, 10, 25, 64, 160])[:, None]  # in points
SMALLEST = 0.005  # of the range of pressure

Floor = Callable[[Floats], Floats]  # the smallest kink that counts at each pressure


@dataclass(frozen=True)
class Kink:
    row: int  # the last row on the old trend
    time: float
    pressure: float
    direction: int


def find_kinks(record: Record) -> list[Kink]:
    """Split the record at its strongest kink, and then each side in turn."""
    last_row = len(record.time) - 1
    floor = _smallest_kink(record)
    corners: list[tuple[int, int]] = []
    stretches = [(0, last_row)]
    while stretches:
        first, last = stretches.pop()
        if corner := _strongest(record, first, last, floor):
            corners.append(corner)
            stretches += [(first, corner[0]), (corner[0], last)]
    corners.sort()
    # A change that falls between readings makes a small step and then a full one. They are one kink.
    corners[1:] = [b for a, b in pairwise(corners) if b[1] != a[1] or b[0] - a[0] > 2]
    rows = [0, *(row for row, _ in corners), last_row]
    kinks: list[Kink] = []
    for (row, direction), following in zip(corners, rows[2:], strict=True):
        previous = kinks[-1].row + 1 if kinks else 0
        if previous < following:
            kinks.append(_pin(record, previous, max(row, previous), following, direction))
    return kinks


def working_rows(record: Record) -> tuple[int, int, float]:
    """The pressure typical of the gauge at depth, and the first and last rows that reach it."""
    time, pressure, size = record.averaged(0, len(record.time) - 1, 4096)
    evenly = np.interp(np.linspace(time[0], time[-1], 2048), time, pressure)
    level = float(np.median(evenly[evenly >= (evenly.min() + evenly.max()) / 2]))
    reached = np.flatnonzero(pressure >= level)
    return int(reached[0]) * size, (int(reached[-1]) + 1) * size - 1, level


def _smallest_kink(record: Record) -> Floor:
    """The trips in and out may be a thousand times the test, and must not set the scale near its level."""
    first, last, level = working_rows(record)
    working = np.ptp(record.pressure[first : last + 1])
    return lambda pressure: SMALLEST * np.maximum(working, 2 * np.abs(pressure - level))


def _strongest(record: Record, first: int, last: int, floor: Floor) -> tuple[int, int] | None:
    """The row and direction of the strongest kink strictly between two rows."""
    corner = _strongest_seen(record, first, last, floor)
    if corner or last - first < POINTS:
        return corner
    # Averaging hides a kink that is close to either end.
    near = 16 * (last - first) // POINTS
    return _strongest(record, last - near, last, floor) or _strongest(record, first, first + near, floor)


def _strongest_seen(record: Record, first: int, last: int, floor: Floor) -> tuple[int, int] | None:
    if last - first < 2:
        return None
    time, pressure, size = record.averaged(first, last, POINTS)
    least = np.maximum(12 * record.noise_of_mean(size), floor(pressure))
    if np.ptp(pressure) <= least.min():
        return None
    ahead = time.take(np.arange(len(time)) + SPANS, mode="clip") - time
    span = np.minimum(ahead, (time - time[0]) / 3.5)
    forward, back1, back2, back3 = (np.interp(time + n * span, time, pressure) for n in (1, -1, -2, -3))
    after, before, earlier = forward - pressure, pressure - back1, back1 - back2
    departure = np.abs(after - before)
    bend = np.maximum(np.abs(before - earlier), np.abs(earlier - back2 + back3))
    turns_or_quickens = (after * before <= 0) | (np.abs(after) > 2 * np.abs(before))
    strength = departure * (turns_or_quickens & (departure > 3 * bend + least) & (np.abs(after) > least / 2))
    scale, point = np.unravel_index(np.argmax(strength), strength.shape)
    if strength[scale, point] == 0:
        return None
    direction = 1 if after[scale, point] > 0 else -1
    low = min(record.row(time[point] - span[scale, point]), first + (int(point) - 1) * size)
    high = max(record.row(time[point] + span[scale, point]), first + (int(point) + 1) * size) + size - 1
    return _corner(record, max(low, first), min(high, last), direction), direction


def _corner(record: Record, low: int, high: int, direction: int) -> int:
    """The row farthest behind the chord, with the chord drawn shorter until noise would decide."""
    while True:
        time, pressure, size = record.averaged(low, high, POINTS)
        chord = np.interp(time, time[[0, -1]], pressure[[0, -1]])
        behind = direction * (chord - pressure)
        point = int(np.argmax(behind[1:-1])) + 1
        row = low + point * size + size // 2
        rise = direction * (pressure[point:] - pressure[point])
        reach = (int(np.argmax(rise >= min(max(rise.max() / 3, 30 * record.noise), rise.max()))) + 2) * size
        closer = max(low, row - max(reach, 3 * size)), min(high, row + reach)
        if closer[1] - closer[0] > 0.8 * (high - low) or not closer[0] < row < closer[1]:
            return row
        low, high = closer


def _pin(record: Record, first: int, corner: int, last: int, direction: int) -> Kink:
    """The moment at which pressure left its trend, which is seldom the moment of a reading."""
    time, pressure = record.time, record.pressure
    clear = (
        direction * (pressure[corner : min(last, corner + 2000) + 1] - pressure[corner]) > 10 * record.noise
    )
    slow = int(np.argmax(clear))  # rows that the new trend takes to rise clear of the noise
    stop = corner - slow - 1
    recent = record.row(time[corner] - (time[corner] - time[first]) / 4)
    begin = max(recent, stop - max(16, 4 * slow))
    if stop - begin >= 6:
        slope, level = np.polyfit(time[begin:stop] - time[corner], pressure[begin:stop], 1)
        scatter = np.std(pressure[begin:stop] - slope * (time[begin:stop] - time[corner]))
        noise = max(record.noise, float(scatter))
    else:
        slope, level, noise, stop = 0.0, pressure[corner], record.noise, corner

    rows = slice(stop, min(last, corner + 8 * slow + 8) + 1)
    elapsed = time[rows] - time[corner]
    departure = direction * (pressure[rows] - level - slope * elapsed)
    # The old trend is not quite a line, which shows where readings are far apart.
    tolerance = 4 * noise + 0.01 * np.diff(departure).max()
    still_going = direction * np.diff(pressure[rows], prepend=pressure[stop]) < -4 * noise
    on_trend = np.flatnonzero(((departure <= tolerance) | still_going)[: corner - stop + slow + 2])
    latest = int(on_trend[-1]) if len(on_trend) else 0
    latest = min(latest, last - 1 - stop)
    if still_going[latest] and abs(departure[latest]) > 4 * record.noise:  # the old trend was curved
        level, departure = level + direction * departure[latest], departure - departure[latest]
    moment = max(time[stop + latest] + _back_to_trend(elapsed, departure, latest, noise), time[first])
    row = record.row(moment)
    # A quiet gauge is its own best witness. A noisy one is better read from the trend.
    exact = time[row] == moment and record.noise < 0.01 * abs(pressure[row + 1] - pressure[row])
    start_pressure = pressure[row] if exact else level + slope * (moment - time[corner])
    return Kink(row, float(moment), float(start_pressure), direction)


def _back_to_trend(elapsed: Floats, departure: Floats, latest: int, noise: float) -> float:
    """How long after row `latest` the departure began. Storage puts the first readings nearly in a line."""
    count = max(int(np.searchsorted(np.maximum.accumulate(departure[latest + 1 :]), 60 * noise)), 3)
    x, y = elapsed[latest + 1 :][:count] - elapsed[latest], departure[latest + 1 :][:count]
    if len(x) < 3:
        return 0.0
    bend, slope, level = np.polyfit(x / x[-1], y, 2)
    reach = slope**2 - 4 * min(bend, 0) * level
    if slope <= 0 or reach < 0:
        return 0.0
    back = -2 * level / (slope + np.sqrt(reach)) * x[-1]
    # No reading that is on the trend may lie where the line is already well off it.
    earliest = -min(7 * noise / max(slope / x[-1], y[0] / x[0]), x[-1])
    if (back < earliest and -earliest < x[0]) or abs(back) < 0.02 * x[0]:
        return 0.0
    return float(np.clip(back, earliest, 0.95 * x[0]))
