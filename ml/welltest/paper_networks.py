"""The well-test paper's two networks. Each reads (log time, log derivative) at 244 times."""

from torch import nn

POINTS = 244
CLASSES = (
    "1: fracture, no skin",
    "2: fracture with skin",
    "3: dual porosity",
    "4: composite, ratios above 1",
    "5: composite, ratios below 1",
)
_DROPOUT = 0.4


def paper_cnn() -> nn.Sequential:
    """Its Table 2: 76,583 weights. The first layer's 38 channels by 38 steps are read as one image."""
    return _xavier(
        nn.Conv1d(2, 38, 5, stride=3),
        nn.ReLU(),
        nn.MaxPool1d(5, stride=2),
        nn.Unflatten(1, (1, 38)),
        nn.Conv2d(1, 64, 5, stride=2),
        nn.ReLU(),
        nn.MaxPool2d(3, stride=3),
        nn.Conv2d(64, 128, 3, stride=2),
        nn.ReLU(),
        nn.AvgPool2d(2),
        nn.Flatten(),
        nn.Dropout(_DROPOUT),
        nn.Linear(128, len(CLASSES)),
    )


def paper_fcnn() -> nn.Sequential:
    """Its Table 3: 76,575 weights. That takes 155 hidden units, though its text says 106."""
    return _xavier(
        nn.Flatten(),
        nn.Linear(2 * POINTS, 155),
        nn.ReLU(),
        nn.Dropout(_DROPOUT),
        nn.Linear(155, len(CLASSES)),
    )


def _xavier(*layers: nn.Module) -> nn.Sequential:
    for layer in layers:
        if isinstance(layer, nn.Conv1d | nn.Conv2d | nn.Linear) and layer.bias is not None:
            nn.init.xavier_normal_(layer.weight)
            nn.init.zeros_(layer.bias)
    return nn.Sequential(*layers)
