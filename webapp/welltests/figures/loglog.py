"""The diagnostic plot: pressure change and its derivative, with a decade as wide as it is high."""

import numpy as np
import plotly.graph_objects as go

from ml.formats.units import HOUR
from ml.types import Floats
from ml.welltest.analysis_result import Regime
from webapp.plots import BLUE, GREY, VERMILION
from webapp.welltests.figures import parts
from webapp.welltests.figures.parts import Part
from webapp.welltests.records import Result
from webapp.welltests.scales import Scales

ZERO = 1e-7  # of the largest value: anything less is rounding, and would add empty decades
MARGIN = 0.3  # decades
OVERHANG = 0.25  # decades by which a guide outruns its regime, so that the points do not hide it
RIBBON = 0.13  # decades each side of the derivative
STRIP = 0.11  # of the height, for values that a log axis cannot show


def loglog(result: Result, scales: Scales) -> go.Figure:
    curve = result.interpretation.curve
    elapsed = parts.in_hours(curve.elapsed)
    change, derivative = scales.pressures(curve.change), scales.pressures(curve.derivative)
    values = np.r_[change, derivative]
    zero = ZERO * np.abs(values).max()
    traces = _attention(elapsed, derivative, zero, np.array(result.interpretation.attention))
    traces += _measured("Pressure change", elapsed, change, zero, BLUE, "circle-open")
    traces += _measured("Derivative", elapsed, derivative, zero, VERMILION, "diamond-open")
    for rank, candidate in enumerate(result.interpretation.candidates):
        for in_legend, fitted in ((True, candidate.change), (False, candidate.derivative)):
            shown = scales.pressures(fitted)
            traces.append(
                parts.fit_line(rank, elapsed, np.where(shown > zero, shown, np.nan), showlegend=in_legend)
            )
    traces += [_guide(regime, scales) for regime in result.regimes]

    quantity = "Pseudo-pressure Δp" if result.pseudo_pressure else "Δp"
    title = f"{quantity} and derivative ({scales.pressure.name})"
    layout = {
        "xaxis": parts.log_axis(parts.ELAPSED, range=_decades(elapsed, MARGIN / 2)),
        "yaxis": parts.log_axis(
            title, range=_decades(values[values > zero], MARGIN), scaleanchor="x", scaleratio=1
        ),
    }
    if (values <= zero).any():
        layout["xaxis"]["anchor"] = "y2"
        layout["yaxis"]["domain"] = [STRIP + 0.025, 1]
        layout["yaxis2"] = _strip(float(values.min()))
    return parts.figure(
        traces,
        400,  # at least: the page gives it the shape of its decades
        annotations=[_label(regime, scales) for regime in result.regimes],
        shapes=_excluded(result),
        **layout,
    )


def _measured(
    name: str, elapsed: Floats, values: Floats, zero: float, colour: str, symbol: str
) -> list[Part]:
    above = values > zero
    traces = [parts.points(name, elapsed[above], values[above], colour, symbol)]
    if not above.all():
        traces.append(
            parts.points(f"{name} ≤ 0", elapsed[~above], values[~above], colour, "triangle-down", yaxis="y2")
        )
    return traces


def _strip(lowest: float) -> Part:
    """A linear axis under the plot, where negative values keep their sign and size."""
    depth = -lowest if lowest < 0 else 1.0
    ticks = [0.0, float(f"{lowest:.2g}")] if lowest < 0 else [0.0]
    return {"domain": [0, STRIP], "range": [-1.3 * depth, 0.3 * depth], "tickvals": ticks, "fixedrange": True}


def _attention(elapsed: Floats, derivative: Floats, zero: float, attention: Floats) -> list[Part]:
    """A ribbon along the derivative, as opaque as Grad-CAM is strong."""
    above = derivative > zero
    if above.sum() < 2 or not attention.any():
        return []
    decades = np.log10(elapsed)
    weights = np.exp(-(((decades[:, None] - decades[above]) / 0.1) ** 2) / 2) + 1e-300
    centre = weights @ np.log10(derivative[above]) / weights.sum(axis=1)
    along = (decades - decades[0]) / np.ptp(decades)
    stops = [
        [float(at), f"rgba(240,180,20,{0.5 * weight:.3f})"]
        for at, weight in zip(along, attention, strict=True)
    ]
    outline = np.r_[elapsed, elapsed[::-1]], 10 ** np.r_[centre + RIBBON, centre[::-1] - RIBBON]
    gradient = {
        "type": "horizontal",
        "start": float(elapsed[0]),
        "stop": float(elapsed[-1]),
        "colorscale": stops,
    }
    return [
        parts.line(
            "Grad-CAM",
            *outline,
            {"width": 0},
            fill="toself",
            fillgradient=gradient,
            legendrank=2000,
            **parts.SILENT,
        )
    ]


def _guide_ends(regime: Regime, scales: Scales) -> tuple[Floats, Floats]:
    times = np.array([regime.start / 10**OVERHANG, regime.end * 10**OVERHANG])
    return times / HOUR, scales.pressure.from_si(regime.derivative * (times / regime.start) ** regime.slope)


def _guide(regime: Regime, scales: Scales) -> Part:
    return parts.line(
        regime.title, *_guide_ends(regime, scales), parts.GUIDE, showlegend=False, **parts.SILENT
    )


def _label(regime: Regime, scales: Scales) -> Part:
    """Below the middle of the guide. An annotation on a log axis is placed by its logarithm."""
    x, y = (float(np.log10(ends).mean()) for ends in _guide_ends(regime, scales))
    side = "left" if regime.slope >= 0.5 else "right" if regime.slope < 0 else "center"
    return {
        "text": regime.kind.capitalize(),
        "hovertext": regime.title,
        "x": x,
        "y": y - RIBBON,
        "xanchor": side,
        "yanchor": "top",
        "showarrow": False,
        "font": {"color": GREY},
    }


def _excluded(result: Result) -> list[Part]:
    start, earliest = result.period.start, result.interpretation.curve.elapsed[0] / 100
    return [
        parts.excluded_band(max(first - start, earliest) / HOUR, (last - start) / HOUR)
        for first, last in result.adjustments.excluded
        if last - start > earliest
    ]


def _decades(values: Floats, margin: float) -> list[float]:
    logs = np.log10(values) if len(values) else np.zeros(1)
    return [float(logs.min() - margin), float(logs.max() + margin)]
