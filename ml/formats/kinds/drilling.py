"""Drilling parameters by time or depth, and lithology intervals."""

import numpy as np

from ml.errors import InputError
from ml.formats.cells import texts
from ml.formats.clock import time_fields
from ml.formats.columns import Columns, Field
from ml.formats.grid import BLANK
from ml.formats.headings import DIMENSIONS
from ml.formats.reading import Drilling, Intervals
from ml.formats.timeline import Timeline, clock_fields, once_each, read_timeline
from ml.formats.units import Unit

CURVES = ("depth", "bit_depth", "rop", "rpm", "weight_on_bit", "torque", "hookload", "flow", "standpipe")
_PREFERRED = r"surf|hole|^(m ?depth|dmea|dept|md)$|^rpma?$|^s?woba?$|^rop( ?av\w*)?$"


def read_drilling(columns: Columns) -> Drilling:
    findings = columns.findings
    fields = {role: _likeliest(found) for role in CURVES if (found := columns.having(role))}
    timing = clock_fields(columns) if time_fields(columns) or findings.inputs.time_column else []
    depth = fields.get("depth") or fields.get("bit_depth")
    if not fields or not (timing or depth):
        raise InputError("A drilling log needs a column of time or depth, and one such as ROP, RPM or WOB.")
    rock = description_field(columns)
    cells = columns.load([*timing, *fields.values(), *filter(None, [rock])])
    curves, unstated = {}, []
    for role, field in fields.items():
        unit = columns.stated_unit(field, DIMENSIONS[role])
        if role in ("depth", "bit_depth") and depth:
            unit = (field is not depth and unit) or _depth_unit(columns, depth)
        columns.use(field, role, unit)
        curves[role] = columns.measurements(field, cells[field.index]) * (unit.scale if unit else 1)
        unstated += [role] * (unit is None)
    valued = np.where(np.isfinite(list(curves.values())).any(axis=0), 0.0, np.nan)
    if timing:
        line = once_each(read_timeline(columns, cells, valued), valued, "value", findings)
    else:
        depths = curves["depth" if "depth" in curves else "bit_depth"]
        columns.count_rows(
            np.isfinite(depths), np.isfinite(valued), "depth", cells[depth.index if depth else 0]
        )
        rows = np.argsort(depths, kind="stable")[: np.isfinite(depths).sum()]
        line = Timeline(rows, depths[rows], None, 0.0)
    if not len(line.rows):
        raise InputError("The drilling log holds no values. Export it again.")
    curves = ({"time": line.time} if timing else {}) | {
        role: curve[line.rows] for role, curve in curves.items()
    }
    lithology: tuple[str, ...] = ()
    if rock:
        columns.use(rock, "lithology", None)
        lithology = tuple(np.array(_descriptions(texts(cells[rock.index])), object)[line.rows])
    return Drilling(curves, line.origin, tuple(unstated), lithology)


def read_intervals(columns: Columns) -> Intervals:
    """Where no base is given, each rock reaches down to the next."""
    findings, rock = columns.findings, description_field(columns, any_words=True)
    limits = columns.having("top", "depth")[:1] + columns.having("base")[:1] or columns.having("unknown")[:2]
    if not limits or not rock:
        raise InputError("Lithology intervals need columns headed Top, Base and Lithology.")
    cells = columns.load([*limits, rock])
    unit = _depth_unit(columns, next((f for f in limits if f.heading.unit("length")), limits[0]))
    top, *bases = (columns.measurements(f, cells[f.index]) * (unit.scale if unit else 1) for f in limits)
    for field, role in zip(limits, ("top", "base"), strict=False):
        columns.use(field, role, unit)
    columns.use(rock, "lithology", None)
    described = np.array(_descriptions(texts(cells[rock.index])), object)
    columns.count_rows(
        np.isfinite(top), np.isfinite(bases[0] if bases else top), "top", cells[limits[0].index]
    )
    rows = np.argsort(top, kind="stable")[: np.isfinite(top).sum()]
    top, described = top[rows], described[rows]
    following = np.r_[top[1:], np.nan][: len(top)]
    base = np.where(np.isnan(bases[0][rows]), following, bases[0][rows]) if bases else following
    thick = base > top
    findings.left_out["No base below the top"] += int(np.sum(~thick))
    findings.left_out["No description"] += int(np.sum(thick & (described == "")))
    if not (kept := thick & (described != "")).any():
        raise InputError("No interval has a top, a deeper base and a description. Check the columns.")
    return Intervals(top[kept], base[kept], tuple(described[kept]))


def description_field(columns: Columns, any_words: bool = False) -> Field | None:
    """The column that names the rock: of those headed so, the first that is mostly filled in."""
    words = [field for field in columns.fields if field.content == "words"]
    named = [field for field in words if field.role == "lithology"] or words * any_words

    def merit(field: Field) -> tuple[bool, bool]:
        described = _descriptions(texts(field.sample))
        return sum(map(bool, described)) > len(described) / 2, not field.heading.says("descri|formation")

    return max(named, key=merit, default=None)


def _descriptions(cells: list[str]) -> list[str]:
    return ["" if BLANK.fullmatch(cell) else cell for cell in cells]


def _likeliest(fields: list[Field]) -> Field:
    return max(
        fields, key=lambda field: (field.heading.says(_PREFERRED), not field.heading.says("motor|bit"))
    )


def _depth_unit(columns: Columns, field: Field) -> Unit | None:
    return columns.findings.unit("depth_unit", "length", field.heading, columns.stated_unit(field, "length"))
