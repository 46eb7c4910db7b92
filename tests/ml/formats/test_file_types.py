# ruff: noqa: E501 (lines of sample files are kept whole)
"""Each format, written small, read back, and then damaged."""

import bz2
import gzip
import io
import zipfile
from datetime import UTC, datetime

import h5py
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import soundfile
from nptdms import ChannelObject, TdmsWriter
from pytest import approx
from scipy.io import savemat

from ml.errors import InputError
from ml.formats import read as read_module
from ml.formats.read import open_reading
from ml.formats.sources import packed

SIGNAL = np.random.default_rng(2).uniform(-0.9, 0.9, (3, 500)).round(5)
GAUGE = "Time (h),Pressure (bar)\n" + "".join(f"{i},{200 + i}.5\n" for i in range(40))


def written(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def zipped(members):
    def write(buffer):
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)

    return written(write)


def hdf5(build, **options):
    def write(buffer):
        with h5py.File(buffer, "w", **options) as file:
            build(file)

    return written(write)


def tdms(buffer):
    with TdmsWriter(buffer) as writer:
        for part in np.split(SIGNAL, 2, axis=1):
            channels = zip(("ai0", "ai1", "ai2"), part, strict=True)
            writer.write_segment(
                [ChannelObject("Run", *pair, {"wf_increment": 1 / 1024}) for pair in channels]
            )


def lvm():
    head = "Channels\t3\nSamples\t250\t250\t250\nDelta_X\t0.000977\t0.000977\t0.000977\n***End_of_Header***\nX_Value\ta\tb\tc\tComment\n"
    parts = ("".join(f"\t{x}\t{y}\t{z}\n" for x, y, z in part.T) for part in np.split(SIGNAL, 2, axis=1))
    return (
        "LabVIEW Measurement\t\nSeparator\tTab\n***End_of_Header***\n"
        + "".join(f"\t\n{head}{p}" for p in parts)
    ).encode()


def xlsx(sheets):
    """Dates are (serial,) and get a date format."""

    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{value}</t></is></c>'
        return f'<c s="1"><v>{value[0]}</v></c>' if isinstance(value, tuple) else f"<c><v>{value}</v></c>"

    listed = "".join(f'<sheet name="{name}" sheetId="{i}" r:id="r{i}"/>' for i, name in enumerate(sheets))
    links = "".join(
        f'<Relationship Id="r{i}" Type="x/worksheet" Target="worksheets/s{i}.xml"/>'
        for i in range(len(sheets))
    )
    schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    members = {
        "_rels/.rels": f'<Relationships><Relationship Id="w" Type="{schema}/officeDocument" Target="xl/workbook.xml"/></Relationships>',
        "xl/workbook.xml": f'<workbook xmlns:r="{schema}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
        "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>',
    }
    for i, rows in enumerate(sheets.values()):
        body = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        members[f"xl/worksheets/s{i}.xml"] = f"<worksheet><sheetData>{body}</sheetData></worksheet>"
    return zipped(members)


def las(version, wrap, curves, rows):
    return f"~V\nVERS. {version} :\nWRAP. {wrap} :\n~W\nNULL. -111.0 :\n~C\n{curves}\n~A\n{rows}\n".encode()


def witsml(*rows):
    data = "".join(f"<data>{row}</data>" for row in rows)
    return (
        '<?xml version="1.0"?><logs xmlns="http://www.witsml.org/schemas/1series"><log><name>Time</name>'
        "<nullValue>-1</nullValue><logData><mnemonicList>TIME,DBTM,RPMA</mnemonicList>"
        f"<unitList>unitless,ft,rpm</unitList>{data}</logData></log></logs>"
    ).encode()


RECORDS = np.rec.fromarrays([np.arange(500) / 1024, *SIGNAL], names="time_s,x,y,z")
VIBRATIONS = {
    "wav": written(lambda buffer: soundfile.write(buffer, SIGNAL.T, 1024, "FLOAT", format="WAV")),
    "rf64": written(lambda buffer: soundfile.write(buffer, SIGNAL.T, 1024, "PCM_24", format="RF64")),
    "flac": written(lambda buffer: soundfile.write(buffer, SIGNAL.T, 1024, "PCM_24", format="FLAC")),
    "tdms": written(tdms),
    "lvm": lvm(),
    "mat": written(lambda buffer: savemat(buffer, {"data": SIGNAL, "Fs": 1024, "rpm": 120})),
    "mat struct": written(lambda b: savemat(b, {"run": {**dict(zip("xyz", SIGNAL, strict=True)), "dt": 1 / 1024}}, do_compression=True)),
    "mat with times": written(lambda buffer: savemat(buffer, {"acc": np.c_[np.arange(500) / 1024, SIGNAL.T]})),
    "mat 7.3": b"MATLAB 7.3 MAT-file" + hdf5(lambda f: f.update(vib=SIGNAL, fs=[[1024.0]]), userblock_size=512)[19:],
    "hdf5": hdf5(lambda file: file.create_dataset("tool/raw", data=SIGNAL.T).attrs.create("sample_rate", 1024)),
    "hdf5 records": hdf5(lambda file: file.update(log=RECORDS)),
    "parquet": written(lambda buffer: pq.write_table(pa.table({n: RECORDS[n].copy() for n in RECORDS.dtype.names}), buffer)),
}  # fmt: skip
ROWS = [["Time (h)", "Pressure (bar)"], *([i, 200.5 + i] for i in range(40))]
GAUGES = {
    "gzip": gzip.compress(GAUGE.encode()),
    "bzip2": bz2.compress(GAUGE.encode()),
    "zip": zipped({"readme.txt": "Gauge 7, pulled on Monday", "gauge.csv": GAUGE}),
    "xlsx": xlsx({"Notes": [["Crew", "B"], ["Depth", 2500]], "Data": ROWS}),
    "xlsx of one column": xlsx({"Data": [[line] for line in GAUGE.splitlines()]}),
    "xlsx with dates": xlsx(
        {"Data": [["Date", "Pressure (bar)"], *([(46098 + i / 24,), p] for i, p in ROWS[1:])]}
    ),
    "las": las(2.0, "NO", "ETIM.H :\nG1.BAR : Quartz pressure", "\n".join(f"{i} {p}" for i, p in ROWS[1:])),
    "mat gauge": written(lambda b: savemat(b, {"time_h": np.arange(40), "p_bar": 200.5 + np.arange(40)})),
}
DRILLING = {
    "las 1.2": las(1.2, "NO", "DEPT.FT :\nRPM.RPM :", "1000 60\n1010 -111.0\n1020 120"),
    "las wrapped, upwards": las(2.0, "YES", "DEPT.F :\nGR.API :\nRPM.RPM :", "1020\n5 120\n1010\n5 -111\n1000\n5 60"),
    "las by time": las(2.0, "NO", "TIME. :\nDBTM.ft :\nRPM.rpm :", "\n".join(f"2026-03-17 10:00:0{i} {row}" for i, row in enumerate(["1000 60", "1010 -111", "1020 120"]))),
    "witsml": witsml("2026-03-17T10:00:00Z,1000,60", "2026-03-17T10:00:01Z,1010,-1", "2026-03-17T10:00:02Z,1020,120"),
}  # fmt: skip
FILES = VIBRATIONS | GAUGES | DRILLING


@pytest.mark.parametrize("name", VIBRATIONS)
def test_a_vibration_reads_the_same_from_any_format(read, name):
    reading = read(VIBRATIONS[name])
    assert (reading.summary.rows, reading.summary.questions, reading.data.sample_rate_hz) == (
        500,
        (),
        approx(1024),
    )
    assert np.abs(reading.data.read() - SIGNAL).max() < 1e-6


@pytest.mark.parametrize("name", GAUGES)
def test_a_gauge_reads_the_same_from_any_format(read, name):
    reading = read(GAUGES[name])
    assert (reading.summary.questions, reading.data.time) == ((), approx(3600.0 * np.arange(40)))
    assert reading.data.pressure == approx((200.5 + np.arange(40)) * 1e5)


@pytest.mark.parametrize("name", DRILLING)
def test_drilling_reads_the_same_from_any_format(read, name):
    curves = read(DRILLING[name]).data.curves
    assert curves.get("depth", curves.get("bit_depth")) == approx([304.8, 307.848, 310.896])
    assert curves["rpm"] == approx([1, np.nan, 2], nan_ok=True)


def test_parquet_keeps_the_zone_of_its_times(read):
    times = pa.array([0, 60], pa.timestamp("s", "Europe/Oslo"))
    gauge = read(
        written(lambda buffer: pq.write_table(pa.table({"at": times, "p_bar": [1.0, 2.0]}), buffer))
    ).data
    assert gauge.origin == datetime(1970, 1, 1, tzinfo=UTC)


def test_two_sheets_of_data_raise_a_question(read):
    workbook = xlsx({"Upper": ROWS, "Lower": ROWS[:11]})
    assert [(q.field, len(q.choices)) for q in read(workbook).summary.questions] == [("sheet", 2)]
    assert (read(workbook, sheet="lower").summary.rows, read(workbook, sheet=2).summary.questions) == (10, ())
    with pytest.raises(InputError, match="It has Upper, Lower"):
        read(workbook, sheet="Middle")


@pytest.mark.parametrize("name", [name for name in FILES if not name.startswith(("las", "lvm"))])
def test_a_file_cut_short_is_refused(read, name):
    with pytest.raises(InputError, match="cut short"):
        read(FILES[name][: len(FILES[name]) * 3 // 5])


@pytest.mark.parametrize("name", ["las", "lvm"])
def test_text_cut_short_is_read_as_far_as_it_goes_and_says_so(read, name):
    assert "cut short" in read(FILES[name][: -9 if name == "lvm" else -4]).summary.notes[0]


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_never_gives_a_traceback(read, name):
    content, random = FILES[name], np.random.default_rng(3)
    damaged = [content[:size] for size in (4, 13, 130)] + [content[:16] + random.bytes(600)]
    refused = 0
    for broken in damaged:
        try:
            read(broken)
        except InputError:
            refused += 1
    assert refused >= 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf\r\n", "empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(99), "picture.*CSV"),
        (b"%PDF-1.7", "PDF.*CSV"),
        (b"ID3\x04", "WAV"),
        (b'{"time": [1, 2]}', "JSON"),
        (b"<!DOCTYPE html><p>404", "web page"),
        (b'<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "c">]><logs>&b;</logs>', "entities"),
        (bytes(range(256)) * 9, "binary"),
        (b"Dear Anna,\nthe gauge is on its way.\n", "no table"),
        (b"Time (h),Pressure (bar)\n", "no table"),
        (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "Word"),
        (gzip.compress(gzip.compress(gzip.compress(GAUGE.encode()))), "archive within"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_content_counts_for_more_than_the_name(tmp_path):
    path = tmp_path / "gauge.xlsx"
    path.write_text(GAUGE)
    with open_reading(path) as reading:
        assert reading.summary.rows == 40
    path.write_text("Access denied")
    with (
        pytest.raises(InputError, match=r"ends in \.wav, but it holds text"),
        open_reading(path, name="log.wav"),
    ):
        pass


def test_links_from_an_hdf5_file_to_another_are_not_followed(read, tmp_path):
    (tmp_path / "other.h5").write_bytes(VIBRATIONS["hdf5"])
    with pytest.raises(InputError, match="no waveform"):
        read(hdf5(lambda file: file.update(raw=h5py.ExternalLink(tmp_path / "other.h5", "tool/raw"))))


@pytest.mark.parametrize(
    ("module", "limit"), [(read_module, "MAX_FILE_BYTES"), (packed, "MAX_UNPACKED_BYTES")]
)
@pytest.mark.parametrize("name", ["gzip", "zip"])
def test_a_file_past_a_limit_is_refused(read, monkeypatch, module, limit, name):
    monkeypatch.setattr(module, limit, 100)
    with pytest.raises(InputError, match="over the limit"):
        read(GAUGES[name])


def test_cancelling_is_not_blamed_on_the_file(tmp_path):
    def cancel(fraction, step):
        raise TimeoutError

    (tmp_path / "upload").write_bytes(GAUGES["gzip"])
    with pytest.raises(TimeoutError), open_reading(tmp_path / "upload", progress=cancel):
        pass


def test_rates_on_a_sheet_of_their_own_join_the_gauge(read):
    reading = read(xlsx({"Rates": [["Time (h)", "Rate (m3/d)"], [-3, 864], [2, 0]], "Gauge": ROWS}))
    assert (reading.summary.kind, reading.summary.questions) == ("gauge", ())
    assert (reading.data.rates.time, reading.data.rates.rate) == (approx([-10800, 7200]), approx([0.01, 0]))


def test_las_dates_and_clocks_may_be_packed_into_digits(read):
    rows = "235930 260317 100 20\n000000 260318 101 20\n000030 260318 102 20"
    drilling = read(
        las(2.0, "NO", "TIME.HHMMSS :\nDATE.D :\nDEPT.M :\nROP.M/HR :", rows), date_order="ymd"
    ).data
    assert (drilling.origin, drilling.curves["time"]) == (
        datetime(2026, 3, 17, 23, 59, 30),
        approx([0, 30, 60]),
    )


def test_a_signal_with_time_in_its_name_is_not_the_time(read):
    content = written(lambda buffer: savemat(buffer, {"DE_time": SIGNAL[0], "FE_time": SIGNAL[1]}))
    assert read(content, sample_rate=12000).data.read() == approx(SIGNAL[:2])


def test_one_array_of_times_serves_the_accelerometer_and_the_gyroscope_is_passed_over(read):
    arrays = {f"{group}/{axis}": RECORDS[axis] for group in ("gyro", "acc") for axis in "xyz"}
    reading = read(hdf5(lambda file: file.update(arrays, time=RECORDS["time_s"])))
    assert (reading.summary.questions, reading.data.sample_rate_hz) == ((), approx(1024))


def test_a_point_that_may_group_thousands_is_asked_about_only_in_a_text_cell(read):
    typed, true = (xlsx({"A": [ROWS[0], [0, value], [0.5, value]]}) for value in ("3.808", 3.808))
    assert [question.field for question in read(typed).summary.questions] == ["decimal_mark"]
    assert (read(true).summary.questions, read(true).data.pressure[0]) == ((), approx(3.808e5))
