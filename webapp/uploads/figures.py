"""A first look at a reading, for checking that the file was understood."""

import numpy as np
import plotly.graph_objects as go

from ml.formats.reading import Data, Drilling, Gauge, Intervals, Rates, Vibration
from ml.formats.units import HOUR
from ml.types import Floats
from webapp.display import System, shown_unit
from webapp.plots import new_figure, plain, thinned

_FIRST_SAMPLES = 2000
_HOURS = "Hours from the first row"


def reading_figure(data: Data, system: System) -> go.Figure:
    match data:
        case Gauge():
            return _gauge(data, system)
        case Rates():
            return _rates(data, system)
        case Vibration():
            return _vibration(data)
        case Drilling():
            return _drilling(data, system)
        case Intervals():
            return _intervals(data, system)


def _gauge(gauge: Gauge, system: System) -> go.Figure:
    unit = shown_unit("pressure", system)
    name = "Pressure change" if gauge.is_change else "Pressure"
    if gauge.unit is None:
        return _line(gauge.time / HOUR, gauge.pressure, _HOURS, f"{name} (as in the file)")
    return _line(gauge.time / HOUR, unit.from_si(gauge.pressure), _HOURS, f"{name} ({unit.name})")


def _rates(rates: Rates, system: System) -> go.Figure:
    unit = shown_unit("rate", system)
    values, name = (
        (unit.from_si(rates.rate), unit.name) if rates.unit_known else (rates.rate, "as in the file")
    )
    return _line(rates.time / HOUR, values, _HOURS, f"Rate ({name})").update_traces(line_shape="hv")


def _vibration(signal: Vibration) -> go.Figure:
    samples = signal.read(0, min(signal.samples, _FIRST_SAMPLES))
    along = f"The first {samples.shape[1]:,} samples" + (", in seconds" if signal.sample_rate_hz else "")
    figure = _axes(along, signal.unit or "As in the file")
    for name, values in zip(signal.axes, samples, strict=True):
        x = np.arange(len(values)) / (signal.sample_rate_hz or 1)
        figure.add_scatter(x=x, y=values, name=plain(name), mode="lines", line_width=1)
    return figure


def _drilling(log: Drilling, system: System) -> go.Figure:
    unit = shown_unit("length", system)
    depths = [role for role in ("depth", "bit_depth") if role in log.curves]
    role = next(iter(depths or log.curves.keys() - {"time"} or log.curves))
    values = unit.from_si(log.curves[role]) if depths else log.curves[role]
    name = role.replace("_", " ").capitalize() + (f" ({unit.name})" if depths else " (SI)")
    if "time" in log.curves:
        return _line(log.curves["time"] / HOUR, values, _HOURS, name)
    return _line(np.arange(len(values), dtype=float), values, "Row", name)


def _intervals(intervals: Intervals, system: System) -> go.Figure:
    unit = shown_unit("length", system)
    figure = _axes(f"Depth ({unit.name})", "").update_yaxes(visible=False)
    return figure.add_bar(
        base=unit.from_si(intervals.top),
        x=unit.from_si(intervals.base - intervals.top),
        y=[0] * len(intervals.top),
        orientation="h",
        hovertext=[plain(text) for text in intervals.description],
        hoverinfo="text",
        marker_line={"color": "white", "width": 1},
    )


def _line(x: Floats, y: Floats, x_title: str, y_title: str) -> go.Figure:
    kept = thinned(y)
    return _axes(x_title, y_title).add_scatter(x=x[kept], y=y[kept], mode="lines", name="", line_width=1.5)


def _axes(x_title: str, y_title: str) -> go.Figure:
    return new_figure(280, xaxis_title_text=x_title, yaxis_title_text=y_title)
