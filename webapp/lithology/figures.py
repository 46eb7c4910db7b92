"""The log page's figures."""

import numpy as np
import plotly.graph_objects as go

from ml.lithology.heatmaps import Heatmaps
from ml.lithology.track import Track
from webapp.lithology.palette import fills
from webapp.plots import BLUE, GREY, new_figure, plain, thinned
from webapp.vibration.panels import along_log, colour_bar, frequency_unit

CLEAR = "rgba(0, 0, 0, 0)"
BED_BASE, BED_HEIGHT = 1.2, 1.5  # on an axis whose 0 to 1 holds the confidence
HEAT = [
    [0, "rgba(120, 28, 109, 0)"],
    [0.2, "rgba(120, 28, 109, 0.15)"],
    [0.5, "rgba(221, 81, 58, 0.6)"],
    [0.8, "rgba(252, 165, 10, 0.75)"],
    [1, "rgba(252, 255, 164, 0.85)"],
]


def lithology(track: Track, duration_s: float) -> go.Figure:
    """The beds as a strip, over the network's confidence in each window's label."""
    figure = along_log(190, duration_s).update_layout(barmode="overlay")
    figure.update_yaxes(
        range=[0, BED_BASE + BED_HEIGHT],
        tickvals=[0, 0.5, 1, BED_BASE + BED_HEIGHT / 2],
        ticktext=["0", "50%", "100%", "Rock"],
        fixedrange=True,
    )
    every_bed = track.beds()
    for label, fill in fills(track.classes).items():
        beds = [bed for bed in every_bed if bed.label == label]
        figure.add_bar(
            x=[(bed.start_s + bed.end_s) / 2 for bed in beds],
            width=[bed.end_s - bed.start_s for bed in beds],
            y=[BED_HEIGHT] * len(beds),
            base=BED_BASE,
            text=[bed.reason or "" for bed in beds],
            textposition="inside",
            insidetextanchor="middle",
            textfont_color=GREY,
            name=plain(label),
            hoverinfo="skip",
            marker=fill.marker,
        )
    return figure.add_traces([_confidence(track), _click_targets(track)])


def grad_cam(maps: Heatmaps, rock: str) -> go.Figure:
    """The evidence for a rock, in colour, over the network's image in grey."""
    scale, unit = frequency_unit(maps.frequency_hz)
    figure = new_figure(
        340,
        margin={"t": 44, "b": 24},
        xaxis={"ticksuffix": " s", "showgrid": False, "fixedrange": True, "ticks": ""},
        yaxis={"title_text": f"Frequency ({unit})", "showgrid": False, "fixedrange": True},
    )
    grid = {"x": maps.time_s, "y": maps.frequency_hz / scale}
    low, high = np.percentile(maps.image_db, [1, 99.9])
    figure.add_heatmap(
        **grid, z=maps.image_db, zmin=low, zmax=high, colorscale="gray", showscale=False, hoverinfo="skip"
    )
    return figure.add_heatmap(
        **grid,
        z=maps.of(rock),
        zmin=0,
        zmax=1,
        colorscale=HEAT,
        colorbar=colour_bar(tickvals=[0.12, 0.84], ticktext=["Little", "Strongest"]),
        hovertemplate=f"%{{x:,.2f}} s, %{{y:.3g}} {unit}: %{{z:.2f}}<extra></extra>",
    )


def _confidence(track: Track) -> go.Scatter:
    values = np.array([track.confidence(window) or 0 for window in track.windows])
    kept = thinned(values)
    return go.Scatter(
        x=np.append(kept * track.window_s, track.duration_s),
        y=np.append(values[kept], values[-1]),
        mode="lines",
        line={"shape": "hv", "width": 1.5, "color": BLUE},
        fill="tozeroy",
        fillcolor="rgba(0, 114, 178, 0.18)",
        hoverinfo="skip",
    )


def _click_targets(track: Track) -> go.Heatmap:
    """An unseen cell over each window, since a click on a bar would only tell its bed."""
    return go.Heatmap(
        z=np.array([[round(100 * (track.confidence(window) or 0)) for window in track.windows]], np.uint8),
        x0=track.window_s / 2,
        dx=track.window_s,
        y=[0, BED_BASE + BED_HEIGHT],
        colorscale=[[0, CLEAR], [1, CLEAR]],
        showscale=False,
        hovertemplate="Around %{x:,.1f} s: confidence %{z}%<extra></extra>",
    )
