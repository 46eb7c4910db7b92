"""Other people's files, against what their makers and our notes on them say."""

from datetime import datetime

import numpy as np
import pytest
from pytest import approx

from ml.errors import InputError
from ml.formats.inputs import inputs_beside

PSI = 6894.757


@pytest.mark.parametrize(
    ("name", "kind", "rows", "rate", "asked"),
    [
        ("metrolog_gauge.txt", "gauge", 11597, 1 / 30, []),
        ("dst_p_data.csv.gz", "gauge", 98848, None, ["pressure_unit"]),
        ("two_sheets.XLSX", "gauge", 33, None, ["sheet"]),
        ("hw9_data.csv", "gauge", 79, None, []),
        ("ti_p.csv", "gauge", 4546, None, ["pressure_unit"]),
        ("ti_r.csv", "rates", 4546, None, ["rate_unit"]),
        ("example_VEGA_BAR54.txt", "gauge", 2308, 1, ["pressure_unit"]),
        ("loglog_export_sample1080.txt", "gauge", 107, None, []),
        ("3218_GWM_Pumptest.txt", "gauge", 3475, None, ["time_unit", "pressure_unit"]),
        ("drilling_field_a.wav", "vibration", 96000, 32000, []),
        ("esp32_mpu6050_333hz.csv", "vibration", 3996, 333.3, []),
        ("esp32_mpu6050_jittery.csv", "vibration", 5737, 478, []),
        ("gcdc_x2-2_DATA-001.CSV", "vibration", 1375, 64, []),
        ("st_mems_studio_blower.csv", "vibration", 11843, None, ["sample_rate"]),
        ("labview_3ch.lvm", "vibration", 16384, 1024, []),
        ("labview_decimal_comma.lvm", "vibration", 10, 25600, []),
        ("ni_raw1.tdms", "vibration", 2000, 50000, ["channels"]),
        ("mfpt_struct.mat", "vibration", 146484, 48828, []),
        ("nuendo_3ch_24bit_silent.wav", "vibration", 48000, 48000, []),
        ("mwd_depth_rop_vib.las", "drilling", 2521, None, []),
        ("volve_F15_drilling_lith.csv", "drilling", 270, None, ["depth_unit"]),
        ("volve_F9_witsml_time_log.xml", "drilling", 8084, None, []),
        ("P-63_cuttings.csv", "intervals", 55, None, []),
    ],
)
def test_a_public_file_reads_as_described(read, shared_data, name, kind, rows, rate, asked):
    summary = read(shared_data / "files" / name).summary
    assert (summary.kind, summary.rows, [q.field for q in summary.questions]) == (kind, rows, asked)
    assert rate is None or summary.sample_rate_hz == approx(rate, rel=2e-3)


@pytest.mark.parametrize(
    ("name", "shut_in", "pressure"),
    [
        ("metrolog_gauge.txt", datetime(2011, 10, 19, 14, 18, 32), 2480.73 * PSI),
        ("dst_p_data.csv.gz", datetime(2022, 3, 15, 5, 27, 47), 1218.36),
    ],
)
def test_a_gauge_shows_its_shut_in_pressure_at_the_shut_in(read, shared_data, name, shut_in, pressure):
    gauge = read(shared_data / "files" / name).data
    assert gauge.pressure[gauge.time == (shut_in - gauge.origin).total_seconds()] == approx([pressure])


def test_first_values_of_public_files(read, shared_data):
    files = shared_data / "files"
    assert read(files / "example_VEGA_BAR54.txt").data.pressure[0] == 12.15041
    assert read(files / "labview_decimal_comma.lvm").data.read()[:, 0] == approx([0.914018, 1.204792])
    assert read(files / "esp32_mpu6050_333hz.csv").data.axes == ("accel_x", "accel_y", "accel_z")
    cuttings = read(files / "P-63_cuttings.csv").data
    assert (cuttings.base[0], cuttings.description[0]) == (approx(10.5 * 0.3048), "overburden")
    assert np.nanmin(read(files / "mwd_depth_rop_vib.las").data.curves["rop"]) >= 0


def test_a_silent_recording_is_a_dead_sensor(read, shared_data):
    assert "dead" in read(shared_data / "files" / "nuendo_3ch_24bit_silent.wav").summary.notes[0]


def test_a_file_of_scores_holds_no_waveform(read, shared_data):
    with pytest.raises(InputError, match="no waveform"):
        read(shared_data / "files" / "pandas_no_waveform.h5")


def test_published_well_tests_need_no_answers(read, shared_data):
    paths = list((shared_data / "welltests").glob("*.csv"))
    assert paths
    for path in paths:
        summary = read(path).summary
        assert (summary.rows, summary.questions) == (len(path.read_text().split()) - 1, ())
        assert inputs_beside(path).rates


def test_labelled_recordings_have_three_axes(read, shared_data):
    paths = sorted((shared_data / "vibration-sets").glob("*/*.wav"))[::10]
    assert {(len(v.axes), v.sample_rate_hz) for v in (read(path).data for path in paths)} == {
        (3, 100),
        (3, 333),
    }
