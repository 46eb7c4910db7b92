"""One explicit table of units. General unit libraries misread oilfield ones (bbl, mD, psig)."""

import math
import re
from dataclasses import dataclass
from typing import TypeVar

from ml.errors import InputError
from ml.types import Floats

Value = TypeVar("Value", float, Floats)

PSI = 6894.757293168
ATMOSPHERE = 101325.0
FOOT = 0.3048
BARREL = 0.158987294928
MILLIDARCY = 9.869233e-16
HOUR = 3600.0
DAY = 86400.0
GRAVITY = 9.80665


@dataclass(frozen=True)
class Unit:
    """SI value = value * scale + offset."""

    name: str
    dimension: str
    scale: float
    offset: float = 0.0
    aliases: tuple[str, ...] = ()

    def to_si(self, value: Value) -> Value:
        return value * self.scale + self.offset

    def from_si(self, value: Value) -> Value:
        return (value - self.offset) / self.scale


UNITS = (
    Unit("s", "time", 1.0, aliases=("sec", "secs", "second", "seconds")),
    Unit("ms", "time", 1e-3),
    Unit("min", "time", 60.0, aliases=("mins", "minute", "minutes")),
    Unit("h", "time", HOUR, aliases=("hr", "hrs", "hour", "hours")),
    Unit("d", "time", DAY, aliases=("day", "days")),
    Unit("psi", "pressure", PSI),
    Unit("psia", "pressure", PSI),
    Unit("psig", "pressure", PSI, ATMOSPHERE),
    Unit("bar", "pressure", 1e5),
    Unit("bara", "pressure", 1e5),
    Unit("barg", "pressure", 1e5, ATMOSPHERE),
    Unit("Pa", "pressure", 1.0),
    Unit("kPa", "pressure", 1e3),
    Unit("MPa", "pressure", 1e6),
    Unit("m", "length", 1.0),
    Unit("cm", "length", 1e-2),
    Unit("mm", "length", 1e-3),
    Unit("ft", "length", FOOT, aliases=("feet",)),
    Unit("in", "length", FOOT / 12),
    Unit("stb/d", "rate", BARREL / DAY, aliases=("bbl/d", "bpd", "bopd", "bwpd")),
    Unit("m3/d", "rate", 1 / DAY, aliases=("sm3/d",)),
    Unit("m3/s", "rate", 1.0),
    Unit("Mscf/d", "rate", 1e3 * FOOT**3 / DAY),
    Unit("MMscf/d", "rate", 1e6 * FOOT**3 / DAY),
    Unit("cP", "viscosity", 1e-3, aliases=("mPa.s", "mPa s")),
    Unit("Pa.s", "viscosity", 1.0),
    Unit("1/psi", "compressibility", 1 / PSI),
    Unit("1/bar", "compressibility", 1e-5),
    Unit("1/Pa", "compressibility", 1.0),
    Unit("1/kPa", "compressibility", 1e-3),
    Unit("1/MPa", "compressibility", 1e-6),
    Unit("K", "temperature", 1.0),
    Unit("degC", "temperature", 1.0, 273.15, aliases=("°C", "C")),
    Unit("degF", "temperature", 5 / 9, 459.67 * 5 / 9, aliases=("°F", "F")),
    Unit("Hz", "frequency", 1.0),
    Unit("kHz", "frequency", 1e3),
    Unit("mD", "permeability", MILLIDARCY),
)

_BY_SPELLING = {(u.dimension, name.lower()): u for u in UNITS for name in (u.name, *u.aliases)}
_QUANTITY = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*(.*?)\s*")


def names(dimension: str) -> list[str]:
    return [u.name for u in UNITS if u.dimension == dimension]


def unit(name: str, dimension: str) -> Unit:
    try:
        return _BY_SPELLING[dimension, name.strip().lower()]
    except KeyError:
        raise InputError(
            f'"{name}" is not a unit of {dimension}. Use one of {", ".join(names(dimension))}.'
        ) from None


def quantity(text: str, dimension: str) -> float:
    """The SI value of a number with its unit, such as "107 ft"."""
    match = _QUANTITY.fullmatch(text)
    if not match or not match[2] or not math.isfinite(float(match[1])):
        raise InputError(f'"{text}" should be a number and a unit ({", ".join(names(dimension))}).')
    return unit(match[2], dimension).to_si(float(match[1]))
