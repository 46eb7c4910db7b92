"""Times, units and bad rows in a gauge file."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from pytest import approx

from ml.errors import InputError
from ml.formats.sources import delimited

PSI = 6894.757293


def table(times, header="Time,Pressure (bar)"):
    return f"{header}\n" + "".join(f"{time},{100 + i}.5\n" for i, time in enumerate(times))


def asked(reading):
    return [question.field for question in reading.summary.questions]


def left_out(reading):
    return {rows.reason.split(":")[0]: rows.rows for rows in reading.summary.left_out}


@pytest.mark.parametrize("day", ["2026-03-17 ", "17/03/2026 ", ""])
def test_fractions_of_a_second_are_kept(read, day):
    gauge = read(table(f"{day}10:00:{s}" for s in ["00", "00.25", "00.5", "01.125", "02"])).data
    assert gauge.time == approx([0, 0.25, 0.5, 1.125, 2])


@pytest.mark.parametrize(
    ("times", "seconds"),
    [
        (["0:00:00", "23:59:00", "24:30:00", "120:00:00"], [0, 86340, 88200, 432000]),
        (["23:59", "00:01", "13:00", "02:00"], [0, 120, 46860, 93660]),
        (["11:59:00 PM", "12:01:00 AM", "12:01:00 PM"], [0, 120, 43320]),
        (["12:58:00", "12:59:00", "01:00:00", "01:01:00"], [0, 60, 120, 180]),
        (["59:58.5", "59:59.5", "00:00.5"], [0, 1, 2]),
        (["17/03/2026 23:00", "18/03/2026", "18/03/2026 01:00"], [0, 3600, 7200]),
        (["2026-03-29T01:30:00+01:00", "2026-03-29T03:30:00+02:00"], [0, 3600]),
    ],
)
def test_clocks_run_on(read, times, seconds):
    assert read(table(times)).data.time == approx(seconds)


def test_a_date_written_once_serves_the_rows_below(read):
    gauge = read(
        table(["17/03/2026,22:00", ",23:00", "18/03/2026,00:00", ",01:00"], "Date,Time,P (bar)")
    ).data
    assert gauge.time == approx([0, 3600, 7200, 10800])


def test_elapsed_time_needs_no_dates_and_keeps_its_start(read):
    gauge = read(table([0.5, 1, 2], "dt (h),p (bar)")).data
    assert (gauge.time, gauge.origin, gauge.first_elapsed) == (approx([0, 1800, 5400]), None, 1800)


def test_a_blank_unit_cell_is_asked_about_and_not_guessed(read):
    text = "Time,Pressure,Temp\nmin,,degC\n0,3000,80\n1,3010,80\n"
    assert (asked(read(text)), read(text).data.unit, read(text).data.pressure[0]) == (
        ["pressure_unit"],
        None,
        3000,
    )
    answered = read(text, pressure_unit="psia")
    assert (asked(answered), answered.data.pressure[0]) == ([], approx(3000 * PSI))


def test_a_date_that_reads_two_ways_is_asked_about(read):
    text = table(["03/04/2026 23:00", "04/04/2026 01:00"])
    assert (asked(read(text)), read(text).summary.duration_h) == (["date_order"], 2)
    assert read(text, date_order="dmy").data.origin == datetime(2026, 4, 3, 23)
    assert read(text, date_order="mdy").data.origin == datetime(2026, 3, 4, 23)


def test_one_late_date_settles_the_order(read):
    reading = read(
        table(f"{datetime(2026, 4, 3) + timedelta(minutes=4 * i):%d/%m/%Y %H:%M}" for i in range(4000))
    )
    assert (asked(reading), reading.data.origin) == ([], datetime(2026, 4, 3))


@pytest.mark.parametrize("name", ["P (psig)", "P [psi(g)]", "pressure_psig", "Relative pressure (psi)"])
def test_gauge_pressure_is_made_absolute(read, name):
    assert read(f"t (h),{name}\n0,0\n1,100\n").data.pressure == approx([101325, 101325 + 100 * PSI])


def test_megapascals_are_not_judged_as_psi(read):
    reading = read("t (h),P (MPa)\n0,0.101\n1,21.345\n2,21.346\n")
    assert (reading.data.pressure, asked(reading)) == (approx([101e3, 21.345e6, 21.346e6]), [])


def test_pressure_change_takes_no_atmosphere_and_starts_from_zero(read):
    gauge = read("dt (h),Delta P (psig),Derivative (psi)\n0.5,10,9\n1,20,15\n").data
    assert (gauge.is_change, gauge.time, gauge.pressure) == (
        True,
        approx([0, 1800, 3600]),
        approx([0, 10 * PSI, 20 * PSI]),
    )


def test_null_markers_in_a_rate_column_are_not_rates(read):
    rates = read("t (h),p (bar),q (m3/d)\n0,200,864\n1,199,-999\n2,198,\n3,198,0\n").data.rates
    assert (rates.time, rates.rate) == (approx([0, 10800]), approx([0.01, 0]))


@pytest.mark.parametrize(("name", "sign"), [("Oil rate", 1), ("Injection rate", -1)])
def test_only_a_heading_that_says_so_makes_an_injector(read, name, sign):
    assert read(f"Time (h),{name} (m3/d)\n0,864\n5,0\n").data.rate == approx([sign * 0.01, 0])


def test_rows_left_out_are_counted_with_the_reason(read):
    rows = [
        "0,100.5",
        "2,102.5",
        "1,101.5",
        "2,102.5",
        "3,-999.25",
        "4,",
        "oops,104.5",
        "5,9999",
        "6,106.5",
        "Mean,103",
    ]
    reading = read("Time (s),Pressure (bar)\n" + "\n".join(rows) + "\n")
    assert (reading.summary.rows, reading.data.time) == (9, approx([0, 1, 2, 6]))
    assert left_out(reading) == {"No readable time": 1, "No pressure": 3, "The same time as another row": 1}


def test_a_spoilt_first_row_is_counted(read):
    assert left_out(read("Time (s),Pressure (bar)\n0,warming up\n1,100\n2,101\n3,102\n")) == {
        "No pressure": 1
    }


def test_a_last_line_cut_in_mid_number_is_left_out(read):
    reading = read(table(range(20), "Time (s),Pressure (bar)")[:-4])
    assert (reading.data.pressure[-1], left_out(reading)) == (118.5e5, {"No pressure": 1})


def test_a_stray_date_does_not_stretch_the_record(read):
    times = [f"2026-03-17 10:{minute:02}" for minute in range(30)]
    reading = read(table([*times[:9], "2000-01-01 00:00", *times[9:]]))
    assert (reading.data.time[-1], left_out(reading)) == (29 * 60, {"A time far from all the others": 1})


def test_two_records_that_each_start_from_zero_are_not_shuffled_together(read):
    with pytest.raises(InputError, match="starts again at data row 21"):
        read(table([*range(20), *range(20)], "Time (h),Pressure (bar)"))


def test_rates_listed_under_the_pressures_are_not_pressures(read):
    gauge = read(
        table(range(20), "Time (h),Pressure (bar)") + "\nTime (h),Rate (m3/d)\n0.5,500\n7.5,0\n"
    ).data
    assert gauge.pressure == approx((100.5 + np.arange(20)) * 1e5)


def test_stamps_that_lost_their_seconds_are_spread(read):
    gauge = read(table(f"3/17/2026 10:{(20 + 10 * i) // 60:02}" for i in range(26))).data
    assert gauge.time == approx(10.0 * np.arange(26))


@pytest.mark.parametrize(
    ("start", "unasked"), [(datetime(2026, 10, 24, 22), True), (datetime(2026, 3, 28, 22), False)]
)
def test_summer_time_adds_or_takes_no_hour(read, start, unasked):
    moments = (start.replace(tzinfo=UTC) + timedelta(minutes=5 * i) for i in range(80))
    text = table(f"{moment.astimezone(ZoneInfo('Europe/Oslo')):%Y-%m-%d %H:%M}" for moment in moments)
    assert asked(read(text)) == ([] if unasked else ["time_zone"])
    assert not unasked or read(text).data.time == approx(300.0 * np.arange(80))
    assert read(text, time_zone="Europe/Oslo").data.time == approx(300.0 * np.arange(80))


def test_two_gauges_raise_a_question_that_each_choice_answers(read):
    text = "Time (h),Upper gauge (bar),Lower gauge (bar)\n0,200,201\n1,210,211\n"
    (question,) = read(text).summary.questions
    answers = [read(text, **{question.field: value}) for value, _ in question.choices]
    assert [(asked(reading), reading.data.pressure[0]) for reading in answers] == [([], 200e5), ([], 201e5)]


def test_a_comma_that_may_group_thousands_is_asked_about(read):
    text = "Time (h)\tPressure (psi)\n0\t3,086\n1\t3,101\n"
    assert asked(read(text)) == ["decimal_mark"]
    assert read(text, decimal_mark="point").data.pressure[0] == approx(3086 * PSI)
    assert read(text, decimal_mark="comma").data.pressure[0] == approx(3.086 * PSI)


def test_commas_that_part_both_cells_and_decimals_are_refused(read):
    with pytest.raises(InputError, match="more values than there are headings"):
        read("Time (h),Pressure (bar)\n0,5,200,25\n1,5,201,75\n")


def test_files_from_one_tool_share_a_layout(read):
    layouts = [
        read(text).summary.layout for text in (table([1, 2]), table([5, 6, 7]), table([1, 2], "t,p (psi)"))
    ]
    assert layouts[0] == layouts[1] != layouts[2]


@pytest.mark.parametrize(
    ("header", "times"),
    [
        ("Date,Time,AM/PM", ["03/17/2026,11:30:00,AM", "03/17/2026,12:30:00,PM", "03/17/2026,01:30:00,PM"]),
        ("Date,Time", ["20260317,223000", "20260317,233000", "20260318,003000"]),
        ("Date,HH,MM,SS", ["17/03/2026,22,30,00", "17/03/2026,23,30,00", "18/03/2026,00,30,00"]),
        ("Elapsed", ["0 days 23:00:00", "1 days 00:00:00", "1 days 01:00:00"]),
        ("Elapsed", ["0:23:00:00", "1:00:00:00", "1:01:00:00"]),
        ("Time since flow (hours)", [0, 1, 2]),
        ("Delta Hours", [0, 1, 2]),
    ],
)
def test_other_ways_to_write_three_hours(read, header, times):
    reading = read(table(times, f"{header},Pressure (bar)"))
    assert (reading.data.time, reading.data.pressure[0], asked(reading)) == (
        approx([0, 3600, 7200]),
        100.5e5,
        [],
    )


def test_seconds_of_the_day_pass_midnight(read):
    gauge = read(table([(86000 + 10 * i) % 86400 for i in range(60)], "Time (s),P (bar)")).data
    assert gauge.time == approx(10.0 * np.arange(60))


def test_two_sensors_that_take_turns_are_not_one(read):
    rows = "".join(f"{i // 2},{'AB'[i % 2]},{[300 + i, 180][i % 2]}\n" for i in range(40))
    with pytest.raises(InputError, match="several sensors"):
        read(f"Time (s),Gauge,Pressure (bar)\n{rows}")


def test_rates_beside_the_pressures_keep_their_own_times(read):
    rows = "".join(f"{i},{200 + i},,{['-5,864', '10,0'][i] if i < 2 else ','}\n" for i in range(40))
    assert read(f"Time (h),P (bar),,Time (h),Rate (m3/d)\n{rows}").data.rates.time == approx([-18000, 36000])


def test_a_well_is_shut_in_between_the_periods_listed(read):
    rates = read("From (h),To (h),Rate (m3/d)\n0,2,864\n2,3,1728\n5,6,864\n").data
    assert (rates.time / 3600, rates.rate) == (approx([0, 2, 3, 5, 6]), approx([0.01, 0.02, 0, 0.01, 0]))


@pytest.mark.parametrize("footer", ["", "End of data\n"])
def test_a_long_file_reads_the_same_at_once_and_in_blocks(read, monkeypatch, footer):
    monkeypatch.setattr(delimited, "BLOCK", 2000)
    times = [datetime(2026, 3, 17, 23) + timedelta(seconds=7.5 * i) for i in range(900)]
    gauge = read(f"Gauge 7\n\n{table(times)}{footer}".replace("\n", "\r\n")).data
    assert (gauge.origin, gauge.time) == (times[0], approx(7.5 * np.arange(900)))
    assert gauge.pressure == approx((100.5 + np.arange(900)) * 1e5)
