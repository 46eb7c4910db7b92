"""Rates that are typed, pasted or kept in a file of their own."""

import re
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ml.errors import InputError
from ml.formats import units
from ml.formats.grid import value_columns
from ml.formats.inputs import Inputs, RateChange, parse_inputs, written_beside
from ml.formats.rate_clock import moment_after, rate_changes, seconds_on_gauge
from ml.formats.read import open_reading
from ml.formats.reading import Gauge, Rates, Reading

__all__ = ["parse_rate_table", "rate_changes", "rates_from_file", "seconds_on_gauge"]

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
    if sum(bool(value_columns(re.split(r"[\s,;]", line))) for line in text.splitlines()) > summary.rows:
        raise InputError(
            'Give each line a start and a rate, such as "-15 h, 174 stb/d", and no other numbers.'
        )
    stated = {column.role: column.unit for column in summary.columns}
    clock = units.unit(stated.get("time") or stated.get("duration") or "h", "time")
    flow = units.unit(stated["rate"] or "", "rate")
    if rates.origin:
        starts = [moment_after(rates.origin, time).isoformat() for time in rates.time]
    else:
        starts = [f"{clock.from_si(time + rates.first_elapsed):.10g} {clock.name}" for time in rates.time]
    return [
        [start, f"{flow.from_si(rate):.10g} {flow.name}"]
        for start, rate in zip(starts, rates.rate, strict=True)
    ]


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
