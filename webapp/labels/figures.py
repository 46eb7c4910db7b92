"""A log by depth, drawn as a mud log is: tracks side by side, with their scales on top."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ml.lithology.column import Layer, beds
from ml.lithology.export import MNEMONICS, DepthLog
from ml.lithology.labelling import Span
from ml.types import Floats
from webapp.lithology.palette import Fill
from webapp.plots import BLUE, GREEN, GREY, PURPLE, VERMILION, new_figure, plain
from webapp.vibration.panels import frequency_unit

HEIGHT = 720
TOTAL_WIDTH = 7.75  # in widths of the labels' track; the spectrogram takes what the others leave
GUTTER = 0.012  # of the figure's width
CURVE_POINTS = 1500
CURVE_COLOURS = {"rop": GREEN, "rpm": PURPLE, "weight_on_bit": VERMILION}
HIDDEN = {"showticklabels": False, "showgrid": False, "range": [0, 1]}


@dataclass(frozen=True)
class Spectrum:
    time_s: Floats
    frequency_hz: Floats
    power_db: Floats  # (axes, frequency, time)


@dataclass(frozen=True)
class _Track:
    title: str
    width: float
    axis: dict[str, Any]
    traces: list[Any]


def depth_figure(log: DepthLog, spectrum: Spectrum, fills: Mapping[str, Fill]) -> go.Figure:
    unit = log.depth_unit
    top, base = map(unit.from_si, log.tie.extent)
    labels = [span for span in log.labels if span.end > log.tie.extent[0] and span.start < log.tie.extent[1]]
    tracks = [_Track("Labels", 1, HIDDEN, _strip(log, labels, fills))]
    if log.cells:
        tracks += [_rock(log, fills), _confidence(log)]
    curves = _curves(log)
    spare = TOTAL_WIDTH - sum(track.width for track in (*tracks, *curves))
    tracks += [_spectrogram(log, spectrum, spare), *curves]
    figure = new_figure(
        HEIGHT,
        showlegend=False,
        barmode="overlay",
        hovermode="y",
        hoverdistance=-1,
        selectdirection="v",
        margin={"l": 64, "r": 8, "t": 62, "b": 10, "autoexpand": False},
        yaxis={
            "title_text": "Time (s)" if unit.dimension == "time" else f"Measured depth ({unit.name})",
            "range": [base, top],
            "minallowed": top,
            "maxallowed": base,
            "tickformat": "~f",
            "hoverformat": ".2f",
            "ticks": "outside",
            "nticks": 14,
        },
        # For the page's script, which turns a click into a window and a window into a band.
        meta={
            "cells": [[*(round(unit.from_si(d), 4) for d in (c.top, c.base)), c.second] for c in log.cells],
        },
    )
    for number, (track, right) in enumerate(zip(tracks, accumulate(t.width for t in tracks), strict=True), 1):
        domain = [(right - track.width) / TOTAL_WIDTH, right / TOTAL_WIDTH - GUTTER]
        frame = {"showline": True, "mirror": True, "side": "top", "fixedrange": True, "anchor": "y"}
        ticks = {"nticks": 4, "tickangle": 0, "tickfont_size": 10, "ticklabeloverflow": "hide past domain"}
        figure.layout[f"xaxis{number}"] = {"domain": domain, **frame, **ticks, **track.axis}
        place = {"xref": "paper", "yref": "paper", "x": sum(domain) / 2, "y": 1, "yshift": 18}
        figure.add_annotation(text=track.title, xanchor="center", yanchor="bottom", showarrow=False, **place)
        figure.add_traces([trace.update(xaxis=f"x{number}") for trace in track.traces])
    return figure


def _strip(log: DepthLog, spans: Sequence[Span], fills: Mapping[str, Fill]) -> list[go.Bar]:
    """A trace for each rock, and an empty one, since a track with none is not drawn."""
    bars = [go.Bar(x=[0], y=[log.depth_unit.from_si(log.tie.extent[0])], orientation="h", hoverinfo="skip")]
    for name in dict.fromkeys(span.label for span in spans):
        top, base = log.depth_unit.from_si(np.array([span[:2] for span in spans if span.label == name]).T)
        bars.append(
            go.Bar(
                x=[1] * len(top),
                y=((top + base) / 2).tolist(),
                width=(base - top).tolist(),
                orientation="h",
                name=plain(name),
                marker=fills[name].marker,
                unselected_marker_opacity=1,
                hovertemplate="%{fullData.name}<extra></extra>",
            )
        )
    return bars


def _rock(log: DepthLog, fills: Mapping[str, Fill]) -> _Track:
    spans = [Span(bed.top, bed.base, bed.label) for bed in beds(log.cells)]
    bars = [bar.update(hovertemplate=None, hoverinfo="skip") for bar in _strip(log, spans, fills)]
    targets = go.Scatter(
        x=np.full(len(log.cells), 0.5, np.float32),
        y=log.depth_unit.from_si(np.array([(cell.top + cell.base) / 2 for cell in log.cells])),
        text=[_caption(cell) for cell in log.cells],
        mode="lines",
        line={"width": 0, "color": GREY},
        hovertemplate="%{text}<extra></extra>",
    )
    return _Track("Rock", 1.35, HIDDEN, [*bars, targets])


def _caption(cell: Layer) -> str:
    return f"unknown: {cell.reason}" if cell.reason else plain(cell.label)


def _confidence(log: DepthLog) -> _Track:
    """Steps that drop to zero wherever no rock is named."""
    points: list[tuple[float, float]] = []
    for cell in log.cells:
        if points and points[-1][1] < cell.top:
            points += [(0, points[-1][1]), (0, cell.top)]
        points += [(100 * (cell.confidence or 0), depth) for depth in (cell.top, cell.base)]
    percent, depth = np.array(points).T
    line = go.Scatter(
        x=percent.round().astype(np.uint8),
        y=log.depth_unit.from_si(depth),
        mode="lines",
        line={"width": 1.2, "color": BLUE},
        fill="tozerox",
        fillcolor="rgba(0, 114, 178, 0.18)",
        hovertemplate="%{x}%<extra></extra>",
    )
    return _Track(_title("Confidence", "%"), 0.95, {"range": [0, 104], "tickvals": [50]}, [line])


def _spectrogram(log: DepthLog, spectrum: Spectrum, width: float) -> _Track:
    """The mean of the axes on bottom, less each frequency's median, which leaves what changes with depth."""
    half_s = float(np.ptp(spectrum.time_s)) / max(len(spectrum.time_s) - 1, 1) / 2 or 1e-3
    start_s, end_s = spectrum.time_s - half_s, spectrum.time_s + half_s
    drilled = log.tie.on_bottom_s(start_s, end_s) > half_s
    top, base = log.tie.depths(start_s[drilled], end_s[drilled])
    power = np.ma.masked_invalid(spectrum.power_db[:, :, drilled].astype(np.float32)).mean(axis=0).T
    power = power - np.ma.median(power, axis=0) if len(top) else power
    # An empty row goes into each break in the depths, or the row above would be stretched over it.
    breaks = np.flatnonzero(top[1:] - base[:-1] > base[:-1] - top[:-1]) + 1
    edges = np.r_[np.insert(top, breaks, base[breaks - 1]), base[-1:]]
    low, high = np.percentile(power.compressed(), [2, 99.5]) if power.count() else (0, 1)
    scale, unit = frequency_unit(spectrum.frequency_hz)
    image = go.Heatmap(
        x=spectrum.frequency_hz / scale,
        y=log.depth_unit.from_si(edges),
        z=np.insert(power.filled(np.nan).astype(np.float32), breaks, np.nan, axis=0),
        zmin=low,
        zmax=high,
        colorscale="Viridis",
        showscale=False,
        hovertemplate=f"%{{x:.3g}} {unit}: %{{z:+.1f}} dB from its median<extra></extra>",
    )
    return _Track(_title("Spectrogram", unit), width, {"showgrid": False, "nticks": 6}, [image])


def _curves(log: DepthLog) -> list[_Track]:
    edges = np.linspace(*log.tie.extent, int(np.clip(len(log.tie.top), 2, CURVE_POINTS)) + 1)
    tracks = []
    for role, (values, unit) in log.parameters(edges[:-1], edges[1:]).items():
        if not np.isfinite(values).any():
            continue
        line = go.Scatter(
            x=values,
            y=log.depth_unit.from_si((edges[:-1] + edges[1:]) / 2),
            mode="lines",
            line={"width": 1.3, "color": CURVE_COLOURS[role]},
            hovertemplate=f"%{{x:.3~r}} {unit}<extra></extra>",
        )
        # One wild reading should not squash the curve.
        limits = [min(0, np.nanmin(values)), 1.25 * np.nanpercentile(values, 98) or 1]
        tracks.append(_Track(_title(MNEMONICS[role], unit or "no unit"), 0.95, {"range": limits}, [line]))
    return tracks


def _title(name: str, unit: str) -> str:
    return f'{name}<br><span style="font-size: 10px; color: {GREY}">{unit}</span>'
