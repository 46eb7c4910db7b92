"""Our CNN: a head for each axis of the model, and starting values for the fit."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from ml.learning.card import shipped_path
from ml.learning.gradcam import grad_cam
from ml.learning.model_file import load_model
from ml.learning.training import predict
from ml.types import Floats
from ml.welltest.encoding import CHANNELS, LENGTH
from ml.welltest.proposal import Proposal
from ml.welltest.result import AXES, Model
from ml.welltest.shape import COMMON, MODELS, SPANS

SHIPPED = shipped_path("welltest")
WIDTH = 144
PARTS = tuple(SPANS)
FEATURES = ("plain", *(part for part in PARTS if part not in Model().parts))
COORDINATES = {name: span for part in (COMMON, *SPANS.values()) for name, span in part.items()}
CENTRES = np.array([span.centre for span in COORDINATES.values()])
WIDTHS = np.array([span.width for span in COORDINATES.values()])

# For each model: its parts and its number of features, and which sets of starting values it uses.
MEMBERSHIP = torch.tensor(
    [[part in m.parts for part in PARTS] + [len(m.features) == n for n in range(4)] for m in MODELS]
).float()
STARTS_USED = torch.tensor(
    [[name in (m.features or ("plain",)) for name in FEATURES] for m in MODELS]
).float()


def _stage(inputs: int, outputs: int, kernel: int, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    convolution = nn.Conv1d(inputs, outputs, kernel, stride, kernel // 2 * dilation, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm1d(outputs), nn.ReLU())


def _dense(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, outputs, bias=False), nn.BatchNorm1d(outputs), nn.ReLU())


class Residual(nn.Module):
    def __init__(self, width: int, dilation: int = 1) -> None:
        super().__init__()
        self.stages = nn.Sequential(_stage(width, width, 3), _stage(width, width, 3, dilation=dilation))

    def forward(self, curves: Tensor) -> Tensor:
        return curves + self.stages(curves)


class Signatures(nn.Module):
    """What is seen around every fourth time of the grid, and nothing before the data begin."""

    def __init__(self) -> None:
        super().__init__()
        self.stages = nn.Sequential(
            _stage(len(CHANNELS), 40, 5),
            _stage(40, 56, 5, 2),
            Residual(56),
            _stage(56, 80, 3, 2),
            Residual(80),
            Residual(80, dilation=2),
            _stage(80, WIDTH, 1),
        )

    def forward(self, curves: Tensor) -> Tensor:
        return self.stages(curves) * nn.functional.max_pool1d(curves[:, :1], 4)


class Network(nn.Module):
    """Its output is a logit for each of MODELS, and then the starting values for each of FEATURES.

    A model's logit is the sum of its three parts' and one for its number of features. That last head lets
    the network say "a fault or a composite, but one of them", which three independent heads cannot. The
    heads see signatures pooled over time, which Grad-CAM needs; the starting values also see where they are.
    """

    def __init__(self) -> None:
        super().__init__()
        self.signatures = Signatures()
        self.summary = _dense(WIDTH, WIDTH)
        self.heads = nn.ModuleDict({axis: nn.Linear(WIDTH, len(parts)) for axis, parts in AXES.items()})
        self.heads["features"] = nn.Linear(WIDTH, 4)
        self.places = nn.Sequential(_stage(WIDTH, 16, 1), nn.Flatten())
        self.starts = nn.Sequential(
            _dense(WIDTH + 16 * LENGTH // 4, 192), nn.Linear(192, len(FEATURES) * len(COORDINATES))
        )

    def forward(self, curves: Tensor) -> Tensor:
        signatures = self.signatures(curves)
        summary = self.summary(signatures.mean(dim=2))
        parts = torch.cat([head(summary) for head in self.heads.values()], dim=1)
        starts = self.starts(torch.cat([summary, self.places(signatures)], dim=1))
        return torch.cat([parts @ MEMBERSHIP.to(parts).T, starts], dim=1)


def load_network(path: Path) -> Network:
    return load_model(path, "welltest", lambda _card: Network())[0]


def propose(network: Network, encoded: Floats) -> Proposal:
    logits, starts = split(predict(network, torch.from_numpy(encoded)[None]))
    shapes = starts[0].numpy() * WIDTHS + CENTRES
    return Proposal(
        dict(zip(MODELS, logits[0].double().log_softmax(0).tolist(), strict=True)),
        {
            feature: dict(zip(COORDINATES, shape.tolist(), strict=True))
            for feature, shape in zip(FEATURES, shapes, strict=True)
        },
    )


def attention(network: Network, encoded: Floats, model: Model) -> Floats:
    """Grad-CAM along the encoding's grid: where the evidence for this model over the others lies."""
    index = MODELS.index(model)

    def log_odds(output: Tensor) -> Tensor:
        others = torch.cat([output[:index], output[index + 1 : len(MODELS)]])
        return output[index] - others.logsumexp(0)

    return grad_cam(network, network.signatures, torch.from_numpy(encoded), log_odds)


def split(output: Tensor) -> tuple[Tensor, Tensor]:
    return output[:, : len(MODELS)], output[:, len(MODELS) :].unflatten(1, (len(FEATURES), len(COORDINATES)))


def target(model: Model, shape: dict[str, float]) -> Floats:
    """The model's index, then its standardised coordinates: NaN for those that it lacks."""
    coordinates = np.array([shape.get(name, np.nan) for name in COORDINATES])
    return np.append(MODELS.index(model), (coordinates - CENTRES) / WIDTHS)


def loss(output: Tensor, targets: Tensor) -> Tensor:
    logits, starts = split(output)
    models, wanted = targets[:, 0].long(), targets[:, None, 1:]
    counted = STARTS_USED.to(starts)[models][:, :, None] * wanted.isfinite()
    errors = nn.functional.smooth_l1_loss(
        starts, wanted.nan_to_num().expand_as(starts), reduction="none", beta=0.1
    )
    return nn.functional.cross_entropy(logits, models) + 2 * (errors * counted).sum() / counted.sum()
