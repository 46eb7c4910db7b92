"""What a user tells us beside a file. The TOML file, the web form and the API all end here."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from ml.errors import InputError
from ml.formats import units

Completion = Literal["vertical", "fractured", "horizontal"]
Fluid = Literal["oil", "water", "gas"]


@dataclass(frozen=True)
class RateChange:
    start: float | datetime  # seconds from the file's first row, or a moment
    rate: float  # m3/s at standard conditions; injection is negative


@dataclass(frozen=True)
class Inputs:
    """Every field is optional and in SI. Nothing is ever filled in with a made-up value."""

    rates: tuple[RateChange, ...] = ()
    rates_file: str | None = None
    thickness: float | None = None
    wellbore_radius: float | None = None
    porosity: float | None = None
    viscosity: float | None = None
    compressibility: float | None = None
    volume_factor: float | None = None
    initial_pressure: float | None = None
    completion: Completion | None = None
    fluid: Fluid | None = None
    gas_gravity: float | None = None
    temperature: float | None = None
    pressure_unit: str | None = None
    time_unit: str | None = None
    date_order: str | None = None
    sheet: str | None = None
    channels: tuple[str, ...] = ()
    sample_rate: float | None = None


_DIMENSIONS = {
    "thickness": "length",
    "wellbore_radius": "length",
    "viscosity": "viscosity",
    "compressibility": "compressibility",
    "initial_pressure": "pressure",
    "temperature": "temperature",
    "sample_rate": "frequency",
}


def parse_inputs(fields: Mapping[str, Any]) -> Inputs:
    """Inputs from their written form, such as {"thickness": "107 ft"}."""
    values = dict(fields)
    for name in values:
        if name not in Inputs.__dataclass_fields__:
            raise InputError(f'"{name}" is not an input.')
    for name in values.keys() & _DIMENSIONS:
        values[name] = units.quantity(str(values[name]), _DIMENSIONS[name])
    values["channels"] = tuple(values.get("channels", ()))
    values["rates"] = tuple(
        RateChange(units.quantity(start, "time"), units.quantity(rate, "rate"))
        for start, rate in values.get("rates", ())
    )
    return Inputs(**values)


def parse_toml(text: str) -> dict[str, Any]:
    """The written form held in TOML text, with only values that JSON can store."""
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"The inputs are not valid TOML: {error}.") from None


def inputs_beside(path: Path) -> Inputs:
    """The inputs in NAME.toml beside NAME.csv, if it is there."""
    beside = path.with_suffix(".toml")
    return parse_inputs(parse_toml(beside.read_text("utf-8-sig"))) if beside.is_file() else Inputs()
