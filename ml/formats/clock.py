"""The time of each row, from whichever columns hold it: dates, clocks, elapsed time or a computer's count."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, timezone, tzinfo

import numpy as np

from ml.errors import InputError
from ml.formats import units
from ml.formats.cells import Cells, is_text, texts
from ml.formats.columns import NULLS, Columns, Field
from ml.formats.dates import Stamps, calendar_day, read_stamps
from ml.formats.inputs import time_zone
from ml.formats.reading import Question
from ml.formats.units import DAY, HOUR, Unit
from ml.types import Floats

_EPOCH = datetime(1970, 1, 1)
_ORDERS = {"dmy": "Day first: 03/04 is 3 April", "mdy": "Month first: 03/04 is 4 March", "ymd": "Year first"}
_DATE_WORDS = r"date|datum|fecha|stamp|дата|日期|^data$"
_PARTS = (r"year|yyyy|yr", r"month|mon?", r"day|dd", r"hour|hh|hr", r"minute|min", r"second|sec|ss")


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
    *(Count(f"Unix time in {name}", 6e8 / step, 4e9 / step, step) for name, step in
      (("s", 1.0), ("ms", 1e-3), ("us", 1e-6), ("ns", 1e-9))),
    Count("spreadsheet dates", 29_000, 66_000, DAY, 25_569, is_utc=False),
    Count("MATLAB dates", 723_000, 760_000, DAY, 719_529, is_utc=False),
)  # fmt: skip


class Clock:
    """Turns cells into seconds on one running clock. It keeps its place, so a long log is fed in batches."""

    def __init__(self, columns: Columns, fields: list[Field], fast: bool = False) -> None:
        """`fields` is one column, or a date with its clock. `fast` says that they time a vibration."""
        self.columns, self.findings, self.fields = columns, columns.findings, fields
        self.count = _count(columns, fields[0], fast)
        self.is_elapsed = len(fields) == 1 and fields[0].content == "numbers" and self.count is None
        self.unit: Unit | None = None  # of elapsed time
        self.zone = self._stated_zone()
        self._first_day: str | float | None = None  # seconds count from it, to keep their precision
        self._dates: dict[str, None] = {}
        self._order = "dmy"
        self._last: tuple[float, float] | None = None  # a clock with no date: as it read, and as it ran
        self._offset: float | None = None
        for field in fields:
            columns.use(field, "time", None)

    def set_unit(self, fallback: str, evident: Unit | None = None) -> None:
        """Settle the unit of elapsed time. Without evidence `fallback` stands in, and the user is asked."""
        field = self.fields[0]
        known = self.findings.unit("time_unit", "time", field.heading, self.stated_unit() or evident)
        self.unit = known or units.unit(fallback, "time")
        self.columns.use(field, "time", known)

    def stated_unit(self) -> Unit | None:
        field = self.fields[0]
        in_name = (units.find(word, "time") for word in field.heading.words.split() if len(word) > 3)
        return self.columns.stated_unit(field, "time") or next(filter(None, in_name), None)

    def seconds(self, cells: dict[int, Cells]) -> Floats:
        """NaN where a row has no time. Elapsed time is in the file's own numbers until its unit is set."""
        first, *rest = self.fields
        if self.is_elapsed:
            values = self.columns.numbers(first, cells[first.index])
            return np.where(np.isin(values, NULLS[:1]), np.nan, values) * (
                self.unit.scale if self.unit else 1
            )
        if self.count:
            time = self._counted(self.columns.numbers(first, cells[first.index]), self.count)
        elif len(rest) > 2:
            return self._dated(self._from_parts(cells))
        else:
            stamps = read_stamps(cells[first.index])
            if rest and not stamps.has_clock:  # a date is often written only when it changes
                stamps = _carried_down(stamps)
            time = self._dated(stamps) if self._has_dates(stamps) else self._running(stamps)
        for field in rest:
            if field.content == "stamps":
                stamps = read_stamps(cells[field.index])
                time = time + self._in_first_zone(stamps)
            else:
                unit = field.heading.unit("time")
                time = time + self.columns.numbers(field, cells[field.index]) * (unit.scale if unit else DAY)
        return time

    def moment(self, seconds: float) -> datetime | None:
        """The date and time at `seconds`, if the file has dates."""
        day = (
            calendar_day(self._first_day, self._order)
            if isinstance(self._first_day, str)
            else self._first_day
        )
        if day is None:
            return None
        moment = _EPOCH + timedelta(days=day, seconds=round(seconds, 6))
        if self._offset is not None:
            return moment.replace(tzinfo=timezone(timedelta(seconds=self._offset)))
        return moment.replace(tzinfo=UTC if self.count and self.count.is_utc else self.zone)

    def _stated_zone(self) -> tzinfo | None:
        said = " ".join(f"{field.name} {field.heading.unit_text}" for field in self.fields)
        stated = re.search(
            r"(?i)(?<![a-z])(?:UTC|GMT)(?![a-z])(?: ?[-+](?:1[0-4]|0?\d)(?::?[0-5]\d)?)?", said
        )
        name = self.findings.inputs.time_zone or (stated and stated[0])
        return time_zone(name) if name else None

    def _counted(self, values: Floats, count: Count) -> Floats:
        values = np.where((count.low < values) & (values < count.high), values, np.nan)
        if self._first_day is None and not np.isnan(values).all():
            self._first_day = float((np.nanmin(values) - count.at_1970) * count.seconds // DAY)
            self.findings.note(f'The numbers in "{self.fields[0].name}" are read as {count.name}.')
        start = count.at_1970 + float(self._first_day or 0) * DAY / count.seconds
        return np.round((values - start) * count.seconds, 3 if count.seconds == DAY else 6)

    def _from_parts(self, cells: dict[int, Cells]) -> Stamps:
        year, month, day, *clock = (self.columns.numbers(field, cells[field.index]) for field in self.fields)
        dates, codes = np.unique(np.nan_to_num(year * 1e4 + month * 100 + day), return_inverse=True)
        seconds = sum(part * scale for part, scale in zip(clock, (HOUR, 60, 1), strict=False))
        return Stamps([f"{date:08.0f}" for date in dates], codes, np.asarray(seconds))

    def _has_dates(self, stamps: Stamps) -> bool:
        undated = np.array([not text for text in stamps.dates])[stamps.day] & np.isfinite(stamps.clock)
        return bool(self._dates) or undated.sum() <= np.isfinite(stamps.clock).sum() / 2

    def _dated(self, stamps: Stamps) -> Floats:
        self._dates.update(dict.fromkeys(stamps.dates))
        self._order = self._date_order()
        days = np.array([calendar_day(text, self._order) for text in stamps.dates], float)
        if self._first_day is None and np.isfinite(days).any():
            self._first_day = stamps.dates[int(np.nanargmin(days))]
        start = calendar_day(str(self._first_day), self._order) or 0
        return (days - start)[stamps.day] * DAY + self._in_first_zone(stamps)

    def _in_first_zone(self, stamps: Stamps) -> Floats:
        if stamps.offset is None:
            return stamps.clock
        if self._offset is None:
            self._offset = float(stamps.offset[np.argmax(np.isfinite(stamps.clock))])
        return stamps.clock - stamps.offset + self._offset

    def _date_order(self) -> str:
        """The order that makes dates of the most cells. Where two do, the shorter record stands in."""
        read = {order: [calendar_day(text, order) for text in self._dates] for order in _ORDERS}
        valid = {order: [day for day in days if day is not None] for order, days in read.items()}
        most = max(map(len, valid.values()))
        possible = [order for order in _ORDERS if len(valid[order]) == most]
        if not most or read["dmy"] == read["mdy"] == read["ymd"]:
            return possible[0]
        example = next(
            text for text, day in zip(self._dates, read[possible[0]], strict=True) if day is not None
        )
        given = self.findings.inputs.date_order
        if given and given not in possible:
            self.findings.note(f"The dates cannot be in the order {given}. They are read as {possible[0]}.")
        span = {order: max(valid[order]) - min(valid[order]) for order in possible}
        likely = [
            order
            for order in possible
            if order != "ymd" or span[order] < min({**span, "ymd": np.inf}.values())
        ]
        if "." in example and "dmy" in likely:  # nobody writes the month first with dots
            likely = [order for order in likely if order != "mdy" or span["mdy"] < span["dmy"]]
        for settled in (self._order_in_heading(), given):
            likely = [settled] if settled in possible else likely
        order = min(likely, key=span.__getitem__)
        text = f"Dates such as {example} can be read in more than one order. Which is it?"
        choices = tuple((choice, _ORDERS[choice]) for choice in possible)
        differ = any(read[other] != read[order] for other in likely)
        self.findings.offer(Question("date_order", text, choices, chosen=(order,)), differ)
        return order

    def _order_in_heading(self) -> str | None:
        first = self.fields[0]
        for line in (f"{first.name} {first.heading.unit_text}", *self.columns.table.title):
            if said := re.search(r"(?i)(?<![a-z])([dmyt]|jj)+[-/.]([dmyt]|jj)+[-/.][dmytaj]+", line):
                return {"d": "dmy", "t": "dmy", "j": "dmy", "m": "mdy", "y": "ymd"}[said[0][0].lower()]
        return None

    def _running(self, stamps: Stamps) -> Floats:
        """A clock with no date, carried past midnight."""
        time = np.where(np.array([not text for text in stamps.dates])[stamps.day], stamps.clock, np.nan)
        if re.search(r"(?i)(?<!h:)mm:ss", f"{self.fields[0].name} {self.fields[0].heading.unit_text}"):
            time, stamps = time if stamps.lacks_hours else time / 60, replace(stamps, lacks_hours=True)
        read = time[np.isfinite(time)]
        if not len(read) or read.max() > (HOUR if stamps.lacks_hours else DAY):
            return time
        last_read, last_ran = self._last or (read[0], read[0])
        steps = np.diff(read, prepend=last_read)
        on_dial = read.min() >= HOUR and read.max() < 13 * HOUR and steps.min() < -11 * HOUR
        turn = HOUR if stamps.lacks_hours else DAY / 2 if on_dial else DAY
        usual = float(np.median(steps))
        back = turn / 2 if usual < 0 else min(turn / 2, max(turn / 24, 3 * usual))  # rows may be out of order
        if np.mean(steps < 0) > 0.3 and usual >= 0 and np.ptp(read) < turn / 2:
            back = turn / 2
        ran = read + last_ran - last_read - turn * np.cumsum((steps + back) // turn)
        self._last = read[-1], ran[-1]
        time[np.isfinite(time)] = ran
        return time


def _carried_down(stamps: Stamps) -> Stamps:
    written = np.array([bool(text) for text in stamps.dates])[stamps.day]
    source = np.maximum.accumulate(np.where(written, np.arange(len(written)), 0))
    return replace(stamps, day=stamps.day[source], clock=stamps.clock[source])


def _count(columns: Columns, field: Field, fast: bool) -> Count | None:
    if field.content != "numbers":
        return None
    values = columns.numbers(field, field.sample)
    values = values[np.isfinite(values)]
    given = columns.findings.inputs.time_unit
    unit = units.unit(given, "time") if given else field.heading.unit("time")
    for count in _COUNTS:
        if not len(values) or not count.low < np.median(values) < count.high:
            continue
        step = float(np.median(np.abs(np.diff(values)))) if len(values) > 1 else 0.0
        if count.is_utc and (unit.scale == count.seconds if unit else not fast or step * count.seconds < 0.5):
            return count
        is_date = field.heading.says(_DATE_WORDS) and step <= 31 and not fast
        if not count.is_utc and unit is None and (is_date or 0 < step < 0.05) and not (fast and step > 2e-6):
            return count
    return None


def time_fields(columns: Columns) -> list[list[Field]]:
    """Each set of columns that could time the rows, the likeliest first."""
    fields = [field for field in columns.fields if field.role != "end_time"]
    stamps = [field for field in fields if field.content == "stamps"]
    elapsed = sorted(columns.having("time"), key=lambda field: field.heading.unit("time") is None)
    parts = [next((f for f in fields if re.fullmatch(part, f.name.lower())), None) for part in _PARTS]
    if all(parts[:5]):
        return [[part for part in parts if part]]
    compact = [
        f
        for f in elapsed
        if is_text(f.sample) and re.fullmatch(r"(19|20)\d\d[01]\d[0-3]\d", texts(f.sample[:1])[0])
    ]
    stamps = [
        replace(field, content="stamps") for field in compact if field.heading.says(_DATE_WORDS)
    ] + stamps
    elapsed = [field for field in elapsed if field.index not in [stamp.index for stamp in stamps]]
    options = [[field] for field in stamps + elapsed]
    serials = [field for field in elapsed if (count := _count(columns, field, False)) and not count.is_utc]
    days = [field for field in stamps + serials if _is_day(columns, field)]
    clocks = [field for field in stamps if _is_clock(field)]
    clocks += [field for field in elapsed if _is_part_of_day(columns, field)]
    if days and clocks:
        options = [
            [days[0], clocks[0]],
            *(o for o in options if o[0].index not in (days[0].index, clocks[0].index)),
        ]
    elif (
        days
        and len(options) > 1
        and options[0][0] is days[0]
        and len(set(texts(days[0].sample))) < len(days[0].sample) / 2
    ):
        options = [*options[1:], options[0]]
    thousandths = next((field for field in elapsed if field.name.lower() in ("ms", "msec", "millis")), None)
    if (
        thousandths
        and options[0][0].content == "stamps"
        and np.nanmax(columns.numbers(thousandths, thousandths.sample), initial=0) < 1000
    ):
        options = [[*options[0], thousandths], *(o for o in options[1:] if o[0] is not thousandths)]
    return options


def _is_day(columns: Columns, field: Field) -> bool:
    if field.content == "stamps":
        stamps = read_stamps(field.sample)
        return any(stamps.dates) and not np.any(stamps.clock > 0) and not _is_clock(field)
    return not np.any(columns.numbers(field, field.sample) % 1 > 0)


def _is_clock(field: Field) -> bool:
    """Spreadsheets put a clock with no date on a day around 1900."""
    stamps = read_stamps(field.sample)
    undated = np.array([not text or text.startswith(("1899-", "1900-01-0")) for text in stamps.dates])
    return stamps.has_clock and bool(np.mean(undated[stamps.day]) > 0.5)


def _is_part_of_day(columns: Columns, field: Field) -> bool:
    values = columns.numbers(field, field.sample)
    is_bare = not field.heading.unit_text and not field.heading.says("elapsed|delta|^[dδ]? ?t$")
    return is_bare and 0 < np.nanmax(values, initial=0) < 1 and np.nanmin(values) >= 0


def find_clocks(columns: Columns, fast: bool = False) -> list[list[Field]]:
    """As `time_fields`, but a user's choice stands alone, and with no headings a rising column serves."""
    options = time_fields(columns)
    if given := columns.findings.inputs.time_column:
        field = columns.named(given)
        if field.content not in ("numbers", "stamps"):
            raise InputError(f'The column "{field.name}" holds no times. Choose another.')
        return [next((option for option in options if field.index in [f.index for f in option]), [field])]
    if options:
        return options
    unnamed = columns.having("unknown")
    rising = [field for field in unnamed if _rises(columns.numbers(field, field.sample), fast)]
    if (
        len(rising) > 1
        and len(unnamed) > 2
        and np.all(np.diff(columns.numbers(rising[0], rising[0].sample)) == 1)
    ):
        rising = (
            rising[1:]
            if rising[1].index == rising[0].index + 1 and columns.numbers(rising[0], rising[0].sample)[0] <= 1
            else rising
        )
    return [rising[:1]] if rising and len([f for f in columns.fields if f.content == "numbers"]) > 1 else []


def _rises(values: Floats, fast: bool) -> bool:
    steps = np.diff(values[np.isfinite(values)])
    return len(steps) > 0 and np.mean(steps >= 0) >= (0.98 if fast else 0.9) and np.mean(steps > 0) > 0.3
