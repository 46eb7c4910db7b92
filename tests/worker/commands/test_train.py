import json
import re
from dataclasses import replace

import numpy as np
import pytest
import soundfile

from ml.lithology.fitting import EFFORTS
from worker.commands import classify, train


def tone(hz, seed):
    noise = np.random.default_rng(seed).standard_normal(1000)
    return (noise + 3 * np.sin(2 * np.pi * hz * np.arange(1000) / 100)) / 10


@pytest.fixture
def labels(tmp_path, monkeypatch):
    monkeypatch.setitem(EFFORTS, "wellread", replace(EFFORTS["wellread"], showings=1200))
    lines = ["file,label,group"]
    for run in range(6):
        soundfile.write(tmp_path / f"soft{run}.wav", tone(10, run), 100)
        np.savetxt(tmp_path / f"hard{run}.csv", tone(35, run), header="accel_z", comments="")
        (tmp_path / f"hard{run}.toml").write_text('sample_rate = "100 Hz"')
        lines += [f"soft{run}.wav,soft,well {run}", f"hard{run}.csv,hard,well {run}"]
    (tmp_path / "labels.csv").write_text("\n".join(lines))
    return tmp_path / "labels.csv"


@pytest.fixture
def run(labels, capsys):
    def command(*more):
        arguments = ["lithology", "--labels", labels, "--out", labels.with_name("model"), *more, "--json"]
        status = train.main(list(map(str, arguments)))
        return status, json.loads(capsys.readouterr().out)

    return command


def test_a_trained_model_classifies_in_its_own_windows(run, tmp_path, capsys):
    status, result = run("--window", "2 s")
    assert (status, result["classes"], result["balanced_accuracy"]) == (0, ["hard", "soft"], 1)
    assert result["baseline"]["balanced_accuracy"] == 1 and "Whole groups" in result["method"]
    soundfile.write(tmp_path / "new.wav", tone(35, 99), 100)
    assert classify.main([str(tmp_path / "new.wav"), "--model", result["model"], "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert [(w["start_s"], w["label"]) for w in found["windows"]] == [(s, "hard") for s in (0, 2, 4, 6, 8)]
    assert found["notes"] == []


def test_a_person_sees_the_baseline_and_how_it_was_held_out(labels, capsys):
    assert train.main(["lithology", "--labels", str(labels), "--out", str(labels.with_name("model"))]) == 0
    printed = capsys.readouterr().out
    assert "baseline" in printed and "Whole groups were held out" in printed


@pytest.mark.parametrize(
    ("lost", "cause"),
    [
        ("soft2.wav", "soft2.wav cannot be opened"),
        ("hard1.toml", "hard1.csv: .*sample.rate"),
        ("labels.csv", "opened"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_and_no_model_is_written(run, tmp_path, lost, cause):
    (tmp_path / lost).unlink()
    status, result = run()
    assert status == 1 and re.search(cause, result["error"])
    assert not (tmp_path / "model").exists()


def test_a_mistaken_option_is_named_and_overwrites_nothing(run, labels):
    before = labels.read_bytes()
    assert "--window" in run("--window", "3")[1]["error"]
    assert "folder that exists" in run("--out", labels.with_name("absent") / "model")[1]["error"]
    assert "another name" in run("--out", labels)[1]["error"]
    assert labels.read_bytes() == before
