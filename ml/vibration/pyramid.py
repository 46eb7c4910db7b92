"""Blocks on disk, then the same merged four to one, and so on, so that any stretch takes few rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from ml.formats.reading import Vibration
from ml.types import Integers
from ml.vibration.blocks import Layout, merge
from ml.vibration.indicators import Records

FAN = 4
ROWS_AT_ONCE = 4096


@dataclass(frozen=True)
class Pyramid:
    path: Path
    layout: Layout
    axes: int
    offsets: tuple[int, ...]  # the row at which each level starts, and the end of the last

    @classmethod
    def at(cls, path: Path, log: Vibration) -> "Pyramid":
        layout = Layout.of(log)
        sizes = [-(-log.samples // layout.block)]
        while sizes[-1] > 1:
            sizes.append(-(-sizes[-1] // FAN))
        return cls(path, layout, len(log.axes), (0, *np.cumsum(sizes).tolist()))

    @property
    def blocks(self) -> int:
        return self.offsets[1]

    def append(self, rows: Records) -> None:
        with self.path.open("ab") as file:
            rows.tofile(file)

    def raise_levels(self) -> None:
        """Once every block has been appended."""
        for level in range(len(self.offsets) - 2):
            for rows in self.stream(level):
                self.append(merge(rows, np.arange(0, len(rows), FAN)))

    def stream(self, level: int) -> Iterator[Records]:
        size = self.offsets[level + 1] - self.offsets[level]
        for first, last in pairwise([*range(0, size, ROWS_AT_ONCE), size]):
            yield self._read(level, first, last)

    def across(self, start: int, stop: int, fewest: int) -> tuple[Integers, Records]:
        """The rows that touch the samples [start, stop), and their edges in samples.

        They are of the coarsest level that has `fewest` there, if any has.
        """
        level, width = 0, self.layout.block
        while (stop - start) // (width * FAN) >= max(fewest, 1):
            level, width = level + 1, width * FAN
        first, last = start // width, -(-stop // width)
        return np.arange(first, last + 1) * width, self._read(level, first, last)

    def inside(self, stretches: list[tuple[int, int]]) -> Records:
        """The fewest rows that hold just the blocks that lie wholly inside these stretches of samples."""
        picked: list[int] = []
        for start, stop in stretches:
            first, last = -(-start // self.layout.block), stop // self.layout.block
            for offset in self.offsets:
                inner_first, inner_last = -(-first // FAN), last // FAN
                if inner_first >= inner_last:
                    picked += range(offset + first, offset + last)
                    break
                picked += range(offset + first, offset + inner_first * FAN)
                picked += range(offset + inner_last * FAN, offset + last)
                first, last = inner_first, inner_last
        rows = np.memmap(self.path, self.layout.record, "r", shape=(self.offsets[-1], self.axes))
        return np.asarray(rows).take(np.array(picked, int), axis=0)

    def _read(self, level: int, first: int, last: int) -> Records:
        record = self.layout.record
        offset = (self.offsets[level] + first) * self.axes * record.itemsize
        return np.fromfile(self.path, record, (last - first) * self.axes, offset=offset).reshape(
            -1, self.axes
        )
