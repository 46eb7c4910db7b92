"""What every format is turned into: named columns that are read in batches."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from uuid import uuid4

import pyarrow as pa

from ml.formats.cells import Cells
from ml.formats.headings import Heading
from ml.types import Floats, Progress

BATCH_ROWS = 1 << 18
SAMPLE_ROWS = 2000


@dataclass(frozen=True)
class Source:
    path: Path
    scratch: Path  # a folder that lasts as long as the reading
    progress: Progress
    resources: ExitStack  # closes, with the reading, the files that a library keeps open
    archives: int = 0  # how many it was unpacked from

    def new_path(self) -> Path:
        return self.scratch / uuid4().hex


@dataclass(frozen=True)
class Frames:
    """Direct access to a signal, for formats that need no copy of it."""

    count: int
    read: Callable[[int, int], Floats]  # every channel, as (channels, n)


@dataclass(frozen=True)
class Table:
    format: str
    headings: tuple[Heading, ...]
    sample: tuple[Cells, ...]  # the first rows of every column
    batches: Callable[[Sequence[int]], Iterator[list[Cells]]]  # every row of the columns asked for
    # The same columns whole and typed, at a faster reader's speed, or None if any row needs more care.
    at_once: Callable[[Mapping[int, pa.DataType]], dict[int, Cells] | None] = lambda types: None
    first_lines: tuple[str, ...] = ()
    title: tuple[str, ...] = ()  # the lines above the table, which may state a unit or a rate
    nulls: tuple[float, ...] = ()  # the numbers that the file declares to mean "missing"
    has_semicolons: bool = False  # between its cells, which is the way where the comma marks decimals
    sample_rate_hz: float | None = None
    origin: datetime | None = None
    frames: Frames | None = None
    of_arrays: bool = False  # from a format that holds any arrays at all, so that shape alone says little
    notes: list[str] = field(default_factory=list)  # what the format's module met while it read


# The tables in a file, by name: sheets, groups, logs or members. Each is opened only if it is needed.
Sheets = dict[str, Callable[[], Table]]
