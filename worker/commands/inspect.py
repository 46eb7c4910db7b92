"""`wellread inspect`: say how each file is read."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.table import Table

from ml.errors import InputError
from ml.formats.inputs import inputs_beside
from ml.formats.read import KINDS, open_reading
from ml.formats.reading import Gauge, Question, Summary
from ml.formats.units import HOUR
from worker.commands.each_file import file_parser, for_each_file

if TYPE_CHECKING:
    from ml.welltest.periods import Period


@dataclass(frozen=True)
class Inspection:
    summary: Summary
    periods: tuple["Period", ...] = ()


def main(argv: list[str]) -> int:
    arguments = file_parser("inspect", "Say how each file is read.").parse_args(argv)
    return for_each_file(arguments, inspect, as_json, show)


def inspect(path: Path) -> Inspection:
    inputs = inputs_beside(path)
    with open_reading(path, inputs) as reading:
        summary = reading.summary
        if not isinstance(reading.data, Gauge):
            return Inspection(summary)
        from ml.welltest.periods import find_periods  # other kinds need not wait for its imports

        try:
            return Inspection(summary, find_periods(reading.data, inputs))
        except InputError as error:  # the file was read all the same
            return Inspection(replace(summary, notes=(*summary.notes, str(error))))


def as_json(inspection: Inspection) -> dict[str, Any]:
    summary = inspection.summary
    return {
        "kind": summary.kind,
        "format": summary.format,
        "rows": summary.rows,
        "duration_h": summary.duration_h,
        "sample_rate_hz": summary.sample_rate_hz,
        "columns": [asdict(column) for column in summary.columns],
        "periods": [
            {"kind": period.kind, "start_h": period.start / HOUR, "end_h": period.end / HOUR}
            for period in inspection.periods
        ],
        "questions": [asked(question) for question in summary.questions],
        "left_out": [asdict(rows) for rows in summary.left_out],
        "notes": list(summary.notes),
    }


def show(console: Console, inspection: Inspection) -> None:
    summary = inspection.summary
    facts = [f"{KINDS[summary.kind]} ({summary.format})", f"{summary.rows:,} rows"]
    if summary.duration_h:
        hours = summary.duration_h
        facts.append(f"{hours:.5g} h" if hours > 0.1 else f"{hours * HOUR:.4g} s")
    if summary.kind == "vibration" and summary.sample_rate_hz:
        facts.append(f"{summary.sample_rate_hz:,.6g} Hz")
    console.print(f"  {', '.join(facts)}")
    columns = Table("Column", "Read as", "Unit", box=None, padding=(0, 0, 0, 2))
    for column in summary.columns:
        style = "dim" if column.role == "ignored" else None
        columns.add_row(column.name, column.role.replace("_", " "), column.unit or "", style=style)
    console.print(columns)
    for period in inspection.periods:
        console.print(
            f"  {period.kind.capitalize()} from {period.start / HOUR:.3f} h to {period.end / HOUR:.3f} h"
        )
    for rows in summary.left_out:
        console.print(f"  Rows left out: {rows.rows:,}. {rows.reason}.")
    for note in summary.notes:
        console.print(f"  {note}")
    for question in summary.questions:
        console.print(f"  {asked(question)}", style="yellow")


def asked(question: Question) -> str:
    """A question, with how to answer it."""
    choices = ", ".join(value for value, _ in question.choices)
    how = f"Set {question.field} in the inputs"
    return f"{question.text} {how}: {choices}." if choices else f"{question.text} {how}."
