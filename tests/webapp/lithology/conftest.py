import json
import re

import numpy as np
import pytest

from ml.lithology.demo import wav
from ml.lithology.rocks import Stretch
from ml.lithology.simulator import simulate


@pytest.fixture(scope="session")
def drilling():
    """A WAV file: 3 s of fine gravel sandstone, then 1 s off bottom."""
    section = [Stretch("fine gravel sandstone", 3), Stretch(None, 1)]
    return wav(simulate(section, np.random.default_rng(1)).samples)


@pytest.fixture
def demo(project):
    project.is_demo = True
    project.save()


@pytest.fixture
def figures():
    """`figures(response)` gives the page's Plotly figures by their ids."""
    pattern = r'class="plot" id="(\w+)".*?<script type="application/json">(.*?)</script>'
    return lambda page: {name: json.loads(text) for name, text in re.findall(pattern, page.text, re.DOTALL)}
