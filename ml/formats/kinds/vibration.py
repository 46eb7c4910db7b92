"""Vibration: find the rate, and stream the samples to disk."""

import re
from functools import partial
from pathlib import Path

import numpy as np

from ml.errors import InputError
from ml.formats import units
from ml.formats.cells import Cells, Mask, from_texts, is_text, matches
from ml.formats.clock import Clock
from ml.formats.columns import NULLS, Columns, Field
from ml.formats.kinds.axes import choose_axes
from ml.formats.kinds.drilling import DepthTrack
from ml.formats.numbers import NUMBER, shown_mark, to_numbers
from ml.formats.reading import Question, Vibration
from ml.formats.resampling import Spool, evenly_sampled
from ml.formats.store import read_frames
from ml.formats.table import Frames
from ml.formats.time_columns import Timing, find_timings
from ml.types import Floats

SLOWEST_HZ, FASTEST_HZ = 8.0, 55_000.0  # of accelerometers
_RATE_IN_TITLE = re.compile(
    r"(?i)(?:sampl\w*[ _]?(?:rate|freq\w*)|\bfs\b|\bodr\b|abtastrate|(?:data|update) rate|采样[频]?率)"
    r"[\s_]*[(\[]?(k?Hz)?[)\]]?[\s:=,;\"]*(?=\d)"
    rf"({NUMBER.pattern})[\s,;]*(k?Hz|kS/s)?"
)


def read_vibration(columns: Columns, scratch: Path) -> Vibration:
    findings, table, timing = columns.findings, columns.table, _timing(columns)
    axes = choose_axes(columns, timing)
    stated = [columns.stated_unit(field, "acceleration") for field in axes]
    scales = np.array([unit.scale if unit and all(stated) else 1 for unit in stated], np.float32)
    for field, unit in zip(axes, stated, strict=True):
        columns.use(field, "axis", unit)
    clock = _clock(columns, timing) if timing and not findings.inputs.sample_rate else None
    rate = findings.inputs.sample_rate or (None if clock else _stated_rate(columns))
    origin, depth = table.origin, None
    if table.frames:
        findings.rows = samples = table.frames.count
        read = partial(_read_directly, table.frames, [field.index for field in axes])
    else:
        spool, track = Spool(scratch, len(axes)), DepthTrack(columns)
        _stream(columns, axes, scales, clock or rate, spool, track)
        path, samples = spool.frames, spool.rows
        if clock and samples > 1:
            path, samples, rate = evenly_sampled(spool, findings)
            origin, nominal = clock.moment(spool.first) or origin, _stated_rate(columns)
            if rate and nominal and abs(nominal / rate - 1) * samples < 0.5:  # the times are only rounded
                rate = nominal
        read, depth = (
            partial(read_frames, path, len(axes)),
            track.drilling(spool.first if clock else 0.0, origin),
        )
    if samples < 2:
        raise InputError("The file holds no waveform: it has fewer than two samples. Export it again.")
    text, chosen = "What is the sample rate, in Hz?", (f"{rate:.10g} Hz",) if rate else ()
    findings.offer(Question("sample_rate", text, chosen=chosen), ask=rate is None)
    findings.sample_rate_hz, findings.duration = rate, samples / rate if rate else None
    names = tuple(field.name for field in axes)
    vibration = Vibration(rate, names, samples, read, "m/s2" if all(stated) else None, origin, depth)
    for name in _dead_axes(vibration):
        findings.note(f'"{name}" never changes: the sensor is dead or was not connected.')
    return vibration


def _timing(columns: Columns) -> Timing | None:
    """A recorder that states its rate has no column of times, unless one is headed so."""
    table, is_headed = columns.table, columns.findings.inputs.time_column or columns.having("time")
    if table.frames or (table.sample_rate_hz and not is_headed):
        return None
    timing = next(iter(find_timings(columns, fast=True)), None)
    if timing and table.sample_rate_hz and table.format == "LabVIEW LVM":  # each segment may start from zero
        times = columns.first_numbers(timing.main)
        return None if np.any(np.diff(times) < 0) else timing
    return timing


def _stated_rate(columns: Columns) -> float | None:
    for line in columns.table.title:
        for said in _RATE_IN_TITLE.finditer(line):
            written = from_texts([said[2]])
            number = float(to_numbers(written, shown_mark(written) or columns.mark or "point")[0])
            is_rate = said[1] or said[3] or not re.match(r"\s*[^\W\d]", line[said.end() :])  # not "10 ms"
            if is_rate and number > 0:
                return units.unit(said[1] or said[3] or "Hz", "frequency").to_si(number)
    for field in columns.having("sample_rate"):
        if (number := columns.numbers(field, field.sample)[0]) > 0:
            return float(number)
    rate = columns.table.sample_rate_hz
    return None if rate == 1 else rate  # LabVIEW writes a step of 1 where it knows of none


def _clock(columns: Columns, timing: Timing) -> Clock | None:
    """Only one unit of time, as a rule, makes the steps those of an accelerometer."""
    clock = Clock(columns, timing)
    if not timing.is_elapsed:
        return clock
    steps, nominal = np.abs(np.diff(columns.first_numbers(timing.main))), _stated_rate(columns)
    step = np.minimum(steps, np.quantile(steps, 0.99)).mean() if len(steps) else 0  # gaps aside
    low, high = (nominal / 2, nominal * 2) if nominal else (SLOWEST_HZ, FASTEST_HZ)
    candidates = [units.unit(name, "time") for name in ("s", "ms", "us", "ns")]
    fitting = [unit for unit in candidates if step and low <= 1 / (step * unit.scale) <= high]
    if nominal and not (fitting or clock.stated_unit() or columns.findings.inputs.time_unit):
        return None  # the column counts ticks of some other length
    is_evident = len(fitting) == 1 and (nominal or step != 1)  # steps of one may only count the samples
    clock.set_unit(fitting[0].name if fitting else "s", fitting[0] if is_evident else None)
    return clock


def _stream(
    columns: Columns,
    axes: list[Field],
    scales: Floats,
    pace: Clock | float | None,
    spool: Spool,
    track: DepthTrack,
) -> None:
    """`pace` is the clock that times each row, or else the sample rate if it is known."""
    findings, spoilt = columns.findings, 0
    fields = [*(pace.timing.fields if isinstance(pace, Clock) else []), *axes, *track.fields.values()]
    indices = list(dict.fromkeys(field.index for field in fields))
    for batch in columns.table.batches(indices):
        cells = dict(zip(indices, batch, strict=True))
        signal = np.array([_samples(columns.numbers(field, cells[field.index])) for field in axes])
        frames, valued = (signal * scales[:, None]).T, np.isfinite(signal).any(axis=0)
        spoilt += int(np.count_nonzero(np.isnan(signal) & valued))
        if isinstance(pace, Clock):
            time = spool.running(pace.seconds(cells))
            timed = np.isfinite(time)
            columns.count_rows(timed, valued, "time", batch[0])
            findings.left_out["No sample: blank, text or a null marker"] += int(np.sum(timed & ~valued))
            kept = slice(None) if (timed & valued).all() else timed & valued
            spool.add_timed(time[kept], frames[kept], findings)
            track.add(time, cells)
            continue
        placed = valued if valued.all() else valued | _is_marked(batch[0])  # a null keeps its place
        spoilt += len(axes) * int(np.sum(placed & ~valued))
        columns.count_rows(placed, valued, "time", batch[0])
        if pace and track.fields:
            track.add(np.where(placed, spool.rows + np.cumsum(placed) - 1, np.nan) / pace, cells)
        spool.add(frames if placed.all() else frames[placed])
    if spoilt:
        findings.note(f"Samples that are blank, text or null markers were left empty: {spoilt:,}.")


def _is_marked(cells: Cells) -> Mask:
    pattern = r"(?i)^\s*(-?(nan|inf|9+[.,]?\d*)|n/?a|null|#\S+[!?a])\s*$"
    return matches(cells, pattern) if is_text(cells) else np.ones(len(cells), bool)


def _samples(values: Floats) -> Floats:
    """-999 is a fair reading in raw counts, and a null marker where nothing else comes near it."""
    if not np.any(values <= max(NULLS)):
        return values.astype(np.float32)
    suspect = np.isin(values, NULLS)
    for marker in np.unique(values[suspect]):
        others = values[~suspect & np.isfinite(values)]
        if len(others) and np.abs(others - marker).min() > max(np.ptp(others), abs(marker) / 2):
            values[values == marker] = np.nan
    return values.astype(np.float32)


def _read_directly(frames: Frames, channels: list[int], start: int, stop: int) -> Floats:
    start, stop = min(max(start, 0), frames.count), min(stop, frames.count)
    pieces = range(start, max(stop, start + 1), 1 << 18)  # so that the channels not chosen take little room
    return np.hstack([frames.read(at, max(min(at + (1 << 18), stop), at))[channels] for at in pieces])


def _dead_axes(vibration: Vibration) -> list[str]:
    """Stops at the first sign of life, which is at once in a sound log."""
    low, high = np.full(len(vibration.axes), np.inf), np.full(len(vibration.axes), -np.inf)
    for start in range(0, vibration.samples, 1 << 17):
        piece = vibration.read(start, start + (1 << 17))
        low, high = np.fmin(low, np.fmin.reduce(piece, axis=1)), np.fmax(high, np.fmax.reduce(piece, axis=1))
        if np.all(high > low):
            break
    return [name for name, alive in zip(vibration.axes, high > low, strict=True) if not alive]
