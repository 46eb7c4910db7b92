"""Drilling parameters by time or depth, and lithology intervals."""

import re
from datetime import datetime
from itertools import takewhile
from unicodedata import normalize

import numpy as np

from ml.errors import InputError
from ml.formats import units
from ml.formats.cells import Cells, filled, from_texts, is_text, matches, texts
from ml.formats.columns import Columns, Field
from ml.formats.grid import BLANK, RANGE
from ml.formats.headings import DIMENSIONS
from ml.formats.reading import Drilling, Intervals
from ml.formats.time_columns import headed_timings
from ml.formats.timeline import clock_fields, once_each, read_timeline
from ml.formats.units import Unit
from ml.types import Floats, Integers

CURVES = ("depth", "bit_depth", "rop", "rpm", "weight_on_bit", "torque", "hookload", "flow", "standpipe")
TRACK_HZ = 10
_PREFERRED = r"surf|(?<!down )\bhole|^(m? ?depth|dmea|dept|md)$|^rpma?$|^s?woba?$|^rop( ?av\w*)?$"


def read_drilling(columns: Columns) -> Drilling:
    findings, fields, rock = columns.findings, _curve_fields(columns), description_field(columns)
    depth = _depth_role(fields)
    timing = (
        clock_fields(columns) if findings.inputs.time_column or _is_timed(columns, fields.get(depth)) else []
    )
    if not fields or not (timing or depth):
        raise InputError("A drilling log needs a column of time or depth, and one such as ROP, RPM or WOB.")
    cells = columns.load([*timing, *fields.values(), *filter(None, [rock])])
    curves, unstated = _curves(columns, fields, cells)
    valued = np.where(np.isfinite(list(curves.values())).any(axis=0), 0.0, np.nan)
    if timing:
        line = once_each(read_timeline(columns, cells, valued), valued, "value", findings)
        rows, origin, index = line.rows, line.origin, {"time": line.time}
    else:
        columns.count_rows(
            np.isfinite(curves[depth]), np.isfinite(valued), "depth", cells[fields[depth].index]
        )
        for other in headed_timings(columns)[:1]:
            findings.note(f'"{other.main.name}" does not time every row, so the log is read by depth.')
        rows, origin, index = _in_order(curves[depth]), None, {}
    if not len(rows):
        raise InputError("The drilling log holds no values. Export it again.")
    lithology = tuple(_rocks(columns, rock, cells)[rows]) if rock else ()
    return Drilling(
        index | {role: curve[rows] for role, curve in curves.items()}, origin, unstated, lithology
    )


def _is_timed(columns: Columns, depth: Field | None) -> bool:
    """A log by depth may hold an odd time, or a count of hours. Going by those would lose its rows."""
    timings = headed_timings(columns)
    if not timings or not depth:
        return bool(timings)
    time, depths = timings[0].main, columns.first_numbers(depth)
    if timings[0].is_elapsed and not timings[0].parts:
        is_finer = 2 * len(np.unique(columns.first_numbers(time))) > len(np.unique(depths))
        return is_finer and not time.heading.says("pump|drill")
    return bool(filled((timings[0].clock or time).sample).sum() >= 0.9 * len(depths))


class DepthTrack:
    """The depth and drilling parameters beside a vibration's samples, thinned as they stream past."""

    def __init__(self, columns: Columns) -> None:
        fields = _curve_fields(columns)
        self.columns, self.fields = columns, fields if _depth_role(fields) else {}
        self._pieces: list[dict[str, Floats]] = []
        self._unstated: tuple[str, ...] = ()

    def add(self, time: Floats, cells: dict[int, Cells]) -> None:
        if not self.fields:
            return
        curves, self._unstated = _curves(self.columns, self.fields, cells)
        rows = np.flatnonzero(np.isfinite(time) & np.isfinite(curves[_depth_role(self.fields)]))
        rows = rows[np.unique(np.floor(time[rows] * TRACK_HZ), return_index=True)[1]]
        self._pieces.append({role: curve[rows] for role, curve in ({"time": time} | curves).items()})

    def drilling(self, start: float, origin: datetime | None) -> Drilling | None:
        if not any(len(piece["time"]) for piece in self._pieces):
            return None
        curves = {role: np.concatenate([piece[role] for piece in self._pieces]) for role in self._pieces[0]}
        time, rows = np.unique(curves["time"] - start, return_index=True)
        return Drilling(
            {role: curve[rows] for role, curve in curves.items()} | {"time": time}, origin, self._unstated
        )


def _curve_fields(columns: Columns) -> dict[str, Field]:
    return {role: _likeliest(found) for role in CURVES if (found := columns.having(role))}


def _depth_role(fields: dict[str, Field]) -> str:
    return next((role for role in CURVES[:2] if role in fields), "")


def _curves(
    columns: Columns, fields: dict[str, Field], cells: dict[int, Cells]
) -> tuple[dict[str, Floats], tuple[str, ...]]:
    """Each curve in SI, and the roles of those with no unit. A bit depth takes the hole depth's."""
    curves, unstated, depth = {}, [], _depth_role(fields)
    for role, field in fields.items():
        unit = columns.stated_unit(field, DIMENSIONS[role])
        if role == depth or (role == "bit_depth" and unit is None):
            unit = _depth_unit(columns, fields[depth])
        values = columns.measurements(field, cells[field.index])
        if role == "rop" and unit is None:  # mud logs give minutes per foot
            unit = units.find("/".join(field.heading.unit_text.split("/")[::-1]), "speed")
            values = 1 / np.where(values > 0, values, np.nan) if unit else values
        columns.use(field, role, unit)
        curves[role] = values * (unit.scale if unit else 1)
        unstated += [role] * (unit is None)
    return curves, tuple(unstated)


def _in_order(depths: Floats) -> Integers:
    return np.argsort(depths, kind="stable")[: np.isfinite(depths).sum()]


def _rocks(columns: Columns, field: Field, cells: dict[int, Cells]) -> np.ndarray:
    columns.use(field, "lithology", None)
    return np.array(_descriptions(texts(cells[field.index])), object)


def read_intervals(columns: Columns) -> Intervals:
    """Where no base is given, each rock reaches down to the next."""
    findings, rock = columns.findings, description_field(columns, any_words=True)
    ranges = range_field(columns)
    limits = (
        ([ranges] if ranges else [])
        or columns.having("top", "depth")[:1] + columns.having("base", "thickness")[:1]
        or [field for field in columns.fields if field.content == "numbers"][:2]
    )
    if not limits or not rock:
        raise InputError("Lithology intervals need columns headed Top, Base and Lithology.")
    # Commas in a description that is not quoted run it over into columns with no heading.
    rest = list(
        takewhile(lambda f: f.content == "words" and not f.heading.words, columns.fields[rock.index + 1 :])
    )
    cells = columns.load([*limits, rock, *rest])
    parts = zip(*(texts(cells[field.index]) for field in (rock, *rest)), strict=True)
    cells[rock.index] = from_texts([", ".join(filter(None, row)) for row in parts])
    top, *bases = _limits(columns, limits, cells, is_range=ranges is not None)
    columns.count_rows(
        np.isfinite(top), np.isfinite(bases[0] if bases else top), "top", cells[limits[0].index]
    )
    rows = _in_order(top)
    top, described = top[rows], _rocks(columns, rock, cells)[rows]
    following = np.r_[top[1:], np.nan][: len(top)]
    base = np.where(np.isnan(bases[0][rows]), following, bases[0][rows]) if bases else following
    thick = base > top
    findings.left_out["No base below the top"] += int(np.sum(~thick))
    findings.left_out["No description"] += int(np.sum(thick & (described == "")))
    if not (kept := thick & (described != "")).any():
        raise InputError("No interval has a top, a deeper base and a description. Check the columns.")
    if overlaps := int(np.sum(top[kept][1:] < base[kept][:-1] - 1e-3)):
        findings.note(
            f"Intervals that overlap the one above: {overlaps:,}. Check that all are from one well."
        )
    return Intervals(top[kept], base[kept], tuple(described[kept]))


def _limits(columns: Columns, fields: list[Field], cells: dict[int, Cells], is_range: bool) -> list[Floats]:
    """The tops in metres, and the bases if there are any."""
    unit = _depth_unit(columns, next((f for f in fields if f.heading.unit("length")), fields[0]))
    limits = []
    for field, role in zip(fields, ("top", "base"), strict=False):
        own = (not columns.findings.inputs.depth_unit and field.heading.unit("length")) or unit
        columns.use(field, "thickness" if field.role == "thickness" else role, own)
        ends = [cells[field.index]]
        if is_range:
            found = [RANGE.fullmatch(text) for text in texts(ends[0])]
            ends = [from_texts([match[end] if match else "" for match in found]) for end in (1, 2)]
        limits += [columns.measurements(field, end) * (own.scale if own else 1) for end in ends]
    return [limits[0], limits[0] + limits[1]] if fields[-1].role == "thickness" else limits


def range_field(columns: Columns) -> Field | None:
    """The column whose cells each hold a top and a base, as in 10-20."""
    fields = [f for f in columns.fields if f.role == "depth" or f.heading.says("interval")]
    return next(
        (f for f in fields if is_text(f.sample) and matches(f.sample, RANGE.pattern).mean() > 0.5), None
    )


def description_field(columns: Columns, any_words: bool = False) -> Field | None:
    """The column that names the rock: of those headed so, the first that is mostly filled in."""
    words = [field for field in columns.fields if field.content == "words"]
    named = [field for field in words if field.role == "lithology"] or words * any_words
    named = named or columns.having("lithology") * any_words

    def merit(field: Field) -> tuple[bool, bool, bool]:
        described, says = _descriptions(texts(field.sample)), field.heading.says
        is_filled = sum(map(bool, described)) > len(described) / 2
        return is_filled, not says("code|abbr|symbol|colou?r|flag|formation"), not says("descri")

    return max(named, key=merit, default=None)


def _descriptions(cells: list[str]) -> list[str]:
    plain = (" ".join(re.sub(r"[\0-\x1f]", " ", normalize("NFC", cell)).split()) for cell in cells)
    return ["" if BLANK.fullmatch(cell) else cell for cell in plain]


def _likeliest(fields: list[Field]) -> Field:
    return max(
        fields,
        key=lambda field: (field.heading.says(_PREFERRED), not field.heading.says("motor|bit|down ?hole")),
    )


def _depth_unit(columns: Columns, field: Field) -> Unit | None:
    return columns.findings.unit("depth_unit", "length", field.heading, columns.stated_unit(field, "length"))
