"""The rock by depth as LAS 2.0 and CSV files."""

import csv
import io
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import lasio
import numpy as np

from ml.formats.units import Unit
from ml.lithology.column import Layer, beds
from ml.lithology.depth import DepthTie
from ml.lithology.labelling import Span
from ml.lithology.track import UNKNOWN
from ml.types import Floats, Integers

MNEMONICS = {"rop": "ROP", "rpm": "RPM", "weight_on_bit": "WOB"}
TITLES = {"rop": "Rate of penetration", "rpm": "Rotary speed", "weight_on_bit": "Weight on bit"}
COARSEST_STEP = 0.16  # m, which allows the customary 0.1 m and 0.5 ft
MOST_ROWS = 200_000


@dataclass(frozen=True)
class DepthLog:
    """All that is shown of one log by depth, in SI, and the units to show it in."""

    well: str
    source: str  # the vibration log's name
    model: str
    caution: str  # why the names are not evidence, if they are not
    classes: tuple[str, ...]
    cells: Sequence[Layer]
    labels: Sequence[Span]
    tie: DepthTie
    depth_unit: Unit
    units: Mapping[str, Unit]  # of the drilling parameters

    def parameters(self, top: Floats, base: Floats) -> dict[str, tuple[Floats, str]]:
        """Each drilling parameter's means over the intervals, and the unit that they are in, if known."""
        return {
            role: (values, "")
            if role in self.tie.unstated
            else (self.units[role].from_si(values), self.units[role].name)
            for role, values in self.tie.parameters(top, base).items()
        }


@dataclass(frozen=True)
class _Rows:
    depth: Floats  # in the depth unit, at a round step
    step: float
    cells: list[Layer | None]
    labels: list[str]
    probabilities: Floats  # (1 + classes, rows): of the named rock, then of each
    parameters: dict[str, tuple[Floats, str]]


def las(log: DepthLog) -> bytes:
    """A LAS file holds only numbers, so each rock has a code, and the header lists them."""
    rows, file = _rows(log), lasio.LASFile()
    unit = log.depth_unit.name.upper()
    rocks = dict.fromkeys([UNKNOWN, *log.classes, *sorted(set(rows.labels) - {""})])
    codes = {name: code for code, name in enumerate(rocks)}
    del file.version["DLM"]  # of LAS 3.0
    file.well["WELL"].value = _las_text(log.well)
    file.well["NULL"].value = -999.25
    file.append_curve("DEPT", rows.depth, unit, "Measured depth")
    named = [codes[cell.label] if cell else np.nan for cell in rows.cells]
    file.append_curve("LITH", named, descr="Rock named from vibration, coded as in the parameters")
    file.append_curve("CONF", rows.probabilities[0], descr="Probability of that rock")
    for name, values in zip(log.classes, rows.probabilities[1:], strict=True):
        file.append_curve(f"PROB{codes[name]}", values, descr=f"Probability of LITH{codes[name]}")
    labelled = [codes.get(label, np.nan) for label in rows.labels]
    file.append_curve("LABEL", labelled, descr="Rock by the project's labels, with the same codes")
    for role, (values, unit_name) in rows.parameters.items():
        file.append_curve(MNEMONICS[role], values, unit_name.upper(), TITLES[role])
    facts = [("CAUTION", log.caution, "Read first")] if log.caution else []
    facts += [("LOG", log.source, "Vibration log"), ("MODEL", log.model, "Wellread model")]
    facts += [(f"LITH{code}", name, f"Rock with code {code}") for name, code in codes.items()]
    for mnemonic, value, description in facts:
        file.params.append(lasio.HeaderItem(mnemonic, "", _las_text(value), description))
    text = io.StringIO()
    file.write(text, version=2, wrap=False, fmt="%.4f", STEP=f"{rows.step:g}")
    # The standard knows only ASCII. Readers take other letters rightly if a byte-order mark announces them.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def samples_csv(log: DepthLog) -> bytes:
    rows = _rows(log)
    columns: dict[str, Iterable[str | float]] = {
        f"Depth ({log.depth_unit.name})": rows.depth,
        "Lithology": [cell.label if cell else "" for cell in rows.cells],
        "Why unknown": [(cell and cell.reason) or "" for cell in rows.cells],
        "Confidence": rows.probabilities[0],
        **{f"P({name})": values for name, values in zip(log.classes, rows.probabilities[1:], strict=True)},
        "Label": rows.labels,
    }
    for role, (values, unit) in rows.parameters.items():
        columns[f"{MNEMONICS[role]} ({unit})" if unit else MNEMONICS[role]] = values
    return _csv(log, list(columns), zip(*columns.values(), strict=True))


def tops_csv(log: DepthLog) -> bytes:
    unit = log.depth_unit
    heads = [f"{name} ({unit.name})" for name in ("Top", "Base", "Thickness")]
    rows = (
        (
            *map(unit.from_si, (bed.top, bed.base, bed.thickness)),
            bed.label,
            bed.reason or "",
            math.nan if bed.confidence is None else bed.confidence,
        )
        for bed in beds(log.cells)
    )
    return _csv(log, [*heads, "Lithology", "Why unknown", "Confidence"], rows)


def _rows(log: DepthLog) -> _Rows:
    top, base = map(log.depth_unit.from_si, log.tie.extent)
    finest = min(float(np.median([cell.thickness for cell in log.cells])), COARSEST_STEP)
    step = _round_step(max(log.depth_unit.from_si(finest), (base - top) / MOST_ROWS, 1e-4))
    first = math.ceil(top / step - 1e-6)
    depth = np.arange(first, max(math.floor(base / step + 1e-6), first) + 1) * step
    metres, half = log.depth_unit.to_si(depth), log.depth_unit.to_si(step / 2)
    # The last row may lie on the base of the last cell, and belongs to it.
    inside = np.minimum(metres + 1e-7, log.tie.extent[1] - 1e-7)
    cells = [log.cells[i] if i >= 0 else None for i in _holding([(c.top, c.base) for c in log.cells], inside)]
    labels = [log.labels[i].label if i >= 0 else "" for i in _holding([s[:2] for s in log.labels], inside)]
    none = (math.nan,) * (1 + len(log.classes))
    odds = [(cell.confidence, *cell.probabilities) if cell and not cell.reason else none for cell in cells]
    return _Rows(depth, step, cells, labels, np.array(odds).T, log.parameters(metres - half, metres + half))


def _round_step(most: float) -> float:
    decade = 10.0 ** math.floor(math.log10(most * 1.001))
    return max(step for step in (decade, 2 * decade, 5 * decade) if step <= most * 1.001)


def _holding(intervals: Sequence[tuple[float, float]], depths: Floats) -> Integers:
    """Which of the intervals, in order and apart, holds each depth, or -1."""
    tops, bases = np.array([(-np.inf, -np.inf), *intervals]).T
    found = np.searchsorted(tops, depths, "right") - 1
    return np.where(depths < bases[found], found - 1, -1)


def _las_text(text: str) -> str:
    """A colon would end the value, and a line break the item."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).replace(":", ";").split())


def _csv(log: DepthLog, heads: list[str], rows: Iterable[Iterable[str | float]]) -> bytes:
    """Every row names the model, so that a caution survives sorting and pasting."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*heads, "Model", *["Caution"] * bool(log.caution)])
    origin = [log.model, *filter(None, [log.caution])]
    writer.writerows(map(_csv_cell, (*row, *origin)) for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel takes it for the local code page


def _csv_cell(value: str | float) -> str:
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return f"{value:.4f}" if math.isfinite(value) else ""
