"""From one period of a record to the test that is interpreted."""

from dataclasses import dataclass, replace

import numpy as np

from ml.errors import InputError
from ml.formats.inputs import Inputs
from ml.formats.reading import Gauge
from ml.formats.units import HOUR
from ml.welltest.analysis_result import Adjustments
from ml.welltest.fluid import Fluid, fluid_of
from ml.welltest.periods.record import Record
from ml.welltest.periods.timeline import FEWEST_POINTS, SHUT_INS, Stage, Steps, Timeline, expected_direction
from ml.welltest.well_test import RateHistory, WellTest

MOST_STEPS = 25  # beyond this many, old rates are merged, since each one slows every fit


@dataclass(frozen=True)
class Prepared:
    stage: Stage  # as adjusted
    test: WellTest
    fluid: Fluid


def prepare(
    gauge: Gauge, inputs: Inputs, timeline: Timeline, stage: Stage, adjustments: Adjustments
) -> Prepared:
    record = timeline.record
    stage = _adjusted(stage, record, adjustments)
    period = stage.period
    rows = _rows(record, stage, adjustments)
    pressure = record.pressure[rows]
    start_pressure = pressure[0] if stage.start_pressure is None else stage.start_pressure
    reservoir = float(pressure[-1] if period.kind in SHUT_INS else start_pressure)
    fluid = fluid_of(gauge, inputs, np.r_[start_pressure, pressure], reservoir)
    test = WellTest(
        kind=period.kind,
        start=period.start,
        elapsed=record.time[rows] - period.start,
        pressure=fluid.linear(pressure),
        start_pressure=float(fluid.linear(np.array(start_pressure))),
        history=_history(stage, timeline.measured),
        properties=fluid.properties,
        completion=inputs.completion,
        pressure_in_pa=gauge.unit is not None,
        pressure_is_absolute=not gauge.is_change,
        start_pressure_known=stage.start_pressure is not None,
        assumptions=(*stage.assumptions, *_notes(record, stage), *fluid.assumptions),
    )
    return Prepared(stage, test, fluid)


def _adjusted(stage: Stage, record: Record, adjustments: Adjustments) -> Stage:
    period = stage.period
    start = period.start if adjustments.start is None else adjustments.start
    end = period.end if adjustments.end is None else adjustments.end
    if not (np.isfinite(start) and start < end):
        raise InputError("The period must start before it ends. Move one of its edges.")
    stage = replace(stage, period=replace(period, start=start, end=min(end, float(record.time[-1]))))
    if start == period.start:
        return stage
    if len(stage.steps) > 1 and start <= stage.steps[-2][0]:
        raise InputError(
            f"The period cannot start before the change of rate at {stage.steps[-2][0] / HOUR:.6g} h. "
            "Move it later, or edit the rates."
        )
    seen = start >= record.time[0]
    return replace(
        stage,
        start_pressure=record.pressure_arriving_at(start)
        if seen
        else record.pressure_before_first_row(start),
        steps=(*stage.steps[:-1], (start, stage.steps[-1][1])) if stage.steps else (),
        assumptions=(*stage.assumptions, f"The start was moved by hand from {period.start / HOUR:.6g} h."),
    )


def _rows(record: Record, stage: Stage, adjustments: Adjustments) -> np.ndarray:
    start, end = stage.period.start, stage.period.end
    rows = np.arange(*np.searchsorted(record.time, [start, end], "right"))
    # A reading taken as the valve moves has an elapsed time that is mostly error.
    if len(rows) > 1 and record.time[rows[0]] - start < 0.2 * (record.time[rows[1]] - record.time[rows[0]]):
        rows = rows[1:] if rows[0] and record.time[rows[0] - 1] < start else rows
    for first, last in (*stage.disturbances, *map(sorted, adjustments.excluded)):
        rows = rows[(record.time[rows] < first) | (record.time[rows] > last)]
    if len(rows) < FEWEST_POINTS:
        raise InputError(
            f"Fewer than {FEWEST_POINTS} readings are left in this period. Widen it, or exclude less of it."
        )
    if record.time[rows[-1]] - start < 1.5 * (record.time[rows[0]] - start):
        raise InputError(
            "The readings left in this period all come too long after its start. Move the start."
        )
    return rows


def _history(stage: Stage, measured: bool) -> RateHistory:
    if not stage.steps:
        return RateHistory(np.zeros(1), np.array([-float(expected_direction(stage.period.kind))]), False)
    starts, rates = np.array(_merged(stage.steps)).T
    return RateHistory(starts - stage.period.start, rates, measured)


def _merged(steps: Steps) -> Steps:
    """Rates that are brief beside how long ago they were act as their mean, which keeps the volume."""
    if len(steps) <= MOST_STEPS:
        return steps
    starts, rates = np.array(steps[:-1]).T
    ages = steps[-1][0] - starts
    groups = np.round(np.log(ages / ages[-1]) / np.log(ages[0] / ages[-1]) * (MOST_STEPS - 3))
    groups[-1] = -1  # the last rate sets the size of this period's own step
    firsts = np.flatnonzero(np.diff(groups, prepend=np.inf))
    held = -np.diff(ages, append=0)
    means = np.add.reduceat(rates * held, firsts) / np.add.reduceat(held, firsts)
    return (*zip(starts[firsts].tolist(), means.tolist(), strict=True), steps[-1])


def _notes(record: Record, stage: Stage) -> list[str]:
    period = stage.period
    notes = []
    if not stage.steps and period.kind not in SHUT_INS:
        notes.append(
            "The flow before this period is not known, so it is read as if the well had been at rest."
        )
    if len(stage.steps) > MOST_STEPS:
        notes.append(f"The older of the {len(stage.steps)} rates are merged, keeping their volume.")
    if stage.start_pressure is None:
        notes.append(
            "There is no reading at the start of this period. Skin needs one, or the initial pressure."
        )
    elif period.start < record.time[0] and not record.is_change:
        notes.append(
            "The period began before the first reading. Its starting pressure is not one of the gauge's."
        )
    step = record.step_at(period.start)
    if record.time[0] < period.start and step > 0.005 * (period.end - period.start):
        notes.append(
            f"The readings around the start are {step / 60:.3g} min apart, so its first part is not seen."
        )
    if spikes := np.count_nonzero((record.spikes > period.start) & (record.spikes <= period.end)):
        notes.append(f"{spikes} spike{'s are' if spikes > 1 else ' is'} left out.")
    notes += [f"A brief disturbance at {first / HOUR:.6g} h is left out." for first, _ in stage.disturbances]
    return notes
