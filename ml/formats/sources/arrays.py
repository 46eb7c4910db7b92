"""Tables from loose arrays, as TDMS, MATLAB and HDF5 hold them: arrays of one length, side by side."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any

import numpy as np

from ml.formats import units
from ml.formats.cells import Cells, from_texts
from ml.formats.headings import Heading, distinct, heading, plain
from ml.formats.table import BATCH_ROWS, SAMPLE_ROWS, Sheets, Source, Table

MOST_CHANNELS = 64  # a wider matrix is a picture or a spectrogram
_RATE = r"(fs|sr|sf|odr|srate|(sampl\w*|data) ?(rate|freq\w*|per sec\w*))( hz)?"
_STEP = r"(dt|ts|delta ?[tx]|wf increment|x ?increment|tinterval|sampl\w* ?(interval|period))( s)?"


@dataclass(frozen=True)
class Channel:
    group: str
    name: str
    length: int = 0
    read: Callable[[int, int], np.ndarray] = np.arange
    unit: str = ""
    sample_rate_hz: float | None = None
    origin: datetime | None = None


def stated_rate(values: Mapping[str, Any]) -> float | None:
    """The sample rate among the single values that lie beside an array. A bare "rate" may be a shaft's."""
    for pattern, power in ((_RATE, 1), (_STEP, -1)):
        for name, value in values.items():
            if re.fullmatch(pattern, plain(name)) and np.size(value) == 1:
                number = re.fullmatch(r"(\d+\.?\d*(?:e[-+]?\d+)?) ?(k?Hz)?", as_text(value))
                if number and float(number[1]) > 0:
                    rate = units.unit(number[2] or "Hz", "frequency").to_si(float(number[1])) ** power
                    return float(f"{rate:.12g}")
    return None


def as_text(value: Any) -> str:
    first = np.ravel(value)[0] if np.size(value) else ""
    return first.decode("utf-8", "replace") if isinstance(first, bytes) else str(first)


def channels_of(array: Any, like: Channel, names: Sequence[str] = ()) -> list[Channel]:
    """A vector, a matrix with samples along its longer side, or records. `array` is sliced only when read."""
    shape = array.shape
    if not shape or array.dtype.kind not in "fiuMSUVO" or sum(side > 1 for side in shape) not in (1, 2):
        return []
    along = int(np.argmax(shape))
    width = int(np.prod(shape)) // shape[along]

    def read(column: int | str, start: int, stop: int) -> np.ndarray:
        piece = np.asarray(array[(slice(None),) * along + (slice(start, stop),)])
        piece = np.moveaxis(piece, along, 0).reshape(-1, width)
        return piece[column][:, 0] if isinstance(column, str) else piece[:, column]

    like = replace(like, length=shape[along])
    if array.dtype.names:
        plain_fields = [name for name in array.dtype.names if array.dtype[name].kind in "fiuS"]
        return [replace(like, name=name, read=partial(read, name)) for name in plain_fields]
    if not 0 < width <= MOST_CHANNELS or array.dtype.kind == "V":
        return []
    if len(names) != width:
        names = [like.name] if width == 1 else [f"{like.name} {number + 1}" for number in range(width)]
    return [replace(like, name=name, read=partial(read, i)) for i, name in enumerate(names)]


def array_sheets(source: Source, format: str, channels: list[Channel]) -> Sheets:
    """A table for each group, length and rate. Short arrays beside long ones are settings, not data."""
    longest = max((channel.length for channel in channels), default=0)
    tables: dict[tuple[str, int, float | None], list[Channel]] = defaultdict(list)
    recorded: dict[tuple[str, float | None], set[int]] = defaultdict(set)
    for channel in channels:
        recorded[channel.group, channel.sample_rate_hz].add(channel.length)
    for channel in channels:
        length, lengths = channel.length, recorded[channel.group, channel.sample_rate_hz]
        if channel.sample_rate_hz and min(lengths) > 0.9 * max(lengths):  # stopped between two channels
            length = min(lengths)
        if length >= max(2, min(64, longest / 4)):
            tables[channel.group, length, channel.sample_rate_hz].append(channel)
    times = [
        channel for channel in channels if plain(channel.name) in ("t", "time", "timestamp", "timestamps")
    ]
    for (group, length, _), members in tables.items():  # one array of times may serve every group
        if len(times) == 1 and times[0].length == length and times[0].group != group:
            members.append(times[0])
    groups = [group for group, *_ in tables]
    sheets: Sheets = {}
    for (group, *_), members in sorted(tables.items(), key=lambda item: -item[0][1]):
        name = group if group and groups.count(group) == 1 else f"{group}/{members[0].name}".lstrip("/")
        sheets[name] = partial(_table, source, format, members)
    return sheets


def _table(source: Source, format: str, channels: list[Channel]) -> Table:
    length = min(channel.length for channel in channels)
    extra = max(channel.length for channel in channels) - length

    def batches(columns: Sequence[int]) -> Iterator[list[Cells]]:
        for start in range(0, length, BATCH_ROWS):
            source.progress(start / length, "Reading the file")
            yield [_cells(channels[i].read(start, min(start + BATCH_ROWS, length))) for i in columns]

    sample = [channel.read(0, min(SAMPLE_ROWS, length)) for channel in channels]
    headings = distinct([_heading(channel, values) for channel, values in zip(channels, sample, strict=True)])
    rows = [[column.name for column in headings], *zip(*(values[:20] for values in sample), strict=True)]
    return Table(
        format,
        headings,
        tuple(map(_cells, sample)),
        batches,
        first_lines=tuple("\t".join(map(as_text, row))[:300] for row in rows),
        sample_rate_hz=channels[0].sample_rate_hz,
        origin=channels[0].origin,
        of_arrays=True,
        notes=[f"Last samples that only some channels have were left out: {extra:,}."] if extra else [],
    )


def _heading(channel: Channel, values: np.ndarray) -> Heading:
    """A matrix's first column is the time if it only rises. An array named "data" goes by its group."""
    named = heading(channel.name, channel.unit)
    rises = values.dtype.kind in "fiu" and len(values) > 20 and bool(np.all(values[1:] > values[:-1]))
    if channel.name.endswith(" 1") and rises and channel.sample_rate_hz is None:
        return replace(heading(""), name=channel.name)
    by_group = heading(channel.group.rpartition("/")[2], channel.unit)
    if named.role == "axis" and by_group.role == "other":  # a gyroscope's x
        return replace(named, role="other")
    if named.says(r"^(data|values?|samples?|signal)( \d+)?$") and not rises:
        return replace(
            by_group if by_group.role in ("axis", "pressure", "other") else heading("", channel.unit),
            name=channel.name,
        )
    return named


def _cells(values: np.ndarray) -> Cells:
    return from_texts([as_text(value) for value in values]) if values.dtype.kind in "SUO" else values
