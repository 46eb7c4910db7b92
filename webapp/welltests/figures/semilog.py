"""The Horner plot, or its like for any rate history, with the straight line through radial flow."""

import numpy as np
import plotly.graph_objects as go

from ml.formats.units import HOUR
from webapp.plots import BLUE, VERMILION
from webapp.welltests.figures import parts
from webapp.welltests.records import Result
from webapp.welltests.scales import Scales


def semilog(result: Result, scales: Scales) -> go.Figure:
    plot = result.semilog
    per_unit = 1.0 if plot.is_horner else HOUR
    time = np.array(plot.time) / per_unit
    traces = [parts.points("Measured", time, scales.pressures(plot.pressure), BLUE)]
    traces += [parts.fit_line(rank, time, scales.pressures(fit)) for rank, fit in enumerate(plot.fitted)]
    shapes = []
    if line := plot.line:
        ends = np.array(line.time) / per_unit, scales.pressures(line.pressure)
        traces.append(parts.line("Straight line", *ends, {**parts.GUIDE, "color": VERMILION}))
        first, last = np.interp([line.start, line.end], result.interpretation.curve.elapsed, time).tolist()
        shapes.append(parts.band("window", first, last, parts.FAINT))
    quantity = "Pseudo-pressure" if result.pseudo_pressure else "Pressure"
    return parts.figure(
        traces,
        320,
        # A Horner ratio falls as time passes, and time should still run to the right.
        xaxis=parts.log_axis(
            plot.axis if plot.is_horner else f"{plot.axis} (h)",
            autorange="reversed" if plot.is_horner else True,
        ),
        yaxis=parts.axis(
            f"{quantity}{'' if result.pressure_is_absolute else ' change'} ({scales.pressure.name})"
        ),
        shapes=shapes,
    )
