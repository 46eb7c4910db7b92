# ruff: noqa: E501 (lines of sample files are kept whole)
import pytest
from pytest import approx

from ml.errors import InputError
from ml.formats.inputs import inputs_beside, parse_inputs
from ml.formats.rates import parse_rate_table, rate_changes

WRITTEN = [["-15.5 h", "174 stb/d"], ["0 h", "0 stb/d"]]
GAUGE = "Time,Pressure (bar)\n2026-03-17 10:00{0},200\n2026-03-17 20:00{0},210\n"
RATES = "Time,Rate (m3/d)\n2026-03-17 09:00{0},864\n2026-03-17 11:00{0},-999\n2026-03-17 12:00{0},864\n2026-03-17 15:00{0},0\n"


@pytest.mark.parametrize(
    "text",
    [
        "-15.5 h, 174 stb/d\n0 h, 0 stb/d",
        "-15.5\t174\r\n0\t0\r\n",
        "-15,5;174\n0;0",
        "Start (hr)\tQ (bopd)\n-15.5\t174\n0\t0",
        "-15.5 174\n\n0 0",
    ],
)
def test_pasted_rates_take_the_written_form(text):
    assert parse_rate_table(text, "h", "stb/d") == WRITTEN


def test_stated_units_count_before_those_chosen():
    assert parse_rate_table("t (min),q (m3/d)\n5,40", "h", "stb/d") == [["5 min", "40 m3/d"]]


def test_durations_add_up_to_starts():
    rows = parse_rate_table("Duration (h)\tRate (m3/d)\n4\t50\n2\t80\n24\t0")
    assert rows == [["0 h", "50 m3/d"], ["4 h", "80 m3/d"], ["6 h", "0 m3/d"]]


def test_pasted_dates_need_their_order():
    text = "03/04/2026 08:00\t100\n03/04/2026 20:00\t0"
    with pytest.raises(InputError, match="date order"):
        parse_rate_table(text, rate_unit="m3/d")
    assert parse_rate_table(text, rate_unit="m3/d", date_order="dmy")[1] == ["2026-04-03T20:00:00", "0 m3/d"]


@pytest.mark.parametrize(
    "text", ["0\t100\n5\tchoked\n7\t0", "0\t100\n5\t50\nsoon\t0", "soon\t0\n0\t100\n5\t50"]
)
def test_no_pasted_line_is_dropped_quietly(text):
    with pytest.raises(InputError):
        parse_rate_table(text, "h", "m3/d")


@pytest.mark.parametrize(
    ("gauge_zone", "rates_zone", "fields", "hours"),
    [
        ("", "", {}, [-1, 5]),
        ("+02:00", "Z", {}, [1, 7]),
        ("", "Z", {"time_zone": "Europe/Oslo"}, [0, 6]),
        ("Z", "", {"rates_time_zone": "-03:00"}, [2, 8]),
    ],
)
def test_rates_land_on_the_gauges_clock(read, gauge_zone, rates_zone, fields, hours):
    rates, gauge = read(RATES.format(rates_zone)).data, read(GAUGE.format(gauge_zone)).data
    changes = rate_changes(rates, gauge, parse_inputs(fields))
    assert ([c.start / 3600 for c in changes], [c.rate for c in changes]) == (hours, approx([0.01, 0]))


@pytest.mark.parametrize(
    ("gauge", "rates", "message"),
    [
        (GAUGE.format(""), RATES.format("Z"), "time_zone"),
        (GAUGE.format("Z"), RATES.format(""), "rates_time_zone"),
        ("t (h),p (bar)\n0,1\n1,2\n", RATES.format(""), "only elapsed time"),
        (GAUGE.format(""), "t (h),Rate\n0,1\n1,0\n", "unit"),
        (GAUGE.format(""), RATES.format("").replace("2026", "2027"), "after the gauge"),
    ],
)
def test_clocks_that_cannot_be_related_are_refused(read, gauge, rates, message):
    with pytest.raises(InputError, match=message):
        rate_changes(read(rates).data, read(gauge).data, parse_inputs({}))


def test_a_rates_file_is_found_from_the_toml(tmp_path):
    (tmp_path / "gauge.csv").write_text("t (h),p (bar)\n10,200\n20,210\n")
    (tmp_path / "rates.csv").write_text("t (h),Rate\n4,864\n12,0\n")
    (tmp_path / "gauge.toml").write_text('rates_file = "rates.csv"\nrate_unit = "m3/d"')
    changes = inputs_beside(tmp_path / "gauge.csv").rates
    assert [(c.start, c.rate) for c in changes] == [(-6 * 3600, approx(0.01)), (2 * 3600, 0)]
