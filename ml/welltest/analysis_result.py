"""One interpreted flow period, with all that a page draws, and what an engineer may change about it.

Times are in s. Every number is finite and every sequence a tuple, so these go to JSON and back unchanged.
"""

from dataclasses import dataclass, field
from typing import Literal

from ml.welltest.periods.timeline import Period
from ml.welltest.result import FitChoice, Interpretation

RegimeKind = Literal["storage", "bilinear", "linear", "spherical", "radial", "transition", "boundary"]


@dataclass(frozen=True)
class Adjustments:
    """Times count from the file's first row. None leaves an edge where it was found."""

    start: float | None = None
    end: float | None = None
    excluded: tuple[tuple[float, float], ...] = ()  # stretches of readings to leave out
    choice: FitChoice = field(default_factory=FitChoice)
    marked: bool = False  # the period, with its kind, is the engineer's own and need not have been found


@dataclass(frozen=True)
class Regime:
    """A stretch of the log-log plot. Its guide line runs from `derivative` at `start`, at `slope`."""

    kind: RegimeKind
    title: str
    start: float  # elapsed
    end: float
    slope: float
    derivative: float


@dataclass(frozen=True)
class StraightLine:
    """The classic semilog line through radial flow."""

    start: float  # the elapsed times that it is fitted to
    end: float
    slope: float  # per log cycle, in the semilog plot's pressure
    time: tuple[float, float]  # its two ends on the semilog plot
    pressure: tuple[float, float]
    parameters: dict[str, float]  # by the names of PARAMETERS: those that the inputs allow
    note: str  # a sentence on how it compares with the fitted model


@dataclass(frozen=True)
class Semilog:
    """Pressure against a time on which radial flow is straight. It has a point for each of the curve's."""

    axis: str  # the title of the time axis, which is logarithmic
    is_horner: bool  # `time` is then a ratio that falls toward 1, and otherwise in s
    time: tuple[float, ...]
    pressure: tuple[float, ...]  # pseudo-pressure for gas
    fitted: tuple[tuple[float, ...], ...]  # for each candidate
    line: StraightLine | None  # None where radial flow is not seen


@dataclass(frozen=True)
class Trace:
    """Real pressure, thinned, against time from the file's first row."""

    time: tuple[float, ...]
    pressure: tuple[float, ...]


@dataclass(frozen=True)
class RateStep:
    start: float  # from the file's first row
    rate: float  # injection is negative


@dataclass(frozen=True)
class Analysis:
    period: Period  # as adjusted
    interpretation: Interpretation  # its parameters are in real pressure; its curve is as the semilog's
    regimes: tuple[Regime, ...]
    semilog: Semilog
    record: Trace  # the whole gauge record, keeping every peak and trough
    measured: Trace  # the readings that the rate history covers
    fitted: tuple[tuple[float, ...], ...]  # each candidate's real pressure at the times of `measured`
    start_pressure: float | None  # real; None where the gauge missed the start
    rates: tuple[RateStep, ...]  # the history used, up to this period; empty where it is unknown
    rates_measured: bool  # in m3/s at standard conditions, and otherwise only in proportion
    pressure_in_pa: bool  # false while the file's unit is unknown: pressures are then its own numbers
    pressure_is_absolute: bool  # false where the file held only the change
    pseudo_pressure: bool  # the log-log and semilog plots are in normalised pseudo-pressure
    assumptions: tuple[str, ...]
    adjustments: Adjustments
