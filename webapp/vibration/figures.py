"""The figures of a stretch of signal, and of rocks side by side."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from ml.types import Floats
from ml.vibration.comparison import Rock
from ml.vibration.spectra import Image, Spectrum, decibels
from ml.vibration.stretch import Stretch
from webapp.plots import BLUE, GREEN, GREY, VERMILION, new_figure, plain, thinned
from webapp.vibration.panels import along_log, colour_bar, panel, stack

AXIS_COLOURS = (BLUE, VERMILION, GREEN)
FAULT_COLOURS = {"dead": "138, 143, 152", "clipped": "214, 57, 57", "missing": "142, 92, 217"}
DASHES = ("solid", "dot", "dash", "dashdot")
WIDEST_RANGE_DB = 70
SPECTRUM_RANGE_DB = 100
MOST_MARKERS = 160
UNTHINNED_BINS = 500  # the lowest, which a logarithmic axis spreads wide
SI = {"exponentformat": "SI", "minexponent": 3}


def waveform(stretch: Stretch) -> go.Figure:
    """The samples or, where they crowd, the band from the least to the greatest, with faults shaded."""
    log, wave = stretch.survey.log, stretch.waveform()
    figure = along_log(130 + 80 * len(log.axes), stretch.survey.duration_s, stretch.range_s)
    titles = [f"{axis} ({log.unit})" if log.unit else axis for axis in log.axes]
    stack(figure, titles, fixedrange=True, nticks=5, **SI)
    traces = []
    for row, (low, high) in enumerate(zip(wave.low, wave.high, strict=True)):
        if wave.samples_in_bucket == 1:
            trace = {
                "x": wave.time_s,
                "y": low,
                "mode": "lines+markers" if len(low) <= MOST_MARKERS else "lines",
            }
        else:
            trace = {**_band(wave.time_s, low, high, stretch.range_s[1]), "fillcolor": AXIS_COLOURS[row]}
        look = {"line": {"width": 1, "color": AXIS_COLOURS[row]}, "marker": {"size": 5}, "yaxis": panel(row)}
        hover = "%{x:,.8~r} s: %{y:.5~g}<extra></extra>"
        traces.append(go.Scatter(**trace, **look, hovertemplate=hover, showlegend=False))
    return _shade_faults(figure.add_traces(traces), stretch)


def stft(stretch: Stretch, axes: Sequence[int], is_log: bool = False) -> go.Figure:
    return _along_stretch(stretch, {axis: stretch.stft(axis) for axis in axes}, is_log)


def scalogram(stretch: Stretch, axis: int) -> go.Figure:
    return _along_stretch(stretch, {axis: stretch.scalogram(axis)}, is_log=True)


def spectrum(stretch: Stretch, in_view: Spectrum, is_log: bool) -> go.Figure:
    """Each axis in view and, if that is not the whole log, the whole log behind it."""
    survey, traces = stretch.survey, []
    whole = Stretch.of(survey).surveyed_spectrum() if stretch.samples < survey.log.samples else None
    for axis, name in enumerate(survey.log.axes):
        line = {"color": AXIS_COLOURS[axis], "width": 1.25}
        traces.append(_curve(in_view, axis, name, line=line, legendgroup=str(axis)))
        if whole:
            faint = {"line": {**line, "dash": "dot"}, "opacity": 0.6, "showlegend": False}
            traces.append(_curve(whole, axis, f"{name}, whole log", legendgroup=str(axis), **faint))
    return _spectra(traces, in_view, is_log)


def rock_spectra(rocks: Sequence[Rock], colours: Mapping[str, str], axis: int, is_log: bool) -> go.Figure:
    """Rocks' usual colours can be alike, so their lines differ in dash too."""
    traces = [
        _curve(
            rock.spectrum,
            axis,
            rock.name,
            line={"color": _inked(colours[rock.name]), "width": 2, "dash": dash},
        )
        for rock, dash in zip(rocks, DASHES * len(rocks), strict=False)
    ]
    return _spectra(traces, rocks[0].spectrum, is_log)


def rock_images(rocks: Sequence[Rock], images: Sequence[Image], is_log: bool) -> go.Figure:
    """An excerpt of each rock on one colour scale, timed from its own start."""
    ranges = [rock.excerpt.range_s for rock in rocks]
    figure = along_log(80 + 120 * len(rocks), max(end - start for start, end in ranges))
    figure.layout.xaxis.fixedrange = True
    moved = [
        Image(image.edges_s - start, image.edges_hz, image.power)
        for image, (start, _) in zip(images, ranges, strict=True)
    ]
    for row, (rock, (start, _)) in enumerate(zip(rocks, ranges, strict=True)):
        figure.add_annotation(
            text=f"{plain(rock.name)}, from {start:,.1f} s",
            xref="paper",
            x=0,
            yref=f"{panel(row)} domain",
            y=1,
            showarrow=False,
            bgcolor="rgba(0, 0, 0, 0.65)",
            font_color="white",
        )
    return _images(figure, ["Hz"] * len(rocks), moved, is_log)


def _inked(colour: str) -> str:
    """A fill's colour, drawn toward mid-grey so that a thin line of it shows in either theme."""
    return "#" + bytes(round(0.65 * byte + 0.35 * 96) for byte in bytes.fromhex(colour[1:])).hex()


def _band(time_s: Floats, low: Floats, high: Floats, end_s: float) -> dict[str, object]:
    """An outline for each run of buckets that hold samples: along the top, and back along the bottom."""
    edges, x, y = np.append(time_s, max(end_s, time_s[-1])), [np.empty(0)], [np.empty(0)]
    for first, last in np.flatnonzero(np.diff(~np.isnan(low), prepend=False, append=False)).reshape(-1, 2):
        along, top, bottom = edges[first : last + 1], high[first:last], low[first:last]
        x += [along, along[::-1], np.array([np.nan])]
        y += [top, top[-1:], bottom[-1:], bottom[::-1], np.array([np.nan])]
    outline = {"x": np.concatenate(x), "y": np.concatenate(y).astype(np.float32)}
    return {**outline, "mode": "lines", "fill": "toself", "hoveron": "points"}


def _shade_faults(figure: go.Figure, stretch: Stretch) -> go.Figure:
    """One shape for each kind, since hundreds of shapes are slow to build and to draw."""
    paths: dict[str, str] = defaultdict(str)
    for fault in stretch.faults():
        start, end = np.clip([fault.start_s, fault.end_s], *stretch.range_s)
        for axis in fault.axes:
            bottom, top = figure.layout[f"yaxis{axis + 1}"].domain
            paths[fault.kind] += f"M{start:.9f},{bottom:.4f}V{top:.4f}H{end:.9f}V{bottom:.4f}Z"
    for kind, path in paths.items():
        rgb = FAULT_COLOURS[kind]
        look = {"fillcolor": f"rgba({rgb}, 0.2)", "line": {"color": f"rgb({rgb})", "width": 1}}
        figure.add_shape(
            type="path", path=path, yref="paper", layer="below", name=kind.title(), showlegend=True, **look
        )
    figure.layout.showlegend = bool(paths)
    return figure


def _along_stretch(stretch: Stretch, images: Mapping[int, Image], is_log: bool) -> go.Figure:
    figure = along_log(160 + 125 * len(images), stretch.survey.duration_s, stretch.range_s)
    titles = [f"{stretch.survey.log.axes[axis]} (Hz)" for axis in images]
    return _images(figure, titles, list(images.values()), is_log)


def _images(figure: go.Figure, titles: list[str], images: Sequence[Image], is_log: bool) -> go.Figure:
    stack(figure, titles, showgrid=False, fixedrange=True, **_frequency_axis(images[0].edges_hz, is_log))
    levels = [decibels(image.power).astype(np.float32) for image in images]
    heard = np.concatenate([level[np.isfinite(level)][::3] for level in levels])
    low, high = np.percentile(heard, [2, 99.9]) if heard.size else (0, 1)
    figure.layout.margin.t = 44
    figure.layout.coloraxis = {
        "colorscale": "Viridis",
        "cmin": max(low, high - WIDEST_RANGE_DB),
        "cmax": high,
        "showscale": bool(heard.size),
        "colorbar": colour_bar(ticksuffix=" dB", nticks=4),
    }
    for row, (image, level) in enumerate(zip(images, levels, strict=True)):
        if np.isnan(level).all():
            figure.add_annotation(
                text="No signal", xref="paper", yref=f"{panel(row)} domain", x=0.5, y=0.5, showarrow=False
            )
        figure.add_heatmap(
            x=image.edges_s,
            y=image.edges_hz,
            z=level.round() if np.isnan(level).any() else level.round().astype(np.int16),  # half the bytes
            yaxis=panel(row),
            coloraxis="coloraxis",
            hoverongaps=False,
            hovertemplate="%{x:,.6~r} s, %{y:,.3~r} Hz: %{z} dB<extra></extra>",
        )
    return figure


def _curve(spectrum: Spectrum, axis: int, name: str, **look: object) -> go.Scatter:
    level = decibels(spectrum.density[axis]).astype(np.float32)
    kept = np.r_[: min(UNTHINNED_BINS, len(level)), UNTHINNED_BINS + thinned(level[UNTHINNED_BINS:], 500)]
    hover = "%{x:,.5~r} Hz: %{y:.1f} dB"
    x, y = spectrum.frequency_hz[kept], level[kept]
    return go.Scatter(x=x, y=y, name=plain(name), mode="lines", hovertemplate=hover, **look)


def _spectra(traces: list[go.Scatter], spectrum: Spectrum, is_log: bool) -> go.Figure:
    levels = np.concatenate([trace.y for trace in traces])
    heard = levels[np.isfinite(levels)]
    low, high = (heard.min(), heard.max()) if heard.size else (0, 1)
    figure = new_figure(
        320,
        showlegend=True,
        xaxis={"title_text": "Frequency (Hz)", **_frequency_axis(spectrum.edges_hz, is_log)},
        yaxis={"title_text": "Density (dB)", "range": [max(low, high - SPECTRUM_RANGE_DB) - 2, high + 3]},
    )
    if not heard.size:
        figure.add_annotation(text="No signal", xref="paper", yref="paper", showarrow=False, font_color=GREY)
    return figure.add_traces(traces)


def _frequency_axis(edges_hz: Floats, is_log: bool) -> dict[str, object]:
    if not is_log:
        return {"type": "linear", "range": [0, edges_hz[-1]], **SI}
    limits = np.log10(edges_hz[[0, -1]])
    return {"type": "log", "range": limits.tolist(), "dtick": 1 if np.ptp(limits) > 1.5 else "D2", **SI}
