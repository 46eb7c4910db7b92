"""The time of each row, from dates, clocks, elapsed time or a computer's count."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import partial

import numpy as np
import pyarrow.compute as pc

from ml.formats import units
from ml.formats.cells import Cells
from ml.formats.columns import NULLS, Columns, Field
from ml.formats.dates import Stamps, calendar_day, read_stamps
from ml.formats.inputs import time_zone
from ml.formats.reading import Question
from ml.formats.time_columns import Count, Timing, lacks_seconds
from ml.formats.units import DAY, HOUR, Unit
from ml.types import Floats

_EPOCH = datetime(1970, 1, 1)
_ORDERS = {"dmy": "Day first: 03/04 is 3 April", "mdy": "Month first: 03/04 is 4 March", "ymd": "Year first"}


class Clock:
    """Turns cells into seconds on one running clock. It keeps its place, so a long log is fed in batches."""

    def __init__(self, columns: Columns, timing: Timing) -> None:
        self.columns, self.findings, self.timing = columns, columns.findings, timing
        self.unit: Unit | None = None  # of elapsed time
        self.zone = self._stated_zone()
        self._first_day: str | float | None = None  # seconds count from it, to keep their precision
        self._dates: dict[str, None] = {}
        self._order = "dmy"
        self._last: tuple[float, float] | None = None  # a clock with no date: as it read, and as it ran
        self._offset: float | None = None
        for field in timing.fields:
            columns.use(field, "time", None)

    def set_unit(self, fallback: str, evident: Unit | None = None) -> None:
        """Settle the unit of elapsed time. Without evidence `fallback` stands in, and the user is asked."""
        field = self.timing.main
        known = self.findings.unit("time_unit", "time", field.heading, self.stated_unit() or evident)
        self.unit = known or units.unit(fallback, "time")
        self.columns.use(field, "time", known)

    def stated_unit(self) -> Unit | None:
        field = self.timing.main
        in_name = (units.find(word, "time") for word in field.heading.words.split() if len(word) > 3)
        return self.columns.stated_unit(field, "time") or next(filter(None, in_name), None)

    def seconds(self, cells: dict[int, Cells]) -> Floats:
        """NaN where a row has no time. Elapsed time is in the file's own numbers until its unit is set."""
        timing, numbers = self.timing, partial(self._numbers, cells)
        if timing.is_elapsed:
            values = numbers(timing.main)
            time: Floats = np.where(values == NULLS[0], np.nan, values) * (
                self.unit.scale if self.unit else 1
            )
        elif timing.count:
            time = self._counted(numbers(timing.main), timing.count)
        elif timing.month_and_day:
            year, month, day = map(numbers, (timing.main, *timing.month_and_day))
            dates, codes = np.unique(np.nan_to_num(year * 1e4 + month * 100 + day), return_inverse=True)
            time = self._dated(Stamps([f"{date:08.0f}" for date in dates], codes, np.zeros(len(codes))))
        elif timing.clock:
            time = self._dated(_carried_down(read_stamps(cells[timing.main.index])))
        else:
            stamps = self._stamps(cells, timing.main)
            time = self._dated(stamps) if self._has_dates(stamps) else self._running(stamps)
        if timing.clock:
            time = time + self._time_of_day(cells, timing.clock)
        for field, seconds in timing.parts:
            time = time + numbers(field) * seconds
        return time

    def _numbers(self, cells: dict[int, Cells], field: Field) -> Floats:
        return self.columns.numbers(field, cells[field.index])

    def _stamps(self, cells: dict[int, Cells], field: Field) -> Stamps:
        if half := self.timing.half:
            return read_stamps(pc.binary_join_element_wise(cells[field.index], cells[half.index], " "))
        return read_stamps(cells[field.index])

    def _time_of_day(self, cells: dict[int, Cells], field: Field) -> Floats:
        if field.content == "stamps":
            return self._in_first_zone(self._stamps(cells, field))
        values = self._numbers(cells, field)
        if 0 < self.columns.first_numbers(field).max() < 1:
            return np.round(values * DAY, 3)
        values = values * (100 if lacks_seconds(self.columns, field) else 1)
        return values // 10_000 * HOUR + values // 100 % 100 * 60 + values % 100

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
        return moment.replace(tzinfo=UTC if self.timing.count and self.timing.count.is_utc else self.zone)

    def _stated_zone(self) -> tzinfo | None:
        said = " ".join(f"{field.name} {field.heading.unit_text}" for field in self.timing.fields)
        stated = re.search(
            r"(?i)(?<![a-z])(?:UTC|GMT)(?![a-z])(?: ?[-+](?:1[0-4]|0?\d)(?::?[0-5]\d)?)?", said
        )
        name = self.findings.inputs.time_zone or (stated and stated[0])
        return time_zone(name) if name else None

    def _counted(self, values: Floats, count: Count) -> Floats:
        values = np.where((count.low < values) & (values < count.high), values, np.nan)
        if self._first_day is None and not np.isnan(values).all():
            self._first_day = float((np.nanmin(values) - count.at_1970) * count.seconds // DAY)
            self.findings.note(f'The numbers in "{self.timing.main.name}" are read as {count.name}.')
        start = count.at_1970 + float(self._first_day or 0) * DAY / count.seconds
        return np.round((values - start) * count.seconds, 3 if count.seconds == DAY else 6)

    def _has_dates(self, stamps: Stamps) -> bool:
        if self._dates or all(stamps.dates):
            return True
        undated = np.array([not text for text in stamps.dates])[stamps.day] & np.isfinite(stamps.clock)
        return undated.sum() <= np.isfinite(stamps.clock).sum() / 2

    def _dated(self, stamps: Stamps) -> Floats:
        self._dates.update(dict.fromkeys(stamps.dates))
        self._order = self._date_order()
        days = np.array([calendar_day(text, self._order) for text in stamps.dates], float)
        if self._first_day is None and np.isfinite(days).any():
            self._first_day = stamps.dates[int(np.nanargmin(days))]
        start = calendar_day(str(self._first_day), self._order) or 0
        midnights = (days - start) * DAY
        return (midnights if len(days) == 1 else midnights[stamps.day]) + self._in_first_zone(stamps)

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
        others = [order for order in possible if order != "ymd"]
        is_rare = re.search("[/.]", example) and others  # two-digit years seldom lead with these marks
        likely = others if is_rare and min(span.values()) in [span[order] for order in others] else possible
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
        first = self.timing.main
        for line in (f"{first.name} {first.heading.unit_text}", *self.columns.table.title):
            if said := re.search(r"(?i)(?<![a-z])([dmyt]|jj)+[-/.]([dmyt]|jj)+[-/.][dmytaj]+", line):
                return {"d": "dmy", "t": "dmy", "j": "dmy", "m": "mdy", "y": "ymd"}[said[0][0].lower()]
        return None

    def _running(self, stamps: Stamps) -> Floats:
        """A clock with no date, carried past midnight."""
        time = np.where(np.array([not text for text in stamps.dates])[stamps.day], stamps.clock, np.nan)
        said = f"{self.timing.main.name} {self.timing.main.heading.unit_text}"
        if re.search(r"(?i)(?<![:a-z])m(m|ins?)?:s", said):
            time, stamps = time if stamps.lacks_hours else time / 60, replace(stamps, lacks_hours=True)
        read = time[np.isfinite(time)]
        if not len(read) or read.max() > (HOUR if stamps.lacks_hours else DAY):
            return time
        last_read, last_ran = self._last or (read[0], read[0])
        steps = np.diff(read, prepend=last_read)
        on_dial = read.min() >= HOUR and read.max() < 13 * HOUR and steps.min() < -11 * HOUR
        turn = HOUR if stamps.lacks_hours else DAY / 2 if on_dial else DAY
        nearest = (steps + turn / 2) % turn - turn / 2
        is_backward = np.sum(nearest < 0) > max(2, 0.3 * len(steps))  # newest first, or in no order
        back = turn / 2 if is_backward else np.clip(3 * np.median(nearest), turn / 24, turn / 8)
        ran = read + last_ran - last_read - turn * np.cumsum((steps + back) // turn)
        self._last = read[-1], ran[-1]
        time[np.isfinite(time)] = ran
        return time


def _carried_down(stamps: Stamps) -> Stamps:
    """A date is often written only when it changes."""
    if all(stamps.dates):
        return stamps
    written = np.array([bool(text) for text in stamps.dates])[stamps.day]
    source = np.maximum.accumulate(np.where(written, np.arange(len(written)), 0))
    return replace(stamps, day=stamps.day[source], clock=stamps.clock[source])
