"""Put the rows of a slow record in order of time, once each."""

from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from ml.errors import InputError
from ml.formats import time_repairs
from ml.formats.cells import Cells, Mask, texts
from ml.formats.clock import Clock
from ml.formats.columns import Columns, Field
from ml.formats.findings import Findings
from ml.formats.headings import heading
from ml.formats.reading import Question
from ml.formats.time_columns import Timing, find_timings
from ml.formats.units import Unit
from ml.types import Floats, Integers


@dataclass(frozen=True)
class Timeline:
    rows: Integers  # the rows that have a time, in its order
    time: Floats  # of each of them, from the first; may repeat
    origin: datetime | None
    first_elapsed: float
    unit: Unit | None = None  # of elapsed time


def slow_timings(columns: Columns) -> list[Timing]:
    """The likeliest time, and after dates a column of elapsed time, which may be finer."""
    timings = find_timings(columns)
    dated = bool(timings) and not timings[0].is_elapsed
    return timings[:1] + [timing for timing in timings[1:] if dated and timing.is_elapsed][:1]


def clock_fields(columns: Columns) -> list[Field]:
    """The columns that `read_timeline` needs."""
    return [field for timing in slow_timings(columns) for field in timing.fields]


def read_timeline(columns: Columns, cells: dict[int, Cells], values: Floats) -> Timeline:
    """`values` is the column that matters most: it tells a repeated row from a repeated time."""
    findings, timings = columns.findings, slow_timings(columns)
    if not timings:
        return _evenly_timed(columns, len(values))
    clock, main = Clock(columns, timings[0]), timings[0].main
    if clock.timing.is_elapsed:
        clock.set_unit(_likely_unit(clock.seconds(cells)))
    time = (
        time_repairs.past_midnight(clock.seconds(cells)) if clock.timing.is_elapsed else clock.seconds(cells)
    )
    time[_next_table(columns, cells, np.isnan(time) & np.isnan(values)) :] = np.nan
    if not np.isfinite(time).any():
        raise InputError(f'No time in "{main.name}" can be read. Write them as 2026-03-04 14:30:00.')
    _offer_time_column(columns, main)
    for finer in timings[1:]:
        time = time_repairs.refined(time, columns.numbers(finer.main, cells[finer.main.index]))
    columns.count_rows(np.isfinite(time), np.isfinite(values), "time", cells[main.index])
    rows = np.arange(len(time))
    if not np.all(time[1:] >= time[:-1]):  # some are missing, or out of order
        rows = rows[np.isfinite(time)]
        if clock.moment(0):
            time[rows] = time_repairs.within_dates(time[rows], findings)
        rows = rows[~time_repairs.strays(time[rows], findings)]
        time, values = time[rows], values[rows]
    origin = clock.moment(float(time.min()))
    if origin:
        time = time_repairs.across_clock_changes(time, values, origin, findings)
    if np.any(time[1:] < time[:-1]):
        time_repairs.refuse_restart(time, values)
        is_reversed = np.all(time[1:] <= time[:-1])
        order = np.arange(len(time))[::-1] if is_reversed else np.argsort(time, kind="stable")
        rows, time, values = rows[order], time[order], values[order]
        findings.note("The rows were not in order of time, and were sorted.")
    first = float(time[0])
    time = time_repairs.spread(time - first, values, findings)
    findings.duration = float(time[-1])
    findings.sample_rate_hz = (len(time) - 1) / findings.duration if findings.duration else None
    return Timeline(rows, time, origin, first if clock.unit else 0.0, clock.unit)


def _evenly_timed(columns: Columns, rows: int) -> Timeline:
    """A recorder's waveform states its step, and has no column of times."""
    findings = columns.findings
    if not (rate := findings.inputs.sample_rate or columns.table.sample_rate_hz):
        raise InputError("The file has no column of times. Export it with dates and times, or elapsed time.")
    findings.rows, findings.duration, findings.sample_rate_hz = rows, (rows - 1) / rate, rate
    return Timeline(np.arange(rows), np.arange(rows) / rate, columns.table.origin, 0.0)


def once_each(line: Timeline, values: Floats, what: str, findings: Findings, last: bool = False) -> Timeline:
    """The rows that have a value, and of those at one time the first, or the `last`."""
    if np.isfinite(values).all() and np.all(line.time[1:] > line.time[:-1]):
        return line
    valued = np.isfinite(values)[line.rows]
    findings.left_out[f"No {what}: blank, text or a null marker"] += int((~valued).sum())
    rows, time = line.rows[valued], line.time[valued]
    fresh = np.diff(time, append=np.inf) > 0 if last else np.diff(time, prepend=-np.inf) > 0
    findings.left_out["The same time as another row"] += int((~fresh).sum())
    return replace(line, rows=rows[fresh], time=time[fresh])


def _next_table(columns: Columns, cells: dict[int, Cells], wordy: Mask) -> int:
    """The row of other headings, such as a list of rates under the pressures, at which this table ends."""
    for row in np.flatnonzero(wordy)[:500]:
        found = {index: heading(texts(column[row : row + 1])[0]) for index, column in cells.items()}
        own = {index: columns.fields[index].heading for index in cells}
        is_heading = any(said.role == own[index].role == "time" for index, said in found.items())
        differs = [
            (said.role, said.unit_text or own[i].unit_text) != (own[i].role, own[i].unit_text)
            for i, said in found.items()
            if said.role != "unknown" and own[i].role != "unknown"
        ]
        if is_heading and len(differs) > 1 and any(differs):
            columns.findings.note("A second table, with other headings, follows the first. It was not read.")
            return int(row)
    return len(wordy)


def seconds_on(line: Timeline, columns: Columns, timing: Timing, cells: dict[int, Cells]) -> Floats:
    """The times in other columns of the same table, from the start of `line`."""
    clock = Clock(Columns(columns.table, Findings(columns.findings.inputs)), timing)
    if timing.is_elapsed:
        clock.unit = clock.stated_unit() or line.unit
    time = clock.seconds(cells)
    midnight = clock.moment(0)
    if midnight and line.origin and (midnight.tzinfo is None) == (line.origin.tzinfo is None):
        return time + (midnight - line.origin).total_seconds()
    if not (clock.unit and line.unit):
        raise InputError(
            f'The times in "{timing.main.name}" are not written as the others are. Write them alike.'
        )
    return time - line.first_elapsed


def _offer_time_column(columns: Columns, chosen: Field) -> None:
    """With no headings, a count of the rows may be the time itself, or may only stand before it."""
    timings = find_timings(columns)
    rivals = [timing.main for timing in timings] + columns.having("unknown") + columns.having("time")
    choices = tuple((name, name) for name in dict.fromkeys(field.name for field in rivals))
    is_open = chosen.role == "unknown" and chosen.content == "numbers" and len(timings) > 1
    if len(choices) > 1:
        question = Question("time_column", "Which column is the time?", choices, chosen=(chosen.name,))
        columns.findings.offer(question, is_open)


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
