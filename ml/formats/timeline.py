"""Put the rows of a slow record in order of time, once each."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np

from ml.errors import InputError
from ml.formats import units
from ml.formats.cells import Cells
from ml.formats.clock import Clock, find_clocks
from ml.formats.columns import Columns, Field
from ml.formats.findings import Findings
from ml.formats.reading import Question
from ml.formats.units import HOUR
from ml.types import Floats, Integers


@dataclass(frozen=True)
class Timeline:
    rows: Integers  # the rows that have a time, in its order
    time: Floats  # of each of them, from the first; may repeat
    origin: datetime | None
    first_elapsed: float


def clock_fields(columns: Columns) -> list[Field]:
    """The columns that `read_timeline` needs."""
    return [field for option in _options(columns) for field in option]


def _options(columns: Columns) -> list[list[Field]]:
    """The likeliest time, and after dates a column of elapsed time, which may be finer."""
    options = find_clocks(columns)
    dated = bool(options) and options[0][0].content == "stamps"
    return options[:1] + [option for option in options[1:] if dated and option[0].content == "numbers"][:1]


def read_timeline(columns: Columns, cells: dict[int, Cells], values: Floats) -> Timeline:
    """`values` is the column that matters most: it tells a repeated row from a repeated time."""
    findings, options = columns.findings, _options(columns)
    if not options:
        raise InputError("The file has no column of times. Export it with dates and times, or elapsed time.")
    clock = Clock(columns, options[0])
    if clock.is_elapsed:
        clock.set_unit(_likely_unit(clock.seconds(cells)))
    time = clock.seconds(cells)
    if not np.isfinite(time).any():
        raise InputError(f'No time in "{options[0][0].name}" can be read. Write them as 2026-03-04 14:30:00.')
    _offer_time_column(columns, options[0][0])
    if options[1:]:
        time = _refined(time, columns.numbers(options[1][0], cells[options[1][0].index]))
    columns.count_rows(np.isfinite(time), np.isfinite(values), "time", cells[options[0][0].index])
    rows = np.flatnonzero(np.isfinite(time))
    rows = rows[~_strays(time[rows], findings)]
    time = time[rows]
    origin = clock.moment(float(time.min()))
    if origin:
        time = _across_clock_changes(time, values[rows], origin, findings)
    if np.any(time[1:] < time[:-1]):
        _refuse_restart(time, values[rows], findings)
        order = np.argsort(time, kind="stable")
        rows, time = (rows[::-1], time[::-1]) if np.all(time[1:] <= time[:-1]) else (rows[order], time[order])
        findings.note("The rows were not in order of time, and were sorted.")
    first = float(time[0])
    time = _spread(time - first, values[rows], findings)
    findings.duration = float(time[-1])
    findings.sample_rate_hz = (len(time) - 1) / findings.duration if findings.duration else None
    return Timeline(rows, time, origin, first if clock.is_elapsed else 0.0)


def once_each(line: Timeline, values: Floats, what: str, findings: Findings, last: bool = False) -> Timeline:
    """The rows that have a value, and of those at one time the first, or the `last`."""
    valued = np.isfinite(values[line.rows])
    findings.left_out[f"No {what}: blank, text or a null marker"] += int((~valued).sum())
    rows, time = line.rows[valued], line.time[valued]
    fresh = np.diff(time, append=np.inf) > 0 if last else np.diff(time, prepend=-np.inf) > 0
    findings.left_out["The same time as another row"] += int((~fresh).sum())
    return Timeline(rows[fresh], time[fresh], line.origin, line.first_elapsed)


def _offer_time_column(columns: Columns, chosen: Field) -> None:
    names = [
        f.name
        for f in columns.fields
        if f.content == "stamps" or (f.role in ("time", "unknown") and f.content == "numbers")
    ]
    if len(names) > 1:
        choices = tuple((name, name) for name in names)
        columns.findings.offer(
            Question("time_column", "Which column is the time?", choices, chosen=(chosen.name,))
        )


def _likely_unit(elapsed: Floats) -> str:
    """A stand-in until the user answers. Tests last hours to weeks, and whole numbers are seldom hours."""
    known = elapsed[np.isfinite(elapsed)]
    return (
        "s"
        if len(known)
        and np.ptp(known) > 2000
        and np.median(np.abs(np.diff(known))) >= 0.5
        and np.all(known * 2 % 1 == 0)
        else "h"
    )


def _refined(time: Floats, elapsed: Floats) -> Floats:
    """Elapsed time in place of stamps that have lost their seconds, if the two agree."""
    both = np.isfinite(time) & np.isfinite(elapsed)
    stamped, ran = time[both], elapsed[both]
    if both.sum() < 0.9 * np.isfinite(time).sum() or np.sum(np.diff(ran) > 0) <= np.sum(np.diff(stamped) > 0):
        return time
    tick = np.diff(np.unique(stamped)).min(initial=units.DAY)
    for unit in (units.unit(name, "time") for name in ("h", "min", "s", "d", "ms")):
        fine = stamped[0] + (elapsed - ran[0]) * unit.scale
        if np.ptp(stamped) > 2 * tick and np.abs(fine[both] - stamped).max() <= 1.01 * tick:
            return fine
    return time


def _strays(time: Floats, findings: Findings) -> np.ndarray:
    """Single rows whose time lies far outside the record, as when a logger's clock falters."""
    stray = np.zeros(len(time), bool)
    back = np.flatnonzero(time[1:] < time[:-1])
    if 0 < len(back) < len(time) / 10:
        suspects = np.union1d(back, back + 1)
        rest = np.delete(time, suspects)
        stray[suspects] = np.abs(time[suspects] - (rest.min() + rest.max()) / 2) > 3 * np.ptp(rest)
    findings.left_out["A time far from all the others"] += int(stray.sum())
    return stray


def _across_clock_changes(time: Floats, values: Floats, origin: datetime, findings: Findings) -> Floats:
    """Take out the hour by which a local clock jumps in spring and autumn."""
    question = Question("time_zone", "Which time zone is the file's clock in, such as Europe/Oslo or +02:00?")
    findings.offer(question)
    if origin.tzinfo is not None and origin.tzinfo.utcoffset(None) is not None:  # a fixed offset
        return time
    steps, start = np.diff(time), origin.replace(tzinfo=None) - timedelta(seconds=float(time.min()))
    shifts = np.zeros(len(time))
    for i in np.flatnonzero((steps < 0) | (steps > HOUR))[:1000] if np.mean(steps < 0) < 0.1 else ():
        before, after = (start + timedelta(seconds=float(time[j])) for j in (i, i + 1))
        usual = float(np.median(np.abs(steps[max(i - 5, 0) : i + 6])))
        if origin.tzinfo:
            change = origin.tzinfo.utcoffset(after.replace(fold=int(steps[i] < 0))) - origin.tzinfo.utcoffset(
                before
            )  # type: ignore[operator]
            shifts[i + 1] = -change.total_seconds()
        elif (
            before.weekday() == 6
            and before.hour < 4
            and abs(abs(steps[i] - usual) - HOUR) <= usual / 2 < HOUR / 4
        ):
            if steps[i] < 0 and before.month in (3, 4, 10, 11) and _overlap(time, values, i + 1):
                shifts[i + 1] = HOUR
            elif steps[i] > 0 and before.month in (3, 4, 9, 10):
                text = (
                    f"The clock skips an hour at {before:%Y-%m-%d %H:%M}, as for summer time. {question.text}"
                )
                findings.offer(Question("time_zone", text), ask=True)
        if shifts[i + 1]:
            findings.note(f"The clock changed for summer time on {before:%Y-%m-%d}. The jump was taken out.")
    return time + np.cumsum(shifts) if shifts.any() else time


def _overlap(time: Floats, values: Floats, cut: int) -> bool:
    """Whether the rows from `cut` go over the time of those before it again, with other values."""
    early, late = time[:cut], time[cut:]
    again = late[(late >= early.min()) & (late <= early.max())]
    covered = early[(early >= again.min(initial=np.inf)) & (early <= again.max(initial=-np.inf))]
    if len(again) < 4 or len(covered) < 4:
        return False
    pairs = np.nan_to_num(values) * 1j + time
    return bool(np.mean(np.isin(pairs[cut:][np.isin(late, again)], pairs[:cut])) < 0.9)


def _refuse_restart(time: Floats, values: Floats, findings: Findings) -> None:
    """Sorting two records that each start from zero would shuffle them into one."""
    cuts = np.flatnonzero(time[1:] < time[:-1]) + 1
    if len(cuts) > min(50, len(time) / 8):
        return
    for start, cut, end in zip([0, *cuts[:-1]], cuts, [*cuts[1:], len(time)], strict=True):
        if _overlap(time[start:end], values[start:end], cut - start):
            raise InputError(
                f"Time goes back and starts again at data row {cut + 1:,}, so the file holds more than one "
                "record. Give it one running time, or put each record in a file of its own."
            )


def _spread(time: Floats, values: Floats, findings: Findings) -> Floats:
    """Rows that share a stamp because it has lost its seconds are spaced evenly through it."""
    repeats = time[1:] == time[:-1]
    if (
        repeats.sum() < len(time) * 0.4
        or np.mean((values[1:] == values[:-1])[repeats]) > 0.98
        or repeats.all()
    ):
        return time
    stamps, starts, counts = np.unique(time, return_index=True, return_counts=True)
    tick = float(np.diff(stamps).min())
    place = np.arange(len(time)) - np.repeat(starts, counts)
    counts_in_full = counts.copy()
    counts_in_full[[0, -1]] = np.maximum(counts[[0, -1]], counts[[1, -2]])  # the first and last are partial
    place[: counts[0]] += counts_in_full[0] - counts[0]
    spread = time + tick * place / np.repeat(counts_in_full, counts)
    findings.note(f"Times are written only to {tick:g} s, so the rows that share one were spaced evenly.")
    return spread - spread[0]
