"""HDF5: plain datasets, records, frames saved by pandas, and MATLAB 7.3."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import h5py
import numpy as np

from ml.formats.limits import MAX_UNPACKED_BYTES, check_size
from ml.formats.sources.arrays import MOST_CHANNELS, Channel, array_sheets, as_text, channels_of, stated_rate
from ml.formats.table import Sheets, Source

DEEPEST = 8
_PACKING = (("scale_factor", 1), ("add_offset", 0))  # how netCDF keeps measurements as whole numbers


def sheets(source: Source) -> Sheets:
    file = source.resources.enter_context(h5py.File(source.path, "r", locking=False))
    channels = list(_channels(file, None, {file.id}))
    return array_sheets(source, "MATLAB" if file.userblock_size == 512 else "HDF5", channels)


def _members(group: h5py.Group) -> dict[str, Any]:
    """Only what is in this file: links and external storage can name any other on the machine."""
    names = [name for name in group if isinstance(group.get(name, getlink=True), h5py.HardLink)]
    members = {name: group[name] for name in names if not name.startswith(("#", "_i_"))}
    return {
        name: member
        for name, member in members.items()
        if isinstance(member, h5py.Group)
        or (
            isinstance(member, h5py.Dataset) and member.size and not member.external and not member.is_virtual
        )
    }


def _attributes(item: Any) -> dict[str, Any]:
    """The single values that h5py can read, which leaves out the flags that PyTables writes."""
    values = {}
    for name in item.attrs:
        with suppress(OSError, TypeError):
            if item.attrs.get_id(name).shape in ((), (1,), (1, 1)):
                values[name] = item.attrs[name]
    return values


def _channels(group: h5py.Group, rate: float | None, seen: set[Any]) -> Iterator[Channel]:
    members, path = _members(group), group.name.strip("/")
    datasets = {name: member for name, member in members.items() if isinstance(member, h5py.Dataset)}
    single = {
        name: data[()] for name, data in datasets.items() if data.size == 1 and data.dtype.kind in "fiu"
    }
    rate = stated_rate(_attributes(group) | single) or rate
    is_frame = "pandas_type" in group.attrs
    for name, data in datasets.items():
        is_text = h5py.check_string_dtype(data.dtype) is not None
        if (data.dtype.kind == "O" and not is_text) or data.attrs.get("MATLAB_class") in (
            b"char",
            b"logical",
        ):
            continue
        check_size(data.nbytes, MAX_UNPACKED_BYTES, f'Unpacked, "{name}"')
        said = _attributes(data)
        unit = next((as_text(value) for key, value in said.items() if key.lower() in ("unit", "units")), "")
        like = Channel(path, name, unit=unit, sample_rate_hz=stated_rate(said) or rate)
        channels = (
            _frame_channels(name, datasets, like) if is_frame else channels_of(data, like, _names(data))
        )
        scale, offset = (float(as_text(said.get(key, plain))) for key, plain in _PACKING)
        is_packed = (scale, offset) != (1, 0) and data.dtype.kind in "iu"
        for channel in channels:
            yield replace(channel, read=partial(_unpacked, channel, scale, offset)) if is_packed else channel
    for member in members.values():
        if isinstance(member, h5py.Group) and member.id not in seen and path.count("/") < DEEPEST:
            seen.add(member.id)
            yield from _channels(member, rate, seen)


def _unpacked(channel: Channel, scale: float, offset: float, start: int, stop: int) -> np.ndarray:
    return channel.read(start, stop) * scale + offset


def _names(data: h5py.Dataset) -> list[str]:
    for key in ("columns", "column_names", "channels", "channel_names", "labels"):
        if key in data.attrs:
            return [as_text(name) for name in np.ravel(data.attrs[key])]
    return []


def _frame_channels(name: str, datasets: dict[str, h5py.Dataset], like: Channel) -> list[Channel]:
    """pandas keeps the index in axis1, and each block's column names beside its values."""
    data = datasets[name]
    kind = as_text(data.attrs.get("kind", data.attrs.get("value_type", "")))
    if name in ("axis1", "index"):
        channels = channels_of(data, replace(like, name="Time" if kind != "integer" else "index"))
    elif name.endswith("values"):
        items = datasets.get(name.replace("values", "items"), ()) if name != "values" else ()
        channels = channels_of(data, like, [as_text(item) for item in items[:64]])
    else:
        return _table_channels(data, like) if name == "table" else []
    return _timed(channels, kind)


def _table_channels(table: h5py.Dataset, like: Channel) -> list[Channel]:
    """pandas' table format pickles each block's column names. They are picked out as text, never loaded."""

    def read(block: str, column: int, start: int, stop: int) -> np.ndarray:
        values = table.fields(block)[start:stop]
        return values.reshape(len(values), -1)[:, column]

    channels, said = [], _attributes(table)
    for block in table.dtype.names:
        kind = as_text(said.get(f"{block}_dtype", said.get(f"{block}_kind", "")))
        names = re.findall(r"(?m)^a?V(.*)$", as_text(said.get(f"{block}_kind", "")))
        width = min(int(np.prod(table.dtype[block].shape)), MOST_CHANNELS)
        if len(names) < width:
            names = [block] if width == 1 else [f"{block} {number + 1}" for number in range(width)]
        names = ["Time"] if block == "index" and kind != "integer" else names[:width]
        own = [
            replace(like, name=name, length=len(table), read=partial(read, block, i))
            for i, name in enumerate(names)
        ]
        channels += _timed(own, kind)
    return channels


def _timed(channels: list[Channel], kind: str) -> list[Channel]:
    if not kind.startswith(("datetime64", "timedelta64")):
        return channels
    step = kind.partition("[")[2].split("]")[0].split(",")[0] or "ns"
    if kind.startswith("timedelta64"):
        return [replace(channel, unit=step) for channel in channels]
    return [replace(channel, read=partial(_moments, channel, step)) for channel in channels]


def _moments(channel: Channel, step: str, start: int, stop: int) -> np.ndarray:
    return channel.read(start, stop).astype(f"M8[{step}]")
