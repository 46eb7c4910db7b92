"""Results made of arrays, as bytes that a job writes and a page reads."""

from io import BytesIO
from typing import Self

import numpy as np


class Stored:
    """For a dataclass whose fields are arrays of numbers and tuples of text."""

    def to_bytes(self) -> bytes:
        buffer = BytesIO()
        fields = {
            name: np.array(value, str) if isinstance(value, tuple) else value
            for name, value in vars(self).items()
        }
        np.savez_compressed(buffer, allow_pickle=False, **fields)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        with np.load(BytesIO(content), allow_pickle=False) as file:
            arrays = dict(file)
        return cls(**{name: tuple(a.tolist()) if a.dtype.kind == "U" else a for name, a in arrays.items()})
