"""Sample logs for the demo project, from simulated wells that no model was trained on."""

from dataclasses import dataclass
from io import BytesIO

import numpy as np
import soundfile

from ml.lithology.rocks import ROCKS, Stretch
from ml.lithology.simulator import SAMPLE_RATE_HZ, SimulatedWell, simulate
from ml.types import Floats

GRAVEL, SANDSTONE, MUDSTONE = ROCKS
DEMO = 2  # the stream of wells after the shipped model's training and test wells

CONNECTION = (
    Stretch(MUDSTONE, 11),
    Stretch(SANDSTONE, 9),
    Stretch(None, 5),
    Stretch(SANDSTONE, 5),
    Stretch(GRAVEL, 10),
)
DROPOUT = (Stretch(SANDSTONE, 7), Stretch(GRAVEL, 12), Stretch(MUDSTONE, 11))
DROPOUT_S = (12, 15)


@dataclass(frozen=True)
class DemoLog:
    well: str
    file_name: str
    content: bytes
    description: str


def demo_logs() -> tuple[DemoLog, ...]:
    dropout = demo_well(DROPOUT, 1).samples
    dropout[:, DROPOUT_S[0] * SAMPLE_RATE_HZ : DROPOUT_S[1] * SAMPLE_RATE_HZ] = 0
    return (
        DemoLog(
            "Kestrel 1",
            "kestrel-1-vibration.wav",
            wav(demo_well(CONNECTION, 0).samples),
            "Simulated: mudstone, fine sandstone and fine gravel sandstone, with five seconds off bottom.",
        ),
        DemoLog(
            "Kestrel 2",
            "kestrel-2-vibration.wav",
            wav(dropout),
            "Simulated: fine sandstone to 7 s, gravel to 19 s, then mudstone. The sensor drops out at 12 s.",
        ),
    )


def demo_well(section: tuple[Stretch, ...], number: int) -> SimulatedWell:
    return simulate(section, np.random.default_rng([0, DEMO, number]))


def wav(samples: Floats) -> bytes:
    """16 bits, as a logger would save it, with the largest sample just under full scale."""
    buffer = BytesIO()
    soundfile.write(buffer, 0.9 * samples.T / np.abs(samples).max(), SAMPLE_RATE_HZ, "PCM_16", format="WAV")
    return buffer.getvalue()
