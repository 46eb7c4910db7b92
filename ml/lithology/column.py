"""The rock by depth: a track's windows gathered into thin cells, smoothed, and joined into beds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ml.lithology.depth import DepthTie
from ml.lithology.smoothing import smooth
from ml.lithology.track import UNKNOWN, Reason, Track
from ml.types import Floats, Integers

THINNEST_BEDS = (0.03, 0.1, 0.3, 1.0, 3.0)  # m
CELLS_IN_A_BED = 3  # the fewest that `smooth` lets stand inside another bed


@dataclass(frozen=True)
class Layer:
    """A cell or a bed."""

    top: float
    base: float
    label: str
    reason: Reason | None  # why the label is UNKNOWN
    confidence: float | None  # the network's mean probability for the label
    probabilities: tuple[float, ...]  # none if the label is UNKNOWN
    second: float  # the start of a window near its middle

    @property
    def thickness(self) -> float:
        return self.base - self.top


def on_bottom(track: Track, tie: DepthTie) -> Track:
    """The track with no rock name in the windows that the tie knows to be mostly off bottom."""
    starts = np.arange(len(track.windows)) * track.window_s
    known = np.clip([starts, starts + track.window_s], *tie.known_s)
    idle = known[1] - known[0] - tie.on_bottom_s(known[0], known[1]) > 0.499 * track.window_s
    windows = (
        replace(window, label=UNKNOWN, reason="off bottom") if is_idle else window
        for window, is_idle in zip(track.windows, idle, strict=True)
    )
    return replace(track, windows=tuple(windows))


def usual_thinnest(tie: DepthTie) -> float:
    """About a foot, the resolution of a wireline log, or less where the whole log is only a few feet."""
    top, base = tie.extent
    return max(bed for bed in (0, *THINNEST_BEDS) if bed <= min(0.3, (base - top) / 15))


def cells(track: Track, tie: DepthTie, thinnest: float) -> list[Layer]:
    """In order of depth. With a thinnest bed of 0, each window is a cell and keeps its label."""
    starts = np.arange(len(track.windows)) * track.window_s
    drilled = np.flatnonzero(tie.on_bottom_s(starts, starts + track.window_s) > 0.501 * track.window_s)
    if not len(drilled):
        return []
    top, base = tie.depths(starts[drilled], starts[drilled] + track.window_s)
    base = _without_slivers(top, base)
    cell = np.floor((top + base) / 2 * CELLS_IN_A_BED / thinnest) if thinnest else drilled
    edges = np.flatnonzero(np.r_[True, (np.diff(cell) > 0) | (top[1:] > base[:-1]), True])
    members = [slice(first, stop) for first, stop in pairwise(edges)]
    layers = [_cell(track, drilled[part], top[part], base[part]) for part in members]
    named = [index for index, layer in enumerate(layers) if not layer.reason]
    if thinnest and named:
        for index, rock in zip(
            named, smooth(np.array([layers[i].probabilities for i in named])), strict=True
        ):
            layer = layers[index]
            layers[index] = replace(layer, label=track.classes[rock], confidence=layer.probabilities[rock])
    return layers


def beds(layers: Sequence[Layer]) -> list[Layer]:
    """Cells that touch and agree, joined."""
    runs: list[list[Layer]] = []
    for above, layer in pairwise([None, *layers]):
        assert layer is not None
        if above is None or (above.base, above.label, above.reason) != (layer.top, layer.label, layer.reason):
            runs.append([])
        runs[-1].append(layer)
    return [_bed(run) for run in runs]


def _without_slivers(top: Floats, base: Floats) -> Floats:
    """Hole made in a window that was mostly off bottom goes to the window before."""
    thickness = base - top
    closes = top[1:] - base[:-1] <= thickness[1:] + thickness[:-1]
    return np.r_[np.where(closes, top[1:], base[:-1]), base[-1]]


def _cell(track: Track, indices: Integers, top: Floats, base: Floats) -> Layer:
    """A cell takes the answer of most of its windows. It has no name unless most of them have one."""
    windows = [track.windows[index] for index in indices]
    named = [place for place, window in enumerate(windows) if not window.reason]
    limits = float(top[0]), float(base[-1])
    if 2 * len(named) <= len(windows):
        reasons = [window.reason for window in windows]
        reason = Counter(filter(None, reasons)).most_common(1)[0][0]
        return Layer(*limits, UNKNOWN, reason, None, (), int(indices[reasons.index(reason)]) * track.window_s)
    mean = np.average([windows[place].probabilities for place in named], 0, (base - top)[named])
    middle = named[len(named) // 2]
    label = windows[middle].label
    confidence = float(mean[track.classes.index(label)])
    return Layer(
        *limits, label, None, confidence, tuple(mean.tolist()), int(indices[middle]) * track.window_s
    )


def _bed(run: list[Layer]) -> Layer:
    bed = replace(run[len(run) // 2], top=run[0].top, base=run[-1].base)
    if bed.reason:
        return bed
    values = [(cell.confidence, *cell.probabilities) for cell in run]
    confidence, *probabilities = np.average(np.array(values), 0, [cell.thickness for cell in run]).tolist()
    return replace(bed, confidence=confidence, probabilities=tuple(probabilities))
