from dataclasses import replace

import numpy as np
from safetensors.numpy import load_file

from ml.learning.card import read_card
from ml.lithology.shipped import EFFORT, Recipe, rebuild


def test_a_rebuild_is_repeatable_and_is_scored_on_other_wells(tmp_path):
    recipe = Recipe(3, 1, 2, beds_per_well=3, effort=replace(EFFORT, most_epochs=1))
    paths = [tmp_path / "first", tmp_path / "second"]
    for path in paths:
        rebuild(path, recipe=recipe)
    np.testing.assert_equal(*map(load_file, paths))
    assert read_card(paths[0]).evaluations[0].confusion.support.sum() == 6


def test_the_shipped_model_is_ours_and_says_that_it_is_simulated(model):
    assert model.card.network == "wellread"
    assert model.card.simulated and all(evaluation.simulated for evaluation in model.card.evaluations)
    network, baseline = (evaluation.confusion.macro_recall for evaluation in model.card.evaluations[:2])
    assert network > max(baseline, 0.88)
