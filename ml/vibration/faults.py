"""Dead, clipped and missing stretches."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ml.formats.reading import Vibration
from ml.lithology.sensor import Flags, sample_rate
from ml.types import Floats, Integers
from ml.vibration.indicators import Records
from ml.vibration.samples import Piece, read_piece

Kind = Literal["dead", "clipped", "missing"]

JOINED_S = 0.5  # faults of one kind that lie closer than this are one stretch
TOGETHER_S = 0.05
MOST_STRETCHES = 100  # of one kind on one axis; beyond that the nearest are joined
PILE_UP = 4  # a slow quantised wave dwells on its crest up to 3 times as long as on the values just under it
NEIGHBOURS = 3
FEWEST_VALUES = 8  # a signal of fewer is too coarse to tell
SAMPLES_TRIED = 1 << 16
BLOCKS_TRIED = 256


@dataclass(frozen=True)
class Fault:
    kind: Kind
    axes: tuple[int, ...]
    start_s: float
    end_s: float
    is_throughout: bool  # or else sound samples lie among the faulty ones


class FaultFinder:
    """Takes a log's pieces in order. A run is a row of start, stop and the count of faulty samples."""

    def __init__(self, log: Vibration, block: int) -> None:
        self.log, self.block = log, block
        self.joined = max(round(JOINED_S * sample_rate(log)), block)
        self.runs: dict[tuple[Kind, int], list[Integers]] = defaultdict(list)
        self.extremes: list[Floats] = []

    def add(self, start: int, piece: Piece, tallies: Records) -> None:
        self.extremes.append(np.stack([tallies["greatest"], -tallies["least"]]))
        piece = piece.within(0, self.log.samples - start)
        for axis in np.flatnonzero(tallies["count"].sum(axis=0) < piece.live.shape[1]).tolist():
            missing = np.isnan(piece.recorded[axis])
            dead = np.isnan(piece.live[axis]) & ~missing
            offset = np.array([start, start, 0])
            self.runs["missing", axis].append(_join(_runs(missing), self.joined) + offset)
            self.runs["dead", axis].append(_join(_runs(dead), self.joined) + offset)

    def faults(self) -> tuple[Fault, ...]:
        """In order of time, naming together the axes that share a stretch."""
        runs = {key: np.vstack(parts) for key, parts in self.runs.items()} | self._clipped()
        rate, faults = sample_rate(self.log), []
        for (kind, axis), found in runs.items():
            gaps = np.sort(found[1:, 0] - found[:-1, 1])[::-1]
            joined = max([self.joined, *gaps[MOST_STRETCHES - 1 : MOST_STRETCHES]])
            for start, stop, count in _join(found, joined).tolist():
                end_s = min(stop, self.log.samples) / rate
                faults.append(Fault(kind, (axis,), start / rate, end_s, count == stop - start))
        return _shared(faults)

    def _clipped(self) -> dict[tuple[Kind, int], Integers]:
        tops, bottoms = np.concatenate(self.extremes, axis=1).swapaxes(1, 2)
        return {
            ("clipped", axis): _runs(self._at_rail(axis, 1, top) | self._at_rail(axis, -1, bottom))
            * np.array([self.block, self.block, 0])
            for axis, (top, bottom) in enumerate(zip(tops, bottoms, strict=True))
        }

    def _at_rail(self, axis: int, sign: int, extremes: Floats) -> Flags:
        """The blocks that reach the log's extreme, if samples pile up there as no true signal's do."""
        levels, reached = np.unique(extremes[~np.isnan(extremes)], return_counts=True)
        if not len(levels) or reached[-1] < reached[-2:][0]:  # the thinning tail of a coarse signal
            return np.zeros(len(extremes), bool)
        at_rail = np.asarray(extremes == levels[-1])
        starts = np.flatnonzero(at_rail)[: min(BLOCKS_TRIED, SAMPLES_TRIED // self.block)] * self.block
        reach = 8 * FEWEST_VALUES  # a short block may hold nothing but the plateau
        stretches = _join(np.column_stack([starts - reach, starts + self.block + reach, starts]), 0)
        samples = sign * np.hstack([read_piece(self.log, a, b).live[axis] for a, b, _ in stretches.tolist()])
        _, counts = np.unique(samples[~np.isnan(samples)], return_counts=True)
        return at_rail & (
            len(counts) >= FEWEST_VALUES and counts[-1] > PILE_UP * counts[-1 - NEIGHBOURS : -1].mean()
        )


def _shared(faults: list[Fault]) -> tuple[Fault, ...]:
    """Axes that fail together seldom do so on the very same sample."""
    shared: list[Fault] = []
    for fault in sorted(faults, key=lambda fault: (fault.kind, fault.start_s, fault.axes)):
        last = shared[-1] if shared else None
        if (
            last
            and (last.kind, last.is_throughout) == (fault.kind, fault.is_throughout)
            and max(fault.start_s - last.start_s, abs(fault.end_s - last.end_s)) < TOGETHER_S
        ):
            axes = tuple(sorted(last.axes + fault.axes))
            shared[-1] = replace(last, axes=axes, end_s=max(last.end_s, fault.end_s))
        else:
            shared.append(fault)
    return tuple(sorted(shared, key=lambda fault: fault.start_s))


def _runs(flags: Flags) -> Integers:
    starts, stops = np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).T
    return np.column_stack([starts, stops, stops - starts])


def _join(runs: Integers, gap: int) -> Integers:
    if not len(runs):
        return runs
    firsts = np.flatnonzero(np.r_[True, runs[1:, 0] - runs[:-1, 1] > gap])
    return np.column_stack(
        [runs[firsts, 0], np.maximum.reduceat(runs[:, 1], firsts), np.add.reduceat(runs[:, 2], firsts)]
    )
