"""Written dates and clock times to seconds.

A stamp is cut at its first colon. Each half has few distinct values however long the record is, and only
those are parsed.
"""

import re
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

import numpy as np
import pyarrow.compute as pc

from ml.formats.cells import MOMENT, Cells, cast, is_text, matches, texts, to_numpy
from ml.formats.headings import plain
from ml.formats.numbers import to_numbers
from ml.formats.units import DAY, HOUR
from ml.types import Floats, Integers

EPOCH = date(1970, 1, 1)
_MONTHS = (
    "jan|ene|gen|янв", "fe[bv]|фев", "mar|mrz|maer|мар", "a[pbv]r|апр", "ma[yig]|ма[ия]", "jun|juin|giu|июн",
    "jul|juil|lug|июл", "aug|ago|aou|авг", "se[pt]|сен", "o[ck]t|out|ott|окт", "nov|ноя", "de[cz]|dic|дек",
)  # fmt: skip
_WEEKDAY = (
    "(?i)mon|tue|wed|thu|fri|sat|sun|die|mit|don|fre|sam|son|lun|mar|mi[eé]|jue|vie|s[aá]b|dom"
    "|mer|jeu|ven|dim|seg|ter|qu[ai]|sex|пон|вто|сре|чет|пят|суб|вос"
)
_WORD = r"[^\W\d_]{3,10}\.?"
_DATE = (
    rf"(?:{_WORD},? )?(?:\d{{1,4}}(?P<by>[-/.]) ?\d\d?(?P=by) ?\d{{1,4}}|\d{{4}}年\d\d?月\d\d?日"
    rf"|\d{{1,4}}[-/. ]*{_WORD}[-/., ]*\d{{2,4}}|{_WORD}[-/ ]+\d\d?(?:st|nd|rd|th)?[-/, ]+\d{{2,4}})"
)
_CLOCK = r"\d+:\d\d?(?::\d\d?)?(?:[.,:]\d+)? ?(?:[ap]\.? ?m\.?)? ?(?:z|utc|gmt)? ?(?:[-+]\d\d?:?\d*)?"
_DAYS = r"([0-9]{1,4}) ?(?:days?|d)"
_STAMP = re.compile(rf"(?i)(?:{_DATE}[\sT,_@-]*|{_DAYS},? )?(?:{_CLOCK}(?: [a-z]{{3,4}})?)?")
_TAIL = (
    r"(?i)^(?P<minute>[0-5]?\d)(?::(?P<second>[0-5]?\d|60))?(?:(?P<mark>[.,:])(?P<fraction>\d+))?"
    r"\s*(?:(?P<half>[ap])\.?\s?m\.?)?"
    r"\s*(?P<utc>z|utc|gmt)?\s*(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?(?:\s[a-z]{3,4})?\s*$"
)
_FOUR_PARTS = r"^\d+:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d$"  # days first; hundredths last would pass 59
# Other spellings, each turned into the date followed by a clock with colons.
_REWRITES = (
    (
        r"^((?:19|20)\d\d)([01]\d)([0-3]\d)[T _-]?([0-2]\d):?([0-5]\d):?([0-5]\d)(\D.*)?$",
        r"\1-\2-\3 \4:\5:\6\7",
    ),
    (r"^(\S+[-/.]\S+[ T_]+)(\d\d?)[.-](\d\d)[.-](\d\d)", r"\1\2:\3:\4"),
    (r"^(\S+ +\S+ +\d+) (\d+:[\d:.]+) (?:[A-Z]+ )?(\d{4})$", r"\1 \3 \2"),
    (r"^(\d+:[\d:.,]*\d(?: ?[AaPp][Mm])?)[ ,/]+(\d+[-/. ]\w+[-/. ]\d+)$", r"\2 \1"),
    (r"^(\d\d[A-Za-z]{3}\d{2,4}):", r"\1 "),
    (r"^(\d{1,3})\.(\d\d:\d\d:\d\d)", r"\1d \2"),
    (r"^(.*?)下午 ?(.*)$", r"\1\2 PM"),
    (r"^(.*?)上午 ?(.*)$", r"\1\2 AM"),
)


@dataclass(frozen=True)
class Stamps:
    """Row i reads dates[day[i]] at clock[i] seconds, in a zone offset[i] seconds east of UTC."""

    dates: list[str]  # "" where a row has none
    day: Integers
    clock: Floats  # NaN where the cell is not a stamp
    offset: Floats | None = None
    has_clock: bool = True
    lacks_hours: bool = False  # 34:56.7, which is what a spreadsheet makes of times with fractions


@lru_cache(maxsize=4096)
def is_stamp(text: str) -> bool:
    if not 3 < len(text) < 50:
        return False
    if re.fullmatch(r"[\d.]+", text):  # 1.234.567 is a number
        return re.fullmatch(r"\d\d?\.\d\d?\.(\d\d){1,2}|\d{4}\.\d\d?\.\d\d?|20\d{12}", text) is not None
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return _STAMP.fullmatch(text) is not None and not _only_looks_dated(text)


def _only_looks_dated(text: str) -> bool:
    """Run 12 2024 has the shape of a date, and Printed 14/06/2026 that of one with its weekday."""
    day = re.sub(r"\d+:.*", "", text)
    return _is_labelled(day) or (len(re.findall(r"\d+", day)) == 2 and calendar_day(day, "dmy") is None)


def _is_labelled(day: str) -> bool:
    return bool(re.match(rf"{_WORD},? \d+[-/.]\w+[-/.]\d", day) and not re.match(_WEEKDAY, day))


def read_stamps(cells: Cells) -> Stamps:
    if not is_text(cells):
        return _from_moments(cells)
    cells = pc.utf8_trim_whitespace(cells)
    if (moments := cast(cells, MOMENT)) is not None:
        return _from_moments(moments)
    sample = texts(cells[:20]) + texts(cells[-20:])
    for pattern, replacement in _REWRITES:
        if any(re.search(pattern, text) for text in sample) or ("午" in pattern and "午" in "".join(sample)):
            cells = pc.replace_substring_regex(cells, pattern, replacement)
    if sample and re.fullmatch(_FOUR_PARTS, sample[0]) and matches(cells, _FOUR_PARTS).mean() > 0.95:
        cells = pc.replace_substring(cells, ":", "d ", max_replacements=1)
    halves = pc.split_pattern(cells, ":", max_splits=1)
    bounds, parts = to_numpy(halves.offsets), halves.values.dictionary_encode()
    codes, timed = to_numpy(parts.indices), np.diff(bounds) == 2
    dates, day, hour = _heads(parts.dictionary, codes[bounds[:-1]], timed)
    if not timed.any():
        return Stamps(dates, day, np.zeros(len(cells)), has_clock=False)
    return _with_tails(dates, day, hour, timed, parts.dictionary, codes[bounds[1:] - 1])


def _from_moments(moments: np.ndarray) -> Stamps:
    """Every clock counts from the first midnight, and so may run past 24 hours."""
    known = moments[~np.isnat(moments)] if np.isnat(moments).any() else moments
    first = (
        known.view(np.int64).min().view(known.dtype).astype("M8[D]") if len(known) else np.datetime64(0, "D")
    )
    clock = (moments - first) / np.timedelta64(1, "s")
    has_clock = any(np.any(part % DAY > 0) for part in (clock[:100], clock))
    return Stamps([str(first)], np.zeros(len(clock), np.int8), clock, has_clock=has_clock)


def _heads(parts: Cells, codes: Integers, timed: np.ndarray) -> tuple[list[str], Integers, Floats]:
    """The date and the hour, from what stands before the first colon."""
    keys = codes * 2 + timed
    used = np.flatnonzero(np.bincount(keys))
    dates: dict[str, int] = {}
    day, hour = np.zeros(2 * len(parts), np.intp), np.full(2 * len(parts), np.nan)
    for key in used.tolist():
        text = parts[key // 2].as_py()
        if key % 2 == 0:  # a spreadsheet leaves the clock off at midnight
            hour[key] = 0 if text else np.nan
        elif cut := re.fullmatch(r"(|.*[\dT\s,_@日-])(?<![0-9])([0-9]{1,6})", text[:60]):
            text, hour[key] = cut[1].rstrip("T ,_@-\t"), int(cut[2])
            if days := re.fullmatch(_DAYS, text):
                text, hour[key] = "", hour[key] + 24 * int(days[1])
        day[key] = dates.setdefault(text, len(dates))
    return list(dates), day[keys], hour[keys]


def _with_tails(
    dates: list[str], day: Integers, hour: Floats, timed: np.ndarray, parts: Cells, codes: Integers
) -> Stamps:
    """Add what follows the first colon: minutes, seconds, AM or PM, and the zone."""
    found = pc.extract_regex(parts, _TAIL)
    valid = to_numpy(found.is_valid())

    def given(name: str) -> np.ndarray:
        return valid & (to_numpy(pc.binary_length(found.field(name))) > 0)

    def number(name: str) -> Floats:
        values = np.zeros(len(parts))
        values[given(name)] = to_numbers(
            found.field(name).filter(pc.match_substring_regex(found.field(name), "."))
        )
        return values

    def starts(name: str, letter: str) -> np.ndarray:
        return valid & to_numpy(pc.starts_with(found.field(name), letter, ignore_case=True))

    digits = to_numpy(pc.binary_length(found.field("fraction")))
    is_unpadded = starts("mark", ":") & (digits[valid].max(initial=0) == 3)  # 10:15:02:40 is 40 ms
    fraction = number("fraction") / 10.0 ** np.where(is_unpadded, 3, digits)
    lacks_hours = bool(given("fraction").any() and not given("second").any())
    tail = np.where(
        valid, number("minute") * (1 if lacks_hours else 60) + number("second") + fraction, np.nan
    )
    if given("half").any():
        hour = np.where(
            given("half")[codes] & (hour <= 12), hour % 12 + 12 * starts("half", "p")[codes], hour
        )
    clock = hour * (60 if lacks_hours else HOUR) + np.where(timed, tail[codes], 0)
    if not (zoned := given("utc") | given("sign")).any():
        return Stamps(dates, day, clock, lacks_hours=lacks_hours)
    east = (number("hours") * HOUR + number("minutes") * 60) * np.where(starts("sign", "-"), -1, 1)
    return Stamps(dates, day, clock, np.where(zoned, east, east[zoned][0])[codes])


def calendar_day(text: str, order: str) -> int | None:
    """Days since 1970. `order` settles only what the spelling leaves open."""
    numbers = re.findall(r"[0-9]+", text)
    if _is_labelled(text):
        return None
    if len(numbers) == 1 and len(numbers[0]) in (6, 8):
        numbers = [numbers[0][:-4], numbers[0][-4:-2], numbers[0][-2:]]
    if len(numbers) == 2:
        words = re.findall(r"[^\W\d]+", plain(text))
        named = [n for word in words for n, month in enumerate(_MONTHS, 1) if re.match(month, word)]
        numbers, order = [numbers[0], *map(str, named[-1:]), numbers[1]], "dmy"
    if len(numbers) != 3:
        return None
    part = dict(zip("ymd" if len(numbers[0]) == 4 else order, numbers, strict=True))
    if len(part["y"]) not in (2, 4):
        return None
    year = int(part["y"]) + (0 if len(part["y"]) == 4 else 2000 if int(part["y"]) < 69 else 1900)
    try:
        return (date(year, int(part["m"]), int(part["d"])) - EPOCH).days
    except (ValueError, OverflowError):
        return None
