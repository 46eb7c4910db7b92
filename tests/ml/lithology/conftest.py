import numpy as np
import pytest

from ml.formats.reading import Vibration
from ml.learning.card import shipped_path
from ml.lithology.model import load
from ml.lithology.rocks import Stretch
from ml.lithology.simulator import simulate


@pytest.fixture(scope="session")
def as_log():
    def make(samples, rate=20_000):
        samples = np.atleast_2d(samples).astype(np.float32)
        samples.flags.writeable = False
        return Vibration(rate, tuple("XYZ"[: len(samples)]), samples.shape[1], lambda a, b: samples[:, a:b])

    return make


@pytest.fixture(scope="session")
def model():
    return load(shipped_path("lithology"))


@pytest.fixture(scope="session")
def drilled():
    section = [Stretch("mudstone", 4), Stretch("fine gravel sandstone", 4)]
    return simulate(section, np.random.default_rng(7)).samples


@pytest.fixture
def samples(drilled):
    """Four seconds of mudstone, then four of fine gravel sandstone."""
    return drilled.copy()
