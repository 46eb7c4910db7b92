"""The networks that name the rock in a time-frequency image."""

import torch
from torch import Tensor, nn

from ml.lithology.examples import NetworkName
from ml.lithology.preprocessing import CHANNELS
from ml.lithology.spectrogram import ROWS

INPUTS = CHANNELS + 2  # the axes, the impulsiveness, and whether the level is known
FOLD = (8, 4)  # the rows and columns of the image in one cell of the last maps


class WellreadCNN(nn.Module):
    """Two paths that pool over time alone, and so keep the position of each frequency.

    Separable residual blocks read the patterns in the image, and a dense path reads its mean spectrum at
    full resolution. Each learns to answer alone, so that neither leans on the other, and they are averaged.
    """

    def __init__(self, classes: int, width: int = 16) -> None:
        super().__init__()
        self.stem = nn.Conv2d(INPUTS, width, 3, stride=2, padding=1, bias=False)
        self.position = nn.Parameter(torch.zeros(width, ROWS // 2, 1))  # tells a kernel its frequency
        self.blocks = nn.Sequential(
            nn.BatchNorm2d(width),
            nn.ReLU(inplace=True),
            SeparableBlock(width, 2 * width, stride=(2, 2)),
            SeparableBlock(2 * width, 2 * width),
            SeparableBlock(2 * width, 3 * width, stride=(2, 1)),
            SeparableBlock(3 * width, 3 * width),
        )
        self.features = nn.Identity()  # all that the two heads read, which Grad-CAM weighs
        self.channels = (3 * width, INPUTS * FOLD[0])
        self.pattern_head = nn.Sequential(nn.Dropout(0.2), *_dense(3 * width * ROWS // FOLD[0], 64, classes))
        self.spectrum_head = nn.Sequential(
            nn.BatchNorm1d(INPUTS * ROWS, affine=False), nn.Dropout(0.1), *_dense(INPUTS * ROWS, 96, classes)
        )

    def forward(self, images: Tensor) -> Tensor:
        """Scores as (images, classes), or while training as (images, classes, paths)."""
        maps = self.blocks(self.stem(images) + self.position)
        # The rows in each cell become channels, so that both paths share one grid.
        spectra = nn.functional.avg_pool2d(images, (1, FOLD[1])).unflatten(2, (-1, FOLD[0])).transpose(2, 3)
        features = torch.cat([maps, spectra.flatten(1, 2)], dim=1)
        if not self.training:
            # Grad-CAM is shown the spectrum less the usual one, since what every image has is no evidence.
            usual = self.spectrum_head.get_buffer("0.running_mean").view(self.channels[1], -1, 1)
            usual = nn.functional.pad(usual, (0, 0, 0, 0, self.channels[0], 0))
            features = self.features(features - usual) + usual
        pattern, spectrum = (part.flatten(1) for part in features.mean(dim=3).split(self.channels, dim=1))
        scores = torch.stack([self.pattern_head(pattern), self.spectrum_head(spectrum)], dim=2)
        return scores if self.training else scores.mean(dim=2)


class SeparableBlock(nn.Module):
    """MobileNet's depthwise and pointwise convolutions, inside ResNet's residual link."""

    def __init__(self, inputs: int, outputs: int, stride: tuple[int, int] = (1, 1)) -> None:
        super().__init__()
        self.body = nn.Sequential(
            nn.Conv2d(inputs, inputs, 3, stride, padding=1, groups=inputs, bias=False),
            nn.Conv2d(inputs, outputs, 1, bias=False),
            nn.BatchNorm2d(outputs),
        )
        is_alike = inputs == outputs and stride == (1, 1)
        self.link = nn.Identity() if is_alike else nn.Conv2d(inputs, outputs, 1, stride, bias=False)

    def forward(self, maps: Tensor) -> Tensor:
        return (self.body(maps) + self.link(maps)).relu_()


def _dense(inputs: int, hidden: int, classes: int) -> tuple[nn.Module, ...]:
    return nn.Linear(inputs, hidden), nn.ReLU(), nn.Dropout(0.2), nn.Linear(hidden, classes)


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
        maps = self.first(self.stem(images[:, :CHANNELS])).relu()
        link = (maps[:, :8, ::2, ::2] + maps[:, 8:, ::2, ::2]) / 2
        return self.head(self.features(self.second(maps) + link).mean(dim=(2, 3)))


def _convolution(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, stride=2, padding=1), nn.BatchNorm2d(outputs), nn.Dropout(0.1)
    )


Network = WellreadCNN | PaperCNN
NETWORKS: dict[NetworkName, type[Network]] = {"wellread": WellreadCNN, "paper-cnn": PaperCNN}
