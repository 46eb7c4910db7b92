"""A result's numbers and adjustments, written out."""

import math
from dataclasses import dataclass

from ml.welltest.analysis_result import Adjustments
from ml.welltest.parameters import PARAMETERS
from ml.welltest.result import AXES, TITLES, Candidate, Estimate
from webapp.display import significant
from webapp.welltests.records import Result, hours, short_title
from webapp.welltests.scales import Scales

PAPER_CLASSES = {
    1: "infinite-conductivity fracture without skin",
    2: "infinite-conductivity fracture with skin",
    3: "dual porosity, pseudo-steady",
    4: "radial composite, mobility ratio above 1",
    5: "radial composite, mobility ratio below 1",
}
HEADLINE = ("permeability_md", "skin", "extrapolated_pressure_mpa")


@dataclass(frozen=True)
class Cell:
    value: str = ""  # empty where the model lacks the parameter, or the data do not fix it
    interval: str = ""
    note: str = ""  # in place of an interval


@dataclass(frozen=True)
class Row:
    name: str
    label: str
    unit: str
    cells: tuple[Cell, ...]  # for each candidate
    straight_line: str


def parameter_rows(result: Result, scales: Scales) -> list[Row]:
    """Each parameter that a candidate or the straight line has."""
    line = result.semilog.line.parameters if result.semilog.line else {}
    fixed = result.adjustments.choice.fixed
    rows = []
    for name in PARAMETERS:
        cells = tuple(_cell(name, each, fixed.get(name), scales) for each in result.interpretation.candidates)
        if name in line or any(cell != Cell() for cell in cells):
            unit = scales.unit(name)
            checked = _written(name, line[name], scales) if name in line else ""
            rows.append(Row(name, _label(name, result), unit.name if unit else "", cells, checked))
    return rows


def names_model(result: Result) -> bool:
    return result.interpretation.verdict in ("matched", "ambiguous")


def chance(probability: float) -> str:
    """Never 0% or 100%, since no test gives certainty."""
    return "<1%" if probability < 0.005 else ">99%" if probability >= 0.995 else f"{probability:.0%}"


def headline(result: Result, rows: list[Row]) -> list[Row]:
    """The numbers to quote, where the verdict allows any."""
    if not names_model(result):
        return []
    return [row for row in rows if row.name in HEADLINE and row.cells[0].value]


def network_rows(result: Result) -> dict[str, list[tuple[str, float, str]]]:
    """On each axis, the parts from the likeliest down."""
    network = result.interpretation.network
    return {
        axis: [
            (TITLES[part], network[axis][part], chance(network[axis][part]))
            for part in sorted(parts, key=network[axis].__getitem__, reverse=True)
        ]
        for axis, parts in AXES.items()
        if network
    }


def described(adjustments: Adjustments, scales: Scales) -> list[str]:
    choice = adjustments.choice
    phrases = ["marked by hand"] if adjustments.marked else []
    edges = {"start": adjustments.start, "end": adjustments.end}
    phrases += [f"{edge} at {hours(time, 4)} h" for edge, time in edges.items() if time is not None]
    phrases += [f"{hours(first, 4)} to {hours(last, 4)} h excluded" for first, last in adjustments.excluded]
    if choice.smoothing is not None:
        phrases.append(f"smoothing {choice.smoothing:g}")
    if choice.model:
        phrases.append(f"model chosen: {short_title(choice.model)}")
    for name, value in choice.fixed.items():
        unit = scales.unit(name)
        amount = f"{scales.shown(name, value):.4g} {unit.name if unit else ''}".strip()
        phrases.append(f"{PARAMETERS[name].label.lower()} fixed at {amount}")
    return phrases


def _label(name: str, result: Result) -> str:
    injects = name == "productivity_index_m3_d_mpa" and result.period.kind in ("injection", "falloff")
    return "Injectivity index" if injects else PARAMETERS[name].label


def _cell(name: str, candidate: Candidate, fixed: float | None, scales: Scales) -> Cell:
    estimate = candidate.parameters.get(name)
    if estimate is None:
        return Cell(note="unresolved") if name in candidate.unresolved else Cell()
    if fixed is not None:
        note = "fixed" if estimate.value == fixed else f"could not be held at {_written(name, fixed, scales)}"
        return Cell(_written(name, estimate.value, scales), note=note)
    value, low, high = (
        _written(name, number, scales, estimate) for number in (estimate.value, estimate.low, estimate.high)
    )
    return Cell(value, f"{low} to {high}")


def _written(name: str, number: float, scales: Scales, estimate: Estimate | None = None) -> str:
    """With enough digits to tell the ends of its interval apart."""
    value = scales.shown(name, number)
    if name == "skin":
        return f"{round(value, 2) + 0:.2f}"
    usual = 5 if name == "extrapolated_pressure_mpa" else 3
    if estimate is None or estimate.high <= estimate.low or not estimate.value:
        return significant(value, usual)
    needed = 1 + math.ceil(math.log10(abs(estimate.value) / (estimate.high - estimate.low)))
    return significant(value, min(max(needed, usual), usual + 1))
