"""A result's numbers in the reader's units."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ml.formats import units
from ml.formats.units import Unit
from ml.types import Floats
from ml.welltest.parameters import PARAMETERS
from webapp.display import System, shown_unit
from webapp.welltests.records import Result

AS_IN_FILE = Unit("file's unit", "pressure", 1.0)
RELATIVE = Unit("relative", "rate", 1.0)


@dataclass(frozen=True)
class Scales:
    system: System
    pressure: Unit
    rate: Unit

    @classmethod
    def of(cls, result: Result, system: System) -> "Scales":
        gas_rate = units.unit("Mscf/d" if system == "field" else "e3m3/d", "rate")
        rate = gas_rate if result.gas else shown_unit("rate", system)
        return cls(
            system, pressure_unit(result.pressure_in_pa, system), rate if result.rates_measured else RELATIVE
        )

    def pressures(self, values: Sequence[float]) -> Floats:
        return self.pressure.from_si(np.array(values, float))

    def unit(self, name: str) -> Unit | None:
        """What a parameter is shown in. A pure number has nothing."""
        parameter = PARAMETERS[name]
        match parameter.dimension:
            case None:
                return None
            case "pressure":
                return self.pressure
            case "productivity":
                return self._per_pressure(self.rate)
            case "storage":
                return self._per_pressure(
                    Unit("bbl", "volume", units.BARREL) if self.system == "field" else Unit("m3", "volume", 1)
                )
        written = parameter.field_unit if self.system == "field" else parameter.unit
        return units.unit(str(written), parameter.dimension)

    def shown(self, name: str, value: float) -> float:
        return value * self._factor(name)

    def stored(self, name: str, value: float) -> float:
        return value / self._factor(name)

    def _factor(self, name: str) -> float:
        parameter, unit = PARAMETERS[name], self.unit(name)
        return units.unit(str(parameter.unit), str(parameter.dimension)).scale / unit.scale if unit else 1.0

    def _per_pressure(self, unit: Unit) -> Unit:
        return Unit(f"{unit.name}/{self.pressure.name}", unit.dimension, unit.scale / self.pressure.scale)


def pressure_unit(in_pa: bool, system: System) -> Unit:
    return shown_unit("pressure", system) if in_pa else AS_IN_FILE
