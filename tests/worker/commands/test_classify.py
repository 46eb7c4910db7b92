import json

import numpy as np
import pytest

from ml.lithology.demo import wav
from ml.lithology.rocks import ROCKS, Stretch
from ml.lithology.simulator import simulate
from worker.commands.classify import main


@pytest.fixture(scope="module")
def gravel():
    return simulate([Stretch("fine gravel sandstone", 2.5)], np.random.default_rng(1)).samples


@pytest.fixture
def log(tmp_path, gravel):
    path = tmp_path / "gravel.wav"
    path.write_bytes(wav(gravel))
    return path


@pytest.fixture
def run(capsys):
    def classify(*arguments):
        status = main([*map(str, arguments), "--json"])
        return status, [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return classify


def test_each_whole_window_gets_a_label_and_probabilities(run, log):
    status, [result] = run(log)
    assert (status, result["file"]) == (0, str(log))
    assert [(w["start_s"], w["label"]) for w in result["windows"]] == [
        (0, "fine gravel sandstone"),
        (1, "fine gravel sandstone"),
    ]
    assert set(result["windows"][0]["probabilities"]) == set(ROCKS)
    assert "only simulated rock" in result["notes"][0]


def test_a_csv_in_other_units_gives_the_same_answer(run, log, gravel):
    table = log.with_name("table.csv")
    rows = np.column_stack([np.arange(gravel.shape[1]) / 20_000, gravel.T])
    np.savetxt(table, rows, "%.5f", ",", header="time (s),x (g),y (g),z (g)", comments="")
    _, (from_wav, from_csv) = run(log, table)
    for one, other in zip(from_wav["windows"], from_csv["windows"], strict=True):
        assert one["probabilities"] == pytest.approx(other["probabilities"], abs=0.01)


def test_a_person_sees_the_beds_and_the_caveat(log, capsys):
    assert main([str(log)]) == 0
    printed = capsys.readouterr().out
    assert "fine gravel sandstone" in printed and "only simulated rock" in printed


def test_a_bad_file_does_not_stop_the_next(run, log):
    status, (absent, good) = run(log.with_name("absent.wav"), log)
    assert status == 1 and set(absent) == {"file", "error"} and good["windows"]


def test_a_model_that_is_not_one_is_named(run, log):
    status, [result] = run(log, "--model", log)
    assert status == 1 and "not a Wellread model" in result["error"]


def test_a_real_one_channel_log_is_adapted_and_is_unlike_simulated_rock(run, shared_data):
    _, [result] = run(shared_data / "files" / "drilling_field_a.wav")
    assert [window["reason"] for window in result["windows"]] == ["unlike the training data"] * 3
    assert "32 kHz" in result["notes"][1] and "one axis" in result["notes"][2]


def test_a_silent_file_names_no_rock(run, shared_data):
    status, [result] = run(shared_data / "files" / "nuendo_3ch_24bit_silent.wav")
    assert status == 0
    assert [(w["label"], w["reason"]) for w in result["windows"]] == [("unknown", "dead sensor")]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("esp32_mpu6050_333hz.csv", "too low"),
        ("st_mems_studio_blower.csv", "sample rate"),
        ("metrolog_gauge.txt", "not vibration"),
    ],
)
def test_a_real_file_that_cannot_serve_is_told_why(run, shared_data, name, cause):
    status, [result] = run(shared_data / "files" / name)
    assert status == 1 and cause in result["error"]
