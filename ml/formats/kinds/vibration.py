"""Vibration: choose the axes and the rate, and stream the samples to disk."""

import re
from functools import partial
from pathlib import Path

import numpy as np

from ml.errors import InputError
from ml.formats import units
from ml.formats.cells import filled
from ml.formats.clock import Clock, find_clocks
from ml.formats.columns import NULLS, Columns, Field
from ml.formats.reading import Question, Vibration
from ml.formats.resampling import Spool, evenly_sampled
from ml.formats.store import read_frames
from ml.formats.table import Frames
from ml.types import Floats

SLOWEST_HZ, FASTEST_HZ = 8.0, 110_000.0  # of accelerometers
_RATE_IN_TITLE = re.compile(
    r"(?i)(?:sampl\w*[ _]?(?:rate|freq\w*)|\bfs\b|\bodr\b|abtastrate|data rate|采样[频]?率)"
    r"[\s_]*[(\[]?(k?Hz)?[)\]]?[\s:=,;\"]*(\d+(?:,\d{3}(?!\d))?(?:\.\d+)?)[\s,;]*(k?Hz|kS/s)?"
)


def read_vibration(columns: Columns, scratch: Path) -> Vibration:
    findings, table = columns.findings, columns.table
    timing = [] if table.frames else (find_clocks(columns, fast=True) or [[]])[0]
    if table.sample_rate_hz and not findings.inputs.time_column and not columns.having("time"):
        timing = []
    axes = _axes(columns, timing)
    stated = [columns.stated_unit(field, "acceleration") for field in axes]
    scales = np.array([unit.scale if unit and all(stated) else 1 for unit in stated], np.float32)
    for field, unit in zip(axes, stated, strict=True):
        columns.use(field, "axis", unit)
    rate, origin = findings.inputs.sample_rate or (None if timing else _stated_rate(columns)), table.origin
    if table.frames:
        findings.rows = samples = table.frames.count
        read = partial(_read_directly, table.frames, [field.index for field in axes])
    else:
        clock = _clock(columns, timing) if timing else None
        spool = _spool(columns, axes, scales, clock if rate is None else None, scratch)
        path, samples = spool.frames, spool.rows
        if clock and rate is None and samples > 1:
            path, samples, rate = evenly_sampled(spool, findings)
            origin = clock.moment(spool.first) or origin
        read = partial(read_frames, path, len(axes))
    if samples < 2:
        raise InputError("The file holds no waveform: it has fewer than two samples. Export it again.")
    text = "How many samples a second were recorded, in Hz?"
    findings.offer(
        Question("sample_rate", text, chosen=(f"{rate:.10g} Hz",) if rate else ()), ask=rate is None
    )
    findings.sample_rate_hz, findings.duration = rate, samples / rate if rate else None
    vibration = Vibration(
        rate, tuple(f.name for f in axes), samples, read, "m/s2" if all(stated) else None, origin
    )
    for name in _dead_axes(vibration):
        findings.note(f'"{name}" never changes: the sensor is dead or was not connected.')
    return vibration


def likely_axes(columns: Columns, timing: list[Field]) -> list[Field]:
    timed = [field.index for field in timing]
    named, unnamed = (
        [f for f in columns.having(role) if f.index not in timed] for role in ("axis", "unknown")
    )
    if (
        columns.table.sample_rate_hz and len(named) + len(unnamed) <= 3
    ):  # a recorder's every channel is a signal
        return sorted(named + unnamed, key=lambda field: field.index)
    lettered = [field for field in named if _letter(field)]
    if len(lettered) == 3 == len({_letter(field) for field in lettered}):
        return sorted(lettered, key=_letter)
    return named or unnamed


def _letter(field: Field) -> str:
    letter = re.search(r"(?:\b|^a|acc|accel|gf)([xyz])\b", field.heading.words)
    return letter[1] if letter else ""


def _axes(columns: Columns, timing: list[Field]) -> list[Field]:
    likely = likely_axes(columns, timing)
    axes = [columns.named(name) for name in columns.findings.inputs.channels] or likely[:3]
    numbers = [
        f for f in columns.fields if f.content == "numbers" and f.index not in [t.index for t in timing]
    ]
    if not axes:
        raise InputError(
            "The file holds no waveform. Export the accelerometer's samples, a column for each axis."
        )
    if wrong := [field.name for field in axes if field.content != "numbers"]:
        raise InputError(f'The column "{wrong[0]}" holds no samples. Choose other channels.')
    if len({field.index for field in axes}) < len(axes):
        raise InputError("Choose one to three different channels.")
    if len(numbers) > 1:
        text = f"Which of the {len(numbers)} channels are the axes? Choose up to three."
        choices = tuple((field.name, field.name) for field in numbers)
        question = Question(
            "channels", text, choices, multiple=True, chosen=tuple(field.name for field in axes)
        )
        columns.findings.offer(question, ask=len(likely) > 3)
    return axes


def _stated_rate(columns: Columns) -> float | None:
    for line in columns.table.title:
        said = _RATE_IN_TITLE.search(line)
        if not said or not (number := float(said[2].replace(",", ""))):
            continue
        if said[1] or said[3] or not re.match(r"\s*[^\W\d]", line[said.end() :]):  # "10 ms" is a step
            return units.unit(said[1] or said[3] or "Hz", "frequency").to_si(number)
    for field in columns.having("sample_rate"):
        if (number := columns.numbers(field, field.sample)[0]) > 0:
            return float(number)
    return columns.table.sample_rate_hz


def _clock(columns: Columns, timing: list[Field]) -> Clock:
    """Only one unit of time, as a rule, makes the steps those of an accelerometer."""
    clock = Clock(columns, timing, fast=True)
    if clock.is_elapsed and not columns.findings.inputs.sample_rate:
        time = columns.numbers(timing[0], timing[0].sample)
        time = time[np.isfinite(time)]
        step = np.ptp(time) / (len(time) - 1) if len(time) > 1 else 0
        nominal = _stated_rate(columns)
        low, high = (nominal / 2, nominal * 2) if nominal else (SLOWEST_HZ, FASTEST_HZ / 2)
        candidates = [units.unit(name, "time") for name in ("s", "ms", "us", "ns")]
        fitting = [unit for unit in candidates if step and low <= 1 / (step * unit.scale) <= high]
        is_evident = len(fitting) == 1 and (nominal or step != 1)  # steps of one may only count the samples
        clock.set_unit(fitting[0].name if fitting else "s", fitting[0] if is_evident else None)
    return clock


def _spool(columns: Columns, axes: list[Field], scales: Floats, clock: Clock | None, scratch: Path) -> Spool:
    findings, spool = columns.findings, Spool(scratch, len(axes))
    indices = list(dict.fromkeys(field.index for field in [*(clock.fields if clock else []), *axes]))
    for batch in columns.table.batches(indices):
        cells = dict(zip(indices, batch, strict=True))
        frames = (
            np.stack([_samples(columns.numbers(field, cells[field.index])) for field in axes], axis=1)
            * scales
        )
        valued = np.isfinite(frames).any(axis=1)
        if clock:
            time = clock.seconds(cells)
            columns.count_rows(np.isfinite(time), valued, "time", batch[0])
            findings.left_out["No sample: blank, text or a null marker"] += int(
                np.sum(np.isfinite(time) & ~valued)
            )
            kept = np.isfinite(time) & valued
            spool.add_timed(time[kept], frames[kept], findings)
            continue
        if not valued.all():  # with no times, a row of null markers must keep its place
            marked = np.logical_and.reduce([filled(cells[field.index]) for field in axes])
            valued |= marked & (np.arange(len(valued)) < np.flatnonzero(valued).max(initial=0))
        columns.count_rows(valued, valued, "time", batch[0])
        spool.add(frames[valued])
    return spool


def _samples(values: Floats) -> Floats:
    """-999 is a fair reading in raw counts, and a null marker where nothing else comes near it."""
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
