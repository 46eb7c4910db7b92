"""What the figures along a log share. They have the same margins, so that their times line up."""

import plotly.graph_objects as go

from ml.types import Floats
from webapp.plots import new_figure, plain

PANEL_GAP = 0.12  # of a panel's height


def along_log(height: int, duration_s: float, range_s: tuple[float, float] | None = None) -> go.Figure:
    return new_figure(
        height,
        showlegend=False,
        margin={"l": 58, "r": 8, "t": 24, "b": 24, "autoexpand": False},
        xaxis={
            "ticksuffix": " s",
            "range": range_s or [0, duration_s],
            "minallowed": 0,
            "maxallowed": duration_s,
            "ticks": "",
            "tickangle": 0,
            "showgrid": False,
            "exponentformat": "none",
        },
    )


def stack(figure: go.Figure, titles: list[str], **settings: object) -> None:
    """A panel for each title, from the top down, over one time axis."""
    count = len(titles)
    span = count - PANEL_GAP
    for row, title in enumerate(titles):
        figure.layout[f"yaxis{row + 1}"] = {
            "title_text": plain(title),
            "domain": [(count - row - 1) / span, (count - row - PANEL_GAP) / span],
            **settings,
        }
    figure.layout.xaxis.anchor = panel(count - 1)


def panel(row: int) -> str:
    return f"y{row + 1}" if row else "y"


def colour_bar(**ticks: object) -> dict[str, object]:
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


def frequency_unit(frequency_hz: Floats) -> tuple[int, str]:
    return (1000, "kHz") if frequency_hz[-1] >= 2000 else (1, "Hz")
