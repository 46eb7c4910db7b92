"""Files that could pass for something else. Each must give the values that were written into it."""

from datetime import datetime, timedelta
from io import BytesIO
from zipfile import ZipFile

import h5py
import numpy as np
import pytest
import soundfile
from nptdms import ChannelObject, TdmsWriter
from scipy.io import savemat

from ml.errors import InputError

PSI, FOOT = 6894.757293168, 0.3048
STEPS = np.arange(40)
SIGNAL = np.random.default_rng(0).normal(size=(300, 3)).round(3)


def table(header, rows, footer=""):
    return "\n".join([header, *rows, footer])


def moments(start, minutes=10):
    return [datetime.fromisoformat(start) + timedelta(minutes=minutes * i) for i in range(40)]


def axes(separator=","):
    return [separator.join(map(str, row)) for row in SIGNAL]


@pytest.mark.parametrize(
    ("header", "start", "written"),
    [
        ("Date,Time", "2026-03-17 22:00", "2026-03-17,%H:%M:%S"),
        ("Date,Time", "2026-03-17 09:00", "%Y-%m-%d,%I:%M:%S"),
        ("Date,Time", "2026-03-17 21:00", "%Y-%m-%d,%I:%M:%S"),
        ("Date,Time", "2026-03-17 22:00", "%Y-%m-%d,%H%M"),
        ("Time", "2026-03-17 22:00", "%H:%M:%S/%d-%b-%Y"),
        ("Time", "2026-03-17 22:00", "%d%b%Y:%H:%M:%S"),
        ("Time", "2026-03-17 22:00", "%a %d/%m/%Y %H:%M"),
    ],
)
def test_a_dated_clock_runs_on_through_noon_and_midnight(read, header, start, written):
    rows = [f"{moment:{written}},{3000 + i}" for i, moment in enumerate(moments(start))]
    gauge = read(table(f"{header},P (psi)", rows)).data
    assert gauge.origin == datetime.fromisoformat(start)
    assert gauge.time == pytest.approx(600 * STEPS)
    assert gauge.pressure / PSI == pytest.approx(3000 + STEPS)


@pytest.mark.parametrize(
    ("header", "written"),
    [
        ("Hours,Minutes", lambda s: f"{s // 3600},{s // 60 % 60}"),
        ("Hours,Minutes", lambda s: f"{s / 3600},{s // 60}"),
        ("Day,Time", lambda s: f"{1 + s // 86400},{s // 3600 % 24}:{s // 60 % 60:02}"),
        ("Year,Day,Time", lambda s: f"2026,{77 + s // 86400},{s // 3600 % 24}{s // 60 % 60:02}"),
        ("Delta time (s),Elapsed time (h)", lambda s: f"600,{s / 3600}"),
        ("√t (h),tp+dt (h),dt (h)", lambda s: f"{(s / 3600) ** 0.5},{10 + s / 3600},{s / 3600}"),
        ("Elapsed (min:sec)", lambda s: f"{s // 60}:00"),
        ("Cum. Time (h)", lambda s: s / 3600),
        ("Pumping time (min)", lambda s: s // 60),
    ],
)
def test_elapsed_time_in_parts_and_under_other_names(read, header, written):
    seconds = 60 * np.r_[STEPS**2, 4000]
    gauge = read(table(f"{header},P (psi)", [f"{written(s)},{3000 + i}" for i, s in enumerate(seconds)])).data
    assert gauge.time == pytest.approx(seconds)
    assert gauge.first_elapsed % 86400 == 0


def test_one_row_out_of_place_is_no_midnight(read):
    rows = [f"{moment},{3000 + i}" for i, moment in enumerate(moments("2026-03-17 00:00", 36))]
    gauge = read(table("Time,P (psi)", [rows[0], rows[-1], *rows[1:-1]])).data
    assert gauge.time == pytest.approx(36 * 60 * STEPS)


def test_quotes_in_two_comments_do_not_swallow_the_rows_between(read):
    comments = {9: '"open', 20: 'choke 1/2"'}
    text = table("Time (h),P (psi),Comment", [f"{i},3000,{comments.get(i, '')}" for i in STEPS])
    assert read(text).data.time == pytest.approx(3600 * STEPS)


@pytest.mark.parametrize("header", ["Δp' (psi),Δp (psi)", "Pressure (Hz),P (psi)", "p^2 (psi^2),p (psi)"])
def test_what_is_derived_from_the_pressure_is_not_the_pressure(read, header):
    reading = read(table(f"Time (h),{header}", [f"{i},7,{i}" for i in STEPS]))
    assert not reading.summary.questions
    assert reading.data.pressure / PSI == pytest.approx(STEPS)


@pytest.mark.parametrize("footer", ["Printed 17/03/2026", "Printed 17-Mar-2026 08:00", "Average,3020"])
def test_a_footer_is_no_row(read, footer):
    rows = [f"{moment:%d/%m/%Y %H:%M},3000.5" for moment in moments("2026-03-17 11:00")]
    reading = read(table("Time,P (psi)", rows, f"{footer}\n"))
    assert (reading.summary.rows, reading.data.origin) == (40, datetime(2026, 3, 17, 11))


@pytest.mark.parametrize(
    ("spoilt", "row"), [(range(9), "{},OVER"), (range(34, 40), "#####,3000"), ((5, 20), "{},0")]
)
def test_spoilt_rows_are_counted_wherever_they_are(read, spoilt, row):
    reading = read(table("Time (h),P (psi)", [(row if i in spoilt else "{},3000").format(i) for i in STEPS]))
    assert reading.summary.rows == 40
    assert sum(out.rows for out in reading.summary.left_out) == len(spoilt)
    assert reading.data.pressure / PSI == pytest.approx([3000] * (40 - len(spoilt)))


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Time (h),Pressure (psi) gauge", "{},100.5"),
        ("Pressure type: gauge\nTime (h),Pressure (psi)", "{},100.5"),
        ("All pressures in psig\nTime (h),Pressure", "{},100.5"),
        ("h,psig\nTime,Pressure", "{},100.5"),
        ("Time (h),Value,Unit", "{},100.5,psig"),
        ("Time (h),Pressure at 8500 ft TVD (psig)", "{},100.5"),
        ("Time (h),Temp. compensated pressure (psig)", "{},100.5"),
        ("TIMESTAMP,RECORD,Batt,Press,Temp\nTS,RN,Volts,psig,degC", "2026-03-17 10:{:02},7,12,100.5,80"),
        ("Date Time Pressure Temp\n  psig degF", "2026-03-17 10:{:02} 100.5 80.5"),
        ("WELL PRESSURE (PSIG) TEMPERATURE (DEGC) TIMESTAMP", "100.5 80.5 2026-03-17 10:{:02}"),
        ("time bottomhole pressure (psig)", "10:{:02}:00 100.5"),
    ],
)
def test_a_unit_is_found_wherever_it_is_stated(read, header, row):
    reading = read(table(header, map(row.format, STEPS)))
    assert not reading.summary.questions
    assert reading.data.pressure[0] == pytest.approx(100.5 * PSI + 101325)


def test_a_multiplier_is_never_dropped_from_a_unit(read):
    rows = ["0,8.64", "5,0"]
    assert read(table("Time (h),Rate (10^3 m3/d)", rows)).data.rate[0] == pytest.approx(0.1)
    assert read(table("Time (h),Rate (10⁴ m³/d)", rows)).data.rate[0] == pytest.approx(1)
    for unit in ("10^6 m3/d", "x100 stb/d", "M stb/d", "million scf/d"):
        assert [q.field for q in read(table(f"Time (h),Rate ({unit})", rows)).summary.questions] == [
            "rate_unit"
        ]


def test_shut_in_written_as_a_word_is_a_rate_of_zero(read):
    assert list(read("Time (h),Rate (m3/s)\n0,2\n5,Shut-in\n9,3\n").data.rate) == [2, 0, 3]


def test_a_level_below_the_ground_falls_as_its_number_grows(read):
    gauge = read("Time (min),Water level (m bgl)\n0,5\n1,6\n2,7\n").data
    assert np.diff(gauge.pressure) == pytest.approx([-9806.65] * 2)


def test_no_well_holds_two_hundred_thousand_bar(read):
    reading = read("Time (s)\tP (bar)\n0\t206,843\n1\t207,001\n")
    assert not reading.summary.questions
    assert reading.data.pressure == pytest.approx([206.843e5, 207.001e5])


def test_of_two_tables_side_by_side_each_keeps_its_own_times(read):
    text = table("t (h),p (psi),t (h),p (psi)", [f"{i},{100 + i},{2 * i},{200 + i}" for i in STEPS])
    assert read(text, pressure_column="2").data.time == pytest.approx(3600 * STEPS)
    assert read(text, pressure_column="4").data.time == pytest.approx(7200 * STEPS)


@pytest.mark.parametrize("written", ["25,6 kHz", "25.600 Hz", "25 600 Hz", "2,56E+04"])
def test_a_rate_in_the_title_has_the_files_decimal_mark(read, written):
    text = table(f"Sample rate: {written}\nx;y;z", [row.replace(".", ",") for row in axes(";")])
    assert read(text).data.sample_rate_hz == pytest.approx(25_600)


@pytest.mark.parametrize(
    ("header", "written"),
    [
        ("micros", lambda i: (2**32 - 1_000_000 + 10_000 * i) % 2**32),
        ("millis", lambda i: (65_000 + 10 * i) % 2**16),
        (
            "Time",
            lambda i: f"2026-03-07 {datetime(2026, 3, 7, 23, 59, 59) + timedelta(seconds=i / 100):%X.%f}",
        ),
        ("Time", lambda i: f"2026-3-7 10:15:{i // 100}:{i % 100 * 10}"),
    ],
)
def test_a_loggers_clock_keeps_its_samples_in_order(read, header, written):
    rows = [f"{written(i)},{row},{row}" for i, row in enumerate(axes())]
    reading = read(table(f"{header},AcX,AcY,AcZ,GyX,GyY,GyZ", rows))
    assert not reading.summary.questions
    assert reading.data.sample_rate_hz == pytest.approx(100)
    np.testing.assert_allclose(reading.data.read().T, SIGNAL, atol=1e-6)


def test_a_gyroscope_is_no_accelerometer(read):
    with pytest.raises(InputError, match="no waveform"):
        read(table("X (rad/s),Y (rad/s),Z (rad/s)", axes()))


def lvm(*segments):
    """Each segment is its header lines, its column names and its rows."""
    parts = [table(f"{head}\n***End_of_Header***\nX_Value\t{names}", rows) for head, names, rows in segments]
    return "LabVIEW Measurement\nSeparator\tTab\n***End_of_Header***\n" + "".join(parts)


def test_labview_x_values_that_are_rounded_or_start_again_leave_the_rate_alone(read):
    segment = "Delta_X\t3.906250E-5", "a", [f"{i / 25600:.6f}\t{SIGNAL[i, 0]}" for i in range(10)]
    for count in (1, 2):
        vibration = read(lvm(*[segment] * count)).data
        assert (vibration.sample_rate_hz, vibration.samples) == (25_600, 10 * count)


def test_a_labview_channel_with_no_samples_has_no_say_in_the_rate(read):
    rows = [f"\t{x}\t\t{y}" for x, y, _ in SIGNAL]
    vibration = read(lvm(("Samples\t300\t0\t300\nDelta_X\t0.001\t1.0\t0.001", "a\tUntitled\tb", rows))).data
    assert (vibration.sample_rate_hz, vibration.axes) == (1000, ("a", "b"))


def test_labview_segments_at_two_rates_are_refused(read):
    rows = [f"\t{x}" for x in SIGNAL[:, 0]]
    with pytest.raises(InputError, match="different rates"):
        read(lvm(("Delta_X\t0.001", "a", rows), ("Delta_X\t0.002", "a", rows)))


def tdms(*channels, **properties):
    with TdmsWriter(file := BytesIO()) as writer:
        writer.write_segment([ChannelObject("g", name, data.copy(), properties) for name, data in channels])
    return file.getvalue()


def test_a_waveforms_step_times_a_gauge(read):
    gauge = read(tdms(("Pressure", 3000.0 + STEPS), wf_increment=10.0, unit_string="psi")).data
    assert gauge.time == pytest.approx(10 * STEPS)


@pytest.mark.parametrize(("step", "unit", "rate"), [(0.5, "ms", 2000), (1.0, "", None)])
def test_a_waveforms_step_has_its_own_unit_or_is_a_placeholder(read, step, unit, rate):
    content = tdms(("Untitled", SIGNAL[:, 0]), wf_increment=step, wf_xunit_string=unit)
    assert read(content).data.sample_rate_hz == rate


def test_channels_that_end_a_little_apart_are_one_recording(read):
    reading = read(tdms(*((f"ai{i}", SIGNAL[: 300 - 5 * i, i]) for i in range(3)), wf_increment=0.001))
    np.testing.assert_allclose(reading.data.read().T, SIGNAL[:290], atol=1e-6)
    assert "left out: 10" in reading.summary.notes[0]


def test_matlab_version_4(read):
    savemat(file := BytesIO(), {"A": SIGNAL, "Tinterval": 0.002}, format="4")
    vibration = read(file.getvalue()).data
    assert vibration.sample_rate_hz == 500
    np.testing.assert_allclose(vibration.read().T, SIGNAL, atol=1e-6)


def test_pandas_table_format(read):
    records = np.zeros(300, [("index", "i8"), ("values_block_0", "f8", 3)])
    records["index"], records["values_block_0"] = 1_700_000_000 * 10**9 + np.arange(300) * 10**7, SIGNAL
    with h5py.File(content := BytesIO(), "w") as file:
        file.create_group("df").attrs["pandas_type"] = np.bytes_(b"frame_table")
        file["df"].create_dataset("table", data=records).attrs.update(
            index_kind=np.bytes_(b"datetime64[ns]"),
            values_block_0_kind=np.bytes_(b"(lp0\nVax\np1\naVay\np2\naVaz\np3\na."),
        )
    vibration = read(content.getvalue()).data
    assert (vibration.axes, vibration.sample_rate_hz) == (("ax", "ay", "az"), pytest.approx(100))
    np.testing.assert_allclose(vibration.read().T, SIGNAL, atol=1e-6)


def test_hdf5_whole_numbers_are_scaled_as_stated(read):
    with h5py.File(content := BytesIO(), "w") as file:
        packed = file.create_dataset("acc", data=np.round(SIGNAL * 1000).astype("i2"))
        packed.attrs.update(fs=500, scale_factor=0.001, units="m/s2")
    np.testing.assert_allclose(read(content.getvalue()).data.read().T, SIGNAL, atol=1e-6)


def test_a_wav_that_cannot_be_read_from_the_middle(read):
    tone = 0.3 * np.sin(np.arange(3200) / 5)
    soundfile.write(file := BytesIO(), tone, 8000, "GSM610", format="WAV")
    assert np.corrcoef(read(file.getvalue()).data.read()[0, :3200], tone)[0, 1] > 0.95


def las(curves, rows):
    return table("\n".join(["~V\nVERS. 2.0 :\nWRAP. NO :\n~W\nNULL. -999.25 :\n~C", *curves, "~A"]), rows)


@pytest.mark.parametrize(
    "text",
    [
        las(["DEPT.M :", "ROP.M/H :", "DT.US/M :"], [f"{100 + i} 30 123.4" for i in STEPS]),
        las(["DEPT.M :", "ROP.MIN/M :", "BITT.HR : Bit time"], [f"{100 + i} 2 {i // 9}" for i in STEPS]),
        las(["DEPT.M :", "ROP.M/H :", "GR.API :"], [f"{100 + i} 30.0-999.25" for i in STEPS]),
        table(
            "Depth m,Inverse ROP s/m,Rate of Penetration m/h,Pump Time h",
            [f"{100 + i},120,30,{i // 9}" for i in STEPS],
        ),
        table(
            "Depth (m),ROP (m/h),Time",
            [f"{100 + i},30," + f"2026-03-17 10:{i:02}" * int(i % 5 == 0) for i in STEPS],
        ),
    ],
    ids=["sonic", "minutes per metre", "run-on values", "hour meter", "an odd time"],
)
def test_a_log_by_depth_keeps_every_row_and_its_rop(read, text):
    curves = read(text).data.curves
    assert curves["depth"] == pytest.approx(100 + STEPS)
    assert curves["rop"] * 3600 == pytest.approx([30] * 40)


@pytest.mark.parametrize(
    "text",
    [
        "Depth (ft),Lithology\n10-20,Sand\n25 – 30.5,Shale\n",
        "Top (ft),Thickness (ft),Lithology\n10,10,Sand\n25,5.5,Shale\n",
        "Top (ft),Base (m),Lithology\n10,6.096,Sand\n25,9.2964,Shale\n",
        "Top (ft),Base (ft),Lith code,Description\n10,20,S1,Sand\n25,30.5,M4,Shale\n",
    ],
)
def test_other_ways_to_write_intervals(read, text):
    intervals = read(text).data
    assert np.r_[intervals.top, intervals.base] / FOOT == pytest.approx([10, 25, 20, 30.5])
    assert intervals.description == ("Sand", "Shale")


def test_a_description_keeps_its_commas_without_quotes(read):
    text = "top (m),base (m),description\n1,2,Grey, fine sand\n2,3,Shale\n3,4,Coal\n"
    assert read(text).data.description == ("Grey, fine sand", "Shale", "Coal")


def test_axes_in_a_unit_go_before_the_same_in_counts(read):
    header = ",".join(f"A_{axis} [{unit}]" for unit in ("LSB", "mg") for axis in "XYZ")
    reading = read(table(header, [f"{row},{row}" for row in axes()]), sample_rate=100)
    assert (reading.summary.questions, reading.data.axes) == ((), ("A_X [mg]", "A_Y [mg]", "A_Z [mg]"))


def test_a_stray_cell_far_out_in_a_sheet_is_refused_before_room_is_made_for_it(read):
    with ZipFile(file := BytesIO(), "w") as archive:
        archive.writestr("xl/workbook.xml", "")
        archive.writestr("xl/worksheets/sheet1.xml", '<c r="A1"><v>1</v></c><c r="XFD9000"><v>1</v></c>')
    with pytest.raises(InputError, match="stray cells"):
        read(file.getvalue())
