"""A file to a reading: its format, its table, its kind, its values."""

import hashlib
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ml.errors import InputError
from ml.formats.columns import Columns
from ml.formats.detect import open_sheets
from ml.formats.findings import Findings, pick
from ml.formats.headings import DIMENSIONS
from ml.formats.inputs import READING_FIELDS, Inputs
from ml.formats.kinds.drilling import read_drilling, read_intervals
from ml.formats.kinds.gauge import read_gauge, read_rates
from ml.formats.kinds.recognise import recognise
from ml.formats.kinds.vibration import read_vibration
from ml.formats.limits import MAX_FILE_BYTES, check_size
from ml.formats.rate_clock import rate_changes
from ml.formats.reading import Column, Data, Gauge, Kind, LeftOut, Question, Rates, Reading, Summary
from ml.formats.table import Sheets, Source, Table
from ml.formats.units import HOUR
from ml.types import Progress, no_progress

__all__ = ["READING_FIELDS", "open_reading"]

Usable = dict[str, tuple[Table, Kind]]

KINDS = {
    "gauge": "Gauge pressures",
    "rates": "Rate history",
    "vibration": "Vibration",
    "drilling": "Drilling parameters",
    "intervals": "Lithology intervals",
}
MOST_SHEETS = 50  # that are looked into when none is chosen
_NO_INPUTS = Inputs()
_BINARY_SUFFIXES = (".wav", ".tdms", ".mat", ".h5", ".hdf5", ".parquet", ".xlsx", ".ods")


@contextmanager
def open_reading(
    path: Path, inputs: Inputs = _NO_INPUTS, *, name: str | None = None, progress: Progress = no_progress
) -> Iterator[Reading]:
    """A vibration's samples can be read until the block ends. `name` is what the user calls the file."""

    check_size(path.stat().st_size, MAX_FILE_BYTES, "The file")
    with TemporaryDirectory(prefix="wellread-") as folder, ExitStack() as resources:
        label, sheets = open_sheets(Source(path, Path(folder), progress, resources))
        findings = Findings(inputs)
        with _explaining_name(name or path.name, label):
            usable = _usable_tables(sheets, inputs)
            table, kind = _choose_table(usable, list(sheets), findings)
            columns = Columns(table, findings)
            data = _read(kind, columns, Path(folder))
        schedules = {sheet: table for sheet, (table, kind) in usable.items() if kind == "rates"}
        if isinstance(data, Gauge) and data.rates is None and len(schedules) == 1:
            data = _with_rates(data, *schedules.popitem(), findings)
        yield Reading(_summary(kind, columns), data)


@contextmanager
def _explaining_name(name: str, label: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        suffix = Path(name).suffix.lower()
        if label == "text" and suffix in _BINARY_SUFFIXES:
            raise InputError(f"The file's name ends in {suffix}, but it holds text. {error}") from None
        raise


def _usable_tables(sheets: Sheets, inputs: Inputs) -> Usable:
    """The sheets that hold data. A fault in one is raised only if it was asked for, or is alone."""
    names = list(sheets)
    wanted = names[pick(inputs.sheet, names, "sheet")] if inputs.sheet and len(names) > 1 else None
    usable: Usable = {}
    cause = ""
    for name in dict.fromkeys([*filter(None, [wanted]), *names[:MOST_SHEETS]]):
        own = inputs if wanted in (None, name) else _NO_INPUTS
        try:
            table = sheets[name]()
            usable[name] = table, own.kind or recognise(Columns(table, Findings(own)))
        except InputError as error:
            if name == wanted or len(names) == 1:
                raise
            cause = cause or f'In "{name}": {error}'
    if not usable:
        cause = cause or "Export the data as CSV or WAV."
        raise InputError(f"The file holds no waveform and no table of readings. {cause}")
    return usable


def _choose_table(usable: Usable, names: list[str], findings: Findings) -> tuple[Table, Kind]:
    """The sheet asked for, or the first likely one. Sheets of notes or of rates raise no question."""
    headed = [name for name, (table, _) in usable.items() if any(h.role != "unknown" for h in table.headings)]
    likely = [name for name in headed if usable[name][1] != "rates"] or headed or list(usable)
    chosen = next(iter(usable)) if findings.inputs.sheet else likely[0]
    if len(names) > 1:
        choices = tuple((name, name) for i, name in enumerate(names) if name in usable or i >= MOST_SHEETS)
        text = "The file holds several sheets or tables. Which is to be read?"
        findings.offer(Question("sheet", text, choices, chosen=(chosen,)), ask=len(likely) > 1)
    table, kind = usable[chosen]
    findings.offer(Question("kind", "What does the file hold?", tuple(KINDS.items()), chosen=(kind,)))
    return table, kind


def _with_rates(gauge: Gauge, sheet: str, table: Table, findings: Findings) -> Gauge:
    """A workbook often keeps the rates on a sheet beside the pressures."""
    inputs, order = findings.inputs, findings.settings.get("date_order")
    own = Findings(Inputs(date_order=order.chosen[0] if order else None, time_zone=inputs.time_zone))
    try:
        rates = read_rates(Columns(table, own))
        if own.open:
            raise InputError(own.settings[min(own.open)].text)
        changes = rate_changes(rates, gauge, inputs)
    except InputError as error:
        findings.note(f'The rates in "{sheet}" were not used, so give them as inputs. {error}')
        return gauge
    findings.note(f'The rates were taken from "{sheet}".')
    time, rate = np.array([(change.start, change.rate) for change in changes]).T
    return replace(gauge, rates=Rates(time, rate, origin=gauge.origin))


def _read(kind: Kind, columns: Columns, scratch: Path) -> Data:
    if kind == "vibration":
        return read_vibration(columns, scratch)
    readers: dict[Kind, Callable[[Columns], Data]] = {
        "gauge": read_gauge,
        "rates": read_rates,
        "drilling": read_drilling,
        "intervals": read_intervals,
    }
    return readers[kind](columns)


def _summary(kind: Kind, columns: Columns) -> Summary:
    findings, table = columns.findings, columns.table
    described = []
    for field in columns.fields:
        stated = field.heading.unit(DIMENSIONS.get(field.role, ""))
        role = field.role if field.role in ("temperature", "derivative") else "ignored"
        if field.content != "nothing":
            used = findings.used.get(field.index, (role, stated.name if stated else None))
            described.append(Column(field.name, *used))
    # Serial numbers in headings differ from one gauge to the next.
    layout = [
        table.format,
        *((re.sub(r"\d{4,}", "", f.name), f.heading.unit_text, f.content) for f in columns.fields),
    ]
    return Summary(
        kind,
        table.format,
        findings.rows,
        None if findings.duration is None else findings.duration / HOUR,
        findings.sample_rate_hz,
        tuple(described),
        questions=tuple(question for name, question in findings.settings.items() if name in findings.open),
        settings=tuple(findings.settings.values()),
        left_out=tuple(LeftOut(reason, rows) for reason, rows in findings.left_out.items() if rows),
        notes=(*table.notes, *findings.notes),
        first_lines=table.first_lines,
        layout=hashlib.sha256(repr(layout).encode()).hexdigest()[:16],
    )
