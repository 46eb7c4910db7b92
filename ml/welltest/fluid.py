"""The properties of a test's rock and fluid, and the pressure in which its flow is linear."""

from dataclasses import dataclass, fields, replace

import numpy as np

from ml.errors import InputError
from ml.formats import units
from ml.formats.inputs import Inputs
from ml.formats.reading import Gauge
from ml.formats.units import ATMOSPHERE
from ml.types import Floats
from ml.welltest.gas import Gas, PseudoPressure
from ml.welltest.well_test import Properties

ABSOLUTE = ("psia", "bara")
# How many times off the correlations a gas's given property may be, and how it is shown. Beyond that it is a
# liquid's, or a volume factor in bbl/Mscf, which is 178 times too large.
BELIEVED_WITHIN = {
    "volume_factor": (2, 1, "as reservoir over standard volume"),
    "viscosity": (4, 1e3, "cP"),
}


@dataclass(frozen=True)
class Fluid:
    properties: Properties
    assumptions: tuple[str, ...] = ()
    pseudo: PseudoPressure | None = None
    atmosphere: float = 0.0  # what the readings lack of absolute pressure

    def linear(self, pressure: Floats) -> Floats:
        return self.pseudo.from_real(pressure + self.atmosphere) if self.pseudo else pressure

    def real(self, linear: Floats) -> Floats:
        """On the gauge's own zero. A model that runs out of gas stops at a vacuum."""
        if not self.pseudo:
            return linear
        return self.pseudo.to_real(np.clip(linear, *self.pseudo.to_real.x[[0, -1]])) - self.atmosphere


def fluid_of(gauge: Gauge, inputs: Inputs, pressure: Floats, reservoir: float) -> Fluid:
    """For a period with these readings, in a reservoir at about this pressure."""
    given = Properties(**{field.name: getattr(inputs, field.name) for field in fields(Properties)})
    if inputs.fluid != "gas":
        return Fluid(given)
    if inputs.gas_gravity is None or inputs.temperature is None:
        return Fluid(given, (_as_liquid("its gravity and temperature"),))
    if gauge.unit is None or gauge.is_change:
        return Fluid(given, (_as_liquid("pressures themselves, in a known unit"),))

    gas = Gas(inputs.gas_gravity, inputs.temperature)
    atmosphere, datum = _atmosphere(gauge)
    if pressure.min() + atmosphere <= 0:
        raise InputError(
            "Some pressures are below a vacuum. If they are gauge pressures, give a unit such as psig."
        )
    reference = inputs.initial_pressure or reservoir + atmosphere
    properties, sources = _gas_properties(gas, given, reference)
    pseudo = PseudoPressure.of(gas, reference, max(reference, pressure.max() + atmosphere))
    where = (
        "the initial pressure" if inputs.initial_pressure else "the pressure nearest to rest in this period"
    )
    method = f"The gas is taken to be dry and sweet, and is read in pseudo-pressure normalised at {where}."
    return Fluid(properties, (method, *sources, *datum), pseudo, atmosphere)


def _as_liquid(lacking: str) -> str:
    return f"The gas is read as a liquid, which bends a large drawdown. Pseudo-pressure needs {lacking}."


def _atmosphere(gauge: Gauge) -> tuple[float, tuple[str, ...]]:
    """Gas needs absolute pressure. Where the unit does not say, a gauge that was at the surface does."""
    unit = units.unit(str(gauge.unit), "pressure")
    if unit.offset or unit.name in ABSOLUTE:
        return 0.0, ()
    if min(abs(np.median(end)) for end in (gauge.pressure[:5], gauge.pressure[-5:])) < 0.3 * ATMOSPHERE:
        return ATMOSPHERE, ("The gauge reads zero at the surface, so one atmosphere is added for the gas.",)
    return 0.0, (
        f'Pressures in "{unit.name}" are taken as absolute. If they are not, give a unit such as psig.',
    )


def _gas_properties(gas: Gas, given: Properties, reference: float) -> tuple[Properties, tuple[str, ...]]:
    at = np.array(reference)
    found = {
        "viscosity": float(gas.viscosity(at)),
        "compressibility": float(gas.compressibility(at)),
        "volume_factor": float(gas.volume_factor(at)),
    }
    notes = []
    for name, (ratio, scale, unit) in BELIEVED_WITHIN.items():
        value = getattr(given, name)
        if value and not 1 / ratio < value / found[name] < ratio:
            notes.append(
                f"The {name.replace('_', ' ')} given, {value * scale:g}, is set aside: this gas has "
                f"{found[name] * scale:.3g} {unit}."
            )
            given = replace(given, **{name: None})
    missing = {name: value for name, value in found.items() if getattr(given, name) is None}
    if missing:
        notes.append(f"From the gas correlations at that pressure: {', '.join(missing).replace('_', ' ')}.")
    if "compressibility" in missing:
        notes.append("Total compressibility is taken as the gas's alone, with no water and a rigid rock.")
    return replace(given, **missing), tuple(notes)
