import numpy as np
import pytest
from scipy import special

from ml.learning.calibration import calibration_error, fit_temperature


def test_the_temperature_undoes_scores_that_are_three_times_too_bold():
    rng = np.random.default_rng(0)
    honest = rng.normal(0, 1.5, (6000, 3))
    truth = (honest + rng.gumbel(size=honest.shape)).argmax(axis=1)  # a draw from their softmax
    assert fit_temperature(3 * honest, truth) == pytest.approx(3, rel=0.06)
    assert calibration_error(special.softmax(honest, axis=1), truth) < 0.03
    assert calibration_error(special.softmax(3 * honest, axis=1), truth) > 0.15


def test_three_right_answers_a_class_give_laplaces_four_in_five():
    truth = np.array([0, 1] * 3)
    scores = 4 * np.eye(2)[truth]
    assert special.softmax(scores[0] / fit_temperature(scores, truth))[0] == pytest.approx(0.8, abs=1e-3)
