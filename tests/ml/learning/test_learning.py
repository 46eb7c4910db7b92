import numpy as np
import pytest
import torch
from safetensors.torch import save_file
from torch import nn

from ml.errors import InputError
from ml.learning.card import Card, card_metadata, read_card
from ml.learning.gradcam import grad_cam
from ml.learning.metrics import Confusion
from ml.learning.model_file import load_model, save_model
from ml.learning.training import Settings, predict, seeded, train

CARD = Card("welltest", "Tiny", "tiny", 0, {"side": ("up", "down")}, {}, {}, (), True)


def tiny(card=None):
    return nn.Sequential(
        nn.Conv1d(1, 6, 3, padding=1), nn.ReLU(), nn.AdaptiveAvgPool1d(1), nn.Flatten(), nn.Linear(6, 2)
    )


def trained(seed):
    """A network that tells whether a signal holds a bump."""
    with seeded(seed):
        network, signals, labels = tiny(), 0.05 * torch.randn(200, 1, 40), torch.arange(200) % 2
        for signal in signals[1::2]:
            start = torch.randint(35, ())
            signal[0, start : start + 5] += 3
    train(network, signals, labels, Settings(15, 20, 0.05, "one-cycle", seed=seed))
    return network, signals, labels


def test_scores_match_a_worked_example():
    confusion = Confusion.of(("a", "b", "absent"), np.array([0, 0, 0, 1]), np.array([0, 0, 1, 1]))
    assert confusion.counts == ((2, 1, 0), (0, 1, 0), (0, 0, 0))
    assert (confusion.accuracy, confusion.macro_precision) == (0.75, 0.75)
    assert confusion.macro_recall == pytest.approx(5 / 6)
    assert confusion.score == pytest.approx(((0.8 + 2 / 3) / 2) ** 2)


def test_training_learns_and_the_same_seed_gives_the_same_model():
    network, signals, labels = trained(1)
    assert (predict(network, signals).argmax(1) == labels).all()
    assert torch.equal(predict(network, signals), predict(trained(1)[0], signals))
    assert not torch.equal(predict(network, signals), predict(trained(2)[0], signals))


def test_grad_cam_points_at_the_evidence():
    network, *_ = trained(1)
    signal = torch.zeros(1, 40)
    signal[0, 25:30] = 3
    heat = grad_cam(network, network[1], signal, lambda output: output[1])
    assert heat.max() == 1 and 24 <= heat.argmax() <= 30 and heat[:20].max() < 0.2


def test_a_model_file_gives_back_its_network_and_card(tmp_path):
    network, signals, _ = trained(1)
    save_model(tmp_path / "model", network, CARD)
    loaded, card = load_model(tmp_path / "model", "welltest", tiny)
    assert card == CARD and torch.equal(predict(loaded, signals), predict(network, signals))
    with pytest.raises(InputError, match="needs a lithology model"):
        load_model(tmp_path / "model", "lithology", tiny)


def test_a_damaged_missing_or_newer_model_file_is_refused(tmp_path):
    path = tmp_path / "model"
    with pytest.raises(InputError, match="cannot be opened"):
        read_card(path)
    save_model(path, tiny(), CARD)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match="damaged"):
        read_card(path)
    save_file({}, path, card_metadata(CARD) | {"wellread_format": "99"})
    with pytest.raises(InputError, match="newer"):
        read_card(path)
