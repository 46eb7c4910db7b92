"""Units and numbers as a reader wants to see them."""

import math
from typing import Literal

from django.http import HttpRequest

from ml.formats import units

System = Literal["field", "metric"]
COOKIE = "wellread_units"

# Field, then metric.
_SHOWN = {
    "pressure": ("psi", "bar"),
    "length": ("ft", "m"),
    "rate": ("stb/d", "m3/d"),
    "time": ("h", "h"),
    "viscosity": ("cP", "cP"),
    "compressibility": ("1/psi", "1/bar"),
    "temperature": ("degF", "degC"),
    "permeability": ("mD", "mD"),
}


def system_of(request: HttpRequest) -> System:
    return "metric" if request.COOKIES.get(COOKIE) == "metric" else "field"


def units_context(request: HttpRequest) -> dict[str, System]:
    return {"units": system_of(request)}


def shown_unit(dimension: str, system: System) -> units.Unit:
    return units.unit(_SHOWN[dimension][system == "metric"], dimension)


def significant(value: float, digits: int = 3) -> str:
    """A number to so many significant digits. Whole numbers keep all of theirs."""
    if value == 0 or not 1e-3 <= abs(value) < 1e7:
        return f"{value:.{digits}g}"
    return f"{value:,.{max(0, digits - 1 - math.floor(math.log10(abs(value))))}f}"
