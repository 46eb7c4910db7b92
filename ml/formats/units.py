"""One explicit table of units. General unit libraries misread oilfield ones (bbl, mD, psig)."""

import math
import re
import unicodedata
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
GALLON = BARREL / 42
POUND_FORCE = 4.4482216152605
WATER = 1000 * GRAVITY  # Pa for each metre of fresh water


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


def _unit(name: str, dimension: str, scale: float, aliases: str = "", offset: float = 0.0) -> Unit:
    return Unit(name, dimension, scale, offset, tuple(aliases.split()))


UNITS = (
    _unit("s", "time", 1.0, "sec secs second seconds sek sekunden seg segundos secondes с сек 秒"),
    _unit("ms", "time", 1e-3, "msec millis millisecond milliseconds мс 毫秒"),
    _unit("us", "time", 1e-6, "µs usec µsec micros microsecond microseconds мкс"),
    _unit("ns", "time", 1e-9, "nanos nanoseconds"),
    _unit("min", "time", 60.0, "mins minute minutes minuten minutos mn мин 分 分钟"),
    _unit("h", "time", HOUR, "hr hrs hour hours std stunden horas heures ч час часы 小时"),
    _unit("d", "time", DAY, "day days tage días dias jours сут сутки 天"),
    _unit("psi", "pressure", PSI, "lb/in2 lbf/in2 lpc"),
    _unit("psia", "pressure", PSI, "psi_abs lpca"),
    _unit("psig", "pressure", PSI, "psi_gauge", ATMOSPHERE),
    _unit("bar", "pressure", 1e5, "bars бар"),
    _unit("bara", "pressure", 1e5, "bar_abs barsa"),
    _unit("barg", "pressure", 1e5, "bar_gauge barsg barü bar_rel", ATMOSPHERE),
    _unit("mbar", "pressure", 100.0, "hPa millibar"),
    _unit("mbarg", "pressure", 100.0, "mbar_gauge mbar_rel", ATMOSPHERE),
    _unit("Pa", "pressure", 1.0, "pascal pascals N/m2 Па"),
    _unit("kPa", "pressure", 1e3, "kPaa kPa_abs кПа"),
    _unit("kPag", "pressure", 1e3, "kPa_gauge", ATMOSPHERE),
    _unit("MPa", "pressure", 1e6, "MPaa MPa_abs МПа 兆帕"),
    _unit("MPag", "pressure", 1e6, "MPa_gauge", ATMOSPHERE),
    _unit("atm", "pressure", ATMOSPHERE, "atma атм"),
    _unit("kgf/cm2", "pressure", GRAVITY * 1e4, "kg/cm2 kg/cm2a ksc кгс/см2 кг/см2 ат"),
    _unit("kgf/cm2g", "pressure", GRAVITY * 1e4, "kg/cm2g kscg", ATMOSPHERE),
    _unit("mH2O", "pressure", WATER, "mWS mWC mCE mca"),
    _unit("cmH2O", "pressure", WATER / 100, "cmWS"),
    _unit("ftH2O", "pressure", WATER * FOOT),
    _unit("inH2O", "pressure", WATER * FOOT / 12, "inWC"),
    _unit("mmHg", "pressure", 133.322387415),
    _unit("kpsi", "pressure", 1e3 * PSI, "ksi"),
    _unit("m", "length", 1.0, "meter meters metre metres metros mMD м 米"),
    _unit("cm", "length", 1e-2, "см"),
    _unit("mm", "length", 1e-3, "мм"),
    _unit("ft", "length", FOOT, "feet foot f ftMD pies"),
    _unit("in", "length", FOOT / 12, "inch inches"),
    _unit("stb/d", "rate", BARREL / DAY, "bbl/d bbls/d b/d bpd bopd bwpd blpd bfpd bwipd stbpd stbo/d"),
    _unit("bbl/h", "rate", BARREL / HOUR, "bph"),
    _unit("bbl/min", "rate", BARREL / 60, "bpm"),
    _unit("m3/d", "rate", 1 / DAY, "sm3/d m3/j m3/tag m3/día м3/сут 方/天"),
    _unit("m3/h", "rate", 1 / HOUR, "sm3/h м3/ч"),
    _unit("m3/min", "rate", 1 / 60),
    _unit("m3/s", "rate", 1.0, "sm3/s"),
    _unit("L/s", "rate", 1e-3, "lps л/с"),
    _unit("L/min", "rate", 1e-3 / 60, "lpm л/мин"),
    _unit("gal/min", "rate", GALLON / 60, "gpm usgpm galUS/min"),
    _unit("scf/d", "rate", FOOT**3 / DAY, "ft3/d"),
    _unit("Mscf/d", "rate", 1e3 * FOOT**3 / DAY, "Mcf/d"),
    _unit("MMscf/d", "rate", 1e6 * FOOT**3 / DAY, "MMcf/d"),
    _unit("e3m3/d", "rate", 1e3 / DAY, "kSm3/d 1000m3/d 10^3m3/d 10^3Sm3/d тыс.м3/сут"),
    _unit("e4m3/d", "rate", 1e4 / DAY, "10^4m3/d 万方/天"),
    _unit("cP", "viscosity", 1e-3, "mPa.s centipoise"),
    _unit("Pa.s", "viscosity", 1.0),
    _unit("1/psi", "compressibility", 1 / PSI, "/psi psi-1 1/psia"),
    _unit("1/bar", "compressibility", 1e-5, "/bar bar-1"),
    _unit("1/Pa", "compressibility", 1.0, "/Pa Pa-1"),
    _unit("1/kPa", "compressibility", 1e-3, "/kPa kPa-1"),
    _unit("1/MPa", "compressibility", 1e-6, "/MPa MPa-1"),
    _unit("1/atm", "compressibility", 1 / ATMOSPHERE, "/atm atm-1"),
    _unit("K", "temperature", 1.0, "kelvin degK"),
    _unit("degC", "temperature", 1.0, "°C ºC celsius °С", 273.15),
    _unit("degF", "temperature", 5 / 9, "°F ºF fahrenheit", 459.67 * 5 / 9),
    _unit("degR", "temperature", 5 / 9, "°R rankine"),
    _unit("Hz", "frequency", 1.0, "sps samples/s S/s Гц"),
    _unit("kHz", "frequency", 1e3, "kS/s"),
    _unit("m/s2", "acceleration", 1.0, "m/s/s m/s**2 м/с2"),
    _unit("g", "acceleration", GRAVITY, "gs gn"),
    _unit("mg", "acceleration", GRAVITY / 1000),
    _unit("ft/s2", "acceleration", FOOT),
    _unit("m/h", "speed", 1 / HOUR, "м/ч"),
    _unit("ft/h", "speed", FOOT / HOUR, "f/h fph"),
    _unit("m/min", "speed", 1 / 60),
    _unit("ft/min", "speed", FOOT / 60),
    _unit("m/s", "speed", 1.0),
    _unit("rpm", "rotation", 1 / 60, "rev/min c/min r/min 1/min об/мин"),
    _unit("rev/s", "rotation", 1.0, "c/s rps Hz"),
    _unit("rad/s", "rotation", 1 / math.tau),
    _unit("N", "force", 1.0, "newton newtons"),
    _unit("kN", "force", 1e3, "кН"),
    _unit("daN", "force", 10.0),
    _unit("kdaN", "force", 1e4),
    _unit("lbf", "force", POUND_FORCE, "lb lbs"),
    _unit("klbf", "force", 1e3 * POUND_FORCE, "klb klbs kip kips 1000lbf"),
    _unit("tonne", "force", 1e3 * GRAVITY, "t tf tonnes kkgf 1000kgf т тс"),
    _unit("kgf", "force", GRAVITY, "kg"),
    _unit("N.m", "torque", 1.0),
    _unit("kN.m", "torque", 1e3, "1000N.m"),
    _unit("ft.lbf", "torque", FOOT * POUND_FORCE, "ft.lb ft.lbs lbf.ft lb.ft"),
    _unit("kft.lbf", "torque", 1e3 * FOOT * POUND_FORCE, "kft.lb klbf.ft klb.ft 1000ft.lbf"),
    _unit("mD", "permeability", MILLIDARCY),
    _unit("mD.m", "permeability-thickness", MILLIDARCY),
    _unit("mD.ft", "permeability-thickness", MILLIDARCY * FOOT),
    _unit("m3/MPa", "storage", 1e-6),
    _unit("bbl/psi", "storage", BARREL / PSI),
    _unit("m3/d/MPa", "productivity", 1e-6 / DAY),
    _unit("stb/d/psi", "productivity", BARREL / DAY / PSI),
)

_PER = re.compile(r"(?:/|[\s_]per[\s_]|_)\s*(?:(d)ay|(h)(?:r|our)|(s)ec|(min)ute)\b")
_DATUM = re.compile(r"(?i)(?<=\w)\s+(absolute|of water|(below|above) .*|bg[ls]|btoc|bmp|a?msl|asl|md|r?kb)$")
_QUANTITY = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*(.*?)\s*")


def _spelling(name: str) -> str:
    """A unit without its case and punctuation, so that m³/day, m^3/d and M3_D are one."""
    plain = _PER.sub(lambda per: per[per.lastindex or 0], unicodedata.normalize("NFKC", name).lower())
    return re.sub(r"[\W_]", "", plain)


_BY_SPELLING = {(u.dimension, _spelling(name)): u for u in UNITS for name in (u.name, *u.aliases)}


def names(dimension: str) -> list[str]:
    return [u.name for u in UNITS if u.dimension == dimension]


def find(name: str, dimension: str) -> Unit | None:
    if dimension == "time" and "/" in name:  # m/s is not ms
        return None
    return _BY_SPELLING.get((dimension, _spelling(_DATUM.sub("", name))))


def unit(name: str, dimension: str) -> Unit:
    found = find(name, dimension)
    if found is None:
        raise InputError(f'"{name}" is not a unit of {dimension}. Use one of {", ".join(names(dimension))}.')
    return found


def split_quantity(text: str, dimension: str) -> tuple[float, Unit]:
    """The number and the unit in text such as "107 ft"."""
    match = _QUANTITY.fullmatch(text.replace("−", "-"))
    if match and re.match(r",\d", match[2]):
        raise InputError(f'Write "{text}" with a decimal point and no commas.')
    if not match or not match[2] or not math.isfinite(float(match[1])):
        raise InputError(f'"{text}" should be a number and a unit ({", ".join(names(dimension))}).')
    return float(match[1]), unit(match[2], dimension)


def quantity(text: str, dimension: str) -> float:
    """The SI value of a number with its unit."""
    number, stated = split_quantity(text, dimension)
    if not math.isfinite(stated.to_si(number)):
        raise InputError(f'"{text}" is too large.')
    return stated.to_si(number)
