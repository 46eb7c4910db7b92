"""Channels, rates and uneven times in a vibration log."""

import numpy as np
import pytest
from pytest import approx

from ml.errors import InputError
from ml.formats import resampling
from ml.formats.sources import delimited

NOISE = np.random.default_rng(4).normal(0, 1, 1500).round(4)


@pytest.fixture(autouse=True, params=[False, True], ids=["whole", "in pieces"])
def pieces(request, monkeypatch):
    if request.param:
        monkeypatch.setattr(delimited, "BLOCK", 6000)
        monkeypatch.setattr(resampling, "PIECE", 400)


def log(time, values, header="time_s,acc"):
    return f"{header}\n" + "".join(f"{t},{value}\n" for t, value in zip(time, values, strict=True))


def test_a_gap_is_left_empty_and_the_samples_around_it_are_untouched(read):
    kept = np.r_[0:700, 900:1500]
    reading = read(log(kept / 500, NOISE[kept]))
    signal = reading.data.read()[0]
    assert (reading.data.sample_rate_hz, np.isnan(signal).sum()) == (approx(500), 200)
    assert signal[kept] == approx(NOISE[kept])
    assert "Gaps" in reading.summary.notes[-1]


def test_jitter_does_not_move_a_tone(read):
    time = np.cumsum(np.random.default_rng(5).choice([1, 2, 2, 2, 6], 1500)) / 1000
    vibration = read(log(time, np.sin(2 * np.pi * 10 * time))).data
    assert vibration.sample_rate_hz == approx(1499 / np.ptp(time))
    even = time[0] + np.arange(vibration.samples) / vibration.sample_rate_hz
    assert np.abs(vibration.read()[0] - np.sin(2 * np.pi * 10 * even)).max() < 0.05


def test_times_rounded_more_coarsely_than_the_step_leave_the_samples_alone(read):
    vibration = read(log(np.round(np.arange(1500) / 3200, 3), NOISE)).data
    assert (vibration.sample_rate_hz, vibration.read()[0]) == (approx(3200, rel=2e-3), approx(NOISE))


def test_repeated_and_swapped_rows_are_mended(read):
    order = np.r_[0:100, 99, 101, 100, 102:1500]
    reading = read(log(order / 500, NOISE[order]))
    assert (reading.summary.rows, reading.summary.left_out[0].rows) == (1501, 1)
    assert reading.data.read()[0] == approx(NOISE)


def test_a_clock_that_starts_again_is_refused_unless_the_rate_is_given(read):
    text = log(np.arange(1500) % 750 / 500, NOISE)
    with pytest.raises(InputError, match="starts again"):
        read(text)
    assert read(text, sample_rate=500).data.read()[0] == approx(NOISE)


def test_a_log_with_no_times_asks_for_its_rate(read):
    text = "".join(f"{value}\n" for value in NOISE)
    assert ([q.field for q in read(text).summary.questions], read(text).data.sample_rate_hz) == (
        ["sample_rate"],
        None,
    )
    assert read(text, sample_rate="1.5 kHz").summary.duration_h == approx(1 / 3600)


def test_many_channels_raise_a_question_that_names_or_numbers_answer(read):
    text = "time_s,ai0,ai1,ai2,ai3\n" + "".join(
        f"{i / 500},{x},{2 * x},{3 * x},{4 * x}\n" for i, x in enumerate(NOISE)
    )
    (question,) = read(text).summary.questions
    assert (question.field, question.multiple, len(question.choices)) == ("channels", True, 4)
    assert read(text, channels=["AI3", 2]).data.read() == approx(np.array([4 * NOISE, NOISE]))


@pytest.mark.parametrize(("scale", "expected"), [(1, np.nan), (1000, -999)])
def test_minus_999_is_null_among_small_values_and_a_reading_among_counts(read, scale, expected):
    values = np.where(np.arange(1500) == 7, -999, NOISE * scale)
    signal = read(log(values, NOISE, "x,y"), sample_rate=500).data.read()
    assert signal[:, 7] == approx([expected, NOISE[7]], nan_ok=True)


@pytest.mark.parametrize(("header", "answers"), [("time_s", {}), ("sample", {"sample_rate": 500})])
def test_a_depth_column_comes_along_thinned(read, header, answers):
    rows = "".join(f"{5 + i / 500},{x},{1000 + i / 500}\n" for i, x in enumerate(NOISE))
    curves = read(f"{header},acc,Bit depth (ft)\n{rows}", **answers).data.depth.curves
    assert 30 <= len(curves["time"]) < 40
    assert curves["bit_depth"] == approx((1000 + curves["time"]) * 0.3048)


def test_with_no_times_a_null_keeps_its_place_and_a_repeated_header_does_not(read):
    rows = [f"{x},{x}\n" for x in NOISE]
    signal = read(
        "".join(["x,y\n", *rows[:5], "NaN,NaN\n", "x,y\n", *rows[6:]]), sample_rate=500
    ).data.read()[0]
    assert signal == approx(np.r_[NOISE[:5], np.nan, NOISE[6:]], nan_ok=True)


def test_one_column_with_decimal_commas_is_not_two(read):
    assert read("".join(f"{x:.4f}\n".replace(".", ",") for x in NOISE)).data.read() == approx(NOISE[None])
