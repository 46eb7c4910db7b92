"""What every figure shares. Fonts, grids and the dark theme are applied by static/plots.js."""

import html
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ml.types import Floats, Integers

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, VERMILION, GREEN, ORANGE, SKY, PURPLE = "#0072b2", "#d55e00", "#009e73", "#e69f00", "#56b4e9", "#cc79a7"
GREY = "#8a8f98"
COLOURS = (BLUE, VERMILION, GREEN, ORANGE, SKY, PURPLE)


def new_figure(height: int = 320, **layout: Any) -> go.Figure:
    return go.Figure(layout={"template": {}, "height": height, "colorway": COLOURS, **layout})


def plain(text: str) -> str:
    """Users' text for a label. Plotly would otherwise follow its tags and links."""
    return html.escape(text, quote=False)


def thinned(values: Floats, buckets: int = 1500) -> Integers:
    """The indices of the ends and of each bucket's least and greatest value, so that no spike is lost."""
    if len(values) <= 2 * buckets:
        return np.arange(len(values))
    width = -(-len(values) // buckets)
    table = np.pad(values, (0, -len(values) % width), mode="edge").reshape(-1, width)
    first = np.arange(len(table)) * width
    picked = np.concatenate(
        [[0, len(values) - 1], first + table.argmin(axis=1), first + table.argmax(axis=1)]
    )
    return np.unique(picked)
