import csv
import io
from dataclasses import replace

import lasio
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from ml.formats.units import unit
from ml.lithology import export
from ml.lithology.column import beds, cells, on_bottom
from ml.lithology.depth import DepthTie
from ml.lithology.labelling import Span
from ml.lithology.track import Track, Window

WINDOWS = {
    "s": Window("sand", (0.9, 0.1)),
    "c": Window("clay", (0.02, 0.98)),
    "-": Window("unknown", (0.5, 0.5), "dead sensor"),
}
# A centimetre a second, but off bottom from 60 to 70 s.
TIE = DepthTie(
    *np.array([[0.0, 70], [60, 130], [100, 100.6], [100.6, 101.2]]),
    known_s=(0, 130),
    curves={"weight_on_bit": np.array([100e3, 200e3])},
)


def track(letters):
    return Track(("sand", "clay"), 1.0, tuple(WINDOWS[letter] for letter in letters))


def tops(letters, thinnest, tie=TIE):
    return [(round(b.top, 3), b.reason or b.label) for b in beds(cells(track(letters), tie, thinnest))]


def test_off_bottom_windows_have_no_name_and_do_not_break_a_bed():
    letters = "s" * 60 + "c" * 10 + "s" * 30 + "c" * 30
    assert tops(letters, 0) == [(100, "sand"), (100.9, "clay")]
    reasons = [window.reason for window in on_bottom(track(letters + "cc"), TIE).windows]
    assert reasons == [None] * 60 + ["off bottom"] * 10 + [None] * 62


def test_a_bed_thinner_than_asked_is_smoothed_away():
    letters = "s" * 20 + "c" * 10 + "s" * 70 + "c" * 30
    assert tops(letters, 0.03) == [(100, "sand"), (100.2, "clay"), (100.3, "sand"), (100.9, "clay")]
    assert tops(letters, 0.3) == [(100, "sand"), (100.9, "clay")]


def test_a_dead_stretch_stays_unknown():
    assert tops("s" * 20 + "-" * 10 + "s" * 100, 0.3) == [
        (100, "sand"),
        (100.2, "dead sensor"),
        (100.3, "sand"),
    ]


def test_no_rock_is_named_across_a_gap_in_the_depths():
    tie = replace(TIE, top=np.array([100, 105]), base=np.array([100.6, 105.6]))
    found = beds(cells(track("s" * 130), tie, 3))
    assert [(bed.top, bed.base, bed.confidence) for bed in found] == [
        approx((100, 100.6, 0.9)),
        approx((105, 105.6, 0.9)),
    ]


@given(st.text("sc-", min_size=130, max_size=130), st.sampled_from([0, 0.03, 0.3]), st.floats(0, 0.99))
def test_beds_cover_the_hole_without_overlap(letters, thinnest, late_s):
    found = beds(cells(track(letters), replace(TIE, start_s=np.array([0, 70 + late_s])), thinnest))
    assert [bed.base for bed in found[:-1]] == [bed.top for bed in found[1:]]
    assert (found[0].top, found[-1].base) == approx((100, 101.2))


@pytest.fixture(scope="module")
def log():
    return export.DepthLog(
        well="A-1",
        source="run.wav",
        model="Ordos 1",
        caution="",
        classes=("sand", "clay"),
        cells=cells(track("s" * 30 + "-" * 10 + "c" * 90), TIE, 0.3),
        labels=[Span(90, 100.25, "coal")],
        tie=TIE,
        depth_unit=unit("m", "length"),
        units={"rop": unit("m/h", "speed"), "weight_on_bit": unit("kN", "force")},
    )


def read_back(content, folder):
    (folder / "out.las").write_bytes(content)
    return lasio.read(folder / "out.las")


def table(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_lasio_reads_the_curves_back(log, tmp_path):
    las = read_back(export.las(log), tmp_path)
    assert (las.version.VERS.value, las.well.STEP.value, las.index_unit) == (2.0, 0.1, "M")
    assert las.index == approx(np.linspace(100, 101.2, 13))
    names = [las.params[f"LITH{code:.0f}"].value for code in las["LITH"]]
    assert names == ["sand"] * 3 + ["unknown"] + ["clay"] * 9
    assert las["CONF"][2:5] == approx([0.9, np.nan, 0.98], nan_ok=True)
    assert las["LABEL"][2:4] == approx([3, np.nan], nan_ok=True) and las.params.LITH3.value == "coal"
    assert las["ROP"] == approx([36] * 13) and las["WOB"][5:8] == approx([100, 150, 200])


def test_field_units_are_exported_in_feet(log, tmp_path):
    las = read_back(export.las(replace(log, depth_unit=unit("ft", "length"))), tmp_path)
    assert (las.index_unit, las.well.STRT.value, las.well.STOP.value) == ("FT", 328.2, 332.0)


def test_the_csv_files_hold_names_and_every_row_carries_a_caution(log):
    preview = replace(log, caution="PREVIEW")
    rows, found = table(export.samples_csv(preview)), table(export.tops_csv(preview))
    assert [rows[3][head] for head in ("Depth (m)", "Lithology", "Why unknown", "Confidence")] == [
        "100.3000",
        "unknown",
        "dead sensor",
        "",
    ]
    assert [(row["Top (m)"], row["Lithology"]) for row in found][::2] == [
        ("100.0000", "sand"),
        ("100.4000", "clay"),
    ]
    assert {row["Caution"] for row in rows + found} == {"PREVIEW"}


@pytest.mark.parametrize(
    "text", ["=1+1", "@SUM(A1)", "15/9-F-15: ST2", "a\n~A\n1 2", "Песчаник grå", 'x,"y"', "# a..b .M"]
)
def test_users_text_stays_text(log, text, tmp_path):
    odd = replace(log, well=text, source=text, model=text, labels=[Span(0, 200, text)])
    las = read_back(export.las(odd), tmp_path)
    written = text.replace(":", ";").replace("\n", " ")
    assert [las.well.WELL.value, las.params.LOG.value, las.params.LITH3.value] == [written] * 3
    assert las.data.shape == (13, 8)
    row = table(export.samples_csv(odd))[0]
    assert row["Label"] == row["Model"] == ("'" + text if text[0] in "=@" else text)
