import numpy as np
import pytest

from ml.formats.reading import Vibration
from ml.vibration.survey import load_survey, save_survey


@pytest.fixture(scope="session")
def surveyed(tmp_path_factory):
    """`surveyed(samples, rate)` is their Survey. `reads` collects the length of each read of the log."""

    def survey(samples, rate=2000, reads=None, **settings):
        samples = np.atleast_2d(samples).astype(np.float32)
        samples.flags.writeable = False

        def read(start, stop):
            if reads is not None:
                reads.append(stop - start)
            return samples[:, start:stop]

        log = Vibration(rate, tuple("XYZ"[: len(samples)]), samples.shape[1], read)
        folder = tmp_path_factory.mktemp("survey")
        save_survey(log, folder, **settings)
        return load_survey(log, folder)

    return survey


@pytest.fixture(scope="session")
def noise():
    return lambda *shape, seed=0: np.random.default_rng(seed).standard_normal(shape)
