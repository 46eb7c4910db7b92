"""A reading: the parsed form of a file, columnar and in SI, with the choices that made it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from ml.types import Floats

Kind = Literal["gauge", "rates", "vibration", "drilling", "intervals"]


@dataclass(frozen=True)
class Rates:
    """Each rate holds from its time until the next."""

    time: Floats  # from the file's first row, rising
    rate: Floats  # m3/s as signed in the file, or the file's own numbers if `unit_known` is false
    unit_known: bool = True
    origin: datetime | None = None  # the moment of the first row, if the file has dates
    first_elapsed: float = 0.0  # what a column of elapsed time reads in the first row


@dataclass(frozen=True)
class Gauge:
    time: Floats  # from the file's first row, strictly rising
    pressure: Floats  # absolute Pa, or the file's own numbers if `unit` is None
    unit: str | None  # the pressure unit that the file was in
    origin: datetime | None = None
    is_change: bool = False  # the file holds pressure change against elapsed time, not pressure
    rates: Rates | None = None  # from a rate column of the same file
    first_elapsed: float = 0.0  # what a column of elapsed time reads in the first row


@dataclass(frozen=True)
class Vibration:
    """An evenly sampled signal that is read in pieces, never held whole."""

    sample_rate_hz: float | None  # None only while a question is open
    axes: tuple[str, ...]  # one to three
    samples: int
    read: Callable[[int, int], Floats]  # samples [start, stop) as float32 (axes, n); NaN in gaps
    unit: str | None = None  # "m/s2", or None for raw counts
    origin: datetime | None = None
    depth: "Drilling | None" = None  # from columns of the same file, timed from the first sample


@dataclass(frozen=True)
class Drilling:
    """Rows in order of time, or of depth where there is no time. NaN where a value is missing."""

    # By role: time, depth, bit_depth, rop, rpm (in rev/s), weight_on_bit, torque, hookload, flow, standpipe.
    curves: Mapping[str, Floats]
    origin: datetime | None = None
    unstated: tuple[str, ...] = ()  # the curves that hold the file's own numbers, for want of a unit
    lithology: tuple[str, ...] = ()  # a description for each row, if the file has them


@dataclass(frozen=True)
class Intervals:
    top: Floats
    base: Floats
    description: tuple[str, ...]


Data = Gauge | Rates | Vibration | Drilling | Intervals


@dataclass(frozen=True)
class Column:
    name: str
    role: str
    unit: str | None


@dataclass(frozen=True)
class Question:
    """Something that the file leaves open and that changes the answer."""

    field: str  # the input that answers it
    text: str
    choices: tuple[tuple[str, str], ...] = ()  # value and label; none where the answer is typed
    multiple: bool = False
    chosen: tuple[str, ...] = ()  # the values that this reading used


@dataclass(frozen=True)
class LeftOut:
    reason: str
    rows: int


@dataclass(frozen=True)
class Summary:
    """How a file was read, in values that JSON can store."""

    kind: Kind
    format: str
    rows: int  # data rows before cleaning
    duration_h: float | None
    sample_rate_hz: float | None
    columns: tuple[Column, ...]
    questions: tuple[Question, ...] = ()  # while any is open the reading is provisional
    settings: tuple[Question, ...] = ()  # the choices that can be corrected, open or not
    left_out: tuple[LeftOut, ...] = ()
    notes: tuple[str, ...] = ()
    first_lines: tuple[str, ...] = ()
    layout: str = ""  # equal for files from the same tool, so that an answer can be remembered

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> "Summary":
        """The inverse of `dataclasses.asdict`, after a trip through JSON."""
        fields = {name: _tuples(value) for name, value in values.items()}
        parts = {"columns": Column, "questions": Question, "settings": Question, "left_out": LeftOut}
        for name, part in parts.items():
            fields[name] = tuple(part(**{k: _tuples(v) for k, v in item.items()}) for item in values[name])
        return cls(**fields)


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


@dataclass(frozen=True)
class Reading:
    summary: Summary
    data: Data
