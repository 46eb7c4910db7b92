from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy import signal

from ml.errors import InputError
from ml.formats.reading import Vibration
from ml.lithology.classification import classify
from ml.lithology.dataset import collect
from ml.lithology.examples import Example, Options
from ml.lithology.explanation import explain
from ml.lithology.fitting import EFFORTS
from ml.lithology.model import load
from ml.lithology.preprocessing import Preprocessing
from ml.lithology.training import train_model

RATE = 400
TONES_HZ = {"low": 40, "high": 130, "quiet": None}
QUICK = replace(EFFORTS["wellread"], showings=2500, most_windows=450)
HALF_SECOND = Options(window_s=0.5)


@pytest.fixture(scope="module")
def record(as_log):
    def make(label, seed, seconds=4, rate=RATE, axes=2, gain=1):
        noise = np.random.default_rng(seed).standard_normal((axes, seconds * rate)) * (rate / RATE) ** 0.5
        hz = TONES_HZ.get(label)
        tone = 3 * np.sin(2 * np.pi * hz * np.arange(seconds * rate) / rate) if hz else 0
        return as_log(gain * (noise + tone), rate)

    return make


@pytest.fixture(scope="module")
def examples(record):
    labels = list(TONES_HZ) * 10
    return [Example(record(label, run), 0, 4, label, f"run {run}") for run, label in enumerate(labels)]


@pytest.fixture(scope="module")
def trained(examples, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "tones"
    train_model(examples, HALF_SECOND, path, effort=QUICK)
    return load(path)


def labels(log, model):
    return {window.label for window in classify(log, model).windows}


@pytest.mark.parametrize("label", TONES_HZ)
@pytest.mark.parametrize("change", [{}, {"rate": 1000}, {"gain": 32_768}])
def test_a_new_recording_is_named_at_a_faster_rate_and_on_another_scale(trained, record, label, change):
    assert labels(record(label, 99, **change), trained) == {label}


def test_a_log_on_another_scale_is_told_that_its_loudness_is_not_used(trained, record):
    assert classify(record("low", 99), trained).notes == ()
    for log in (record("low", 99, gain=1000), replace(record("low", 99), unit="m/s2")):
        assert "loudness is not used" in classify(log, trained).notes[0]


def test_each_score_has_the_baseline_beside_it_and_says_how_it_was_held_out(trained):
    evaluations = trained.card.evaluations
    assert ["baseline" in each.title for each in evaluations] == [False, True] * 2
    assert [each.confusion.support.tolist() for each in evaluations] == [[8] * 3] * 2 + [[16] * 3] * 2
    assert all(each.confusion.accuracy > 0.9 and "Whole groups" in each.method for each in evaluations)
    assert not trained.card.simulated


def test_knocks_and_rumble_are_unlike_the_training_data(trained, as_log):
    noise = np.random.default_rng(0).standard_normal((2, 4 * RATE))
    knocks = noise * np.where(np.arange(4 * RATE) % 50 < 10, 30, 1)
    for samples in (knocks, signal.lfilter([1], [1, -1.8, 0.81], noise)):
        reasons = {window.reason for window in classify(as_log(samples, RATE), trained).windows}
        assert reasons == {"unlike the training data"}


def test_grad_cam_finds_the_tone(trained, record):
    maps = explain(record("high", 99), trained, 1)
    assert maps.frequency_hz[maps.of("high").mean(axis=1).argmax()] == pytest.approx(130, abs=25)
    assert 0.5 < maps.time_s[0] < maps.time_s[-1] < 1


@pytest.mark.parametrize(
    ("change", "cause"), [({"rate": 200}, "200 Hz, too low"), ({"axes": 3}, "on 2 axes")]
)
def test_a_log_that_cannot_serve_the_model_is_told_so(trained, record, change, cause):
    with pytest.raises(InputError, match=cause):
        classify(record("low", 99, **change), trained)


def test_hiss_that_is_a_class_is_not_taken_for_time_off_bottom(record, tmp_path):
    kinds = {"loud": 30, "soft": 1}
    examples = [
        Example(record("", 0, 6, 20_000, 1, gain), 0, 6, name, "well") for name, gain in kinds.items()
    ]
    train_model(examples, Options(), tmp_path / "model", effort=replace(QUICK, showings=1200))
    for name, gain in kinds.items():
        assert labels(record("", 1, 3, 20_000, 1, gain), load(tmp_path / "model")) == {name}


@pytest.mark.parametrize("network", ["wellread", "paper-cnn"])
def test_the_same_seed_gives_the_same_model_with_either_network(examples, record, tmp_path, network):
    effort = replace(QUICK, most_windows=30, most_epochs=1)
    for name in "ab":
        train_model(examples, replace(HALF_SECOND, network=network), tmp_path / name, effort=effort)
    first, second = load(tmp_path / "a"), load(tmp_path / "b")
    torch.testing.assert_close(first.learned.state_dict(), second.learned.state_dict(), rtol=0, atol=0)
    assert len(classify(record("low", 99), first).windows) == 8
    assert explain(record("low", 99), first, 0).heat.shape[0] == 3


def test_a_year_of_log_is_sampled_from_end_to_end_in_short_reads():
    year_s, reads = 365 * 86_400, []

    def read(start, stop):
        reads.append((start, stop))
        return np.random.default_rng(start).standard_normal((1, stop - start), np.float32)

    log = Vibration(RATE, ("Z",), year_s * RATE, read)
    halves = [Example(log, 0, year_s / 2, "a", "well"), Example(log, year_s / 2, year_s, "b", "well")]
    data = collect(halves, Preprocessing(RATE), "wellread", most_windows=100)
    assert np.bincount(data.places.label).tolist() == [50, 50]
    assert np.diff(reads).max() <= 2 * RATE and (reads[0][0], reads[-1][1]) == (0, log.samples)


def test_short_stretches_are_joined_and_broken_windows_left_out(as_log):
    samples = np.random.default_rng(0).standard_normal((1, 20 * RATE))
    samples[0, 3 * RATE + 5] = np.nan
    log = as_log(samples, RATE)
    tenths = [Example(log, n / 10, (n + 1) / 10, "ab"[n // 100], "well") for n in range(200)]
    places = collect(tenths, Preprocessing(RATE), "wellread", most_windows=1000).places
    assert places.start_s[places.scored].tolist() == [second for second in range(20) if second != 3]
    assert not ((places.start_s > 9) & (places.start_s < 10)).any()


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        (lambda each: None, HALF_SECOND, "Nothing is labelled"),
        (lambda each: replace(each, label="shale"), HALF_SECOND, 'Every label is "shale"'),
        (lambda each: replace(each, label=each.label.replace("low", "Unknown")), HALF_SECOND, "Rename"),
        (
            lambda each: replace(each, end_s=0.4) if each.label == "low" else each,
            HALF_SECOND,
            'little of "low"',
        ),
        (lambda each: each, Options(window_s=60), "too little"),
        (lambda each: each, Options(window_s=0.1), "Choose one from 0.161 s"),
        (lambda each: each, Options(window_s=float("nan")), "does not suit"),
    ],
)
def test_what_cannot_be_learned_is_told_why(examples, tmp_path, change, options, cause):
    with pytest.raises(InputError, match=cause):
        train_model(list(filter(None, map(change, examples))), options, tmp_path / "model")
    assert not list(tmp_path.iterdir())
