"""What a user tells us beside a file. The TOML file, the web form and the API all end here."""

import difflib
import math
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal, get_args
from zoneinfo import ZoneInfo

from ml.errors import InputError
from ml.formats import units
from ml.formats.reading import Kind

Completion = Literal["vertical", "fractured", "horizontal"]
Fluid = Literal["oil", "water", "gas"]
Mark = Literal["point", "comma"]


@dataclass(frozen=True)
class RateChange:
    start: float | datetime  # seconds from the file's first row, or a moment
    rate: float  # m3/s at standard conditions; injection is negative


@dataclass(frozen=True)
class Inputs:
    """Every field is optional and in SI. Nothing is ever filled in with a made-up value."""

    rates: tuple[RateChange, ...] = ()
    rates_file: str | None = None
    rates_time_zone: str | None = None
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
    kind: Kind | None = None
    sheet: str | None = None
    decimal_mark: Mark | None = None
    time_column: str | None = None
    time_unit: str | None = None
    date_order: str | None = None
    time_zone: str | None = None
    pressure_column: str | None = None
    pressure_unit: str | None = None
    rate_column: str | None = None
    rate_unit: str | None = None
    depth_unit: str | None = None
    channels: tuple[str, ...] = ()
    sample_rate: float | None = None


# The inputs that change how a file is read. The others change only what is made of the reading.
READING_FIELDS = frozenset(
    {"kind", "sheet", "decimal_mark", "time_column", "time_unit", "date_order", "time_zone"}
    | {
        "pressure_column",
        "pressure_unit",
        "rate_column",
        "rate_unit",
        "depth_unit",
        "channels",
        "sample_rate",
    }
)


def parse_inputs(fields: Mapping[str, Any]) -> Inputs:
    """Inputs from their written form, such as {"thickness": "107 ft"}. A blank value is one not given."""
    values = {}
    for name, value in fields.items():
        if name not in _PARSERS:
            close = difflib.get_close_matches(name.lower(), _PARSERS, 1)
            advice = f'Did you mean "{close[0]}"?' if close else f"The inputs are {', '.join(_PARSERS)}."
            raise InputError(f'"{name}" is not an input. {advice}')
        if value is None or (isinstance(value, str) and not value.strip()):
            continue
        try:
            values[name] = _PARSERS[name](value)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    if values.get("rates") and "rates_file" in values:
        raise InputError("Give either rates or rates_file, not both.")
    return Inputs(**values)


def parse_toml(text: str) -> dict[str, Any]:
    """The written form held in TOML text, with only values that JSON can store."""
    try:
        return {name: _storable(value) for name, value in tomllib.loads(text.lstrip("\ufeff")).items()}
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f'The inputs are not valid TOML: {error}. Write lines such as thickness = "107 ft".'
        ) from None


def written_beside(path: Path) -> Inputs:
    """What NAME.toml says, beside NAME.csv or NAME.csv.gz."""
    names = [path.stem, Path(path.stem).stem] if path.suffix.lower() in (".gz", ".zip") else [path.stem]
    for beside in (path.parent / f"{name}.toml" for name in names):
        if beside.is_file():
            try:
                return parse_inputs(parse_toml(beside.read_text("utf-8")))
            except UnicodeDecodeError:
                raise InputError(f"{beside.name} is not UTF-8 text. Save it again as UTF-8.") from None
            except InputError as error:
                raise InputError(f"In {beside.name}: {error}") from None
    return Inputs()


def inputs_beside(path: Path) -> Inputs:
    """The inputs for a file named on the command line, with those of a `rates_file` put into `rates`."""
    inputs = written_beside(path)
    if inputs.rates_file is None:
        return inputs
    from ml.formats.rates import rates_from_file  # the readers themselves import this module

    return replace(inputs, rates=rates_from_file(path.parent / inputs.rates_file, path, inputs))


def time_zone(name: str) -> tzinfo:
    """A zone from its name, such as Europe/Oslo, or from its offset, such as +02:00 or UTC-5."""
    offset = re.fullmatch(r"(?:UTC|GMT|Z)?\s*(?:([-+])(0?\d|1[0-4])(?::?([0-5]\d))?)?", name.strip().upper())
    if offset:
        shift = timedelta(hours=int(offset[2] or 0), minutes=int(offset[3] or 0))
        return timezone(-shift if offset[1] == "-" else shift)
    try:
        return ZoneInfo(name.strip())
    except (KeyError, ValueError, OSError):
        raise InputError(f'"{name}" is not a time zone. Write one such as Europe/Oslo or +02:00.') from None


def _storable(value: Any) -> Any:
    if isinstance(value, list):
        return [_storable(item) for item in value]
    if isinstance(value, dict):
        return {name: _storable(item) for name, item in value.items()}
    if isinstance(value, date | time):
        return value.isoformat()
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _text(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float | date):
        raise InputError(f"{value} should be a single number or piece of text.")
    if re.search("[\0\ud800-\udfff]", str(value)):
        raise InputError("It holds a character that is not text. Type it again.")
    return str(value).strip()


def _between(low: float, high: float, example: str, value: Any) -> float:
    try:
        number = float(_text(value))
    except ValueError:
        number = math.nan
    if not low < number < high:
        raise InputError(f'"{value}" should be a number between {low:g} and {high:g}, such as {example}.')
    return number


def _porosity(value: Any) -> float:
    if _text(value).endswith("%"):
        return _between(0, 100, "25%", _text(value)[:-1]) / 100
    return _between(0, 1, "0.25 for 25%", value)


def _volume_factor(value: Any) -> float:
    return _between(0, 100, "1.06", re.sub(r"(?i)\s*(rb|bbl|r?m3)/(stb|bbl|s?m3)$", "", _text(value)))


def _positive(dimension: str, value: Any) -> float:
    number = units.quantity(_text(value), dimension)
    if not 0 < number < math.inf:
        raise InputError(f'"{value}" should be above {"absolute " * (dimension == "temperature")}zero.')
    return number


def _sample_rate(value: Any) -> float:
    return _positive("frequency", re.sub(r"(?<=[\d.])$", " Hz", _text(value)))


def _one_of(choices: tuple[str, ...], value: Any) -> str:
    if (choice := _text(value).lower()) not in choices:
        raise InputError(f'"{value}" should be one of {", ".join(choices)}.')
    return choice


def _unit_name(dimension: str, value: Any) -> str:
    return units.unit(_text(value), dimension).name


def _date_order(value: Any) -> str:
    """Takes dmy, and also DD/MM/YYYY and day-first."""
    letters = re.sub(
        r"(day|month|year)|([dmy])\2*|.", lambda m: (m[1] or m[2] or "")[:1], _text(value).lower()
    )
    order = {"d": "dmy", "dm": "dmy", "m": "mdy", "md": "mdy", "y": "ymd"}.get(letters, letters)
    return _one_of(("dmy", "mdy", "ymd"), order if len(order) == 3 else value)


def _decimal_mark(value: Any) -> str:
    return _one_of(get_args(Mark), {".": "point", ",": "comma"}.get(_text(value), value))


def _zone_name(value: Any) -> str:
    time_zone(_text(value))
    return _text(value)


def _channels(value: Any) -> tuple[str, ...]:
    names = tuple(map(_text, value if isinstance(value, list | tuple) else [value]))
    if len(names) > 3 or len(set(names)) < len(names):
        raise InputError("Choose one to three different channels.")
    return names


def _start(value: Any) -> float | datetime:
    text = _text(value)
    if not re.match(r"\d{4}-\d\d-", text):
        try:
            return units.quantity(text, "time")
        except InputError:
            pass
    else:
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            pass
    raise InputError(
        f'"{text}" should be a duration such as "-15.3 h", or a moment such as "2026-03-04 14:30".'
    )


def _rates(value: Any) -> tuple[RateChange, ...]:
    if not isinstance(value, list | tuple) or any(
        not isinstance(row, list | tuple) or len(row) != 2 for row in value
    ):
        raise InputError('Write each start with its rate: [["-15 h", "174 stb/d"], ["0 h", "0 stb/d"]].')
    changes: list[Any] = [
        RateChange(_start(start), 0.0 if _text(rate) in ("0", "0.0") else units.quantity(_text(rate), "rate"))
        for start, rate in value
    ]
    if len({isinstance(c.start, datetime) and (c.start.tzinfo is None, True) for c in changes}) > 1:
        raise InputError(
            "Write every start the same way: as durations, or as dates all with or without a zone."
        )
    ordered = sorted(set(changes), key=lambda change: change.start)
    for before, after in pairwise(ordered):
        if before.start == after.start:
            when = before.start if isinstance(before.start, datetime) else f"{before.start / units.HOUR:g} h"
            raise InputError(f"Two different rates start at {when}. Give each rate's start, not its length.")
    return tuple(ordered)


_PARSERS: dict[str, Callable[[Any], Any]] = {
    "rates": _rates,
    "rates_file": _text,
    "rates_time_zone": _zone_name,
    "thickness": partial(_positive, "length"),
    "wellbore_radius": partial(_positive, "length"),
    "porosity": _porosity,
    "viscosity": partial(_positive, "viscosity"),
    "compressibility": partial(_positive, "compressibility"),
    "volume_factor": _volume_factor,
    "initial_pressure": partial(_positive, "pressure"),
    "completion": partial(_one_of, get_args(Completion)),
    "fluid": partial(_one_of, get_args(Fluid)),
    "gas_gravity": partial(_between, 0.5, 2, "0.7"),
    "temperature": partial(_positive, "temperature"),
    "kind": partial(_one_of, get_args(Kind)),
    "sheet": _text,
    "decimal_mark": _decimal_mark,
    "time_column": _text,
    "time_unit": partial(_unit_name, "time"),
    "date_order": _date_order,
    "time_zone": _zone_name,
    "pressure_column": _text,
    "pressure_unit": partial(_unit_name, "pressure"),
    "rate_column": _text,
    "rate_unit": partial(_unit_name, "rate"),
    "depth_unit": partial(_unit_name, "length"),
    "channels": _channels,
    "sample_rate": _sample_rate,
}
