"""Reading a stretch of a log, and telling the samples that hold a signal from those that do not."""

from dataclasses import dataclass

import numpy as np

from ml.formats.reading import Vibration
from ml.lithology.sensor import REPEATS, SHORTEST_FLAT, Flags, sample_rate
from ml.types import Floats

SHORTEST_DEAD_S = 0.1  # a shorter plateau is the crest of a slow or clipped wave


@dataclass(frozen=True)
class Piece:
    """Both are (axes, n)."""

    recorded: Floats  # NaN in gaps and beyond the log's ends
    live: Floats  # NaN also where the sensor is dead

    def within(self, start: int, stop: int) -> "Piece":
        return Piece(self.recorded[:, start:stop], self.live[:, start:stop])


def read_piece(log: Vibration, start: int, stop: int) -> Piece:
    """Samples [start, stop). Their neighbours are read too, so that it matters not where a piece is cut."""
    shortest = min(max(SHORTEST_FLAT, round(SHORTEST_DEAD_S * sample_rate(log))), log.samples)
    recorded = read_padded(log, start - shortest, stop + shortest)
    dead = _dead(recorded, shortest)
    live = recorded if dead is None else np.where(dead, np.nan, recorded)
    return Piece(recorded, live).within(shortest, shortest + stop - start)


def read_padded(log: Vibration, start: int, stop: int) -> Floats:
    first, last = max(start, 0), min(stop, log.samples)
    samples = log.read(first, last)
    if np.isinf(samples).any():
        samples = np.where(np.isinf(samples), np.nan, samples)
    if (first, last) == (start, stop):
        return samples
    return np.pad(samples, ((0, 0), (first - start, stop - last)), constant_values=np.nan)


def power_of_two(near: float, least: int, most: int) -> int:
    """The greatest that is not over `near`, kept within bounds."""
    return int(np.clip(2 ** int(np.log2(max(near, 1))), least, most))


def _dead(samples: Floats, shortest: int) -> Flags | None:
    """The samples of every run of `shortest` that starts and ends on a repeat, and does little else."""
    repeats, steps = samples[:, 1:] == samples[:, :-1], shortest - 1
    # Any such run holds a whole cell of half its length, so most pieces are cleared at a glance.
    cell = max(steps // 2, 1)
    cells = repeats[:, : repeats.shape[1] // cell * cell].reshape(len(samples), -1, cell)
    if cells.sum(axis=2, dtype=np.int32).max() < cell - (1 - REPEATS) * steps:
        return None
    flat = (_sums(repeats, steps) > REPEATS * steps) & repeats[:, steps - 1 :]
    flat &= repeats[:, : flat.shape[1]]
    return _sums(np.pad(flat, ((0, 0), (steps, steps))), shortest) > 0


def _sums(flags: Flags, width: int) -> Floats:
    totals = np.cumulative_sum(flags, axis=1, dtype=np.int32, include_initial=True)
    return np.asarray(totals[:, width:] - totals[:, :-width])
