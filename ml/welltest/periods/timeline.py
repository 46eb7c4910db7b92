"""What the well did, and when."""

from dataclasses import dataclass

from ml.welltest.periods.record import Record
from ml.welltest.well_test import PeriodKind

SHUT_INS = ("buildup", "falloff")
FEWEST_POINTS = 4  # with fewer there is no derivative to draw

Steps = tuple[tuple[float, float], ...]  # each rate's start, and the rate


@dataclass(frozen=True)
class Period:
    kind: PeriodKind
    start: float  # s from the file's first row; negative where it began before that row
    end: float


@dataclass(frozen=True)
class Stage:
    """A period, with what is needed to make a test of it."""

    period: Period
    start_pressure: float | None  # None where the gauge did not see the start
    is_test: bool  # worth interpreting without being asked
    # The rate history, up to and including the period's own. It is empty where the record does not show it.
    steps: Steps = ()
    assumptions: tuple[str, ...] = ()
    disturbances: tuple[tuple[float, float], ...] = ()  # brief departures from the trend, to be left out
    leaks: bool = False  # a shut-in that ends where pressure goes back, though not as if the well were opened


@dataclass(frozen=True)
class Timeline:
    record: Record
    stages: tuple[Stage, ...] = ()
    measured: bool = False  # the rates are in m3/s, and not merely in proportion


def period_kind(shut_in: bool, injector: bool) -> PeriodKind:
    if injector:
        return "falloff" if shut_in else "injection"
    return "buildup" if shut_in else "drawdown"


def expected_direction(kind: PeriodKind) -> int:
    """Which way pressure moves when the period follows its opposite."""
    return 1 if kind in ("buildup", "injection") else -1
