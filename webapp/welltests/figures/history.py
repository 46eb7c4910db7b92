"""The whole record, with the period, its rates, and each fit carried over all of them."""

import numpy as np
import plotly.graph_objects as go

from ml.formats.units import HOUR, Unit
from ml.types import Floats
from webapp.plots import BLUE, GREY
from webapp.welltests.figures import parts
from webapp.welltests.figures.parts import Part
from webapp.welltests.records import Result
from webapp.welltests.scales import Scales

HOURS = "Hours from the file's first row"
STRIP, GAP = 0.16, 0.05  # of the height


def history(result: Result, scales: Scales) -> go.Figure:
    time, measured = parts.in_hours(result.measured.time), scales.pressures(result.measured.pressure)
    fits = [scales.pressures(fitted) for fitted in result.fitted]
    traces = [_gauge(*_readings(result, scales))]
    traces += [parts.fit_line(rank, time, fitted) for rank, fitted in enumerate(fits)]
    strips = {}
    if result.rates:
        traces.append(_rates(result, scales))
        strips["yaxis2"] = parts.axis(f"Rate<br>({scales.rate.name})", **parts.ABOUT_ZERO)
    if fits:
        traces += [
            parts.fit_line(rank, time, measured - fitted, yaxis="y3", showlegend=False)
            for rank, fitted in enumerate(fits)
        ]
        strips["yaxis3"] = parts.axis(f"Residual<br>({scales.pressure.name})", **parts.ABOUT_ZERO)
    for row, strip in enumerate(strips.values()):
        strip |= {
            "domain": [row * (STRIP + GAP), row * (STRIP + GAP) + STRIP],
            "nticks": 4,
            "fixedrange": True,
        }
    period = result.period
    return parts.figure(
        traces,
        300 + 70 * len(strips),
        xaxis=parts.axis(HOURS, range=_span(result), anchor="y2" if result.rates else "y3" if fits else "y"),
        yaxis=_pressure_axis(scales.pressure, result.pressure_is_absolute, len(strips) * (STRIP + GAP))
        | {"range": _downhole(result, scales)},
        shapes=[
            parts.band("period", period.start / HOUR, period.end / HOUR, parts.FAINT),
            *(parts.excluded_band(first / HOUR, last / HOUR) for first, last in result.adjustments.excluded),
        ],
        **strips,
    )


def bare_history(time_h: Floats, pressure: Floats, unit: Unit, is_absolute: bool) -> go.Figure:
    """A record alone, on which to mark a period."""
    return parts.figure(
        [_gauge(time_h, pressure)], 380, xaxis=parts.axis(HOURS), yaxis=_pressure_axis(unit, is_absolute, 0)
    )


def _readings(result: Result, scales: Scales) -> tuple[Floats, Floats]:
    """The record's outline, and the closer readings that follow each change of rate."""
    time, rows = np.unique(result.record.time + result.measured.time, return_index=True)
    return time / HOUR, scales.pressures(result.record.pressure + result.measured.pressure)[rows]


def _span(result: Result) -> list[float]:
    """The record, and only the last of the flow before it: months of that would squeeze the test away."""
    first, last = min(result.record.time[0], result.period.start), result.record.time[-1]
    flowing = result.rates[0].start if result.rates else first
    return [max(min(flowing, first), first - (last - first) / 4) / HOUR, last / HOUR]


def _downhole(result: Result, scales: Scales) -> list[float]:
    """A range that leaves out the trips to and from the surface, which would flatten the test."""
    measured, record = scales.pressures(result.measured.pressure), scales.pressures(result.record.pressure)
    low, high, span = measured.min(), measured.max(), np.ptp(measured)
    near = np.r_[low, high, np.quantile(record, [0.1, 0.9]).clip(low - 2 * span, high + 2 * span)]
    margin = 0.08 * np.ptp(near) or 1.0
    return [float(near.min() - margin), float(near.max() + margin)]


def _gauge(time_h: Floats, pressure: Floats) -> Part:
    hover = "%{x:.4f} h, %{y:,.7~g}"
    return parts.line("Gauge", time_h, pressure, {"color": BLUE, "width": 2.5}, hovertemplate=hover)


def _rates(result: Result, scales: Scales) -> Part:
    starts = parts.in_hours([*(step.start for step in result.rates), result.period.end])
    rates = scales.rate.from_si(np.array([step.rate for step in (*result.rates, result.rates[-1])]))
    style = {"color": GREY, "width": 1.5, "shape": "hv"}
    return parts.line(
        "Rate", starts, rates, style, yaxis="y2", fill="tozeroy", fillcolor=parts.FAINT, showlegend=False
    )


def _pressure_axis(unit: Unit, is_absolute: bool, bottom: float) -> Part:
    return parts.axis(
        f"Pressure{'' if is_absolute else ' change'} ({unit.name})", domain=[bottom, 1], fixedrange=True
    )
