import pytest

from ml.errors import InputError
from ml.lithology.preprocessing import Preprocessing


def test_a_model_that_never_saw_one_axis_refuses_one():
    with pytest.raises(InputError, match="on one axis, and the model was trained on 3 axes"):
        Preprocessing(1000).adaptations(1000, 1)


def test_a_clock_that_runs_a_little_slow_needs_no_note():
    assert Preprocessing(333.3).adaptations(332, 3) == ()
