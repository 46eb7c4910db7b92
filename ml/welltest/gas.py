"""Natural gas from standard correlations, and the pseudo-pressure in which it flows like a liquid."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.interpolate import CubicSpline

from ml.errors import InputError
from ml.formats.units import ATMOSPHERE, PSI
from ml.types import Floats

RANKINE = 1.8  # per kelvin
STANDARD_TEMPERATURE = 519.67 / RANKINE  # 60 degF
AIR = 28.9647e-3  # kg/mol
GAS_CONSTANT = 8.314462618
# Dranchuk and Abou-Kassem's A1 to A11.
A = (0.3265, -1.0700, -0.5339, 0.01569, -0.05165, 0.5475, -0.7361, 0.1844, 0.1056, 0.6134, 0.7210)


def pseudo_critical(gravity: float) -> tuple[float, float]:
    """Pressure and temperature by Sutton's correlation, for a sweet gas of gravity 0.57 to 1.68."""
    pressure_psia = 756.8 - 131.0 * gravity - 3.6 * gravity**2
    temperature_rankine = 169.2 + 349.5 * gravity - 74.0 * gravity**2
    return pressure_psia * PSI, temperature_rankine / RANKINE


def z_factor(reduced_pressure: Floats, reduced_temperature: float) -> Floats:
    """Dranchuk and Abou-Kassem's fit to the Standing-Katz chart, up to a reduced pressure of 30.

    It gives Z from density, so it is tabulated by density and read back by pressure.
    """
    t, density = reduced_temperature, np.linspace(0, 3.2, 3201)
    z = (
        1
        + (A[0] + A[1] / t + A[2] / t**3 + A[3] / t**4 + A[4] / t**5) * density
        + (A[5] + A[6] / t + A[7] / t**2) * density**2
        - A[8] * (A[6] / t + A[7] / t**2) * density**5
        + A[9] * (1 + A[10] * density**2) * density**2 / t**3 * np.exp(-A[10] * density**2)
    )
    return np.interp(reduced_pressure, z * density * t / 0.27, z)


@dataclass(frozen=True)
class Gas:
    """Pressures are absolute, and everything is in SI."""

    gravity: float  # air is 1
    temperature: float

    def __post_init__(self) -> None:
        if not 0.55 <= self.gravity <= 1.7:
            raise InputError(
                f"A gas gravity of {self.gravity:g} is outside 0.55 to 1.7, with air as 1. Check it."
            )
        if not 1.05 <= self.temperature / pseudo_critical(self.gravity)[1] <= 3:
            raise InputError(
                f"The gas correlations do not hold at {self.temperature - 273.15:.0f} degC for a gravity of "
                f"{self.gravity:g}. Check the reservoir temperature and its unit."
            )

    def z(self, pressure: Floats) -> Floats:
        critical_pressure, critical_temperature = pseudo_critical(self.gravity)
        return z_factor(pressure / critical_pressure, self.temperature / critical_temperature)

    def viscosity(self, pressure: Floats) -> Floats:
        """Lee, Gonzalez and Eakin's correlation."""
        molar_mass, t = 1e3 * AIR * self.gravity, self.temperature * RANKINE
        density_g_cc = 1e-6 * pressure * molar_mass / (self.z(pressure) * GAS_CONSTANT * self.temperature)
        k = (9.379 + 0.01607 * molar_mass) * t**1.5 / (209.2 + 19.26 * molar_mass + t)
        x = 3.448 + 986.4 / t + 0.01009 * molar_mass
        return 1e-7 * k * np.exp(x * density_g_cc ** (2.447 - 0.2224 * x))

    def volume_factor(self, pressure: Floats) -> Floats:
        """Reservoir volume over standard volume."""
        return self.z(pressure) * self.temperature / STANDARD_TEMPERATURE * ATMOSPHERE / pressure

    def compressibility(self, pressure: Floats) -> Floats:
        return np.log(self.volume_factor(0.99 * pressure) / self.volume_factor(1.01 * pressure)) / (
            0.02 * pressure
        )


@dataclass(frozen=True)
class PseudoPressure:
    """The integral of p / (viscosity Z), scaled and shifted to equal real pressure, in value and slope, at a
    reference. The liquid equations then hold, with the gas's properties at that reference.
    """

    from_real: CubicSpline
    to_real: CubicSpline

    @classmethod
    def of(cls, gas: Gas, reference: float, highest: float) -> Self:
        real = np.linspace(0, 2 * highest, 401)
        mobility = CubicSpline(real, real / (gas.viscosity(real) * gas.z(real)))
        integral = mobility.antiderivative()
        pseudo = reference + (integral(real) - integral(reference)) / mobility(reference)
        return cls(CubicSpline(real, pseudo), CubicSpline(pseudo, real))
