"""The networks that name the rock in a time-frequency image."""

from torch import Tensor, nn

from ml.lithology.preprocessing import CHANNELS


class PaperCNN(nn.Module):
    """Table 1 of the lithology paper: 6,859 weights for three classes.

    The paper speaks of MobileNet and ResNet, but its counts leave room for neither a depthwise
    convolution nor a projection. So the residual link subsamples, and averages channels in pairs.
    """

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.stem = nn.Sequential(
            nn.Conv2d(CHANNELS, 32, 3, stride=2, padding=1, bias=False),
            nn.BatchNorm2d(32),
            nn.ReLU(inplace=True),
            nn.Dropout2d(0.03),  # by channel: a draw for each of these pixels would double the training time
        )
        self.first = _convolution(32, 16)
        self.second = _convolution(16, 8)
        self.features = nn.ReLU()  # the last maps, which Grad-CAM weighs
        self.head = nn.Sequential(nn.Linear(8, 8), nn.ReLU(), nn.Linear(8, classes))
        for layer in self.modules():
            if isinstance(layer, nn.Conv2d | nn.Linear):
                nn.init.xavier_uniform_(layer.weight)

    def forward(self, images: Tensor) -> Tensor:
        maps = self.first(self.stem(images)).relu()
        link = (maps[:, :8, ::2, ::2] + maps[:, 8:, ::2, ::2]) / 2
        return self.head(self.features(self.second(maps) + link).mean(dim=(2, 3)))


def _convolution(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, stride=2, padding=1), nn.BatchNorm2d(outputs), nn.Dropout(0.1)
    )


NETWORKS = {"paper-cnn": PaperCNN}
