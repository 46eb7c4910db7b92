"""The lithology along a log, in values that JSON can store."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean
from typing import Literal

from pydantic import TypeAdapter

UNKNOWN = "unknown"
SIMULATED_ONLY = "This model knows only simulated rock. On a real log its names are a preview, not evidence."
Reason = Literal["missing data", "dead sensor", "off bottom", "unlike the training data"]


@dataclass(frozen=True)
class Window:
    label: str  # the final answer, after smoothing
    probabilities: tuple[float, ...]  # the network's own, calibrated, in the order of the track's classes
    reason: Reason | None = None  # why the label is UNKNOWN


@dataclass(frozen=True)
class Bed:
    """A run of windows with one answer."""

    start_s: float
    end_s: float
    label: str
    reason: Reason | None
    confidence: float | None  # the network's mean probability for the label


@dataclass(frozen=True)
class Track:
    classes: tuple[str, ...]
    window_s: float
    windows: tuple[Window, ...]
    notes: tuple[str, ...] = ()

    @property
    def duration_s(self) -> float:
        return len(self.windows) * self.window_s

    def confidence(self, window: Window) -> float | None:
        return None if window.reason else window.probabilities[self.classes.index(window.label)]

    def shares(self) -> dict[str, float]:
        """The fraction of the log that has each label, largest first."""
        counts = Counter(window.label for window in self.windows)
        return {label: count / len(self.windows) for label, count in counts.most_common()}

    def beds(self) -> list[Bed]:
        beds, start = [], 0
        for (label, reason), run in groupby(self.windows, lambda window: (window.label, window.reason)):
            confidences = [self.confidence(window) or 0.0 for window in run]
            stop = start + len(confidences)
            confidence = None if reason else fmean(confidences)
            beds.append(Bed(start * self.window_s, stop * self.window_s, label, reason, confidence))
            start = stop
        return beds


TRACK = TypeAdapter(Track)
