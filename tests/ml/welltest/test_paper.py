import json

import numpy as np
import pytest
import torch

from ml.learning.model_file import count_weights
from ml.welltest.paper_curves import paper_curves
from ml.welltest.paper_networks import paper_cnn, paper_fcnn
from worker.commands.reproduce import main


@pytest.mark.parametrize(
    ("build", "weights"), [(paper_cnn, [418, 1664, 73856, 645]), (paper_fcnn, [75795, 780])]
)
def test_each_layer_has_the_weights_in_the_papers_tables(build, weights):
    network = build()
    assert [count for layer in network if (count := count_weights(layer))] == weights
    assert network(torch.zeros(3, 2, 244)).shape == (3, 5)


def test_uniform_reservoirs_end_on_the_plateau_of_table_ones_permeabilities():
    curves, labels = paper_curves(100, seed=1)
    assert np.isfinite(curves).all() and np.bincount(labels).tolist() == [20] * 5
    # q mu / (4 pi k h) is 1.021 MPa at 1 mD.
    permeability_md = 1.021 / 10 ** curves[labels < 2, 1, -1]
    assert 0.1 < permeability_md.min() < 10 and 40 < permeability_md.max() < 50.1


def test_a_short_reproduction_learns_and_prints_a_line_per_network(capsys):
    assert main(["welltest", "--samples", "400", "--epochs", "8", "--json"]) == 0
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(line["network"], line["weights"]) for line in lines] == [
        ("paper-cnn", 76583),
        ("paper-fcnn", 76575),
    ]
    assert all(line["accuracy"] > 0.3 for line in lines)  # chance is 0.2
