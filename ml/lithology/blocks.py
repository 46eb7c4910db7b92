"""A project's labelled logs as training examples, in the groups that are held out whole."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ml.formats.reading import Vibration
from ml.lithology.depth import DepthTie
from ml.lithology.examples import Example
from ml.lithology.labelling import Span
from ml.types import Floats

PARTS = 3  # training, validation and test each need every class
MOST_BLOCKS = 20  # in a well
SHORTEST_BLOCK = 8  # windows


@dataclass(frozen=True)
class LabelledLog:
    log: Vibration
    name: str
    well: str
    tie: DepthTie | None
    stretches: Sequence[Span]


def wells_by_class(logs: Sequence[LabelledLog]) -> Counter[str]:
    return Counter(label for _, label in {(log.well, span.label) for log in logs for span in log.stretches})


def holds_out_wells(logs: Sequence[LabelledLog]) -> bool:
    return min(wells_by_class(logs).values(), default=0) >= PARTS


def grouped_examples(logs: Sequence[LabelledLog], window_s: float) -> list[Example]:
    """By wells if there are enough. Otherwise by blocks of depth, or of time in a log that has no depth."""
    if holds_out_wells(logs):
        return [Example(log.log, *span, log.well, log.name) for log in logs for span in log.stretches]
    # The logs of a well share its blocks, or two sensors would put one bed in both training and test.
    sections: dict[str, list[LabelledLog]] = {}
    for number, log in enumerate(logs, 1):
        sections.setdefault(log.well if log.tie else f"{log.well}, log {number}", []).append(log)
    return [example for name, part in sections.items() for example in _in_blocks(name, part, window_s)]


def _in_blocks(section: str, logs: list[LabelledLog], window_s: float) -> Iterator[Example]:
    """Blocks that hold equal amounts of labelled vibration."""
    places = np.concatenate([_places(log, window_s) for log in logs])
    count = int(np.clip(len(places) // SHORTEST_BLOCK, 1, MOST_BLOCKS))
    edges = np.quantile(places, np.arange(1, count) / count)
    for log in logs:
        cuts = log.tie.times(edges, edges)[0] if log.tie else edges
        for number, (first, last) in enumerate(pairwise([-np.inf, *cuts.tolist(), np.inf]), 1):
            for start, end, label in log.stretches:
                if start < last and end > first and last > first:
                    group = f"{section}, block {number}"
                    yield Example(log.log, max(start, first), min(end, last), label, group, log.name)


def _places(log: LabelledLog, window_s: float) -> Floats:
    """The depth, or else the time, of each labelled window."""
    times = np.concatenate([np.arange(start, end, window_s) for start, end, _ in log.stretches])
    return log.tie.depths(times, times)[0] if log.tie else times
