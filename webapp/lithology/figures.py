"""The log page's figures. Those along the log share their margins, so that their times line up."""

import numpy as np
import plotly.graph_objects as go

from ml.lithology.heatmaps import Heatmaps
from ml.lithology.overview import Overview
from ml.lithology.track import Track
from ml.types import Floats
from webapp.lithology.palette import fills
from webapp.plots import BLUE, GREEN, GREY, VERMILION, new_figure, plain, thinned

CLEAR = "rgba(0, 0, 0, 0)"
WIDEST_RANGE_DB = 70
PANEL_GAP = 0.12  # of a panel's height
AXIS_COLOURS = (BLUE, VERMILION, GREEN)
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
    figure = _along_log(190, duration_s).update_layout(barmode="overlay")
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


def waveform(overview: Overview, duration_s: float, unit: str | None) -> go.Figure:
    """A stroke from the least to the greatest sample of each bucket, on one scale for all axes."""
    figure = _along_log(50 + 90 * len(overview.axes), duration_s)
    _stack(figure, [f"{axis} ({unit})" if unit else axis for axis in overview.axes], fixedrange=True)
    figure.update_yaxes(exponentformat="SI", minexponent=3, nticks=4)
    for row, (low, high) in enumerate(zip(overview.low, overview.high, strict=True)):
        figure.add_scatter(
            x=np.repeat(overview.bucket_s, 2),
            y=np.column_stack([low, high]).ravel(),
            yaxis=_panel(row),
            mode="lines",
            line={"width": 1, "color": AXIS_COLOURS[row], "simplify": False},
            hovertemplate="%{x:,.2f} s: %{y:.3g}<extra></extra>",
        )
    return figure


def spectrograms(overview: Overview, duration_s: float) -> go.Figure:
    figure = _along_log(80 + 150 * len(overview.axes), duration_s)
    scale, unit = _frequency_unit(overview.frequency_hz)
    _stack(
        figure,
        [f"{axis} ({unit})" for axis in overview.axes],
        showgrid=False,
        range=[0, overview.frequency_hz[-1] / scale],
    )
    power = overview.power_db.astype(np.float32)
    live = power[np.isfinite(power)]
    low, high = np.percentile(live, [1, 99.9]) if live.size else (0, 1)
    figure.update_layout(
        margin_t=44,
        coloraxis={
            "colorscale": "Viridis",
            "cmin": max(low, high - WIDEST_RANGE_DB),
            "cmax": high,
            "colorbar": _colour_bar(ticksuffix=" dB", nticks=4),
        },
    )
    for row, image in enumerate(power):
        if np.isnan(image).all():
            figure.add_annotation(
                text="No signal", xref="paper", yref=f"{_panel(row)} domain", x=0.5, y=0.5, showarrow=False
            )
            image = image[:1, :1]  # a panel is drawn only if it has a trace
        figure.add_heatmap(
            x=overview.time_s,
            y=overview.frequency_hz / scale,
            z=image.round() if np.isnan(image).any() else image.round().astype(np.int16),  # half the bytes
            yaxis=_panel(row),
            coloraxis="coloraxis",
            hoverongaps=False,
            hovertemplate=f"%{{x:,.2f}} s, %{{y:.3g}} {unit}: %{{z}} dB<extra></extra>",
        )
    return figure


def grad_cam(maps: Heatmaps, rock: str) -> go.Figure:
    """The evidence for a rock, in colour, over the network's image in grey."""
    scale, unit = _frequency_unit(maps.frequency_hz)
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
        colorbar=_colour_bar(tickvals=[0.12, 0.84], ticktext=["Little", "Strongest"]),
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


def _along_log(height: int, duration_s: float) -> go.Figure:
    return new_figure(
        height,
        showlegend=False,
        margin={"l": 58, "r": 8, "t": 24, "b": 24, "autoexpand": False},
        xaxis={
            "ticksuffix": " s",
            "range": [0, duration_s],
            "minallowed": 0,
            "maxallowed": duration_s,
            "ticks": "",
            "showgrid": False,
        },
    )


def _stack(figure: go.Figure, titles: list[str], **settings: object) -> None:
    """A panel for each title, from the top down, over one time axis."""
    count = len(titles)
    span = count - PANEL_GAP
    for row, title in enumerate(titles):
        figure.layout[f"yaxis{row + 1}"] = {
            "title_text": plain(title),
            "domain": [(count - row - 1) / span, (count - row - PANEL_GAP) / span],
            "matches": "y" if row else None,
            **settings,
        }
    figure.update_xaxes(anchor=_panel(count - 1))


def _panel(row: int) -> str:
    return f"y{row + 1}" if row else "y"


def _colour_bar(**ticks: object) -> dict[str, object]:
    return {
        **ticks,
        "tickangle": 0,
        "orientation": "h",
        "x": 0,
        "xanchor": "left",
        "y": 1,
        "yanchor": "bottom",
        "xpad": 0,
        "ypad": 8,
        "len": 220,
        "lenmode": "pixels",
        "thickness": 8,
        "outlinewidth": 0,
    }


def _frequency_unit(frequency_hz: Floats) -> tuple[int, str]:
    return (1000, "kHz") if frequency_hz[-1] >= 2000 else (1, "Hz")
