from dataclasses import asdict

import numpy as np

from ml.learning.card import read_card
from ml.learning.training import Settings
from ml.welltest.network import SHIPPED, load_network
from ml.welltest.shipped import RECIPE, Recipe, evaluate, examples, rebuild


def test_a_rebuild_is_seeded_and_loads(tmp_path):
    recipe, paths = Recipe(64, 32, Settings(1, 32, 1e-3)), [tmp_path / "one", tmp_path / "other"]
    cards = [rebuild(path, recipe=recipe) for path in paths]
    assert [evaluation.title for evaluation in cards[0].evaluations] == ["Well", "Reservoir", "Boundary"]
    one, other = (load_network(path).heads["well"].weight.detach() for path in paths)
    assert np.array_equal(one, other)


def test_the_shipped_weights_come_from_the_recipe_and_still_suit_the_encoding():
    assert read_card(SHIPPED).recipe == asdict(RECIPE)
    for evaluation in evaluate(load_network(SHIPPED), *examples(400, seed=99)):
        assert evaluation.confusion.accuracy > 0.8  # always naming the plain part scores about 0.7
