import numpy as np
import pytest
from scipy import signal, stats

from ml.lithology.rocks import ROCKS, Stretch, draw_bed
from ml.lithology.simulator import simulate

GRAVEL, SANDSTONE, MUDSTONE = range(3)


@pytest.fixture(scope="module")
def cutting():
    """The high band of each rock, as (wells, rocks, axes, samples)."""
    section = [Stretch(name, 1) for name in ROCKS]
    wells = np.stack([simulate(section, np.random.default_rng(seed)).samples for seed in range(15)])
    high = signal.sosfilt(signal.butter(4, 400, "highpass", fs=20_000, output="sos"), wells)
    return high.reshape(15, 3, 3, 20_000).swapaxes(1, 2)


def test_stronger_rock_shakes_the_string_more(cutting):
    level = np.log(cutting[:, :, 0].std(axis=-1)).mean(axis=0)
    assert level[GRAVEL] > level[SANDSTONE] > level[MUDSTONE]


def test_gravel_gives_sideways_impacts(cutting):
    kurtosis = np.median(stats.kurtosis(cutting, axis=-1), axis=0)
    assert kurtosis[GRAVEL, 0] > 2 * max(kurtosis[SANDSTONE, 0], kurtosis[MUDSTONE, 0])
    assert kurtosis[GRAVEL, 0] > kurtosis[GRAVEL, 2]


def test_fine_grains_move_the_energy_upward(cutting):
    hz, power = signal.welch(cutting[:, :, 2], 20_000)
    centre = (power @ hz / power.sum(axis=-1)).mean(axis=0)
    assert centre[MUDSTONE] > centre[SANDSTONE]


def test_sandstone_and_mudstone_overlap():
    rng = np.random.default_rng(0)
    sand, mud = (
        [draw_bed(name, rng).grain_mm for _ in range(500)] for name in ("fine sandstone", "mudstone")
    )
    assert np.median(sand) > 2 * np.median(mud)
    assert np.quantile(sand, 0.02) < np.quantile(mud, 0.98)


def test_a_window_across_a_boundary_belongs_to_no_stretch():
    mud, idle = Stretch("mudstone", 1.5), Stretch(None, 1.7)
    assert simulate([mud, idle], np.random.default_rng(0)).stretches(1) == [mud, None, idle]
