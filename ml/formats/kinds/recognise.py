"""Which kind of data a table holds: by its headings, or failing those by how its numbers move."""

import numpy as np

from ml.errors import InputError
from ml.formats.clock import Clock, find_clocks
from ml.formats.columns import Columns, Field
from ml.formats.kinds.drilling import description_field
from ml.formats.kinds.gauge import PRESSURES
from ml.formats.kinds.vibration import likely_axes
from ml.formats.reading import Kind

FEWEST_SAMPLES = 32  # in a waveform that nothing else marks as one


def recognise(columns: Columns) -> Kind:
    has, table, inputs = columns.having, columns.table, columns.findings.inputs
    timing = (find_clocks(columns) or [[]])[0]
    step = _step(columns, timing)
    is_slow = step is not None and step >= 0.5
    if inputs.channels or table.frames:
        return "vibration"
    if has("top") and has("base") and description_field(columns, any_words=True):
        return "intervals"
    drilled = has("rop", "weight_on_bit", "bit_depth", "hookload") or (has("depth") and has("rpm", "torque"))
    if has("axis") and not ((is_slow or (has("depth") and not timing)) and (drilled or has(*PRESSURES))):
        return "vibration"
    if drilled:
        return "drilling"
    if inputs.pressure_column or (has(*PRESSURES) and (timing or not has("depth"))):
        return "gauge"
    if inputs.rate_column or has("rate"):
        return "rates"
    if has("top", "depth") and description_field(columns):
        return "intervals"
    if has("depth") and (table.format.startswith(("LAS", "WITSML")) or has("rpm", "torque")):
        return "drilling"
    values = likely_axes(columns, timing)
    if values and table.sample_rate_hz and not is_slow:
        return "vibration"
    rough = values and len(values[0].sample) >= FEWEST_SAMPLES and _is_rough(columns, values)
    if values and not is_slow and (rough or (step is not None and step < 0.02) or inputs.sample_rate):
        return "vibration"
    if values and timing and not table.of_arrays:
        return "rates" if inputs.rate_unit and not inputs.pressure_unit else "gauge"
    if values and not timing and not table.of_arrays and len(values[0].sample) >= 10 * FEWEST_SAMPLES:
        return "vibration"
    raise InputError(_unknown(columns))


def _unknown(columns: Columns) -> str:
    names = ", ".join(field.name for field in columns.fields[:8])
    return (
        f"The file holds no waveform, pressures, rates, drilling log or lithology in its columns ({names}). "
        "Export it with headings such as Time (h) and Pressure (psia), or Time (s), X, Y and Z."
    )


def _step(columns: Columns, timing: list[Field]) -> float | None:
    """The mean seconds between the first rows, where the file tells."""
    if not timing:
        return 1 / rate if (rate := columns.table.sample_rate_hz) else None
    clock = Clock(columns, timing)
    if clock.is_elapsed and not (clock.stated_unit() or columns.findings.inputs.time_unit):
        return None
    if clock.is_elapsed:
        clock.set_unit("s")
    time = clock.seconds({field.index: field.sample for field in timing})
    time = time[np.isfinite(time)]
    return float(np.ptp(time) / (len(time) - 1)) if len(time) > 1 and np.ptp(time) else None


def _is_rough(columns: Columns, fields: list[Field]) -> bool:
    """A vibration swings widely for its size, and again and again. A pressure does neither."""
    for field in fields[:3]:
        values = columns.measurements(field, field.sample)
        values = values[np.isfinite(values)]
        if len(np.unique(values)) < 8 or np.ptp(values) < 0.02 * np.abs(values).max():
            continue
        if np.sum(np.diff(values > values.mean())) > max(8, len(values) / 100):
            return True
    return False
