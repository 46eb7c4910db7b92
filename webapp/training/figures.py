import numpy as np
import plotly.graph_objects as go

from ml.learning.metrics import Confusion
from webapp.plots import BLUE, new_figure, plain


def confusion_figure(confusion: Confusion) -> go.Figure:
    """Counts in each cell, shaded by their share of the true class."""
    names = [plain(name) for name in confusion.classes]
    figure = new_figure(
        height=170 + 46 * len(names),
        xaxis={"title": {"text": "Predicted"}, "type": "category", "showgrid": False, "fixedrange": True},
        yaxis={
            "title": {"text": "True"},
            "type": "category",
            "autorange": "reversed",
            "showgrid": False,
            "fixedrange": True,
        },
    )
    return figure.add_heatmap(
        x=names,
        y=names,
        z=(np.array(confusion.counts) / np.maximum(confusion.support, 1)[:, None]).tolist(),
        text=confusion.counts,
        texttemplate="%{text:,}",
        hovertemplate="%{z:.1%} of %{y} was called %{x}<extra></extra>",
        colorscale=[[0, "#f1f6fb"], [1, BLUE]],
        zmin=0,
        zmax=1,
        showscale=False,
        xgap=2,
        ygap=2,
    )
