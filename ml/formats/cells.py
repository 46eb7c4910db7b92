"""A column's cells: Arrow text as it was written, or a NumPy array where the format stores numbers.

These conversions go through buffers, because Arrow's own import pandas, which doubles the time to start.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Cells = Any  # pa.StringArray without nulls, or NDArray of numbers or datetime64
Mask = NDArray[np.bool_]

FLOAT, MOMENT = pa.float64(), pa.timestamp("ns")


def from_texts(texts: Sequence[str]) -> Cells:
    encoded = [text.encode("utf-8", "replace") for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.StringArray.from_buffers(len(texts), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))


def to_numpy(array: pa.Array) -> NDArray[Any]:
    """The values of an Arrow array of numbers, moments or truths that has no nulls."""
    if array.type == MOMENT:
        return to_numpy(array.cast(pa.int64())).view("M8[ns]")
    if pa.types.is_boolean(array.type):
        return to_numpy(array.cast(pa.uint8())).astype(bool)
    return np.from_dlpack(array) if len(array) else np.empty(0, np.intp)


def cast(cells: Cells, kind: pa.DataType) -> NDArray[Any] | None:
    """Text as floats or moments, if every cell is plainly one. Failing is slow, so a few are tried first."""
    try:
        cells[:50].cast(kind)
        return to_numpy(cells.cast(kind))
    except pa.ArrowInvalid:
        return None


def is_text(cells: Cells) -> bool:
    return not isinstance(cells, np.ndarray)


def matches(cells: Cells, pattern: str) -> Mask:
    return to_numpy(pc.match_substring_regex(cells, pattern))


def filled(cells: Cells) -> Mask:
    if is_text(cells):
        return to_numpy(pc.binary_length(pc.utf8_trim_whitespace(cells))) > 0
    return np.ones(len(cells), bool)


def texts(cells: Cells) -> list[str]:
    return [str(cell).strip() for cell in (cells.to_pylist() if is_text(cells) else cells)]


def join(pieces: Sequence[Cells]) -> Cells:
    return pa.concat_arrays(pieces) if is_text(pieces[0]) else np.concatenate(pieces)
