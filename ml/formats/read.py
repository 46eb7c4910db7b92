"""A file to a reading: its format, its table, its kind, its values."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ml.errors import InputError
from ml.formats.columns import Columns
from ml.formats.detect import explaining_damage, open_sheets
from ml.formats.findings import Findings, pick
from ml.formats.headings import DIMENSIONS
from ml.formats.inputs import READING_FIELDS, Inputs
from ml.formats.kinds.drilling import read_drilling, read_intervals
from ml.formats.kinds.gauge import read_gauge, read_rates
from ml.formats.kinds.recognise import recognise
from ml.formats.kinds.vibration import read_vibration
from ml.formats.limits import MAX_FILE_BYTES, check_size
from ml.formats.reading import Column, Data, Kind, LeftOut, Question, Reading, Summary
from ml.formats.table import Sheets, Source, Table
from ml.formats.units import HOUR
from ml.types import Progress, no_progress

__all__ = ["READING_FIELDS", "open_reading"]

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

    def report(fraction: float, step: str) -> None:
        progress(min(fraction, 1.0), step)

    check_size(path.stat().st_size, MAX_FILE_BYTES, "The file")
    with TemporaryDirectory(prefix="wellread-") as folder, ExitStack() as resources:
        source = Source(path, Path(folder), report, resources)
        label, sheets = open_sheets(source)
        with explaining_damage(label), _explaining_name(name or path.name, label):
            findings = Findings(inputs)
            table, kind = _choose_table(sheets, findings)
            columns = Columns(table, findings)
            data = _read(kind, columns, source.scratch)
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


def _choose_table(sheets: Sheets, findings: Findings) -> tuple[Table, Kind]:
    """The sheet asked for, or the first that holds data. Sheets of notes raise no question."""
    names, inputs = list(sheets), findings.inputs
    wanted = [names[pick(inputs.sheet, names, "sheet")]] if inputs.sheet and len(names) > 1 else names
    usable: dict[str, tuple[Table, Kind]] = {}
    refusals = [
        InputError("The file holds no waveform and no table of readings. Export the data as CSV or WAV.")
    ]
    for name in wanted[:MOST_SHEETS]:
        try:
            table = sheets[name]()
            usable[name] = table, inputs.kind or recognise(Columns(table, Findings(inputs)))
        except InputError as refusal:
            refusals.append(refusal)
    if not usable:
        raise refusals[-1] if len(wanted) == 1 else refusals[0]
    headed = [name for name, (table, _) in usable.items() if any(h.role != "unknown" for h in table.headings)]
    likely = headed or list(usable)
    likely = [name for name in likely if usable[name][1] != "rates"] or likely
    if len(names) > 1:
        choices = tuple((name, name) for name in (names if inputs.sheet else [*usable, *names[MOST_SHEETS:]]))
        text = "The file holds several sheets or tables. Which is to be read?"
        findings.offer(Question("sheet", text, choices, chosen=(likely[0],)), ask=len(likely) > 1)
    table, kind = usable[likely[0]]
    findings.offer(Question("kind", "What does the file hold?", tuple(KINDS.items()), chosen=(kind,)))
    return table, kind


def _read(kind: Kind, columns: Columns, scratch: Path) -> Data:
    if kind == "vibration":
        return read_vibration(columns, scratch)
    readers = {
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
        notes=tuple(findings.notes),
        first_lines=table.first_lines,
        layout=hashlib.sha256(repr(layout).encode()).hexdigest()[:16],
    )
