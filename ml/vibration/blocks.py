"""A log cut into blocks, each with all that a wide view needs of it."""

from dataclasses import dataclass

import numpy as np

from ml.formats.reading import Vibration
from ml.lithology.sensor import sample_rate
from ml.types import Floats, Integers
from ml.vibration import spectra
from ml.vibration.indicators import TALLY, Records, merge_tallies, tally
from ml.vibration.samples import Piece, power_of_two, read_piece

SHORTEST_FRAME, LONGEST_FRAME = 8, 4096
FEWEST_BLOCKS = 512


@dataclass(frozen=True)
class Layout:
    """In samples. One frame of the STFT is centred on each block, and overlaps its neighbours."""

    block: int
    frame: int

    @classmethod
    def of(cls, log: Vibration) -> "Layout":
        frame = power_of_two(log.samples / 32, SHORTEST_FRAME, LONGEST_FRAME)
        return cls(power_of_two(log.samples / FEWEST_BLOCKS, 1, frame // 2), frame)

    @property
    def record(self) -> np.dtype[np.void]:
        """`low` and `high` are of the samples as recorded, dead ones too, for drawing."""
        density = ("density", "<f4", (len(spectra.bands(self.frame)) - 1,))
        return np.dtype([("low", "<f4"), ("high", "<f4"), ("tally", TALLY), ("weight", "<f4"), density])

    def edges_hz(self, rate: float) -> Floats:
        return spectra.edges_hz(spectra.bands(self.frame), self.frame, rate)


def measure(log: Vibration, layout: Layout, start: int, count: int) -> tuple[Records, Piece]:
    """So many blocks from the sample `start`, and their samples."""
    length, reach = count * layout.block, layout.frame - layout.block
    wide = read_piece(log, start - reach // 2, start - reach // 2 + length + reach)
    piece = wide.within(reach // 2, reach // 2 + length)
    rows = np.zeros((count, len(log.axes)), layout.record)
    recorded = piece.recorded.reshape(len(log.axes), count, layout.block)
    rows["low"], rows["high"] = np.fmin.reduce(recorded, axis=2).T, np.fmax.reduce(recorded, axis=2).T
    rows["tally"] = tally(piece.live, layout.block)
    density, weight = spectra.frame_densities(wide.live, layout.frame, layout.block, sample_rate(log))
    rows["density"], rows["weight"] = spectra.banded(density), weight * (rows["tally"]["count"] > 0)
    return rows, piece


def merge(rows: Records, starts: Integers) -> Records:
    """A row for each group of rows, given where the groups start."""
    merged = np.zeros((len(starts), rows.shape[1]), rows.dtype)
    merged["low"] = np.fmin.reduceat(rows["low"], starts)
    merged["high"] = np.fmax.reduceat(rows["high"], starts)
    merged["tally"] = merge_tallies(rows["tally"], starts)
    merged["density"], merged["weight"] = spectra.mean_densities(rows["density"], rows["weight"], starts)
    return merged
