"""Timed samples to an even signal, in two passes over files, so that no log is held whole."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ml.errors import InputError
from ml.formats.findings import Findings
from ml.formats.limits import MAX_PAUSE_SAMPLES
from ml.formats.store import read_frames
from ml.formats.units import DAY
from ml.types import Floats

PIECE = 1 << 18  # rows
LONGEST_BRIDGE = 8  # steps. A longer silence is a gap, and is not filled in.
# Seconds after which a logger's clock goes round: 16 bits of ms, 32 bits of µs, a dial, a day.
TURNS = (2**16 / 1e3, 2**32 / 1e6, DAY / 2, DAY)


class Spool:
    """Rows as they are read: float32 frames in one file, and their times in another."""

    def __init__(self, folder: Path, axes: int) -> None:
        self.frames, self.times, self.axes = folder / "frames", folder / "times", axes
        self.frames.write_bytes(b"")
        self.times.write_bytes(b"")
        self.rows, self.first, self.last = 0, np.nan, -np.inf
        self.ticks: list[float] = []  # for each batch, the usual step from one distinct time to the next
        self._last_read, self._carried = np.nan, 0.0

    def running(self, time: Floats) -> Floats:
        """The times of the next rows, carried on wherever the clock has gone round."""
        known = np.flatnonzero(np.isfinite(time))
        steps = np.diff(time[known], prepend=self._last_read)
        self._last_read = time[known[-1]] if len(known) else self._last_read
        time = time + self._carried
        if np.count_nonzero(steps < 0) > 1 + len(steps) / 100:  # rows in no order fall by any amount
            return time
        for fall in np.flatnonzero(steps < -TURNS[0] / 2):
            turn = sum(turn for turn in TURNS if 0 <= steps[fall] + turn < turn / 200)
            time[known[fall] :] += turn
            self._carried += turn
        return time

    def add(self, frames: Floats) -> None:
        with self.frames.open("ab") as file:
            np.ascontiguousarray(frames, "<f4").tofile(file)
        self.rows += len(frames)

    def add_timed(self, time: Floats, frames: Floats, findings: Findings) -> None:
        if np.any(np.diff(time, prepend=self.last) <= 0):
            time, frames = self._in_order(time, frames, findings)
        if not len(time):
            return
        steps = np.diff(time)
        self.ticks += [float(np.median(steps[steps > 0]))] if steps.any() else []
        self.first, self.last = self.first if self.rows else float(time[0]), float(time[-1])
        with self.times.open("ab") as file:
            time.tofile(file)
        self.add(frames)

    def _in_order(self, time: Floats, frames: Floats, findings: Findings) -> tuple[Floats, Floats]:
        back = np.sum(np.diff(time) < 0)
        order = np.argsort(time, kind="stable")
        late = time[order] < self.last
        time, frames, order = time[order][~late], frames[order][~late], order[~late]
        repeats = np.diff(time, prepend=-np.inf) == 0
        copies = repeats & np.r_[False, (frames[1:] == frames[:-1]).all(axis=1)][: len(time)]
        if copies.sum() < repeats.sum() / 2:  # the clock is coarse, and a quiet sensor repeats itself
            copies[:] = False
        shuffled = np.sum(np.diff(order[~copies]) < 0) > 10 * back + 10
        if (shuffled and back < len(time) / 10) or late.sum() > 100:
            raise InputError(
                "Time goes back and starts again in this log. Put each recording in a file of its own, "
                "or give the sample rate to have the rows read in their order."
            )
        if back:
            findings.note("The rows were not in order of time, and were sorted.")
        findings.left_out["A time before rows already read"] += int(late.sum())
        findings.left_out["The same time as another row"] += int(copies.sum())
        return time[~copies], frames[~copies]

    def runs(self, gap: float) -> Iterator[tuple[int, Floats]]:
        """The first row and the times of each stretch with no gap. Pieces of a long one share a row."""
        for start in range(0, self.rows - 1, PIECE):
            time = np.fromfile(self.times, np.float64, PIECE + 1, offset=8 * start)
            for low, high in pairwise([0, *(np.flatnonzero(np.diff(time) > gap) + 1), len(time)]):
                yield start + low, time[low:high]


def evenly_sampled(spool: Spool, findings: Findings) -> tuple[Path, int, float | None]:
    """The file of even frames, their count, and their rate, which is the mean rate outside gaps."""
    if not spool.ticks:
        return spool.frames, spool.rows, None
    tick = float(np.median(spool.ticks))
    gap, steps, span = LONGEST_BRIDGE * tick, 0, 0.0
    for _, time in spool.runs(gap):
        changes = np.flatnonzero(np.diff(time)) + 1
        is_coarse = 2 < len(changes) < len(time) / 2  # then only the moments when the stamp changes are known
        low, high = changes[[0, -1]] if is_coarse else (0, len(time) - 1)
        dropouts = np.diff(time)[np.diff(time) > 1.5 * tick]
        if is_coarse or len(dropouts) > len(time) / 200:  # they are the logger's way, not its accidents
            dropouts = dropouts[:0]
        steps, span = steps + high - low - len(dropouts), span + time[high] - time[low] - dropouts.sum()
    rate = float(f"{steps / span:.9g}")
    slack = max(0.75 / rate, 1.01 * tick * (tick * rate > 1.2))
    if all(_is_even(time - spool.first, row, rate, slack) for row, time in spool.runs(np.inf)):
        return spool.frames, spool.rows, rate
    if (spool.last - spool.first) * rate > 2 * spool.rows + MAX_PAUSE_SAMPLES:
        raise InputError("The pauses in this log far outlast its recordings. Put each in a file of its own.")
    path = spool.frames.with_name("even")
    with path.open("wb") as file:
        samples, gaps = _resample(spool, file, rate, gap, slack, findings)
    if gaps:
        findings.note(f"Gaps in the log were left empty: {gaps:,} of them.")
    return path, samples, rate


def _is_even(time: Floats, first_sample: int, rate: float, slack: float) -> bool:
    return bool(np.abs(time - (first_sample + np.arange(len(time))) / rate).max() <= slack)


def _resample(
    spool: Spool, file: BinaryIO, rate: float, gap: float, slack: float, findings: Findings
) -> tuple[int, int]:
    """Even stretches are copied, since interpolation dulls the highest frequencies."""
    written, gaps, last_row = 0, 0, 0
    for row, time in spool.runs(gap):
        time, frames = time - spool.first, read_frames(spool.frames, spool.axes, row, row + len(time))
        start = max(written - 1, 0) if row == last_row else max(round(time[0] * rate), written)
        gaps += row != last_row
        for at in range(written, start, PIECE):
            np.full((min(PIECE, start - at), spool.axes), np.nan, "<f4").tofile(file)
        if not _is_even(time, start, rate, slack):
            changes = np.flatnonzero(np.diff(time, prepend=-np.inf))
            ends = np.r_[time[changes], time[-1] + (len(time) - changes[-1]) / rate]
            time = np.interp(np.arange(len(time)), np.r_[changes, len(time)], ends)
            grid = np.arange(start, max(int(time[-1] * rate + 0.1), start) + 1) / rate
            frames = np.array([np.interp(grid, time, axis) for axis in frames])
            findings.note(
                f"The steps in time are uneven, so the signal was resampled at its mean {rate:.6g} Hz."
            )
        np.ascontiguousarray(frames.T[max(written - start, 0) :], "<f4").tofile(file)
        written, last_row = start + frames.shape[1], row + len(time) - 1
    return written, gaps
