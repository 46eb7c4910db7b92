"""`wellread interpret`: interpret the well tests in each gauge file."""

from dataclasses import asdict, dataclass, replace
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from rich.console import Console
from rich.padding import Padding
from rich.table import Table

from ml.errors import InputError
from ml.formats import units
from ml.formats.inputs import Inputs, inputs_beside
from ml.formats.read import KINDS, open_reading
from ml.formats.reading import Gauge, Question
from ml.formats.units import HOUR
from ml.welltest.analysis_result import Analysis
from ml.welltest.parameters import PARAMETERS
from ml.welltest.result import Candidate
from worker.commands.each_file import file_parser, for_each_file
from worker.commands.inspect import asked

if TYPE_CHECKING:
    from ml.welltest.network import Network

# With one of these open there is still a shape to name. Any other question decides which readings there are.
SCALE_QUESTIONS = {"pressure_unit", "rate_unit", "rate_column", "time_unit"}


@dataclass(frozen=True)
class Report:
    analyses: tuple[Analysis, ...]
    questions: tuple[Question, ...]
    field_units: bool

    @property
    def timed(self) -> bool:
        return all(question.field != "time_unit" for question in self.questions)


def main(argv: list[str]) -> int:
    arguments = file_parser("interpret", "Interpret the well tests in each gauge file.").parse_args(argv)
    return for_each_file(arguments, interpret, as_json, show)


def interpret(path: Path) -> Report:
    inputs = inputs_beside(path)
    with open_reading(path, inputs) as reading:
        gauge, summary = reading.data, reading.summary
    if not isinstance(gauge, Gauge):
        raise InputError(
            f"This is a file of {KINDS[summary.kind].lower()}, not gauge pressures. Give the gauge file."
        )
    report = Report((), summary.questions, (gauge.unit or "").startswith("psi"))
    if any(q.field not in SCALE_QUESTIONS and _matters(q, path, inputs, gauge) for q in summary.questions):
        return report
    if any(question.field == "rate_column" for question in summary.questions):
        gauge = replace(gauge, rates=None)
    if not report.timed:
        # Given rates cannot be placed on a clock of unknown unit, and these inputs all scale with time.
        inputs = replace(inputs, rates=(), porosity=None, compressibility=None, volume_factor=None)
        gauge = replace(gauge, rates=gauge.rates and replace(gauge.rates, unit_known=False))

    from ml.welltest.analysis import analyse  # a file that cannot be read need not wait for torch

    return replace(report, analyses=analyse(gauge, inputs, _network()))


@cache
def _network() -> "Network":
    from ml.welltest.network import SHIPPED, load_network

    return load_network(SHIPPED)


def _matters(question: Question, path: Path, inputs: Inputs, gauge: Gauge) -> bool:
    """A record within one day is the same whichever month that day is in, unless the rates are dated."""
    if question.field != "date_order" or any(isinstance(rate.start, datetime) for rate in inputs.rates):
        return True
    for order, _ in question.choices:
        with open_reading(path, replace(inputs, date_order=order)) as other:
            if not (isinstance(other.data, Gauge) and np.array_equal(other.data.time, gauge.time)):
                return True
    return inputs.rates_file is not None


def as_json(report: Report) -> dict[str, Any]:
    return {
        "tests": [_test_json(analysis, report.timed) for analysis in report.analyses],
        "questions": [asked(question) for question in report.questions],
    }


def _test_json(analysis: Analysis, timed: bool) -> dict[str, Any]:
    period, interpretation, line = analysis.period, analysis.interpretation, analysis.semilog.line
    found = {
        "kind": period.kind,
        "start_h": period.start / HOUR if timed or period.start == 0 else None,
        "end_h": period.end / HOUR if timed else None,
        "verdict": interpretation.verdict,
        "paper_class": interpretation.paper_class,
        "candidates": [_candidate_json(candidate, timed) for candidate in interpretation.candidates],
    }
    if not timed:  # the rest speaks of hours
        return found
    return found | {
        "explanation": interpretation.explanation,
        "regimes": [
            {"kind": r.kind, "title": r.title, "elapsed_from_h": r.start / HOUR, "elapsed_to_h": r.end / HOUR}
            for r in analysis.regimes
        ],
        "straight_line": line.parameters if line else None,
        "assumptions": analysis.assumptions,
        "unlocks": [unlock.sentence for unlock in interpretation.unlocks],
    }


def _candidate_json(candidate: Candidate, timed: bool) -> dict[str, Any]:
    return {
        "well": candidate.well,
        "reservoir": candidate.reservoir,
        "boundary": candidate.boundary,
        "probability": candidate.probability,
        "parameters": {name: asdict(candidate.parameters[name]) for name in _reported(candidate, timed)},
    }


def _reported(candidate: Candidate, timed: bool) -> list[str]:
    return [name for name in candidate.parameters if timed or PARAMETERS[name].dimension != "time"]


def show(console: Console, report: Report) -> None:
    for analysis in report.analyses:
        _show_test(console, analysis, report)
    unlocks = (unlock.sentence for analysis in report.analyses for unlock in analysis.interpretation.unlocks)
    if report.timed and (sentences := dict.fromkeys(unlocks)):
        console.print()
        _say(console, "\n".join(sentences), "dim")
    if not report.analyses:
        _say(console, "Nothing is interpreted yet, since the result depends on this:")
    for question in report.questions:
        _say(console, asked(question), "yellow")
    console.print()


def _show_test(console: Console, analysis: Analysis, report: Report) -> None:
    period, interpretation = analysis.period, analysis.interpretation
    when = f" from {period.start / HOUR:.3f} h to {period.end / HOUR:.3f} h" if report.timed else ""
    console.print()
    _say(console, f"{period.kind.capitalize()}{when}: {interpretation.verdict.replace('-', ' ')}", "bold")
    if report.timed:
        _say(console, " ".join(interpretation.explanation))
    for candidate in interpretation.candidates[:3]:
        _say(console, f"{candidate.probability:6.0%}  {candidate.title}")
    if interpretation.candidates and _reported(interpretation.candidates[0], report.timed):
        console.print(_parameter_table(analysis, report))
    if not report.timed:
        return
    if analysis.regimes:
        spans = (
            f"{r.title.lower()} ({r.start / HOUR:.2g} to {r.end / HOUR:.3g} h)" for r in analysis.regimes
        )
        _say(console, f"Flow regimes: {'; '.join(spans)}.")
    if analysis.semilog.line and "kh_md_m" in analysis.semilog.line.parameters:
        _say(console, analysis.semilog.line.note)
    for sentence in analysis.assumptions:
        _say(console, sentence, "dim")


def _parameter_table(analysis: Analysis, report: Report) -> Table:
    best, line = analysis.interpretation.candidates[0], analysis.semilog.line
    table = Table("First model", "Value", "90% interval", "Straight line", box=None, padding=(0, 0, 0, 2))
    for name in _reported(best, report.timed):
        value, low, high = (_number(name, x, report) for x in asdict(best.parameters[name]).values())
        check = _number(name, line.parameters[name], report) if line and name in line.parameters else ""
        table.add_row(
            PARAMETERS[name].label, f"{value} {_unit(name, report) or ''}", f"{low} to {high}", check
        )
    for name in best.unresolved:
        table.add_row(PARAMETERS[name].label, "unresolved", style="dim")
    return table


def _unit(name: str, report: Report) -> str | None:
    parameter = PARAMETERS[name]
    gas_rate = parameter.dimension == "productivity" and report.analyses[0].pseudo_pressure  # not in barrels
    return parameter.field_unit if report.field_units and not gas_rate else parameter.unit


def _number(name: str, value: float, report: Report) -> str:
    parameter, shown = PARAMETERS[name], _unit(name, report)
    if parameter.dimension and parameter.unit and shown:
        value *= (
            units.unit(parameter.unit, parameter.dimension).scale
            / units.unit(shown, parameter.dimension).scale
        )
    digits = 5 if parameter.dimension == "pressure" else 3
    return f"{value:.0f}" if abs(value) >= 10**digits - 0.5 else f"{value:.{digits}g}"


def _say(console: Console, text: str, style: str | None = None) -> None:
    console.print(Padding(text, (0, 0, 0, 2), expand=False), style=style)
