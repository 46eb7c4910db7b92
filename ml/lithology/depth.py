"""A log's tie to depth: when new hole was made, and where."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Self

import numpy as np
from scipy.ndimage import median_filter

from ml.errors import InputError
from ml.formats.reading import Drilling
from ml.formats.units import HOUR
from ml.lithology.sensor import Flags
from ml.types import Floats, Integers

PARAMETERS = ("rop", "rpm", "weight_on_bit")
LIFTED = 0.15  # m above the deepest point; less is the noise of a depth sensor
PAUSE = 4  # times the usual wait for the next step of a depth that is recorded coarsely
FASTEST = 300 / HOUR  # m/s; a bit that goes down faster may be running into hole that was already there
GAP_S, GAP_ROWS = 60.0, 10  # rows that are both this far and this many steps apart say nothing of between
WEIGHTLESS = 0.02  # of a high weight on bit
NEIGHBOURS = 9
SLIVER_S = 1e-6  # rounding, not time


@dataclass(frozen=True)
class DepthTie:
    """Steps of new hole, in order of both time and depth. Times are the vibration log's."""

    start_s: Floats
    end_s: Floats
    top: Floats
    base: Floats
    known_s: tuple[float, float]  # between these, time that is in no step is off bottom
    curves: Mapping[str, Floats] = field(default_factory=dict)  # of PARAMETERS, a value for each step
    unstated: tuple[str, ...] = ()  # the curves that are in the file's own numbers

    @classmethod
    def steady(cls, top: float, base: float, duration_s: float) -> Self:
        if not base > top:
            raise InputError("The depth at the end must be greater than the depth at the start.")
        return cls(np.zeros(1), np.array([duration_s]), np.array([top]), np.array([base]), (0, duration_s))

    @property
    def extent(self) -> tuple[float, float]:
        return float(self.top[0]), float(self.base[-1])

    def depths(self, start_s: Floats, end_s: Floats) -> tuple[Floats, Floats]:
        """The top and base of the hole made in each span. Where none was, the base is not below the top."""
        return _across((self.start_s, self.end_s), (self.top, self.base), start_s, end_s)

    def times(self, top: Floats, base: Floats) -> tuple[Floats, Floats]:
        """When the bit entered and left each interval. Where it did not, the end is not after the start."""
        return _across((self.top, self.base), (self.start_s, self.end_s), top, base)

    def on_bottom_s(self, start_s: Floats, end_s: Floats) -> Floats:
        """How much of each span of time made new hole."""
        return _sum_between(self.start_s, self.end_s, self.end_s - self.start_s, start_s, end_s)

    def spells(self) -> tuple[Floats, Floats]:
        """The starts and ends of unbroken drilling."""
        breaks = self.start_s[1:] > self.end_s[:-1]
        return self.start_s[np.r_[True, breaks]], self.end_s[np.r_[breaks, True]]

    def parameters(self, top: Floats, base: Floats) -> dict[str, Floats]:
        """The mean of each drilling parameter over each interval, from on-bottom time alone."""

        def total(amounts: Floats) -> Floats:
            return _sum_between(self.top, self.base, amounts, top, base)

        gain, means = self.base - self.top, {}
        if len(gain) > 1:
            means["rop"] = _ratio(total(gain), total(self.end_s - self.start_s))
        for role, values in self.curves.items():
            means[role] = _ratio(total(np.nan_to_num(values) * gain), total(np.isfinite(values) * gain))
        return means


def clock_shift(log_origin: datetime, drilling_origin: datetime) -> float:
    """The seconds from a drilling log's first row to a vibration log's first sample."""
    if (log_origin.tzinfo is None) != (drilling_origin.tzinfo is None):
        lacking = "vibration log" if log_origin.tzinfo is None else "drilling log"
        raise InputError(
            f"Only one of the two clocks has a time zone. Give the {lacking}'s on its page, "
            "or type when the vibration starts by the drilling log's clock."
        )
    if log_origin.tzinfo is None:
        return (log_origin - drilling_origin).total_seconds()
    return log_origin.timestamp() - drilling_origin.timestamp()


def tie_to(drilling: Drilling, shift_s: float, duration_s: float) -> DepthTie:
    """Tie a log that starts `shift_s` after the drilling log's first row."""
    whole = _new_hole(drilling, shift_s)
    first_s, last_s = (moment - shift_s for moment in whole.known_s)
    if last_s <= 0 or first_s >= duration_s:
        side = f"starts {_span(-last_s)} after the drilling log ends"
        if last_s > 0:
            side = f"ends {_span(first_s - duration_s)} before the drilling log starts"
        raise InputError(f"By these clocks the vibration {side}. Check the offset and the time zones.")
    first, last = shift_s + SLIVER_S, shift_s + duration_s - SLIVER_S
    kept = (whole.end_s > first) & (whole.start_s < last)
    if not kept.any():
        raise InputError(
            "The bit makes no new hole while this vibration is recorded. "
            "Check the offset, or choose another drilling log."
        )
    top, base = whole.top[kept], whole.base[kept]
    start_s, end_s = whole.start_s[kept] - shift_s, whole.end_s[kept] - shift_s
    top[0] = np.interp(0, [start_s[0], end_s[0]], [top[0], base[0]])
    start_s[0] = max(start_s[0], 0)
    base[-1] = np.interp(duration_s, [start_s[-1], end_s[-1]], [top[-1], base[-1]])
    end_s[-1] = min(end_s[-1], duration_s)
    curves = {role: values[kept] for role, values in whole.curves.items()}
    return DepthTie(start_s, end_s, top, base, (first_s, last_s), curves, whole.unstated)


def _new_hole(drilling: Drilling, since_s: float) -> DepthTie:
    """A step ends at each row that takes the hole deeper than it has been. Times are the drilling log's."""
    time, bit, hole = _depth_rows(drilling)
    if hole is not None:  # one that was set back, as for a sidetrack, makes the depths before it void
        first = np.flatnonzero((np.diff(hole) < -LIFTED) & (time[1:] <= since_s)).max(initial=-1) + 1
        time, bit, hole = time[first:], bit[first:], hole[first:]
    deepest = np.maximum.accumulate(bit if hole is None else hole)
    rows = np.flatnonzero(np.diff(deepest) > 0) + 1
    if not len(rows):
        raise InputError("The bit makes no new hole anywhere in this drilling log. Choose another.")
    start_s, end_s = _step_starts(time, bit, deepest, rows), time[rows]
    top, base = deepest[rows - 1], deepest[rows]
    curves = {
        role: np.interp(end_s, drilling.curves["time"][valued], drilling.curves[role][valued], np.nan, np.nan)
        for role in PARAMETERS
        if role in drilling.curves and (valued := np.isfinite(drilling.curves[role])).any()
    }
    kept = end_s - time[rows - 1] <= max(GAP_S, GAP_ROWS * float(np.median(np.diff(time))))
    kept &= ~_is_too_fast(base - top, end_s - start_s, curves.get("rpm") if hole is None else None)
    if hole is None and "weight_on_bit" in curves:
        kept &= ~_is_weightless(curves["weight_on_bit"])
    return DepthTie(
        start_s[kept],
        end_s[kept],
        top[kept],
        base[kept],
        (time[0], time[-1]),
        {role: values[kept] for role, values in curves.items()},
        tuple(role for role in drilling.unstated if role in curves),
    )


def _depth_rows(drilling: Drilling) -> tuple[Floats, Floats, Floats | None]:
    """Times, the bit's depth, and the hole's if the log gives both."""
    curves = drilling.curves
    roles = [role for role in ("bit_depth", "depth") if np.isfinite(curves.get(role, ())).sum() > 1]
    if "time" not in curves or not roles:
        raise InputError("This drilling log does not give depth against time, so it cannot tie a log.")
    if set(roles) & set(drilling.unstated):
        raise InputError("The file does not give the unit of its depths. Choose it on the file's page.")
    valued = [sound_rows(curves["time"], curves[role]) for role in roles]
    time = curves["time"][valued[0]]
    # The hole's depth is often written only when it changes, so it holds until the next value.
    held = np.maximum(np.searchsorted(curves["time"][valued[-1]], time, "right") - 1, 0)
    return time, curves[roles[0]][valued[0]], curves["depth"][valued[-1]][held] if len(roles) > 1 else None


def sound_rows(time: Floats, depth: Floats) -> Integers:
    """The rows whose depth is no spike. One false deep value would make all that follows look off bottom."""
    rows = np.flatnonzero(np.isfinite(depth))
    reach = np.maximum(1.0, 4 * FASTEST * np.gradient(time[rows])) if len(rows) > 1 else 1.0
    inner = np.abs(depth[rows] - median_filter(depth[rows], 5, mode="mirror")) <= reach
    return rows[inner]


def _step_starts(time: Floats, bit: Floats, deepest: Floats, rows: Integers) -> Floats:
    """A step takes all the time since the last, unless the bit was lifted or stood still in between."""
    last = np.r_[0, rows[:-1]]
    above = deepest - bit - np.median((deepest - bit)[rows])  # the two depths may have different datums
    usual_s = median_filter(time[rows] - time[last], NEIGHBOURS, mode="mirror")
    # A noisy depth sets a new record only once the bit has drilled through the noise.
    speed = median_filter(np.diff(deepest[np.r_[0, rows]]), NEIGHBOURS, mode="mirror") / usual_s
    noise = np.median(np.abs(np.diff(bit[above <= LIFTED], 2, prepend=bit[0], append=bit[-1])))
    paused = time[rows - 1] - time[last] > PAUSE * (usual_s + noise / speed)
    lifted = np.maximum.accumulate(np.where(above > LIFTED, np.arange(len(time)), -1))[rows - 1]
    # After its last lifted row, the bit first has to get back down to the bottom.
    row = np.maximum(lifted, last)
    lowered = np.where(lifted >= last, above[row], 0)
    share = lowered / np.maximum(lowered + deepest[row + 1] - deepest[row], LIFTED)
    returned = time[row] + share * (time[row + 1] - time[row])
    resumed = np.maximum(returned, np.minimum(time[rows - 1], time[rows] - usual_s))
    return np.where(paused | (lifted >= last), resumed, time[last])


def _is_too_fast(gain: Floats, seconds: Floats, rpm: Floats | None) -> Flags:
    """Running into old hole, or a depth that was set anew, is a descent far faster than the drilling."""
    speed = gain / seconds
    slow = np.quantile(speed, 0.25, weights=seconds, method="inverted_cdf")
    return np.asarray((speed > FASTEST) & ((speed > 10 * slow) | (rpm is not None and rpm == 0)))


def _is_weightless(weight: Floats) -> Flags:
    """Washing down old hole can be as slow as drilling. A sensor that never shows weight says nothing."""
    borne = weight[weight > 0]
    return weight <= WEIGHTLESS * np.quantile(borne, 0.9) if len(borne) else np.zeros(len(weight), bool)


def _across(
    source: tuple[Floats, Floats], target: tuple[Floats, Floats], first: Floats, last: Floats
) -> tuple[Floats, Floats]:
    """Carry spans from one axis of the steps to the other. An end that is between steps moves inward."""
    (low, high), (target_low, target_high) = source, target

    def carried(values: Floats, steps: Integers) -> Floats:
        steps = np.clip(steps, 0, len(low) - 1)
        share = np.clip((values - low[steps]) / (high - low)[steps], 0, 1)
        return (1 - share) * target_low[steps] + share * target_high[steps]

    return carried(first, np.searchsorted(high, first, "right")), carried(
        last, np.searchsorted(low, last) - 1
    )


def _sum_between(low: Floats, high: Floats, amounts: Floats, first: Floats, last: Floats) -> Floats:
    """The total in each span of amounts that are spread evenly over steps."""
    totals = np.r_[0, np.cumsum(amounts)]
    knots, running = np.column_stack([low, high]).ravel(), np.column_stack([totals[:-1], totals[1:]]).ravel()
    return np.interp(last, knots, running) - np.interp(first, knots, running)


def _ratio(amount: Floats, weight: Floats) -> Floats:
    return np.divide(amount, weight, out=np.full(len(amount), np.nan), where=weight > 1e-9)


def _span(seconds: float) -> str:
    return f"{seconds / HOUR:,.1f} h" if seconds >= HOUR else f"{seconds:,.0f} s"
