"""What each fit leaves unexplained, against elapsed time."""

import plotly.graph_objects as go

from webapp.welltests.figures import parts
from webapp.welltests.records import Result
from webapp.welltests.scales import Scales


def residuals(result: Result, scales: Scales) -> go.Figure:
    curve = result.interpretation.curve
    elapsed = parts.in_hours(curve.elapsed)
    traces = [
        parts.points(
            f"Fit {rank + 1}",
            elapsed,
            scales.pressures(measured) - scales.pressures(fitted),
            parts.fit_colour(rank),
            symbol,
            yaxis=axis,
            showlegend=axis == "y",
            **parts.of_candidate(rank),
        )
        for rank, candidate in enumerate(result.interpretation.candidates)
        for measured, fitted, axis, symbol in (
            (curve.change, candidate.change, "y", "circle-open"),
            (curve.derivative, candidate.derivative, "y2", "diamond-open"),
        )
    ]
    unit = scales.pressure.name
    return parts.figure(
        traces,
        320,
        showlegend=True,  # even for one fit, so that an overlay does not move the axes
        xaxis=parts.log_axis(parts.ELAPSED, anchor="y2"),
        yaxis=parts.axis(f"Change ({unit})", domain=[0.54, 1], **parts.ABOUT_ZERO),
        yaxis2=parts.axis(f"Derivative ({unit})", domain=[0, 0.46], **parts.ABOUT_ZERO),
    )
