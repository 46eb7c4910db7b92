"""Faults of loggers' clocks, and of spreadsheets that rewrite them: mended, or else refused."""

from datetime import datetime, timedelta, timezone

import numpy as np

from ml.errors import InputError
from ml.formats import units
from ml.formats.cells import Mask
from ml.formats.findings import Findings
from ml.formats.reading import Question
from ml.formats.units import DAY, HOUR
from ml.types import Floats


def past_midnight(elapsed: Floats) -> Floats:
    """Seconds or hours of the day, which fall to zero at midnight."""
    falls = np.diff(elapsed, prepend=elapsed[0]) < -0.95 * DAY
    is_of_day = falls.any() and elapsed[0] > HOUR and np.nanmax(elapsed) <= DAY and falls.mean() < 0.05
    return elapsed + DAY * np.cumsum(falls) if is_of_day else elapsed


def within_dates(time: Floats, findings: Findings) -> Floats:
    """A clock that goes round under one date: past midnight, or past noon with no AM or PM."""
    steps = np.diff(time)
    if not 0 < np.count_nonzero(steps < 0) <= len(time) / 10:
        return time
    day, clock = np.divmod(time, DAY)
    is_new = np.diff(day, prepend=np.nan) != 0
    on_dial = clock.min() >= HOUR and clock.max() < 13 * HOUR
    turn = DAY / 2 if on_dial else DAY
    near = np.clip(3 * np.median(np.abs(steps)), HOUR, turn / 4)
    is_reached = np.r_[True, np.abs(steps[:-1]) < near]  # and not one row out of its place
    if not np.any(~is_new[1:] & is_reached & (steps + turn < near)):
        return time
    turns = np.cumsum(~is_new & (np.diff(clock % turn, prepend=0) < -turn / 2))
    turns -= np.maximum.accumulate(np.where(is_new, turns, 0))
    if on_dial and day[-1] > day[0] and not turns[day == day[0]].any():  # it ran into midnight, not noon
        turns[day == day[0]] = 1
    carried = day * DAY + clock % turn + turn * turns
    if np.diff(carried).min() < -near:
        return time
    passed = "noon with no AM or PM" if on_dial else "midnight with no change of date"
    findings.note(f"The clock passes {passed}, and was carried on.")
    return carried


def refined(time: Floats, elapsed: Floats) -> Floats:
    """Elapsed time in place of stamps that have lost their seconds, if the two agree."""
    both = np.isfinite(time) & np.isfinite(elapsed)
    stamped, ran = time[both], elapsed[both]
    if both.sum() < 0.9 * np.isfinite(time).sum() or np.sum(np.diff(ran) > 0) <= np.sum(np.diff(stamped) > 0):
        return time
    tick = np.diff(np.unique(stamped)).min(initial=DAY)
    for unit in (units.unit(name, "time") for name in ("h", "min", "s", "d", "ms")):
        fine = stamped[0] + (elapsed - ran[0]) * unit.scale
        if np.ptp(stamped) > 2 * tick and np.abs(fine[both] - stamped).max() <= 1.01 * tick:
            return fine
    return time


def strays(time: Floats, findings: Findings) -> Mask:
    """Single rows whose time lies far outside the record, as when a logger's clock falters."""
    stray = np.zeros(len(time), bool)
    back = np.flatnonzero(time[1:] < time[:-1])
    if 0 < len(back) < len(time) / 10:
        suspects = np.union1d(back, back + 1)
        rest = np.delete(time, suspects)
        stray[suspects] = np.abs(time[suspects] - (rest.min() + rest.max()) / 2) > 3 * np.ptp(rest)
    findings.left_out["A time far from all the others"] += int(stray.sum())
    return stray


def across_clock_changes(time: Floats, values: Floats, origin: datetime, findings: Findings) -> Floats:
    """Take out the hour by which a local clock jumps in spring and autumn."""
    question = "Which time zone is the file's clock in, such as Europe/Oslo or +02:00?"
    findings.offer(Question("time_zone", question, chosen=(str(origin.tzinfo),) if origin.tzinfo else ()))
    steps = np.diff(time)
    if isinstance(origin.tzinfo, timezone) or np.count_nonzero(steps < 0) > len(steps) / 10:
        return time
    start, shifted = origin - timedelta(seconds=float(time.min())), time
    for i in np.flatnonzero((steps < 0) | (steps > HOUR))[:1000].tolist():
        before, after = (start + timedelta(seconds=float(time[j])) for j in (i, i + 1))
        usual = float(np.median(np.abs(steps[max(i - 5, 0) : i + 6])))
        is_hour = abs(abs(steps[i] - usual) - HOUR) <= usual / 2 < HOUR / 4
        is_season = before.weekday() == 6 and before.hour < 4 and before.month in (3, 4, 9, 10, 11)
        shift = 0.0
        if origin.tzinfo:
            shift = after.replace(fold=int(steps[i] < 0)).timestamp() - before.timestamp() - steps[i]
        elif is_hour and is_season and steps[i] > 0:
            text = f"The clock skips an hour at {before:%Y-%m-%d %H:%M}, as for summer time. {question}"
            findings.offer(Question("time_zone", text), ask=True)
        elif is_hour and is_season and _overlap(time, values, i + 1):
            shift = HOUR
        if round(shift):
            shifted = np.r_[shifted[: i + 1], shifted[i + 1 :] + round(shift)]
            findings.note(f"The clock changed for summer time on {before:%Y-%m-%d}. The jump was taken out.")
    return shifted


def _overlap(time: Floats, values: Floats, cut: int) -> bool:
    """Whether the rows from `cut` go over the time of those before it again, with other values."""
    early, late = time[:cut], time[cut:]
    again = late[(late >= early.min()) & (late <= early.max())]
    covered = early[(early >= again.min(initial=np.inf)) & (early <= again.max(initial=-np.inf))]
    if len(again) < 4 or len(covered) < 4:
        return False
    pairs = np.nan_to_num(values) * 1j + time
    return bool(np.mean(np.isin(pairs[cut:][np.isin(late, again)], pairs[:cut])) < 0.9)


def refuse_restart(time: Floats, values: Floats) -> None:
    """Sorting two records that each start from zero would shuffle them into one."""
    cuts = np.flatnonzero(time[1:] < time[:-1]) + 1
    if len(cuts) > min(50, len(time) / 8):
        return
    for start, cut, end in zip([0, *cuts[:-1]], cuts, [*cuts[1:], len(time)], strict=True):
        if _overlap(time[start:end], values[start:end], int(cut - start)):
            raise InputError(
                f"Time goes back and starts again at data row {cut + 1:,}, so the file holds more than one "
                "record. Give it one running time, or put each record in a file of its own."
            )


def spread(time: Floats, values: Floats, findings: Findings) -> Floats:
    """Rows that share a stamp because it has lost its seconds are spaced evenly through it."""
    repeats = time[1:] == time[:-1]
    if (
        repeats.sum() < len(time) * 0.4
        or np.mean((values[1:] == values[:-1])[repeats]) > 0.98
        or repeats.all()
    ):
        return time
    stamps, starts, counts = np.unique(time, return_index=True, return_counts=True)
    tick, lag = float(np.diff(stamps).min()), max(int(np.median(counts)), 2)
    if np.nansum(np.abs(values[lag:] - values[:-lag])) < np.nansum(np.abs(np.diff(values))) / 3:
        raise InputError(
            f"Each time has {lag} rows with far different values, as if from several sensors. "
            "Export one sensor, or a column for each."
        )
    place = np.arange(len(time)) - np.repeat(starts, counts)
    counts_in_full = counts.copy()
    counts_in_full[[0, -1]] = np.maximum(counts[[0, -1]], counts[[1, -2]])  # the first and last are partial
    place[: counts[0]] += counts_in_full[0] - counts[0]
    even = time + tick * place / np.repeat(counts_in_full, counts)
    findings.note(f"Times are written only to {tick:g} s, so the rows that share one were spaced evenly.")
    return even - even[0]
