"""The newest stretch of a feed."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import plotly.graph_objects as go

from ml.lithology.track import UNKNOWN
from ml.types import Floats
from webapp.lithology.palette import fills
from webapp.live.models import LiveWindow
from webapp.plots import new_figure, plain

_BUCKETS = 600


def waveform(samples: Floats, start_s: float, sample_rate_hz: float, span_s: float) -> go.Figure:
    """A stroke from the least to the greatest sample of each bucket, broken where samples are missing."""
    figure = new_figure(60 + 80 * len(samples), showlegend=False, xaxis=_time_axis(start_s, span_s))
    figure.update_layout(grid={"rows": len(samples), "columns": 1})
    edges = np.arange(0, samples.shape[1], max(1, round(span_s * sample_rate_hz / _BUCKETS)))
    for number, axis in enumerate(samples, 1):
        figure.layout[f"yaxis{number}"] = {"title_text": f"Channel {number}", "fixedrange": True, "nticks": 4}
        figure.add_scatter(
            x=np.repeat(start_s + edges / sample_rate_hz, 2),
            y=np.column_stack([np.fmin.reduceat(axis, edges), np.fmax.reduceat(axis, edges)]).ravel(),
            yaxis=f"y{number}",
            mode="lines",
            line_width=1,
            hoverinfo="skip",
        )
    return figure


def rock(
    windows: Sequence[LiveWindow], classes: tuple[str, ...], window_s: float, span_s: float
) -> go.Figure:
    end_s = (windows[-1].number + 1) * window_s if windows else 0
    figure = new_figure(
        150,
        barmode="overlay",
        showlegend=True,
        xaxis=_time_axis(max(0, end_s - span_s), min(span_s, max(end_s, span_s / 10))),
        yaxis={"visible": False, "fixedrange": True, "range": [0, 1]},
    )
    runs = groupby(enumerate(windows), lambda pair: (pair[1].label, pair[1].number - pair[0]))
    beds = [[window for _, window in run] for _, run in runs]
    for label, fill in fills(classes).items():
        mine = [bed for bed in beds if bed[0].label == label]
        figure.add_bar(
            x=[bed[0].number * window_s for bed in mine],
            width=[len(bed) * window_s for bed in mine],
            y=[1] * len(mine),
            offset=0,
            name="No rock name" if label == UNKNOWN else plain(label.capitalize()),
            hoverinfo="name",
            marker=fill.marker,
        )
    return figure


def _time_axis(start_s: float, span_s: float) -> dict[str, object]:
    return {"range": [start_s, start_s + span_s], "ticksuffix": " s", "fixedrange": True, "showgrid": False}
