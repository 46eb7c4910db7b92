from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.lithology.smoothing import CHANGE_COST, DOUBT, smooth


def test_two_certain_windows_do_not_make_a_bed_but_three_do():
    raw = [0, 0, 0, 1, 1, 0, 0, 0, 2, 2, 2, 0, 0, 0]
    assert smooth(np.eye(3)[raw]).tolist() == [0] * 8 + [2] * 3 + [0] * 3


@given(seed=st.integers(0, 10_000), windows=st.integers(1, 6))
def test_no_other_sequence_scores_higher(seed, windows):
    probabilities = np.random.default_rng(seed).dirichlet([0.2] * 3, windows)

    def score(labels):
        evidence = np.log(np.maximum(probabilities[range(windows), labels], DOUBT)).sum()
        return evidence - CHANGE_COST * np.count_nonzero(np.diff(labels))

    assert score(smooth(probabilities)) == pytest.approx(max(map(score, product(range(3), repeat=windows))))
