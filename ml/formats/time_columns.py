"""Which columns tell the time, and in what manner."""

import re
from dataclasses import dataclass, replace

import numpy as np

from ml.errors import InputError
from ml.formats import units
from ml.formats.cells import texts
from ml.formats.columns import Columns, Field
from ml.formats.dates import read_stamps
from ml.formats.units import DAY, HOUR
from ml.types import Floats

_DAY_WORDS = r"\bdate|datum|fecha|дата|日期"
_DATE_PARTS = (r"year|yyyy|yr", r"month|mon?", r"day|dd")
_CLOCK_PARTS = {
    r"hours?|hh|hrs?": HOUR,
    r"minutes?|mins?|mm": 60.0,
    r"seconds?|secs?|ss": 1.0,
    r"ms|msec|millis": 1e-3,
}


@dataclass(frozen=True)
class Count:
    """Dates as a computer counts them."""

    name: str
    low: float
    high: float
    seconds: float  # in one step of the count
    at_1970: float = 0.0
    is_utc: bool = True


_COUNTS = (
    *(Count("Unix time", 6e8 / step, 4e9 / step, step) for step in (1.0, 1e-3, 1e-6, 1e-9)),
    Count("spreadsheet dates", 29_000, 66_000, DAY, 25_569, is_utc=False),
    Count("MATLAB dates", 723_000, 760_000, DAY, 719_529, is_utc=False),
)


@dataclass(frozen=True)
class Timing:
    """The columns that together give a row's time."""

    main: Field  # stamps, dates, a count, elapsed time, or the year
    count: Count | None = None
    month_and_day: tuple[Field, ...] = ()
    clock: Field | None = None  # written with colons, as a fraction of a day, or as 235959
    half: Field | None = None  # AM or PM
    parts: tuple[tuple[Field, float], ...] = ()  # hours, minutes, ..., each with the seconds in one

    @property
    def fields(self) -> list[Field]:
        others = [*self.month_and_day, self.clock, self.half, *(field for field, _ in self.parts)]
        return [self.main, *filter(None, others)]

    @property
    def is_elapsed(self) -> bool:
        return self.main.content == "numbers" and not (self.count or self.month_and_day)

    def uses(self, field: Field) -> bool:
        return any(field.index == own.index for own in self.fields)


def find_timings(columns: Columns, fast: bool = False) -> list[Timing]:
    """Each way to time the rows, the likeliest first. `fast` says that they are a vibration's."""
    timings = headed_timings(columns, fast)
    if given := columns.findings.inputs.time_column:
        field = columns.named(given)
        if field.content not in ("numbers", "stamps"):
            raise InputError(f'The column "{field.name}" holds no times. Choose another.')
        return [next((timing for timing in timings if timing.uses(field)), timing_of(columns, field, fast))]
    if timings:
        return timings
    unnamed = columns.having("unknown")
    others = (
        len([field for field in columns.fields if field.content == "numbers" and field.role != "index"]) - 1
    )
    rising = [field for field in unnamed if others and _rises(columns.first_numbers(field), fast)]
    counters = [field for field in columns.having("index") if not fast and not field.heading.says(r"\w")]
    return [timing_of(columns, field, fast) for field in rising[:1] + counters[:1]]


def headed_timings(columns: Columns, fast: bool = False) -> list[Timing]:
    fields = [field for field in columns.fields if field.role != "end_time"]
    if chosen := columns.findings.inputs.pressure_column:  # tables side by side each have their own times
        before = fields[: columns.named(chosen).index]
        nearest = {(field.heading.words, field.heading.unit_text): field for field in before}
        fields = [field for field in nearest.values() if field.heading.words] + [
            field for field in fields if not field.heading.words or field.index >= len(before)
        ]
    elapsed = [field for field in fields if field.role == "time" and field.content == "numbers"]
    # A column of the steps between rows, often headed "Delta time", does not run one way.
    elapsed.sort(key=lambda f: (not _runs_one_way(columns.first_numbers(f)), f.heading.unit("time") is None))
    singles = [timing_of(columns, field, fast) for field in fields if field.content == "stamps"]
    singles += [timing_of(columns, field, fast) for field in elapsed]
    singles.sort(key=lambda timing: _is_day(columns, timing) and _repeats(timing.main))
    joined = _joined(columns, singles)
    return [joined, *(timing for timing in singles if not joined.uses(timing.main))] if joined else singles


def timing_of(columns: Columns, field: Field, fast: bool = False) -> Timing:
    if field.content != "numbers":
        return Timing(field)
    count, first = _count(columns, field, fast), texts(field.sample[:1])[0]
    if not count and field.heading.says(_DAY_WORDS) and re.fullmatch(r"(19|20)?\d{6}", first):
        return Timing(replace(field, content="stamps"))
    return Timing(field, count)


def _joined(columns: Columns, singles: list[Timing]) -> Timing | None:
    """A time that is spread over several columns."""

    def named(pattern: str) -> Field | None:
        return next((f for f in columns.fields if re.fullmatch(pattern, f.name.lower())), None)

    year, month, day = map(named, _DATE_PARTS)
    dates = [timing for timing in singles if _is_day(columns, timing)]
    dates += [Timing(year, month_and_day=(month, day))] if year and month and day else []
    clocks = [timing.main for timing in singles if _is_clock(columns, timing)]
    parts = tuple((field, seconds) for pattern, seconds in _CLOCK_PARTS.items() if (field := named(pattern)))
    is_split = len(parts) > 1 and _is_split(columns, *parts[:2])
    if dates and is_split:
        return replace(dates[0], parts=parts)
    if not dates and day and _counts_days(columns, day, clocks) and (clocks or is_split):
        return Timing(day, clock=clocks[0]) if clocks else Timing(day, parts=parts)
    if is_split and all(timing.is_elapsed for timing in singles):
        return Timing(parts[0][0], parts=parts[1:])
    if dates and clocks:
        timing = replace(dates[0], clock=min(clocks, key=lambda field: field.content != "stamps"))
    elif singles and singles[0].main.content == "stamps":
        timing = singles[0]
    else:
        return None
    halves = [f for f in columns.fields if set(texts(f.sample[:5])) <= {"AM", "PM", "am", "pm"}]
    thousandths = [(f, s) for f, s in parts if s < 1 and columns.first_numbers(f).max(initial=0) < 1000]
    return replace(timing, half=halves[0] if halves else None, parts=tuple(thousandths))


def _counts_days(columns: Columns, field: Field, clocks: list[Field]) -> bool:
    """Day 1, 2, 3 of a test. A day of the month falls back, so a written clock does better without it."""
    values = columns.first_numbers(field)
    is_needed = all(clock.content == "numbers" for clock in clocks)
    return len(values) > 0 and (values[0] in (0, 1) or is_needed) and not np.any(values % 1)


def _is_split(columns: Columns, whole: tuple[Field, float], rest: tuple[Field, float]) -> bool:
    """Hours and the minutes past them, as against one time in two units."""
    hours, minutes = columns.first_numbers(whole[0]), columns.first_numbers(rest[0])
    return len(hours) > 0 and not np.any(hours % 1) and minutes.max(initial=0) * rest[1] < whole[1]


def lacks_seconds(columns: Columns, field: Field) -> bool:
    """Whether a column's numbers are a clock such as 2359."""
    said, values = f"{field.name} {field.heading.unit_text}".lower(), columns.first_numbers(field)
    if "hhmm" in said:
        return "hhmmss" not in said
    is_clock = np.all((values % 100 < 60) & (values % 1 == 0) & (values >= 0) & (values <= 2400))
    return bool(is_clock and len(values) > 9 and np.any(values % 50) and len(np.unique(values // 100)) > 2)


def _count(columns: Columns, field: Field, fast: bool) -> Count | None:
    values = columns.first_numbers(field)
    given = columns.findings.inputs.time_unit
    unit = units.unit(given, "time") if given else field.heading.unit("time")
    count = next((c for c in _COUNTS if len(values) and c.low < np.median(values) < c.high), None)
    if count is None:
        return None
    step = float(np.median(np.abs(np.diff(values)))) if len(values) > 1 else 0.0
    if count.is_utc:  # a logger's own count of microseconds can be as large
        return (
            count
            if (unit.scale == count.seconds if unit else not fast or step * count.seconds < 0.5)
            else None
        )
    is_date = (
        step < 2e-6 if fast else 0 < step < 0.05 or (field.heading.says(f"{_DAY_WORDS}|stamp") and step <= 31)
    )
    return count if is_date and unit is None else None


def _is_day(columns: Columns, timing: Timing) -> bool:
    if timing.main.content == "stamps":
        stamps = read_stamps(timing.main.sample)
        return any(stamps.dates) and not np.any(stamps.clock % DAY > 0)
    is_serial = timing.count is not None and not timing.count.is_utc
    return is_serial and not np.any(columns.first_numbers(timing.main) % 1)


def _repeats(field: Field) -> bool:
    return len(set(texts(field.sample[:100]))) < len(field.sample[:100]) / 2


def _is_clock(columns: Columns, timing: Timing) -> bool:
    field = timing.main
    if field.content == "stamps":  # spreadsheets put a clock with no date on a day around 1900
        stamps = read_stamps(field.sample)
        undated = np.array([not text or text.startswith(("1899-", "1900-01-0")) for text in stamps.dates])
        return stamps.has_clock and bool(np.mean(undated[stamps.day]) > 0.5)
    values = columns.first_numbers(field)
    if not len(values) or field.heading.unit("time") or field.heading.says("elapsed|delta|^[dδ]? ?t$"):
        return False
    if "hhmmss" in f"{field.name} {field.heading.unit_text}".lower() or lacks_seconds(columns, field):
        return True
    is_packed = values.max() < 240_000 and np.all((values % 100 < 60) & (values % 10_000 < 6000))
    return bool(values.min() >= 0 and (0 < values.max() < 1 or (values.max() > 10_000 and is_packed)))


def _runs_one_way(values: Floats) -> bool:
    return _rises(values, False) or _rises(-values, False)


def _rises(values: Floats, fast: bool) -> bool:
    steps = np.diff(values)
    return bool(len(steps) and np.mean(steps >= 0) >= (0.98 if fast else 0.9) and np.mean(steps > 0) > 0.3)
