"""Rates that are typed, pasted or kept in a file of their own, put on a gauge's clock."""

import re
from dataclasses import replace
from datetime import datetime, timedelta, timezone
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ml.errors import InputError
from ml.formats import units
from ml.formats.inputs import Inputs, RateChange, parse_inputs, time_zone, written_beside
from ml.formats.read import open_reading
from ml.formats.reading import Gauge, Rates, Reading

_QUANTITY = r"[-+−]?[\d.]+(?:[eE][-+]?\d+)? ?[^\W\d][\w/³]*"
_MOMENT = r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]*(?:Z|[-+]\d\d:\d\d)?)?"
_WRITTEN = re.compile(rf"\s*({_MOMENT}|{_QUANTITY})[\s,;]+({_QUANTITY}|0)\s*")


def parse_rate_table(
    text: str, time_unit: str | None = None, rate_unit: str | None = None, date_order: str | None = None
) -> list[list[str]]:
    """Rates typed or pasted from a spreadsheet, as [["-15.33 h", "174 stb/d"], ...].

    The units given here serve where the text states none.
    """
    lines = [_WRITTEN.fullmatch(line) for line in text.splitlines() if line.strip()]
    if all(lines):
        rows = [list(line.groups()) for line in lines if line]
        parse_inputs({"rates": rows})
        return rows
    with TemporaryDirectory(prefix="wellread-") as folder:
        path = Path(folder, "rates")
        path.write_text(f"{text}\n", "utf-8", errors="replace")
        answers = {"time_unit": time_unit, "rate_unit": rate_unit, "date_order": date_order}
        questions = _read(path, Inputs(kind="rates")).summary.questions
        inputs = parse_inputs({"kind": "rates"} | {q.field: answers.get(q.field) for q in questions})
        reading = _read(path, inputs)
    summary, rates = reading.summary, _rates_of(reading)
    if summary.left_out:
        raise InputError(
            f"Check the rates. {summary.left_out[0].reason}: {summary.left_out[0].rows} of the rows."
        )
    if passed_over := [note for note in summary.notes if note.startswith("Lines that are not data")]:
        raise InputError(f"Give each line a start and a rate. {passed_over[0]}")
    stated = {column.role: column.unit for column in summary.columns}
    clock = units.unit(stated.get("time") or stated.get("duration") or "h", "time")
    flow = units.unit(stated["rate"] or "", "rate")
    if rates.origin:
        starts = [_moment(rates.origin, time).isoformat() for time in rates.time]
    else:
        starts = [f"{clock.from_si(time + rates.first_elapsed):.10g} {clock.name}" for time in rates.time]
    return [
        [start, f"{flow.from_si(rate):.10g} {flow.name}"]
        for start, rate in zip(starts, rates.rate, strict=True)
    ]


def rate_changes(rates: Rates, gauge: Gauge, inputs: Inputs) -> tuple[RateChange, ...]:
    """Each change in a rates file, in seconds from the gauge's first row."""
    if not rates.unit_known:
        raise InputError("The rates file does not state its unit. Choose the rate unit for it.")
    if rates.origin:
        shift = seconds_on_gauge(rates.origin, gauge, inputs)
    else:
        shift = rates.first_elapsed - gauge.first_elapsed
    known = np.isfinite(rates.rate)
    time, rate = rates.time[known], rates.rate[known]
    changes = np.diff(rate, prepend=np.nan) != 0
    time, rate = time[changes], rate[changes]
    if (
        rates.origin and rates.origin.tzinfo is None and inputs.rates_time_zone
    ):  # summer time may start among them
        starts = np.array([seconds_on_gauge(_moment(rates.origin, t), gauge, inputs) for t in time])
    else:
        starts = time + shift
    if len(starts) and starts[0] > gauge.time[-1]:
        raise InputError(
            "The rates start after the gauge's record ends. Check their dates and the date order."
        )
    return tuple(RateChange(float(start), float(value)) for start, value in zip(starts, rate, strict=True))


def seconds_on_gauge(moment: datetime, gauge: Gauge, inputs: Inputs) -> float:
    """When a rate starts, from the gauge's first row. Two clocks that state no zone are taken to agree."""
    if gauge.origin is None:
        raise InputError(
            "The rates have dates, but the gauge file has only elapsed time. "
            "Give each rate's start as a duration from the gauge's first row."
        )
    origin = gauge.origin
    if origin.tzinfo is None and inputs.time_zone:
        origin = origin.replace(tzinfo=time_zone(inputs.time_zone))
    if moment.tzinfo is None and (zone := inputs.rates_time_zone or inputs.time_zone):
        moment = moment.replace(tzinfo=time_zone(zone))
    if origin.tzinfo is None and moment.tzinfo is None:
        return (moment - origin).total_seconds()
    if origin.tzinfo is None:
        raise InputError("The rates have a time zone, but the gauge file has none. Give its time_zone.")
    if moment.tzinfo is None:
        raise InputError(
            "The gauge file has a time zone, but the rates have none. Give their rates_time_zone."
        )
    return moment.timestamp() - origin.timestamp()


def rates_from_file(path: Path, gauge_path: Path, inputs: Inputs) -> tuple[RateChange, ...]:
    """The changes in a `rates_file`. Inputs beside it come first, then those of the gauge file."""
    gauge = _read(gauge_path, inputs).data
    if not isinstance(gauge, Gauge):
        return ()
    if not path.is_file():
        raise InputError(
            f'The rates file "{inputs.rates_file}" is not there. Give its path from the TOML file.'
        )
    try:
        own = replace(written_beside(path), kind="rates")
        if path.samefile(gauge_path) or path.stem == gauge_path.stem:
            own = Inputs(kind="rates")
        shared = ("time_unit", "rate_unit", "rate_column", "date_order", "decimal_mark")
        asked = [
            question.field for question in _read(path, own).summary.questions if question.field in shared
        ]
        own = replace(own, **{field: getattr(inputs, field) for field in asked})
        rates = _rates_of(_read(path, replace(own, time_zone=own.time_zone or inputs.rates_time_zone)))
    except InputError as error:
        raise InputError(f"In {path.name}: {error}") from None
    return rate_changes(rates, gauge, inputs)


def _read(path: Path, inputs: Inputs) -> Reading:
    with open_reading(path, inputs) as reading:
        return reading


def _rates_of(reading: Reading) -> Rates:
    for question in reading.summary.questions:
        raise InputError(f"{question.text} Give the {question.field.replace('_', ' ')} ({question.field}).")
    assert isinstance(reading.data, Rates)
    return reading.data


def _moment(origin: datetime, seconds: float) -> datetime:
    if (offset := origin.utcoffset()) is not None:
        origin = origin.astimezone(timezone(offset))
    return origin + timedelta(seconds=float(seconds))
