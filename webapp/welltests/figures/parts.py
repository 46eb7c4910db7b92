"""What the plots share. static/welltests finds a fit by its `meta`, and a shape by its `name`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ml.formats.units import HOUR
from ml.types import Floats
from webapp.plots import GREEN, GREY, PURPLE, SKY

Part = dict[str, Any]  # a trace, shape, axis or annotation, in Plotly's own schema

FIT_COLOURS = (GREEN, PURPLE, SKY, "#a6761d", "#7f6bd1", GREY)
FAINT = "rgba(138,143,152,0.1)"
GUIDE = {"color": GREY, "width": 1.25, "dash": "dash"}
TOP = 48  # px, for the toolbar above the legend
ELAPSED = "Elapsed time (h)"
ABOUT_ZERO = {"zeroline": True, "zerolinecolor": GREY, "rangemode": "tozero"}
SILENT: Part = {"hoverinfo": "skip", "hovertemplate": None}


def figure(traces: list[Part], height: int, **layout: Any) -> go.Figure:
    """Plotly's validation would take most of a page's time, so the tests do it instead."""
    meta = {"excluded": excluded_band(0, 0)}  # the pattern for a stretch that the engineer drags out
    layout = {"template": {}, "height": height, "margin": {"t": TOP}, "meta": meta, **layout}
    return go.Figure({"data": traces, "layout": layout}, _validate=False)


def in_hours(seconds: Sequence[float]) -> Floats:
    return np.array(seconds, float) / HOUR


def fit_colour(rank: int) -> str:
    return FIT_COLOURS[rank % len(FIT_COLOURS)]


def axis(title: str, **options: Any) -> Part:
    return {"title": {"text": title}, **options}


def log_axis(title: str, **options: Any) -> Part:
    minor = {"dtick": "D1", "showgrid": True, "gridcolor": "rgba(138,143,152,0.07)"}
    return axis(title, type="log", dtick=1, tickformat=",~g", minor=minor, **options)


def points(name: str, x: Floats, y: Floats, colour: str, symbol: str = "circle-open", **options: Any) -> Part:
    marker = {"color": colour, "size": 6, "symbol": symbol}
    return _trace(name, x, y, mode="markers", marker=marker, **options)


def line(name: str, x: Floats, y: Floats, style: Part, **options: Any) -> Part:
    return _trace(name, x, y, mode="lines", line=style, **options)


def fit_line(rank: int, x: Floats, y: Floats, **options: Any) -> Part:
    """A candidate's curve. Only the first shows until another is clicked."""
    style = {"color": fit_colour(rank), "width": 1.5} | ({"width": 2, "dash": "7px,4px"} if rank else {})
    return line(f"Fit {rank + 1}", x, y, style, **{**of_candidate(rank), **options})


def of_candidate(rank: int) -> Part:
    return {"meta": rank, "visible": rank == 0, "legendgroup": f"fit {rank}"}


def band(name: str, first: float, last: float, colour: str) -> Part:
    """A stretch of the x axis, shaded from top to bottom."""
    extent = {"x0": first, "x1": last, "yref": "paper", "y0": 0, "y1": 1}
    return {
        "name": name,
        "type": "rect",
        "layer": "below",
        "fillcolor": colour,
        "line": {"width": 0},
        **extent,
    }


def excluded_band(first: float, last: float) -> Part:
    return band("excluded", first, last, "rgba(213,94,0,0.14)")


def _trace(name: str, x: Floats, y: Floats, **options: Any) -> Part:
    hover = "%{x:.6~g}, %{y:,.6~g}"
    return {
        "type": "scatter",
        "name": name,
        "x": x.tolist(),
        "y": y.tolist(),
        "hovertemplate": hover,
        **options,
    }
