"""A known record, written in many ways, reads back as the same numbers."""

import csv
import gzip
import io
from datetime import datetime, timedelta

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

START = datetime(2026, 1, 30, 22, 15)
SECONDS = np.r_[0, np.cumsum(np.random.default_rng(0).integers(20, 4000, 59))]
PASCALS = 2.0e7 + 3.1e5 * np.log1p(SECONDS)
PRESSURE_UNITS = {
    "psia": (6894.757293, 0),
    "psig": (6894.757293, 101325),
    "bar": (1e5, 0),
    "kPa": (1e3, 0),
    "MPa": (1e6, 0),
}
ELAPSED = {"s": 1, "min": 60, "hr": 3600, "days": 86400}
STAMPS = [
    "%Y-%m-%dT%H:%M:%S",
    "%d/%m/%Y %H:%M:%S",
    "%m/%d/%y %I:%M:%S %p",
    "%d-%b-%Y %H:%M:%S.000",
    "%H:%M:%S",
]
STAMPS += ["%d.%m.%Y|%H:%M:%S", "%m/%d/%Y|%I:%M:%S %p", "%Y-%m-%d %H:%M:%S+01:00"]


@st.composite
def files(draw, header, units, rows):
    """The bytes of a table as someone might save it."""

    def pick(*options):
        return draw(st.sampled_from(options))

    separator, mark, grouped = pick(",", ";", "\t", "|"), pick(".", ","), pick("", ",")
    marks = str.maketrans(".,", ",." if mark == "," else ".,")
    rows = [
        [format(c, f"{grouped}.8f").translate(marks) if isinstance(c, float) else c for c in row]
        for row in rows
    ]
    style, case = pick("{} ({})", "{} [{}]", "{}_{}", "{}, {}", None), pick(str, str.upper, str.lower)
    named = [
        case(style.format(name, unit) if unit and style else name)
        for name, unit in zip(header, units, strict=True)
    ]
    rows[5:5] = pick([], [[]], [[""] * len(header)], [["battery changed"]], [named])
    table = [named, *([units] if style is None else []), *rows]
    left, right = pick([], [""]), pick([], ["", ""])
    title = pick(
        [], [["Well report"], ["Serial", "12345"], ["Printed", "2026-02-11"], []], [["# température: 80 °C"]]
    )
    table = title + [left + row + right for row in table] + pick([], [[], ["End of data"]])
    text = io.StringIO()
    quoting = pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
    csv.writer(text, delimiter=separator, lineterminator=pick("\n", "\r\n", "\r"), quoting=quoting).writerows(
        table
    )
    content = text.getvalue().encode(pick("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"))
    return pick(bytes, gzip.compress)(content)


@settings(max_examples=80)
@given(st.data(), st.sampled_from([*ELAPSED, *STAMPS]), st.sampled_from(list(PRESSURE_UNITS)), st.booleans())
def test_a_gauge_record_reads_the_same_however_it_is_saved(read, data, clock, unit, newest_first):
    if clock in ELAPSED:
        names, times = ["Elapsed time"], [[float(s / ELAPSED[clock])] for s in SECONDS]
    else:
        times = [(START + timedelta(seconds=int(s))).strftime(clock).split("|") for s in SECONDS]
        names = ["Date", "Time"][-len(times[0]) :]
    scale, offset = PRESSURE_UNITS[unit]
    rows = [[*time, float((p - offset) / scale), 85.5] for time, p in zip(times, PASCALS, strict=True)]
    units = [clock if clock in ELAPSED else ""] * len(names) + [unit, "degC"]
    reading = read(
        data.draw(files([*names, "Pressure", "Temp"], units, rows[::-1] if newest_first else rows))
    )
    assert (reading.summary.rows, reading.summary.questions, reading.summary.left_out) == (60, (), ())
    assert reading.data.time == approx(SECONDS, abs=1e-3)
    assert reading.data.pressure == approx(PASCALS)


@given(st.data(), st.sampled_from([("s", 1), ("ms", 1e-3)]), st.sampled_from([("g", 9.80665), ("m/s2", 1)]))
def test_a_vibration_reads_the_same_however_it_is_saved(read, data, clock, unit):
    signal = np.random.default_rng(0).normal(0, 5, (3, 80))
    rows = [[i / 800 / clock[1], *map(float, frame / unit[1])] for i, frame in enumerate(signal.T)]
    vibration = read(
        data.draw(files(["Time", "Acc X", "Acc Y", "Acc Z"], [clock[0], *[unit[0]] * 3], rows))
    ).data
    assert (vibration.sample_rate_hz, vibration.unit) == (approx(800), "m/s2")
    assert vibration.read() == approx(signal, rel=1e-5)


@given(st.data(), st.sampled_from([("m", 1), ("ft", 0.3048)]))
def test_intervals_read_the_same_however_they_are_saved(read, data, unit):
    tops, rocks = 1500 + 7.5 * np.arange(12), ["sandstone", "shale, grey", "limestone"] * 4
    rows = [
        [float(top / unit[1]), float((top + 7.5) / unit[1]), rock]
        for top, rock in zip(tops, rocks, strict=True)
    ]
    intervals = read(data.draw(files(["Top", "Base", "Lithology"], [unit[0], unit[0], ""], rows))).data
    assert (intervals.top, intervals.base) == (approx(tops), approx(tops + 7.5))
    assert intervals.description == tuple(rocks)
