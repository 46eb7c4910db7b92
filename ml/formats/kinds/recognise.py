"""Which kind of data a table holds: by its headings, or failing those by how its numbers move."""

import numpy as np

from ml.errors import InputError
from ml.formats.clock import Clock
from ml.formats.columns import Columns, Field
from ml.formats.kinds.axes import likely_axes
from ml.formats.kinds.drilling import CURVES, description_field, range_field
from ml.formats.kinds.gauge import PRESSURES
from ml.formats.reading import Kind
from ml.formats.table import SAMPLE_ROWS
from ml.formats.time_columns import Timing, find_timings, headed_timings

SLOW_STEP = 0.5  # seconds. No vibration is sampled so seldom.
FEWEST_SAMPLES = 32  # in a waveform that nothing else marks as one


def recognise(columns: Columns) -> Kind:
    timing = next(iter(find_timings(columns)), None)
    step = _step(columns, timing)
    kind = _by_headings(columns, timing, step) or _by_values(columns, timing, step)
    if kind is None:
        raise InputError(_unknown(columns))
    return kind


def _by_headings(columns: Columns, timing: Timing | None, step: float | None) -> Kind | None:
    has, table, inputs = columns.having, columns.table, columns.findings.inputs
    by_depth = has("depth") and not timing
    is_slow = by_depth or (step is not None and step >= SLOW_STEP)
    drilled = has("rop", "weight_on_bit", "bit_depth", "hookload") or (has("depth") and has("rpm", "torque"))
    is_schedule = has("rate") and not has(*PRESSURES[:-1]) and len(table.sample[0]) < FEWEST_SAMPLES
    rules: tuple[tuple[Kind, object], ...] = (
        ("vibration", inputs.channels or table.frames),
        ("intervals", has("top") and has("base") and description_field(columns, any_words=True)),
        ("vibration", has("axis") and not (is_slow and (drilled or has(*PRESSURES)))),
        ("drilling", drilled),
        ("gauge", inputs.pressure_column or (has(*PRESSURES) and not by_depth and not is_schedule)),
        ("rates", inputs.rate_column or has("rate")),
        ("intervals", (has("top", "depth") or range_field(columns)) and description_field(columns)),
        ("drilling", has(*CURVES) and table.format in ("LAS", "WITSML")),
    )
    return next((kind for kind, holds in rules if holds), None)


def _by_values(columns: Columns, timing: Timing | None, step: float | None) -> Kind | None:
    table, inputs = columns.table, columns.findings.inputs
    values, rows = likely_axes(columns, timing), len(table.sample[0])
    if not values or len(values) > 2 * rows:
        return None
    if _is_stacked(columns):
        return "intervals"
    if table.format == "WITSML" or (columns.having("depth") and not headed_timings(columns)):
        return None
    if step is None or step < SLOW_STEP:
        is_rough = rows >= (FEWEST_SAMPLES if timing else 5 * FEWEST_SAMPLES) and _is_rough(columns, values)
        if table.sample_rate_hz or inputs.sample_rate or is_rough or (step is not None and step < 0.02):
            return "vibration"
    if table.of_arrays and not (timing and timing.is_elapsed and timing.main.role != "index"):
        return None
    if timing:
        return "rates" if inputs.rate_unit and not inputs.pressure_unit else "gauge"
    return "vibration" if rows >= 10 * FEWEST_SAMPLES else None


def _is_stacked(columns: Columns) -> bool:
    """Each row ends where the next begins, and has words for what lies between."""
    limits = [columns.first_numbers(field) for field in columns.fields if field.content == "numbers"][:2]
    if (
        len(limits) < 2
        or not 1 < len(limits[0]) == len(limits[1])
        or not description_field(columns, any_words=True)
    ):
        return False
    return bool(np.mean(limits[0][1:] == limits[1][:-1]) > 0.7)


def _unknown(columns: Columns) -> str:
    names = ", ".join(field.name for field in columns.fields[:8])
    return (
        f"The table holds no waveform, pressures, rates, drilling log or lithology in its columns ({names}). "
        "Export it with headings such as Time (h) and Pressure (psia), or Time (s), X, Y and Z."
    )


def _step(columns: Columns, timing: Timing | None) -> float | None:
    """The mean seconds between the first rows, where the file tells."""
    if not timing:  # LabVIEW writes a step of 1 where it knows of none
        return 1 / rate if (rate := columns.table.sample_rate_hz) and rate != 1 else None
    clock = Clock(columns, timing)
    if timing.is_elapsed and not (clock.stated_unit() or columns.findings.inputs.time_unit):
        return None
    if timing.is_elapsed:
        clock.set_unit("s")
    time = clock.seconds({field.index: field.sample for field in timing.fields})
    time = time[np.isfinite(time)]
    return float(np.ptp(time) / (len(time) - 1)) if len(time) > 1 and np.ptp(time) else None


def _is_rough(columns: Columns, fields: list[Field]) -> bool:
    """A vibration swings widely for its size, and again and again. A pressure does neither."""
    for field in fields[:8]:
        values = columns.first_numbers(field)
        if len(np.unique(values)) < 8 or np.ptp(values) < 0.02 * np.abs(values).max():
            continue
        if columns.table.of_arrays and len(values) < SAMPLE_ROWS and values.min() >= 0:
            continue  # a short series of scores, counts or levels
        if np.sum(np.diff(values > values.mean())) > max(8, len(values) / 100):
            return True
    return False
