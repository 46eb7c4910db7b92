import torch

from ml.learning.model_file import count_weights
from ml.learning.training import seeded
from ml.lithology.augmentation import Augmentation, crop
from ml.lithology.network import PaperCNN, SeparableBlock, WellreadCNN


def test_the_papers_network_has_the_weights_of_its_table():
    layers = [layer for layer in PaperCNN(3).modules() if list(layer.parameters(recurse=False))]
    assert [count_weights(layer) for layer in layers] == [864, 64, 4624, 32, 1160, 16, 72, 27]


def test_the_papers_residual_link_carries_the_image_past_the_last_convolution():
    with seeded(0):
        network, image = PaperCNN(3).eval(), torch.randn(1, 3, 156, 156)
    torch.nn.init.zeros_(network.second[0].weight)
    assert not torch.allclose(network(image), network(2 * image))


def test_a_block_is_separable_and_residual():
    block, maps = SeparableBlock(32, 32).eval(), torch.rand(1, 32, 4, 4)
    assert count_weights(block) == 32 * 9 + 32 * 32 + 2 * 32
    torch.nn.init.zeros_(block.body[1].weight)
    assert torch.equal(block(maps), maps)


def test_our_network_minds_where_a_mark_lies_in_frequency_but_not_in_time():
    with seeded(0):
        network, image = WellreadCNN(3).eval(), torch.zeros(1, 5, 64, 96)
    image[0, :3, 24, 40] = 10
    assert torch.allclose(network(image), network(image.roll(8, dims=3)), atol=1e-6)
    assert not torch.allclose(network(image), network(image.roll(8, dims=2)), atol=1e-4)


def test_a_crop_never_flips_time_or_frequency():
    ramp = torch.arange(64.0 * 32).view(1, 1, 64, 32)
    with seeded(0):
        crops = torch.cat([crop(ramp) for _ in range(20)])
    assert (crops.diff(dim=2) >= 0).all() and (crops.diff(dim=3) >= 0).all()
    assert len(crops.unique(dim=0)) > 5


def test_the_level_is_jittered_and_sometimes_withheld():
    with seeded(0):
        inputs = Augmentation(wells=100, has_level=True)(torch.full((400, 4, 8, 8), 3.0))
    level, is_known = inputs[:, :3].mean(dim=(1, 2, 3)), inputs[:, 4, 0, 0] == 1
    assert 0.05 < (~is_known).float().mean() < 0.3
    assert abs(level[is_known].mean() - 3) < 0.1 < level[is_known].std()
    assert level[~is_known].abs().max() < 0.5
