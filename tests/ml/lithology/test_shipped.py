import numpy as np
import torch
from safetensors.numpy import load_file

from ml.learning.card import read_card
from ml.learning.model_file import count_weights
from ml.learning.training import Settings, seeded
from ml.lithology.augmentation import crop, keep_axes
from ml.lithology.network import PaperCNN
from ml.lithology.shipped import Recipe, rebuild


def test_the_network_has_the_weights_of_the_papers_table():
    layers = [layer for layer in PaperCNN(3).modules() if list(layer.parameters(recurse=False))]
    assert [count_weights(layer) for layer in layers] == [864, 64, 4624, 32, 1160, 16, 72, 27]


def test_the_residual_link_carries_the_image_past_the_last_convolution():
    with seeded(0):
        network, image = PaperCNN(3).eval(), torch.randn(1, 3, 156, 156)
    torch.nn.init.zeros_(network.second[0].weight)
    assert not torch.allclose(network(image), network(2 * image))


def test_a_crop_never_flips_time_or_frequency():
    ramp = torch.arange(156.0 * 156).view(1, 1, 156, 156)
    with seeded(0):
        crops = torch.cat([crop(ramp) for _ in range(20)])
    assert (crops.diff(dim=2) >= 0).all() and (crops.diff(dim=3) >= 0).all()
    assert (crops != ramp).any()


def test_one_kept_axis_fills_every_channel():
    with seeded(0):
        one, three = keep_axes(torch.randn(2, 3, 8, 8), torch.tensor([1, 3]))
    assert torch.equal(one[0], one[1]) and torch.equal(one[0], one[2])
    assert not torch.equal(three[0], three[1])


def test_a_rebuild_is_repeatable_and_is_scored_on_other_wells(tmp_path):
    recipe = Recipe(training_wells=2, test_wells=1, bed_s=(1, 1), settings=Settings(1, 4, 0.01))
    paths = [tmp_path / "first", tmp_path / "second"]
    for path in paths:
        rebuild(path, recipe=recipe)
    np.testing.assert_equal(*map(load_file, paths))
    assert read_card(paths[0]).evaluations[0].confusion.support.sum() == 4


def test_the_shipped_model_says_that_it_is_simulated(model):
    assert model.card.weights == 6859
    assert model.card.simulated and all(evaluation.simulated for evaluation in model.card.evaluations)
    assert model.card.evaluations[0].confusion.macro_recall > 0.8
