"""A geologist's intervals, by depth or by time, as stretches of a vibration log."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from ml.lithology.depth import DepthTie


class Span(NamedTuple):
    """One rock from a start to an end, in seconds or in metres."""

    start: float
    end: float
    label: str


@dataclass(frozen=True)
class Marked:
    span: Span
    by_depth: bool


def stretches(marks: Sequence[Marked], tie: DepthTie | None, duration_s: float) -> list[Span]:
    """The labelled on-bottom time of a log, in order. Of marks that overlap, the later in `marks` wins."""
    timed = []
    for mark in marks:
        start, end, label = mark.span
        if not mark.by_depth:
            timed.append(Span(max(start, 0), min(end, duration_s), label))
        elif tie:
            first, last = tie.times(np.array([start]), np.array([end]))
            timed.append(Span(float(first[0]), float(last[0]), label))
    return _on_bottom(later_wins(timed), tie) if tie else later_wins(timed)


def intervals(marks: Sequence[Marked], tie: DepthTie) -> list[Span]:
    """The same by depth, also above and below the log."""
    deep = []
    for mark in marks:
        start, end, label = mark.span
        if not mark.by_depth:
            start, end = (float(depth[0]) for depth in tie.depths(np.array([start]), np.array([end])))
        deep.append(Span(start, end, label))
    return later_wins(deep)


def later_wins(spans: Sequence[Span]) -> list[Span]:
    """Spans in order that do not overlap, with neighbours of one label joined."""
    spans = [span for span in spans if span.end > span.start]
    edges = np.unique([span[:2] for span in spans])
    labels = np.full(max(len(edges) - 1, 0), None)
    for start, end, label in spans:
        labels[np.searchsorted(edges, start) : np.searchsorted(edges, end)] = label
    joined = []
    for label, run in groupby(zip(labels, pairwise(edges.tolist()), strict=True), lambda piece: piece[0]):
        pieces = [limits for _, limits in run]
        if label is not None:
            joined.append(Span(pieces[0][0], pieces[-1][1], label))
    return joined


def _on_bottom(spans: list[Span], tie: DepthTie) -> list[Span]:
    """Time that the drilling log does not cover is taken on the geologist's word."""
    starts, ends = tie.spells()
    starts, ends = np.r_[-np.inf, starts, tie.known_s[1]], np.r_[tie.known_s[0], ends, np.inf]
    return later_wins(
        [
            Span(max(start, float(starts[spell])), min(end, float(ends[spell])), label)
            for start, end, label in spans
            for spell in range(np.searchsorted(ends, start, "right"), np.searchsorted(starts, end))
        ]
    )
