"""One flow period, ready to be interpreted."""

from dataclasses import dataclass
from typing import Literal

from ml.formats.inputs import Completion
from ml.types import Floats

PeriodKind = Literal["buildup", "drawdown", "falloff", "injection"]


@dataclass(frozen=True)
class RateHistory:
    """Every rate up to and including the period's own. The rate before the first is zero.

    A shut-in whose producing time is unknown is one step at time zero, of -1 for a buildup and +1 for a
    falloff, so that it is analysed without superposition.
    """

    starts: Floats  # from the period's start: rising, and the last is 0
    rates: Floats  # m3/s at standard conditions, injection negative; only relative unless `measured`
    measured: bool


@dataclass(frozen=True)
class Properties:
    """What is known of the rock and fluid, in SI. For gas, the values at the reference pressure."""

    thickness: float | None = None
    wellbore_radius: float | None = None
    porosity: float | None = None
    viscosity: float | None = None
    compressibility: float | None = None
    volume_factor: float | None = None


@dataclass(frozen=True)
class WellTest:
    kind: PeriodKind
    start: float  # from the file's first row
    elapsed: Floats  # from `start`: positive and strictly rising
    pressure: Floats  # Pa, or normalised pseudo-pressure for gas; any scale unless `pressure_in_pa`
    start_pressure: float
    history: RateHistory
    properties: Properties = Properties()
    completion: Completion | None = None
    pressure_in_pa: bool = True
    pressure_is_absolute: bool = True  # false where the file held only the change
    start_pressure_known: bool = True  # false where the gauge missed the start; it is then the first reading
    assumptions: tuple[str, ...] = ()  # sentences for the user, such as where the producing time came from

    @property
    def producing_time_known(self) -> bool:
        return self.kind in ("drawdown", "injection") or len(self.history.starts) > 1
