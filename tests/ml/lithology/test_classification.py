import numpy as np
import pytest
from scipy import signal

from ml.errors import InputError
from ml.lithology.classification import classify
from ml.lithology.rocks import Stretch
from ml.lithology.simulator import simulate
from ml.lithology.track import TRACK

TRUTH = ["mudstone"] * 4 + ["fine gravel sandstone"] * 4


def labels(track):
    return [window.label for window in track.windows]


def reasons(track):
    return [window.reason for window in track.windows]


def probabilities(track):
    return np.array([window.probabilities for window in track.windows])


def test_the_beds_of_an_unseen_well_are_named(as_log, model, samples):
    track = classify(as_log(samples), model)
    assert [(bed.start_s, bed.end_s, bed.label) for bed in track.beds()] == [
        (0, 4, "mudstone"),
        (4, 8, "fine gravel sandstone"),
    ]
    np.testing.assert_allclose(probabilities(track).sum(axis=1), 1, atol=1e-5)
    assert track.notes == ()
    assert TRACK.validate_json(TRACK.dump_json(track)) == track


@pytest.mark.parametrize("rate", [20_000, 20_000.7])
def test_where_slices_are_cut_changes_nothing(as_log, model, samples, rate):
    whole, *sliced = (classify(as_log(samples, rate), model, slice_samples=n) for n in (10**7, 1, 60_000))
    for track in sliced:
        assert labels(track) == labels(whole)
        np.testing.assert_allclose(probabilities(track), probabilities(whole), atol=1e-5)


@pytest.mark.parametrize(("gain", "offset"), [(1e-6, 0), (1, 9.81), (2e7, -1e8)])
def test_the_unit_and_the_offset_change_nothing(as_log, model, samples, gain, offset):
    expected = probabilities(classify(as_log(samples), model))
    found = probabilities(classify(as_log(samples * gain + offset), model))
    np.testing.assert_allclose(found, expected, atol=2e-3)


def test_a_faster_log_gets_the_same_names_and_is_told_how(as_log, model, samples):
    track = classify(as_log(signal.resample_poly(samples, 8, 5, axis=1), 32_000), model)
    assert labels(track) == TRUTH
    assert "32 kHz" in track.notes[0]


@pytest.mark.parametrize(
    ("axes", "value", "reason"),
    [(slice(None), 0, "dead sensor"), (1, 3.3, "dead sensor"), (2, np.nan, "missing data")],
)
def test_a_broken_stretch_gets_no_name_and_spoils_no_other(as_log, model, samples, axes, value, reason):
    samples[axes, 25_000:31_000] = value
    track = classify(as_log(samples), model)
    assert labels(track) == [TRUTH[0], "unknown", *TRUTH[2:]]
    assert track.windows[1].reason == reason
    assert np.isfinite(probabilities(track)).all()


def test_an_axis_that_never_works_is_left_out(as_log, model, samples):
    samples[2] = 0
    track = classify(as_log(samples), model)
    assert labels(track) == labels(classify(as_log(samples[:2]), model)) == TRUTH
    assert "Axis Z is dead" in track.notes[0]


def test_a_dead_converter_that_flips_its_last_bit_is_not_gravel(as_log, model):
    track = classify(as_log(np.random.default_rng(0).random((3, 60_000)) < 0.002), model)
    assert reasons(track) == ["dead sensor"] * 3
    assert "dead" in track.notes[0]


@pytest.mark.parametrize("seed", range(3))
def test_time_off_bottom_gets_no_name(as_log, model, seed):
    section = [Stretch("mudstone", 2), Stretch(None, 3), Stretch("fine sandstone", 2)]
    well = simulate(section, np.random.default_rng(seed))
    assert reasons(classify(well.log, model)) == [None] * 2 + ["off bottom"] * 3 + [None] * 2
    assert labels(classify(as_log(well.samples[:, 40_000:100_000]), model)) == ["unknown"] * 3


def test_a_stretch_far_quieter_than_the_drilling_gets_no_name(as_log, model, samples):
    samples[:, :40_000] /= 100
    assert reasons(classify(as_log(samples), model)) == ["off bottom"] * 2 + [None] * 6


def test_white_noise_gets_no_name(as_log, model):
    noise = np.random.default_rng(0).standard_normal(100_000)
    assert labels(classify(as_log(noise), model)) == ["unknown"] * 5


@pytest.mark.parametrize(
    ("count", "rate", "message"),
    [(9000, 333, "333 Hz, too low.*20 kHz"), (9000, 20_000, "lasts 0.45 s"), (9000, None, "sample rate")],
)
def test_a_log_that_cannot_serve_is_told_why(as_log, model, samples, count, rate, message):
    with pytest.raises(InputError, match=message):
        classify(as_log(samples[:, :count], rate), model)


def test_a_siren_is_unlike_any_rock(as_log, model, samples):
    time = np.arange(60_000) / 20_000
    samples[:, :60_000] += (
        50 * samples.std() * np.sin(2 * np.pi * (6000 * time + 80 * np.sin(2 * np.pi * 5 * time)))
    )
    assert reasons(classify(as_log(samples), model)) == ["unlike the training data"] * 3 + [None] * 5
