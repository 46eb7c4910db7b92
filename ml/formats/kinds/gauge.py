"""Gauge pressures and rate histories."""

import re
from dataclasses import replace

import numpy as np

from ml.errors import InputError
from ml.formats import units
from ml.formats.cells import Cells, is_text, matches
from ml.formats.columns import Columns, Field
from ml.formats.reading import Gauge, Rates
from ml.formats.table import SAMPLE_ROWS
from ml.formats.time_columns import Timing, timing_of
from ml.formats.timeline import Timeline, clock_fields, once_each, read_timeline, seconds_on, slow_timings
from ml.formats.units import Unit
from ml.types import Floats

PRESSURES = ("pressure", "level", "pressure_change", "drawdown", "water_depth", "surface_pressure")
_CHANGES = ("pressure_change", "drawdown")
_RELATIVE = r"(?i)(?:[)\]] ?|pres\w* (?:type|mode|reference)\W+)(?:gauge|relative)\W*$"
_DOWNHOLE = r"bh|bottom|down ?hole|\bdh|^p ?w[sf]|заб|fondo"


def read_gauge(columns: Columns) -> Gauge:
    findings, timing = columns.findings, clock_fields(columns)
    field, rate_field, rate_timing = _pressure_field(columns, timing), None, None
    if columns.having("rate") or findings.inputs.rate_column:
        rate_field = _rate_field(columns, columns.having("rate"))
        rate_timing = _own_timing(columns, field, rate_field)
    cells = columns.load(
        [*timing, field, *filter(None, [rate_field]), *(rate_timing.fields if rate_timing else [])]
    )
    values = columns.measurements(field, cells[field.index])
    if field.role == "pressure":
        _drop_zeros(values)
    every_row = read_timeline(columns, cells, values)
    line = once_each(every_row, values, "pressure", findings)
    if len(line.rows) < 2:
        raise InputError(
            f'The column "{field.name}" holds fewer than two pressures. Export the whole record.'
        )
    time, values, is_change = line.time, values[line.rows], field.role in _CHANGES
    unit = findings.unit("pressure_unit", "pressure", field.heading, _stated_unit(columns, field))
    columns.use(field, "pressure_change" if is_change else "pressure", unit)
    if field.role == "water_depth":  # the water's pressure falls as its surface gets deeper
        values = values.max() - values
    if unit:
        values = values * unit.scale if is_change else unit.to_si(values)
    rates = _rate_column(columns, rate_field, cells, every_row, rate_timing) if rate_field else None
    gauge = Gauge(
        time, values, unit.name if unit else None, line.origin, is_change, rates, line.first_elapsed
    )
    return _from_no_change(gauge) if is_change else gauge


def read_rates(columns: Columns) -> Rates:
    timing, durations = clock_fields(columns), columns.having("duration")
    likely = columns.having("rate") or [
        field for field in columns.having("unknown") if not _among(field, timing)
    ]
    if not likely and not columns.findings.inputs.rate_column:
        raise InputError("The file has no column of rates. Head one Rate, with its unit.")
    field = _rate_field(columns, likely)
    if durations and not timing:
        return _from_durations(columns, durations[0], field)
    ends = [timing_of(columns, f) for f in columns.fields if f.role == "end_time" and f.content != "nothing"]
    ends = ends if len(ends) == 1 else []
    cells = columns.load([*timing, field, *(end.main for end in ends)])
    values = _rate_values(columns, field, cells[field.index])
    line = once_each(read_timeline(columns, cells, values), values, "rate", columns.findings, last=True)
    if not len(line.rows):
        raise InputError(f'The column "{field.name}" holds no rates. Export the file again.')
    time, values = line.time, values[line.rows]
    for end in ends:  # the well is shut in from the end of one period, unless the next has begun
        stops = seconds_on(line, columns, end, cells)[line.rows]
        stops = stops[(stops > time) & (stops < np.r_[time[1:] - 61, np.inf])]
        time, values = _changes(np.r_[stops, time], np.r_[np.zeros(len(stops)), values])
    return _rates(columns, field, time, values, line)


def _drop_zeros(pressures: Floats) -> None:
    """A gauge that misses a reading often writes 0. In the first row it may be a pressure change."""
    zero = pressures == 0
    if zero[1:].any() and len(others := pressures[~zero & np.isfinite(pressures)]) > zero.sum():
        pressures[zero & (others.min() > others.max() / 4)] = np.nan


def _rate_values(columns: Columns, field: Field, cells: Cells) -> Floats:
    values = columns.measurements(field, cells)
    if is_text(cells) and np.isnan(values).any():
        values[matches(cells, r"(?i)^\s*(well )?(shut[- ]?(in|down)?|closed|s/?i|off)\s*$")] = 0
    return values


def _among(field: Field, fields: list[Field]) -> bool:
    return any(field.index == other.index for other in fields)


def _pressure_field(columns: Columns, timing: list[Field]) -> Field:
    numbers = [f for f in columns.fields if f.content == "numbers" and not _among(f, timing)]
    likely = columns.having(*PRESSURES) or columns.varying(
        [field for field in numbers if field.role == "unknown"]
    )
    if not likely and not columns.findings.inputs.pressure_column:
        raise InputError("The file has no column of pressures. Head one Pressure, with its unit.")
    likely = [field for field in likely if len(columns.first_numbers(field))] or likely
    if any(field.heading.unit("pressure") for field in likely):  # then not the one in Hz, counts or psi2
        likely = [field for field in likely if field.heading.unit("pressure") or not _is_derived(field)]
    likely = [field for field in likely if field.heading.says(_DOWNHOLE)] or likely
    if likely and likely[0].role in _CHANGES:  # a log-log export heads the derivative like the change itself
        twins = [field for field in likely[1:] if field.heading.words == likely[0].heading.words]
        for twin in twins:
            columns.use(twin, "derivative", twin.heading.unit("pressure"))
        likely = [field for field in likely if not _among(field, twins)]
    return columns.choose("pressure_column", "Which column is the pressure to interpret?", likely, numbers)


def _is_derived(field: Field) -> bool:
    return re.search(r"(?i)hz|counts?|raw|mv|ma\b|[2²]|/", field.heading.unit_text) is not None


def _stated_unit(columns: Columns, field: Field) -> Unit | None:
    if unit := columns.stated_unit(field, "pressure"):
        is_relative = field.heading.says(r"\b(rel|relative|gage|vented)\b|uberdruck|изб") or any(
            re.search(_RELATIVE, text) for text in (field.name, *columns.table.title)
        )
        return (is_relative and units.find(f"{unit.name}g", "pressure")) or unit
    length = columns.stated_unit(field, "length")
    return units.find(f"{length.name}H2O", "pressure") if length else None


def _from_no_change(gauge: Gauge) -> Gauge:
    """A pressure change is zero at zero elapsed time, a row that log-log exports leave out."""
    if gauge.first_elapsed <= 0 or gauge.pressure[0] == 0 or gauge.rates:
        return gauge
    time = np.r_[0.0, gauge.time + gauge.first_elapsed]
    return replace(gauge, time=time, pressure=np.r_[0.0, gauge.pressure], first_elapsed=0.0)


def _rate_field(columns: Columns, likely: list[Field]) -> Field:
    is_whole = len(columns.fields[0].sample) < SAMPLE_ROWS / 2  # else a rate may start further down
    flowing = [field for field in likely if columns.first_numbers(field).any() or not is_whole]
    return columns.choose(
        "rate_column", "Which column is the rate of the tested fluid?", flowing or likely, likely
    )


def _own_timing(columns: Columns, pressure: Field, rate: Field) -> Timing | None:
    """A list of rates that stands beside the pressures, with times of its own between the two."""
    first = slow_timings(columns)[:1]
    between = columns.fields[pressure.index + 1 : rate.index]
    times = [
        f
        for f in between
        if f.role == "time" and f.content in ("numbers", "stamps") and not any(t.uses(f) for t in first)
    ]
    if len(times) > 1 and times[0].content == times[1].content == "stamps":
        return Timing(times[0], clock=times[1])
    return timing_of(columns, times[0]) if times else None


def _rate_column(
    columns: Columns, field: Field, cells: dict[int, Cells], line: Timeline, timing: Timing | None
) -> Rates | None:
    """A blank or a null marker is no change of rate."""
    values = _rate_values(columns, field, cells[field.index])
    time, values = (
        (seconds_on(line, columns, timing, cells), values) if timing else (line.time, values[line.rows])
    )
    time, values = _changes(time, values)
    if len(values) == 1 and not timing:
        columns.findings.note(
            f'"{field.name}" has a value in one row only, so it is not read as a rate history.'
        )
        return None
    return _rates(columns, field, time, values, line) if values.any() else None


def _changes(time: Floats, values: Floats) -> tuple[Floats, Floats]:
    """The known rates in order, and of those at one time the last."""
    known = np.flatnonzero(np.isfinite(time) & np.isfinite(values))
    known = known[np.argsort(time[known], kind="stable")]
    known = known[np.diff(time[known], append=np.inf) > 0]
    return time[known], values[known]


def _from_durations(columns: Columns, duration: Field, field: Field) -> Rates:
    """Each row is a period and its length, as well-test programs list them."""
    findings, cells = columns.findings, columns.load([duration, field])
    lengths = columns.measurements(duration, cells[duration.index])
    values = _rate_values(columns, field, cells[field.index])
    columns.count_rows(lengths >= 0, np.isfinite(values), "duration", cells[duration.index])
    unit = findings.unit("time_unit", "time", duration.heading, columns.stated_unit(duration, "time"))
    columns.use(duration, "duration", unit)
    ends = np.cumsum(np.where(lengths > 0, lengths, 0)) * (unit.scale if unit else units.HOUR)
    kept = (lengths > 0) & np.isfinite(values)
    findings.left_out["No rate, or no length"] += int(np.sum((lengths >= 0) & ~kept))
    if not kept.any():
        raise InputError("No row has both a duration and a rate. Export the file again.")
    findings.duration = float(ends[-1])
    starts = np.r_[0.0, ends[:-1]]
    return _rates(
        columns, field, starts[kept], values[kept], Timeline(np.flatnonzero(kept), starts, None, 0.0)
    )


def _rates(columns: Columns, field: Field, time: Floats, values: Floats, line: Timeline) -> Rates:
    stated, superseded = columns.stated_unit(field, "rate"), bool(columns.findings.inputs.rates)
    unit = columns.findings.unit("rate_unit", "rate", field.heading, stated, ask=not superseded)
    columns.use(field, "rate", unit)
    if field.heading.says(r"inj|inyec|приемист|закач|注入") and values.min() >= 0:
        values = 0.0 - values
        columns.findings.note(f'"{field.name}" is injection, so its rates count as negative.')
    return Rates(
        time, unit.to_si(values) if unit else values, unit is not None, line.origin, line.first_elapsed
    )
