"""MATLAB files up to version 7. Those of version 7.3 are HDF5."""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import loadmat

from ml.errors import InputError
from ml.formats.limits import MAX_LOADED_BYTES, check_size
from ml.formats.sources.arrays import Channel, array_sheets, as_text, channels_of, stated_rate
from ml.formats.table import Sheets, Source

_COMPRESSED = 15


def sheets(source: Source) -> Sheets:
    check_size(
        _loaded_size(source.path), MAX_LOADED_BYTES, "Unpacked, the MATLAB file", "Save it with -v7.3."
    )
    variables = loadmat(str(source.path), appendmat=False, simplify_cells=True)
    channels = list(_channels({k: v for k, v in variables.items() if not k.startswith("__")}, "", None))
    if not channels and "__function_workspace__" in variables:
        raise InputError("The MATLAB file holds a table or another object. Save its columns as plain arrays.")
    return array_sheets(source, "MATLAB", channels)


def _loaded_size(path: Path) -> int:
    """Each variable states its own size, first thing, even when it is compressed."""
    total = 0
    with path.open("rb") as file:
        if not (header := file.read(128)).startswith(b"MATLAB"):  # version 4 is never compressed
            return path.stat().st_size
        order = "<" if header[-2:] == b"IM" else ">"
        while len(tag := file.read(8)) == 8:
            kind, size = struct.unpack(f"{order}II", tag)
            end = file.tell() + size
            if end > path.stat().st_size:
                raise InputError("The MATLAB file is cut short. Copy or export it again.")
            if kind == _COMPRESSED:
                size = struct.unpack(f"{order}II", zlib.decompressobj().decompress(file.read(4096), 8))[1]
            total += size
            file.seek(end)
    return total


def _channels(fields: dict[str, Any], group: str, rate: float | None) -> Iterator[Channel]:
    single = {
        name: value for name, value in fields.items() if isinstance(value, int | float | str | np.number)
    }
    rate = stated_rate(single) or rate
    unit = as_text(single.get("unit") or single.get("units") or "")
    for name, value in fields.items():
        path = f"{group}/{name}".lstrip("/")
        if isinstance(value, dict):
            yield from _channels(value, path, rate)
        elif isinstance(value, np.ndarray) and value.dtype.kind in "fiu":
            yield from channels_of(value, Channel(group, name, unit=unit, sample_rate_hz=rate))
        elif isinstance(value, list | np.ndarray) and not all(
            isinstance(item, str) for item in np.ravel(value[:1])
        ):
            yield from _channels({f"{name} {i + 1}": item for i, item in enumerate(value[:64])}, group, rate)
