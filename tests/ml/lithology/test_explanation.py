import numpy as np
import pytest

from ml.errors import InputError
from ml.lithology.explanation import explain
from ml.lithology.heatmaps import Heatmaps


def test_the_evidence_for_gravel_lies_where_the_gravel_is(as_log, model, samples):
    half_and_half = as_log(samples[:, 10_000:])  # the gravel starts 3.5 s in
    maps = Heatmaps.from_bytes(explain(half_and_half, model, 3).to_bytes())
    gravel = maps.heat[maps.classes.index("fine gravel sandstone")]
    assert maps.heat.shape == (3, 64, 32)
    assert gravel.max() == pytest.approx(1)
    assert np.mean(gravel[:, maps.time_s > 3.5]) > 3 * np.mean(gravel[:, maps.time_s < 3.5])


@pytest.mark.parametrize("index", [-1, 8])
def test_a_window_outside_the_log_is_refused(as_log, model, samples, index):
    with pytest.raises(InputError, match="has 8 windows"):
        explain(as_log(samples), model, index)
